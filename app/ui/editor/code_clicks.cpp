#include "ui/editor/code_clicks.h"

#include "ui/widgets/transcript.h"

namespace warplens::ui {

CodeClicks::CodeClicks(const Frame& frame, std::string_view source)
    : frame_(frame), source_(source), lines_(split(source, '\n')) {}

bool CodeClicks::margin(int line, const Rect& rect) const {
    const bool is_stop = frame_.stop_line == line;
    if (!is_stop && !frame_.watch->watchables.value().lines.contains(line)) return false;
    const Contact contact = touch(fmt::format("stop at line {}", line), rect);
    hint(is_stop ? tr("Let the block run to its end (Esc)") : tr("Stop the selected block after this line"));
    if (contact.clicked) frame_.actions.toggle_stop(line);
    if (is_stop || contact.hovered)
        draw_list().AddCircleFilled(rect.centre() - px(3, 0), px(7), dimmed(colour::pink, is_stop ? 1 : 0.5F));
    return is_stop || contact.hovered;
}

void CodeClicks::row(int line, size_t skipped, const std::string& letters, const Rect& rect, const Style& style) const {
    const std::string_view written = lines_.at(line - 1);
    const auto line_start = static_cast<size_t>(written.data() - source_.data());
    const auto x_of = [&](size_t offset) {
        const std::string_view before = written.substr(0, std::max(offset, line_start) - line_start);
        const size_t column = before.size() + (tab_width - 1) * std::ranges::count(before, '\t');
        return rect.min.x + text_size(letters.substr(0, std::max(column, skipped) - skipped), style).x;
    };
    const bool has_pointer = ImGui::IsWindowHovered() && rect.has_pointer();
    const std::vector<Watch>& watches = frame_.watch->watches;
    const Watchable* pointed = nullptr;
    Rect pointed_place;
    for (const Watchable& it : frame_.watch->watchables.value().all) {
        const bool is_watched = frame_.stop_line && std::ranges::count(watches, it.watch) > 0;
        if (it.end <= line_start || it.start > line_start + written.size() ||
            !(has_pointer || is_watched || transcript::is_on()))
            continue;
        const Rect place{{x_of(it.start), rect.min.y}, {x_of(it.end), rect.max.y}};
        if (place.width() <= 0) continue;
        if (is_watched) ui::line({place.min.x, place.max.y - px(2)}, place.max - px(0, 2), colour::pink);
        if (transcript::is_on())
            transcript::add_control(fmt::format("watch {} on line {}", it.watch.text, line), place);
        if (!has_pointer || !place.has_pointer() ||
            (pointed != nullptr && pointed->end - pointed->start <= it.end - it.start))
            continue;
        pointed = &it;
        pointed_place = place;
    }
    if (pointed == nullptr) return;
    fill(pointed_place.inset(-px(2), px(1)), dimmed(colour::pink, 0.3F), 4);
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) && ImGui::GetMouseClickedCount(ImGuiMouseButton_Left) == 1)
        frame_.actions.toggle_watch(*pointed);
}

}  // namespace warplens::ui
