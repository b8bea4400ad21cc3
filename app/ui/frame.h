#pragma once

#include "engine/story.h"
#include "render/painter.h"
#include "ui/session.h"
#include "ui/state.h"
#include "ui/widgets.h"

namespace warplens::ui {

/// What is worked out from a replay, and kept while the replay, the time and the thread stay the same.
struct Detail {
    std::shared_ptr<const Replay> replay;
    size_t steps = 0;
    std::optional<ThreadId> thread;
    BlockState block;
    Story story;
    TileFlow flow;

    [[nodiscard]] const Trace& trace() const { return replay->trace; }
    /// The step that the time line has just done.
    [[nodiscard]] const Step* last_step() const { return steps == 0 ? nullptr : &trace().steps[steps - 1]; }
};

/// The pick, resolved against the picture on screen.
struct Focus {
    std::optional<ThreadId> thread;
    u32 region = 0;
    std::optional<i64> element;
};

/// What the panels get, once there is a picture.
struct Frame {
    State& state;
    Session& session;
    render::Painter& painter;
    const Shown& shown;
    Focus focus;
    const Detail* detail = nullptr;  ///< Null until the focused block has been replayed.
    u32 blocks_shown = ~0U;
    bool is_bare = false;         ///< For a slide: no controls.
    std::optional<Pick> pointed;  ///< Set by whichever panel is under the pointer.

    [[nodiscard]] const Outcome& outcome() const { return shown.outcome; }
    [[nodiscard]] const Job& job() const { return shown.outcome.job(); }
    [[nodiscard]] const Launch& launch() const { return job().launch(); }
    [[nodiscard]] const Lesson& lesson() const { return *shown.setup.lesson; }
    [[nodiscard]] ViewKind view() const { return shown.setup.view(); }
    [[nodiscard]] render::Planes& planes() const { return session.planes(); }
    [[nodiscard]] bool is_current() const { return shown.setup == state.setup; }
    [[nodiscard]] bool is_stepping() const { return state.playback.steps_block && detail != nullptr; }
    [[nodiscard]] bool has_run(std::optional<ThreadId> thread) const {
        return thread && launch().block_of(*thread) < blocks_shown;
    }

    [[nodiscard]] ImU32 block_colour(u32 block) const { return rgb(palette::of_block(launch(), block)); }
    /// Follows "Colour by", as the shaders do.
    [[nodiscard]] ImU32 thread_colour(ThreadId thread) const;
    /// Whether the launch is over, and a finding says that this buffer has holes.
    [[nodiscard]] bool has_holes(size_t buffer) const;

    /// Points at something while `hovered`, and selects it on a click that was no drag.
    void offer(const Pick& pick, bool hovered);
};

/// Blocks, or the calls of a host program.
u64 length_of_playback(const Shown& shown);

/// Resolves the focus, and brings `detail` up to date.
Frame make_frame(State& state, Session& session, render::Painter& painter, Detail& detail);

/// Queues shader drawing at this point of the current window's draw list. Both fill in what the frame knows.
void paint(Frame& frame, const Rect& rect, ImVec2 origin, render::CellPaint cells);
void paint(Frame& frame, const Rect& rect, ImVec2 origin, render::ImagePaint image);

}  // namespace warplens::ui
