#pragma once

#include "analysis/lineage/ties.h"
#include "analysis/summary.h"
#include "analysis/trace/thread_history.h"
#include "analysis/trace/tile_flow.h"
#include "analysis/watch/watch_values.h"
#include "render/display.h"
#include "ui/widgets/widgets.h"

namespace warplens::ui {

/// What the learner points at: an element, a thread, or both. An element's thread is looked up again after each launch.
struct Selection {
    std::string array;
    std::optional<i64> element;
    std::optional<ThreadId> thread;
    bool is_sought = false;  ///< The learner has typed it, and so wants to see it close up.

    bool operator==(const Selection&) const = default;
};

/// A Selection, looked up in the result on screen.
struct Focus {
    std::optional<ThreadId> thread;
    u32 region = 0;
    std::optional<i64> element;
};

/// How much of the launch the picture shows.
struct Playback {
    bool steps_block = false;      ///< The time line is that of the selected block, not of the launch.
    std::optional<double> blocks;  ///< Blocks, or a host program's calls, revealed so far; absent for all.
    size_t steps = 0;
    StepBy step_by = StepBy::line;
    std::optional<Phase> phase;  ///< Of a block's use of its shared tile: the last that is shown, or absent for all.
    bool playing = false;
    double speed = 1;
    double owed = 0;  ///< Steps that playing has earned and not yet taken.

    /// Starts afresh on one of the two time lines, at the same pace.
    void restart(bool on_block) { *this = {.steps_block = on_block, .step_by = step_by, .speed = speed}; }
};

/// The selected block at a stop, with what is watched in each of its threads.
struct WatchDetail {
    struct Watched {
        Watch watch;
        std::vector<WatchValue> values;
    };

    KernelPtr kernel;
    std::optional<Watchables> watchables;  ///< Of that kernel.
    std::shared_ptr<const BlockStop> stop;
    std::vector<Watch> watches;
    std::vector<Watched> rows;  ///< For those of `watches` that the code still has.
};

/// Worked out from the focused block's replay, and kept while the replay, the time and the thread stay the same.
struct BlockDetail {
    std::shared_ptr<const Replay> replay;
    size_t steps = 0;
    std::optional<ThreadId> thread;
    BlockState block;
    ThreadHistory history;
    std::pair<u32, std::optional<i64>> tied_element;
    Ties ties;  ///< Of that region and element, within this block.
    WatchDetail watch;

    [[nodiscard]] const Trace& trace() const { return replay->trace; }
    /// The step that the time line has just done.
    [[nodiscard]] const Step* last_step() const { return steps == 0 ? nullptr : &trace().steps[steps - 1]; }
};

/// All that a view may change outside itself.
class Actions {
public:
    virtual ~Actions() = default;

    virtual void point_at(const Selection& selection) = 0;
    virtual void select(const Selection& selection) = 0;
    /// Selects the finding's cells and lines, and moves the time line to its moment.
    virtual void go_to(const Finding& finding, const BoundLaunch& bound) = 0;
    /// Shows the whole launch again, with the selected block up to that phase.
    virtual void stop_at(Phase phase) = 0;
    /// Stops the selected block at that line, or if it is stopped there, lets it go.
    virtual void toggle_stop(int line) = 0;
    /// If the block is not stopped, this stops it on the watchable's line.
    virtual void toggle_watch(const Watchable& watchable) = 0;
    /// Moves one of the lesson's numbers within its range. A range of 360 is an angle, and wraps round.
    virtual void nudge_number(const std::string& name, i64 by) = 0;
};

struct ViewType;

/// What views and panels draw from, for one frame of the window. They change things only through `actions`.
struct Frame {
    const DocumentResult& result;
    render::Display& display;
    Actions& actions;
    const Playback& playback;
    const Selection& selected;
    const ViewOptions& options;
    const ViewType* view = nullptr;  ///< The one that draws this frame.
    std::optional<Finding> finding;  ///< The one that was clicked.
    ColourBy colour_by = ColourBy::block;
    bool tint_image = false;
    bool is_terse = false;           ///< A slide has room only for what matters most.
    bool is_current = false;         ///< The result is that of the document as it is now.
    bool reveals_selection = false;  ///< The view should zoom to the selection.

    Focus chosen;  ///< What was last clicked.
    Focus focus;   ///< That, or what the pointer is on. It has no thread while a question is open.
    const BlockDetail* detail = nullptr;  ///< Null until the focused block has been replayed.
    const Ties* ties = nullptr;  ///< Of the focused element, where they say more than its thread's own accesses.
    bool ties_go_on = false;     ///< Other blocks may add to them.
    const WatchDetail* watch = nullptr;  ///< Null unless the launch has run, and has a picture.
    std::optional<int> stop_line;        ///< 0 while it is being looked for.
    u32 blocks_shown = all_blocks;

    static constexpr u32 all_blocks = ~0U;

    [[nodiscard]] const BoundLaunch& bound() const { return result.bound(); }
    /// Whether a step's question is open, so that nothing has run.
    [[nodiscard]] bool asks() const { return result.document.before_launch; }
    /// False then, and when CUDA has refused the launch.
    [[nodiscard]] bool is_launched() const { return !asks() && !bound().refusal; }
    [[nodiscard]] const LaunchConfig& launch() const { return bound().launch(); }
    [[nodiscard]] const Region& buffer(size_t index) const { return bound().buffer(index); }
    /// The main buffer, for views that accept only results with one.
    [[nodiscard]] size_t output() const { return main_buffer(result).value(); }
    [[nodiscard]] u32 region_of(size_t buffer) const { return bound().buffers[buffer]; }
    /// The focused block's; `detail` must be there.
    [[nodiscard]] const Trace& trace() const { return detail->trace(); }
    [[nodiscard]] const Lineage& lineage() const { return trace().lineage; }
    /// Whether the time line has reached that value of the focused block.
    [[nodiscard]] bool has_reached(const Value& value) const { return !is_stepping() || value.step < detail->steps; }
    [[nodiscard]] render::MapTextures& textures() const { return display.textures(); }

    /// Null until the block has been run that far.
    [[nodiscard]] const BlockStop* stop() const { return stop_line && watch != nullptr ? watch->stop.get() : nullptr; }
    [[nodiscard]] bool is_stepping() const { return playback.steps_block && detail != nullptr; }
    [[nodiscard]] bool has_run(std::optional<ThreadId> thread) const {
        return thread && launch().block_of(*thread) < blocks_shown;
    }
    /// Whether the focused thread has been replayed, and the playback has reached it.
    [[nodiscard]] bool shows_accesses() const { return detail != nullptr && (is_stepping() || has_run(focus.thread)); }
    /// The focused thread's warp in its block; 0 when no thread is focused.
    [[nodiscard]] u32 focused_warp() const { return focus.thread ? launch().rank_of(*focus.thread) / warp_size : 0; }

    [[nodiscard]] ImU32 block_colour(u32 block) const { return rgb(palette::of_block(launch(), block)); }
    /// Follows "Colour by", as the shaders do.
    [[nodiscard]] ImU32 thread_colour(ThreadId thread) const;
    [[nodiscard]] bool has_rewrites() const {
        return std::ranges::any_of(result.maps.totals, [](const BufferTotals& totals) { return totals.rewritten > 0; });
    }
    /// Whether the launch is over, and a finding says that this buffer has holes.
    [[nodiscard]] bool has_holes(size_t buffer) const;
    /// Whether the launch has left another value in that element than its reference does.
    [[nodiscard]] bool is_wrong(size_t buffer, i64 element) const;
    /// The race in the chosen element's array, if that element was written more than once. Otherwise null.
    [[nodiscard]] const Finding* race_on_chosen() const;
    /// How the focused thread came to the focused element, or else to the first that it writes, if the code shows it:
    /// "y * W + x = 2 * 8 + 3 = 19".
    [[nodiscard]] std::string index_arithmetic() const;

    /// Points at something while `hovered`, and selects it on a click that was no drag.
    void offer(const Selection& selection, bool hovered) const;
};

/// Blocks, or the calls of a host program.
u64 length_of_playback(const DocumentResult& result);

/// Queues shader drawing at this point of the current window's draw list. Both fill in what the frame knows.
void paint(const Frame& frame, const Rect& rect, ImVec2 origin, render::CellPaint cells);
void paint(const Frame& frame, const Rect& rect, ImVec2 origin, render::ImagePaint image);

}  // namespace warplens::ui
