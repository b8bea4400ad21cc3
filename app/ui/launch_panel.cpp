#include <fmt/format.h>

#include <cmath>

#include "engine/summary.h"
#include "ui/panels.h"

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
float air(const State& state) {
    const Lesson& lesson = *state.setup.lesson;
    return lesson.numbers.size() > 2 || lesson.numbers.size() + lesson.variants.size() > 7 ||
                   state.setup.code().covers.size() > 1
               ? 0
               : 9;
}

std::optional<i64> slider(State& state, const std::string& id, Rect row, i64 value, const Range& range) {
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
            state.input_error = fmt::format("{}: {}.", id, error.what());
            return std::nullopt;
        }
    }
    if (chosen) state.input_error.clear();
    return chosen == value ? std::nullopt : chosen;
}

void launch_box(Panel& panel, const State& state, const Session& session) {
    const Shown* shown = session.shown();
    std::string call = shown == nullptr ? chevrons(launch_of(state.setup)) : launch_line(shown->outcome.job());
    const float width = panel.rest().width() - px(20);
    // Long lines break before the arguments, then between the grid and the block.
    const size_t arguments = call.find(">>>") + 3;
    call = call.substr(0, arguments) + abridged(call.substr(arguments), 40);
    if (text_size(call, mono(14)).x > width) call.insert(arguments, "\n");
    const size_t comma = call.find(", dim3");
    const bool tall =
        state.setup.lesson->id.empty() || state.setup.block.rank() > 1 || state.setup.code().covers.size() > 1;
    if (comma != std::string::npos && tall) call.replace(comma, 2, ",\n");
    const std::vector<std::string_view> lines = split(call, '\n');
    const Style style =
        fitted(mono(18, shown != nullptr && shown->outcome.job().refusal ? colour::fault : colour::text), call, width);
    // A fixed height keeps the sliders from jumping under the pointer as the line grows.
    const Rect box = panel.row(tall ? 76 : 56);
    fill(box, colour::well, 6);
    float y = box.centre().y - px(11) * static_cast<float>(lines.size() - 1);
    for (const std::string_view part : lines)
        text({box.centre().x, std::exchange(y, y + px(22))}, part, style, Align::centre);
}

void shape_sliders(Panel& panel, State& state, const Shown* shown) {
    Setup& setup = state.setup;
    auto [grid, block, shared_bytes] = launch_in_force(setup, shown);
    const size_t axes =
        std::max<size_t>({setup.code().covers.size(), grid.rank(), block.rank(),
                          shown != nullptr && shown->setup.lesson == setup.lesson ? shown->plan.dimensions : 1U});
    for (const bool is_grid : {true, false}) {
        panel.gap(air(state));
        text(panel.row(24).left(), is_grid ? tr("Blocks") : tr("Threads per block"), note);
        for (size_t axis = 0; axis < axes; ++axis) {
            Rect row = panel.row(32);
            const std::string letter(1, std::string_view("xyz")[axis]);
            if (axes > 1) text(row.cut_left(px(16)).left(), letter, mono(15, colour::muted));
            const auto value = slider(state, (is_grid ? "grid." : "block.") + letter, row,
                                      (is_grid ? grid : block)[axis], is_grid ? grid_range : block_range);
            if (!value) continue;
            (is_grid ? grid : block)[axis] = static_cast<u32>(*value);
            is_grid ? set_grid(setup, grid) : set_block(setup, block);
        }
    }
}

void number_sliders(Panel& panel, State& state) {
    for (const LessonNumber& number : state.setup.lesson->numbers) {
        if (!state.setup.code().takes(number.name)) continue;
        panel.gap(air(state));
        text(panel.row(air(state) > 0 ? 24 : 21).left(), translated(number.label), note);
        i64& value = state.setup.numbers.at(number.name);
        value = slider(state, number.name, panel.row(air(state) > 0 ? 32 : 29), value,
                       {number.lowest, number.highest, number.lowest})
                    .value_or(value);
    }
}

void fit_controls(Panel& panel, Setup& setup) {
    const std::vector<std::string>& covers = setup.code().covers;
    if (covers.empty()) return;
    panel.gap(6);
    Rect row = panel.row(28);
    const Dim3 grid = launch_of(setup).grid;
    if (checkbox("fit", row.cut_left(row.width() * 0.48F), tr("Fit the grid"), setup.fit != Fit::off)) {
        setup.grid = grid;
        setup.fit = setup.fit == Fit::off ? Fit::round_up : Fit::off;
    }
    if (checkbox("round down", row, tr("Round down"), setup.fit == Fit::round_down))
        setup.fit = setup.fit == Fit::round_down ? Fit::round_up : Fit::round_down;
    Setup fitted_setup = setup;
    if (setup.fit == Fit::off) fitted_setup.fit = Fit::round_up;
    for (size_t axis = 0; axis < covers.size(); ++axis) {
        const i64 size = evaluate(covers[axis], setup.numbers);
        const i64 threads = setup.block[axis];
        const std::string top =
            setup.fit == Fit::round_down ? std::to_string(size) : fmt::format("({} + {})", size, threads - 1);
        const std::string sum = threads == 0
                                    ? tr("no threads to divide by")
                                    : fmt::format("{} / {} = {}", top, threads, launch_of(fitted_setup).grid[axis]);
        const Rect line = panel.row(21);
        text(line.left() + px(26, 0), sum,
             fitted(mono(15, setup.fit == Fit::off ? colour::faint : colour::text), sum, line.width() - px(26)));
    }
}

/// Returns the title's row.
Rect section(Panel& panel, const State& state, std::string_view title) {
    panel.gap(10 + 2 * air(state));
    const Rect row = panel.row(30);
    text(row.left(), title, heading);
    panel.gap(air(state) / 2);
    return row;
}

void variant_choice(Panel& panel, State& state) {
    const std::vector<Variant>& variants = state.setup.lesson->variants;
    if (variants.size() < 2) return;
    section(panel, state, tr("Kernel"));
    for (size_t index = 0; index < variants.size(); ++index) {
        if (radio("variant:" + variants[index].id, panel.row(26 + air(state) / 2), translated(variants[index].label),
                  index == state.setup.variant))
            choose_variant(state, index);
    }
}

void colour_choice(Panel& panel, State& state) {
    const ViewKind view = state.setup.view();
    if (view == ViewKind::tile || view == ViewKind::halo || view == ViewKind::sms || state.setup.code().host) return;
    section(panel, state, tr("Colour by"));
    std::vector<std::string> labels{phrase("Block"), phrase("Warp"), phrase("Thread")};
    const bool is_image = view == ViewKind::image || view == ViewKind::camera;
    if (is_image || view == ViewKind::hops || state.setup.lesson->id.empty())
        labels.emplace_back(is_image ? phrase("None") : phrase("Pass"));
    if (const auto picked = segmented("colour", panel.row(32), labels,
                                      is_image && !state.tint_image ? 3 : static_cast<size_t>(state.colour))) {
        state.tint_image = *picked != 3;
        state.colour = is_image && *picked == 3 ? ColourBy::block : static_cast<ColourBy>(*picked);
    }
}

}  // namespace

Launch launch_in_force(const Setup& setup, const Shown* shown) {
    Launch launch = launch_of(setup);
    if (shown != nullptr && setup.open_grid) launch.grid = shown->plan.scene.launch.grid;
    if (shown != nullptr && setup.open_block) launch.block = shown->plan.scene.launch.block;
    return launch;
}

void launch_strip(State& state, const Session& session, const Rect& rect) {
    Panel panel("launch", rect, px(16, 6));
    Launch launch = launch_in_force(state.setup, session.shown());
    const std::string call =
        (session.shown() != nullptr ? session.shown()->outcome.job().kernel_name : "") + chevrons(launch);
    const Rect line = panel.row(44);
    text(line.centre(), call,
         fitted(mono(27, refusal_of(launch, 0) ? colour::fault : colour::text), call, line.width()), Align::centre);
    for (const bool is_grid : {true, false}) {
        Rect row = panel.row(32);
        text(row.cut_left(px(160)).left(), is_grid ? tr("Blocks") : tr("Threads per block"), {17, colour::muted});
        Dim3& size = is_grid ? launch.grid : launch.block;
        const auto value =
            slider(state, is_grid ? "grid.x" : "block.x", row, size.x, is_grid ? grid_range : block_range);
        if (!value) continue;
        size.x = static_cast<u32>(*value);
        is_grid ? set_grid(state.setup, size) : set_block(state.setup, size);
    }
}

void launch_panel(State& state, const Session& session, const Rect& rect) {
    Panel panel("launch", rect, px(16, 10));
    const Shown* shown = session.shown();
    const Rect title = panel.row(32);
    text(title.left(), tr("Launch"), heading);
    if (shown != nullptr) origin_tag(title, shown->plan.launch_origin);
    launch_box(panel, state, session);
    // Where there are many sliders, the choice of kernel must not be the part that scrolls away.
    const bool crowded = state.setup.lesson->numbers.size() + 2 * state.setup.code().covers.size() > 7;
    if (crowded) variant_choice(panel, state);
    panel.gap(6);
    shape_sliders(panel, state, shown);
    number_sliders(panel, state);
    if (shown != nullptr && shown->setup.lesson == state.setup.lesson) arguments_form(panel, state, *shown);
    if (!state.input_error.empty()) panel.paragraph(state.input_error, {15, colour::fault});
    panel.gap(air(state));
    fit_controls(panel, state.setup);
    if (!crowded) variant_choice(panel, state);
    colour_choice(panel, state);
}

}  // namespace warplens::ui
