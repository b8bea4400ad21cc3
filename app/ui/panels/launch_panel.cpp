#include <fmt/format.h>

#include <cmath>

#include "ui/panels/panels.h"
#include "ui/workspace.h"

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

/// Extra space between controls, which a lesson with many sliders cannot spare.
float air(const Workspace& workspace) {
    if (workspace.document.is_users()) return 9;
    const Lesson& lesson = *workspace.document.lesson();
    return lesson.numbers.size() > 2 || lesson.numbers.size() + lesson.variants.size() > 7 ||
                   workspace.document.covers().size() > 1
               ? 0
               : 9;
}

std::optional<i64> slider(Workspace& workspace, const std::string& id, Rect row, i64 value, const Range& range) {
    std::optional<i64> chosen;
    const Rect box = row.cut_right(px(86)).inset(0, px(1));
    row.cut_right(px(8));
    if (const auto share = track("slider:" + id, row, static_cast<float>(share_of(value, range))))
        chosen = value_at(*share, range);
    if (auto typed = text_box("value:" + id, box, std::to_string(value))) {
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

void launch_box(Panel& panel, const Workspace& workspace, const Session& session) {
    const DocumentResult* shown = session.shown();
    std::string call = shown == nullptr ? chevrons(launch_of(workspace.document)) : launch_line(shown->bound());
    const float width = panel.rest().width() - px(20);
    // Long lines break before the arguments, then between the grid and the block.
    const size_t arguments = call.find(">>>") + 3;
    call = call.substr(0, arguments) + abridged(call.substr(arguments), 40);
    if (text_size(call, mono(14)).x > width) call.insert(arguments, "\n");
    const size_t comma = call.find(", dim3");
    const bool tall =
        workspace.document.is_users() || workspace.document.block.rank() > 1 || workspace.document.covers().size() > 1;
    if (comma != std::string::npos && tall) call.replace(comma, 2, ",\n");
    const std::vector<std::string_view> lines = split(call, '\n');
    const Style style =
        fitted(mono(18, shown != nullptr && shown->bound().refusal ? colour::fault : colour::text), call, width);
    // A fixed height keeps the sliders from jumping under the pointer as the line grows.
    const Rect box = panel.row(tall ? 76 : 56);
    fill(box, colour::well, 6);
    float y = box.centre().y - px(11) * static_cast<float>(lines.size() - 1);
    for (const std::string_view part : lines)
        text({box.centre().x, std::exchange(y, y + px(22))}, part, style, Align::centre);
}

void shape_sliders(Panel& panel, Workspace& workspace, const DocumentResult* shown) {
    Document& document = workspace.document;
    auto [grid, block, shared_bytes] = launch_in_force(document, shown);
    const size_t axes = std::max<size_t>(
        {document.covers().size(), grid.rank(), block.rank(),
         shown != nullptr && shown->document.has_subject_of(document) ? shown->resolved.dimensions : 1U});
    for (const bool is_grid : {true, false}) {
        Dim3& size = is_grid ? grid : block;
        const auto set_size = is_grid ? set_grid : set_block;
        panel.gap(air(workspace));
        text(panel.row(24).left(), is_grid ? tr("Blocks") : tr("Threads per block"), note);
        for (size_t axis = 0; axis < axes; ++axis) {
            Rect row = panel.row(32);
            const std::string letter(1, std::string_view("xyz")[axis]);
            if (axes > 1) text(row.cut_left(px(16)).left(), letter, mono(15, colour::muted));
            const auto value = slider(workspace, (is_grid ? "grid." : "block.") + letter, row, size[axis],
                                      is_grid ? grid_range : block_range);
            if (!value) continue;
            size[axis] = static_cast<u32>(*value);
            set_size(document, size);
        }
    }
}

void number_sliders(Panel& panel, Workspace& workspace) {
    if (workspace.document.is_users()) return;
    for (const LessonNumber& number : workspace.document.lesson()->numbers) {
        if (!workspace.document.variant()->takes(number.name)) continue;
        panel.gap(air(workspace));
        text(panel.row(air(workspace) > 0 ? 24 : 21).left(), translated(number.label), note);
        i64& value = workspace.document.numbers.at(number.name);
        value = slider(workspace, number.name, panel.row(air(workspace) > 0 ? 32 : 29), value,
                       {number.lowest, number.highest, number.lowest})
                    .value_or(value);
    }
}

void fit_controls(Panel& panel, Document& document) {
    const std::span<const std::string> covers = document.covers();
    if (covers.empty()) return;
    panel.gap(6);
    Rect row = panel.row(28);
    const Dim3 grid = launch_of(document).grid;
    if (checkbox("fit", row.cut_left(row.width() * 0.48F), tr("Fit the grid"), document.fit != Fit::off)) {
        document.grid = grid;
        document.fit = document.fit == Fit::off ? Fit::round_up : Fit::off;
    }
    if (checkbox("round down", row, tr("Round down"), document.fit == Fit::round_down))
        document.fit = document.fit == Fit::round_down ? Fit::round_up : Fit::round_down;
    Document fitted_document = document;
    if (document.fit == Fit::off) fitted_document.fit = Fit::round_up;
    for (size_t axis = 0; axis < covers.size(); ++axis) {
        const i64 size = evaluate(covers[axis], document.numbers);
        const i64 threads = document.block[axis];
        const std::string top =
            document.fit == Fit::round_down ? std::to_string(size) : fmt::format("({} + {})", size, threads - 1);
        const Message sum =
            threads == 0 ? tr("no threads to divide by")
                         : Message(fmt::format("{} / {} = {}", top, threads, launch_of(fitted_document).grid[axis]));
        const Rect line = panel.row(21);
        text(line.left() + px(26, 0), sum,
             fitted(mono(15, document.fit == Fit::off ? colour::faint : colour::text), sum, line.width() - px(26)));
    }
}

/// Returns the title's row.
Rect section(Panel& panel, const Workspace& workspace, const Message& title) {
    panel.gap(10 + 2 * air(workspace));
    const Rect row = panel.row(30);
    text(row.left(), title, heading);
    panel.gap(air(workspace) / 2);
    return row;
}

void variant_choice(Panel& panel, Workspace& workspace) {
    const LessonPtr lesson = workspace.document.lesson();
    if (!lesson || lesson->variants.size() < 2) return;
    const std::vector<Variant>& variants = lesson->variants;
    section(panel, workspace, tr("Kernel"));
    for (size_t index = 0; index < variants.size(); ++index) {
        if (radio("variant:" + variants[index].id, panel.row(26 + air(workspace) / 2),
                  translated(variants[index].label), &variants[index] == workspace.document.variant()))
            choose_variant(workspace, index);
    }
}

void colour_choice(Panel& panel, Workspace& workspace) {
    const Colouring colouring = requested_view(workspace.document).colouring;
    if (colouring == Colouring::none || workspace.document.has_host_script()) return;
    section(panel, workspace, tr("Colour by"));
    std::vector<std::string> labels{phrase("Block"), phrase("Warp"), phrase("Thread")};
    const bool is_image = colouring == Colouring::owners_or_plain;
    if (is_image || colouring == Colouring::owners_and_passes || workspace.document.is_users())
        labels.emplace_back(is_image ? phrase("None") : phrase("Pass"));
    if (const auto picked = segmented("colour", panel.row(32), labels,
                                      is_image && !workspace.tint_image ? 3 : static_cast<size_t>(workspace.colour))) {
        workspace.tint_image = *picked != 3;
        workspace.colour = is_image && *picked == 3 ? ColourBy::block : static_cast<ColourBy>(*picked);
    }
}

}  // namespace

LaunchConfig launch_in_force(const Document& document, const DocumentResult* shown) {
    LaunchConfig launch = launch_of(document);
    if (shown != nullptr && document.open_grid) launch.grid = shown->resolved.spec.launch.grid;
    if (shown != nullptr && document.open_block) launch.block = shown->resolved.spec.launch.block;
    return launch;
}

void launch_strip(Workspace& workspace, const Session& session, const Rect& rect) {
    Panel panel("launch", rect, px(16, 6));
    LaunchConfig launch = launch_in_force(workspace.document, session.shown());
    const std::string call =
        (session.shown() != nullptr ? session.shown()->bound().kernel_name : "") + chevrons(launch);
    const Rect line = panel.row(44);
    text(line.centre(), call,
         fitted(mono(27, refusal_of(launch, 0) ? colour::fault : colour::text), call, line.width()), Align::centre);
    for (const bool is_grid : {true, false}) {
        Rect row = panel.row(32);
        text(row.cut_left(px(160)).left(), is_grid ? tr("Blocks") : tr("Threads per block"), {17, colour::muted});
        Dim3& size = is_grid ? launch.grid : launch.block;
        const auto value =
            slider(workspace, is_grid ? "grid.x" : "block.x", row, size.x, is_grid ? grid_range : block_range);
        if (!value) continue;
        size.x = static_cast<u32>(*value);
        const auto set_size = is_grid ? set_grid : set_block;
        set_size(workspace.document, size);
    }
}

void launch_panel(Workspace& workspace, const Session& session, const Rect& rect) {
    Panel panel("launch", rect, px(16, 10));
    const DocumentResult* shown = session.shown();
    const Rect title = panel.row(32);
    text(title.left(), tr("Launch"), heading);
    if (shown != nullptr) origin_tag(title, shown->resolved.launch_origin);
    launch_box(panel, workspace, session);
    // Where there are many sliders, the choice of kernel must not be the part that scrolls away.
    const bool crowded = workspace.document.numbers.size() + 2 * workspace.document.covers().size() > 7;
    if (crowded) variant_choice(panel, workspace);
    panel.gap(6);
    shape_sliders(panel, workspace, shown);
    number_sliders(panel, workspace);
    if (shown != nullptr && shown->document.has_subject_of(workspace.document))
        arguments_form(panel, workspace.document, workspace.input_error, *shown);
    if (!workspace.input_error.empty()) panel.paragraph(workspace.input_error, {15, colour::fault});
    panel.gap(air(workspace));
    fit_controls(panel, workspace.document);
    if (!crowded) variant_choice(panel, workspace);
    colour_choice(panel, workspace);
}

}  // namespace warplens::ui
