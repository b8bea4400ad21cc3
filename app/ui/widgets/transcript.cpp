#include "ui/widgets/transcript.h"

#include <imgui_internal.h>

#include <nlohmann/json.hpp>

#include "base/files.h"

namespace warplens::ui::transcript {
namespace {

using Json = nlohmann::json;

std::filesystem::path output_file;
std::string current_panel;
Json current_frame;
int input_frame = 0;  ///< The last that took a key or a move of the mouse.

Json to_json(const Rect& place) {
    return {static_cast<int>(place.min.x), static_cast<int>(place.min.y), static_cast<int>(place.width()),
            static_cast<int>(place.height())};
}

Rect visible_area() {
    return {draw_list().GetClipRectMin(), draw_list().GetClipRectMax()};
}

}  // namespace

void start(const std::filesystem::path& file) {
    output_file = file;
}

bool is_on() {
    return !output_file.empty();
}

void enter_panel(std::string_view name) {
    current_panel = name;
}

void add_text(const Rect& place, std::string_view text, const Style& style) {
    if (!is_on()) return;
    const Rect area = visible_area();
    if (place.max.y < area.min.y || place.min.y > area.max.y || place.max.x < area.min.x || place.min.x > area.max.x)
        return;
    const bool cut_off = place.min.x < area.min.x - 1 || place.max.x > area.max.x + 1;
    current_frame["texts"].push_back({{"panel", current_panel},
                                      {"text", text},
                                      {"place", to_json(place)},
                                      {"size", px(style.size)},
                                      {"cut_off", cut_off}});
}

void add_control(std::string_view id, const Rect& place) {
    if (is_on() && visible_area().contains(place.centre())) current_frame["controls"][std::string(id)] = to_json(place);
}

void end_frame(bool settled) {
    if (!is_on()) return;
    Json frame = std::exchange(current_frame, Json::object());
    // A window with no size shows neither.
    frame.emplace("texts", Json::array());
    frame.emplace("controls", Json::object());
    frame["settled"] = settled;
    frame["frame"] = ImGui::GetFrameCount();
    if (!ImGui::GetCurrentContext()->InputEventsTrail.empty()) input_frame = ImGui::GetFrameCount();
    frame["input_frame"] = input_frame;
    write_file(output_file, frame.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace warplens::ui::transcript
