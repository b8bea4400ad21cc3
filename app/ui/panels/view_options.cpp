// The choices under a picture, and the box that goes to an element.
#include "core/inputs/notation.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float go_to_width = 150;
constexpr float levels_width = 190;
constexpr float labels_width = 300;
constexpr float memory_width = 104;
constexpr float compact_labels_width = 112;
constexpr float compact_below = 800;

/// "773", "c[773]", or in two dimensions a column and a row. Throws InputError.
Selection parse_element(const Frame& frame, std::string typed) {
    size_t buffer = frame.output();
    if (const size_t bracket = typed.find('['); bracket != std::string::npos && typed.ends_with(']')) {
        buffer = frame.bound().require_buffer(std::string(trimmed(typed.substr(0, bracket))));
        typed = typed.substr(bracket + 1, typed.size() - bracket - 2);
    }
    const Region& region = frame.buffer(buffer);
    const Shape& shape = region.shape;
    std::erase_if(typed, [](char letter) { return letter == ' ' || letter == '(' || letter == ')'; });

    const std::vector<std::string_view> parts = split(typed, ',');
    if (shape.columns > 0 && parts.size() == 2) {
        const u64 x = parse_value(Scalar::u32, parts[0]);
        const u64 y = parse_value(Scalar::u32, parts[1]);
        if (x >= shape.columns || y >= shape.rows())
            throw InputError(
                tr("({}, {}) lies outside {}, which is {} wide and {} high. Type x, y, or an index with no comma", x, y,
                   region.name, shape.columns, shape.rows()));
        return {region.name, static_cast<i64>(y * shape.columns + x)};
    }
    std::erase(typed, ',');
    const u64 index = parse_value(Scalar::i64, typed);
    if (index >= shape.count) throw InputError(tr("the array {} has {}", region.name, counted(shape.count, "element")));
    return {region.name, static_cast<i64>(index)};
}

void go_to_box(Workspace& workspace, const Frame& frame, const Rect& rect) {
    const bool is_flat = frame.buffer(frame.output()).shape.columns == 0;
    const auto typed =
        prompt_box("go to", rect, is_flat ? tr("Go to element…") : tr("Go to x, y…"), key_pressed(ImGuiKey_G));
    if (!typed) return;
    attempt(workspace.notice, [&] {
        select(workspace, parse_element(frame, *typed));
        workspace.selected.is_sought = true;
        workspace.reveal_selection = true;
        workspace.notice = {};
    });
}

}  // namespace

void view_options(Workspace& workspace, const Frame& frame, Offers offers, Rect& row) {
    if (offers == Offers::nothing) return;
    ViewOptions& options = workspace.options;
    const auto take = [&](float width) { return row.cut_right(std::min(px(width), row.width()), px(10)); };
    // A slide keeps its room for the picture. The keys still work there.
    const bool is_compact = frame.is_terse && row.width() < px(compact_below);
    if (main_buffer(frame.result) && !is_compact)
        go_to_box(workspace, frame, take(offers == Offers::levels_or_map ? go_to_width : go_to_width - 30));

    if (offers == Offers::levels_or_map) {
        choose(options.whole_array, segmented, "array", take(levels_width), {phrase("Levels"), phrase("Whole array")});
        hint(tr("The grid, one block and its cells; or every element in one map (M)"));
        if (key_pressed(ImGuiKey_M)) options.whole_array = !options.whole_array;
        return;
    }
    if (offers == Offers::cell_labels_and_memory) {
        const bool clicked =
            !is_compact && checkbox("memory strip", take(memory_width), tr("Memory"), options.shows_memory);
        if (!is_compact) hint(tr("The rows as they lie in memory, end to end (M)"));
        if (clicked || key_pressed(ImGuiKey_M)) options.shows_memory = !options.shows_memory;
    }
    const Labels labels{phrase("value"), "threadIdx", "x, y", phrase("index")};
    // Values need no naming, and a slide's legend needs the room.
    if (!is_compact || options.cells != CellLabel::value)
        choose(options.cells, is_compact ? dropdown : segmented, "cells",
               take(is_compact ? compact_labels_width : labels_width), labels);
    if (key_pressed(ImGuiKey_V))
        options.cells = static_cast<CellLabel>((static_cast<size_t>(options.cells) + 1) % cell_label_names.size());
}

}  // namespace warplens::ui
