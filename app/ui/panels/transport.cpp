#include <cmath>

#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float bar_height = 46;
constexpr float options_height = 42;
constexpr float icon_width = 34;
constexpr float narrow_below = 800;
constexpr float modes_width = 230;
constexpr float narrow_modes_width = 180;
constexpr float status_width = 200;
constexpr float narrow_status_width = 160;
constexpr float least_track_width = 60;
constexpr float step_by_width = 220;
constexpr float speed_width = 84;
constexpr float order_width = 160;
constexpr float seed_width = 110;

enum class Command : u8 { none, first, back, toggle, forward, last };

Command read_command(Rect& bar, bool playing) {
    Command command = Command::none;
    const auto offer = [&](Command which, const char* id, Icon icon, const char* tip, ImGuiKey key) {
        const bool keyed = key_pressed(key, which != Command::toggle);
        if (icon_button(id, bar.cut_left(px(icon_width)), icon, translated(tip)) || keyed) command = which;
    };
    offer(Command::first, "first", Icon::first, phrase("To the start (Home)"), ImGuiKey_Home);
    offer(Command::back, "back", Icon::back, phrase("One step back (Left)"), ImGuiKey_LeftArrow);
    offer(Command::toggle, "play", playing ? Icon::pause : Icon::play,
          playing ? phrase("Pause (Space)") : phrase("Play (Space)"), ImGuiKey_Space);
    offer(Command::forward, "forward", Icon::forward, phrase("One step on (Right)"), ImGuiKey_RightArrow);
    offer(Command::last, "last", Icon::last, phrase("To the end (End)"), ImGuiKey_End);
    return command;
}

/// After an idle wait, ImGui's frame time is the length of that wait.
double elapsed() {
    return std::min(ImGui::GetIO().DeltaTime, 0.1F);
}

/// Any command but play, and any drag of the track, pauses.
bool plays_on(const Playback& playback, Command command, std::optional<float> scrubbed) {
    return command == Command::toggle ? !playback.playing : playback.playing && command == Command::none && !scrubbed;
}

void drive_launch(Playback& playback, Command command, std::optional<float> scrubbed, double total) {
    const double longest_seconds = 6;
    const double blocks_a_second = std::max(1.25, total / longest_seconds);
    double blocks = std::min(playback.blocks.value_or(total), total);
    if (playback.playing) blocks += elapsed() * playback.speed * blocks_a_second;
    if (command == Command::first || (command == Command::toggle && blocks >= total)) blocks = 0;
    if (command == Command::back) blocks = std::max(std::floor(blocks) - 1, 0.0);
    if (command == Command::forward) blocks = std::floor(blocks) + 1;
    if (command == Command::last) blocks = total;
    if (scrubbed) blocks = std::round(*scrubbed * total);
    playback.playing = blocks < total && plays_on(playback, command, scrubbed);
    playback.blocks = blocks < total ? std::optional(blocks) : std::nullopt;
}

void drive_block(Playback& playback, Command command, std::optional<float> scrubbed, const Trace& trace) {
    constexpr double steps_a_second = 2;
    const size_t total = trace.steps.size();
    size_t& steps = playback.steps;
    steps = std::min(steps, total);
    if (playback.playing) playback.owed += elapsed() * playback.speed * steps_a_second;
    for (; playback.owed >= 1; --playback.owed) steps = next_pause(trace, steps, playback.step_by, true);
    if (command == Command::first || (command == Command::toggle && steps == total)) steps = 0;
    if (command == Command::back || command == Command::forward)
        steps = next_pause(trace, steps, playback.step_by, command == Command::forward);
    if (command == Command::last) steps = total;
    if (scrubbed) steps = static_cast<size_t>(std::lround(*scrubbed * static_cast<double>(total)));
    playback.playing = steps < total && plays_on(playback, command, scrubbed);
}

std::string block_status(const BlockDetail& detail) {
    const Step* step = detail.last_step();
    if (step == nullptr) return tr("not started");
    if (detail.steps == detail.trace().steps.size())
        return detail.trace().truncated ? tr("replay limit reached") : tr("block finished");
    return step->kind == StepKind::barrier_release ? tr("barrier released")
                                                   : tr("warp {} · line {}", step->at.warp, step->at.line);
}

void stepping_options(Playback& playback, Schedule& schedule, Rect bar) {
    // The controls shrink together where the bar is short.
    const float unit = std::min(px(1), (bar.width() - px(290)) / 600);

    take_left(bar, tr("Step by"), caption, 10);
    const Labels steps{phrase("Line"), phrase("Access"), phrase("Barrier")};
    choose(playback.step_by, segmented, "step by", bar.cut_left(step_by_width * unit, px(20)), steps);
    take_left(bar, tr("Speed"), caption, 10);
    constexpr std::array speeds{0.5, 1.0, 4.0, 16.0};
    const auto current = static_cast<size_t>(std::ranges::find(speeds, playback.speed) - speeds.begin());
    if (const auto speed =
            dropdown("speed", bar.cut_left(speed_width * unit, px(20)), {"0.5×", "1×", "4×", "16×"}, current))
        playback.speed = speeds.at(*speed);
    take_left(bar, tr("Warp order"), caption, 10);
    warp_order_choice(schedule, bar.cut_left(order_width * unit, px(8)));
    if (schedule.order == WarpOrder::random &&
        button("seed", bar.cut_left(seed_width * unit), tr("Seed {}", schedule.seed)))
        ++schedule.seed;
}

}  // namespace

void warp_order_choice(Schedule& schedule, const Rect& rect) {
    const Labels orders{phrase("In order"), phrase("Reversed"), phrase("Random"), phrase("Lane by lane")};
    choose(schedule.order, dropdown, "order", rect, orders);
}

void plain_transport(Playback& playback, size_t length, Rect bar) {
    const Command command = read_command(bar, playback.playing);
    const auto total = static_cast<double>(length);
    const double done = playback.blocks.value_or(total);
    // On a slide the track needs the room.
    if (bar.width() > px(1.5F * status_width))
        text_in(bar.cut_right(px(status_width), px(12)),
                tr("{0} of {1}", grouped(static_cast<u64>(done)), counted(length, "call")), note);
    drive_launch(playback, command, track("time", bar, static_cast<float>(done / std::max(total, 1.0))), total);
}

float transport_height(const Playback& playback) {
    return px(playback.steps_block ? bar_height + options_height : bar_height);
}

void transport(const Frame& frame, Playback& playback, Schedule& schedule, Rect rect) {
    const bool presents = frame.is_terse;
    const bool narrow = rect.width() < px(narrow_below);
    if (playback.steps_block && !presents)
        stepping_options(playback, schedule, rect.cut_bottom(px(options_height)).cut_bottom(px(button_height)));
    fill(rect, colour::well, 7);
    Rect bar = rect.inset(px(6), px(presents ? 1 : 6));
    const Command command = read_command(bar, playback.playing);
    if (!presents && !frame.result.program) {
        const Rect modes = bar.cut_right(px(narrow ? narrow_modes_width : modes_width));
        bool on_block = playback.steps_block;
        if (choose(on_block, segmented, "time line", modes, {phrase("Launch"), phrase("Step a block")})) {
            playback.restart(on_block);
            if (on_block && !frame.focus.thread) frame.actions.select({.thread = 0});
        }
    }
    // The track matters more than the words beside it.
    const float words_width = px(narrow ? narrow_status_width : status_width);
    const bool has_words = bar.width() > words_width + px(least_track_width);
    const Rect status = bar.cut_right(has_words ? words_width : px(10)).inset(px(10), 0);
    bar.cut_left(px(10));

    std::string words;
    if (frame.is_stepping()) {
        const auto total = static_cast<float>(frame.trace().steps.size());
        drive_block(playback, command, track("time", bar, static_cast<float>(frame.detail->steps) / total),
                    frame.trace());
        words = block_status(*frame.detail);
    } else if (playback.steps_block) {
        track("time", bar, 0);
        playback.playing = playback.playing && frame.focus.thread;
        words = frame.focus.thread ? tr("replaying…") : tr("select a thread");
    } else {
        const u64 total = length_of_playback(frame.result);
        const double done = std::min(playback.blocks.value_or(HUGE_VAL), static_cast<double>(total));
        const auto share = static_cast<float>(total == 0 ? 0 : std::floor(done) / static_cast<double>(total));
        drive_launch(playback, command, track("time", bar, share), static_cast<double>(total));

        words = tr("{0} of {1}", grouped(static_cast<u64>(done)),
                   frame.result.program ? counted(total, "call") : counted(total, "block"));
    }
    if (has_words) text_in(status, words, caption);
}

}  // namespace warplens::ui
