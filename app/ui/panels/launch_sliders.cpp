#include "ui/panels/launch_sliders.h"

#include <cmath>

#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

struct Range {
    i64 lowest = 0;
    i64 highest = 0;
    i64 typed_lowest = 0;

    [[nodiscard]] bool is_wide() const { return lowest >= 0 && highest - lowest > 255; }
};

constexpr Range grid_range{1, 65536};
/// A little past the limit, so that an illegal block can be dragged to.
constexpr Range block_range{1, 1100};

/// A wide range is logarithmic, so that the small values which teach most get most of the track.
double share_of(i64 value, const Range& range) {
    const auto above = static_cast<double>(std::max<i64>(value - range.lowest, 0));
    const auto span = static_cast<double>(range.highest - range.lowest);
    return range.is_wide() ? std::log1p(above / 4) / std::log1p(span / 4) : above / span;
}

i64 value_at(double share, const Range& range) {
    const auto span = static_cast<double>(range.highest - range.lowest);
    return range.lowest + std::llround(range.is_wide() ? 4 * std::expm1(share * std::log1p(span / 4)) : share * span);
}

std::optional<i64> slider(Workspace& workspace, const std::string& id, const SliderPlace& place, i64 value,
                          const Range& range) {
    // A question is about its own launch, which therefore holds still.
    const Disabled locked(workspace.document.before_launch);
    std::optional<i64> chosen;
    if (const auto share = track("slider:" + id, place.track, static_cast<float>(share_of(value, range))))
        chosen = value_at(*share, range);
    if (auto typed = text_box("value:" + id, place.box, std::to_string(value))) {
        std::erase_if(*typed, [](char letter) { return letter == ',' || letter == ' '; });
        try {
            chosen = sign_extend(parse_value(Scalar::i32, *typed), 4);
            if (chosen < range.typed_lowest) throw InputError(tr("the least is {}", range.typed_lowest));
        } catch (const InputError& error) {
            workspace.input_error = id + ": " + error.message + ".";
            return std::nullopt;
        }
    }
    if (chosen) workspace.input_error = {};
    return chosen == value ? std::nullopt : chosen;
}

}  // namespace

LaunchConfig launch_in_force(const Document& document, const DocumentResult* shown) {
    LaunchConfig launch = launch_of(document);
    if (shown != nullptr && document.open_grid) launch.grid = shown->resolved.spec.launch.grid;
    if (shown != nullptr && document.open_block) launch.block = shown->resolved.spec.launch.block;
    return launch;
}

size_t slider_axes(const Document& document, const DocumentResult* shown) {
    const LaunchConfig launch = launch_in_force(document, shown);
    const bool is_this = shown != nullptr && shown->document.has_subject_of(document);
    return std::max<size_t>(
        {document.covers().size(), launch.grid.rank(), launch.block.rank(), is_this ? shown->resolved.dimensions : 1U});
}

void axis_slider(Workspace& workspace, const SliderPlace& place, bool is_grid, Dim3& size, size_t axis) {
    const std::string id = fmt::format("{}.{}", is_grid ? "grid" : "block", axis_letters[axis]);
    const auto value = slider(workspace, id, place, size[axis], is_grid ? grid_range : block_range);
    if (!value) return;
    size[axis] = static_cast<u32>(*value);
    if (is_grid) set_grid(workspace.document, size);
    if (!is_grid) set_block_axis(workspace.document, size, axis);
}

void number_slider(Workspace& workspace, const SliderPlace& place, const LessonNumber& number) {
    const auto value = slider(workspace, number.name, place, workspace.document.numbers.at(number.name),
                              {number.lowest, number.highest, number.lowest});
    if (value) set_number(workspace.document, number, *value);
}

void number_choice(Workspace& workspace, const Rect& rect, const LessonNumber& number) {
    const Disabled locked(workspace.document.before_launch);
    const auto is_edited = [&](const std::string& name) { return workspace.document.arguments.contains(name); };
    // None is chosen once the learner has typed values of their own.
    const auto current = std::ranges::any_of(number.resets, is_edited)
                             ? number.choices.size()
                             : static_cast<size_t>(workspace.document.numbers.at(number.name) - number.lowest);
    if (const auto choice = segmented(number.name, rect, Labels(number.choices.begin(), number.choices.end()), current))
        set_number(workspace.document, number, number.lowest + static_cast<i64>(*choice));
}

void all_sliders_button(Workspace& workspace, const Rect& rect) {
    if (!workspace.sliders.names.empty() && button("all sliders", rect, tr("All sliders"))) workspace.sliders = {};
}

std::string launch_text(const Document& document, const LaunchConfig& launch, std::string call) {
    const std::string ending = fmt::format(", {}>>>", launch.shared_bytes);
    const size_t at = call.find(ending);
    if (document.before_launch && launch.shared_bytes > 0 && at != std::string::npos)
        call.replace(at, ending.size(), ", …>>>");
    return call;
}

}  // namespace warplens::ui
