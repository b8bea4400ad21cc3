#pragma once

#include <chrono>

#include "course/extras.h"
#include "engine/plan.h"
#include "engine/worker.h"
#include "render/interop.h"
#include "render/planes.h"
#include "ui/state.h"
#include "ui/sweep_session.h"

namespace warplens::ui {

/// The picture on screen, and the choices that led to it.
struct Shown {
    Setup setup;
    Plan plan;
    Outcome outcome;
    Extras extras;
};

struct Replay {
    Trace trace;
    std::vector<u64> compared_reads;  ///< The same block's global reads in each variant that the lesson compares.
    bool provisional = false;         ///< It ran alone, before the check could say whether earlier blocks matter.
};

enum class DisplayMode : u8 { interop, gpu_copy, emulator };

struct Display {
    DisplayMode mode = DisplayMode::emulator;
    std::string reason;
};

/// Keeps the picture, the check, the times and the selected block's replay following the learner's choices.
/// All work happens on other threads; every call here is for the window's thread.
class Session {
public:
    /// `wake` must make the window's thread call `update` soon.
    Session(Engine& engine, const std::function<void()>& wake);

    /// Collects finished work, and starts what `setup` needs. Returns whether anything on screen has changed.
    /// It moves `lab` to a kind of sweep that suits the kernel.
    bool update(const Setup& setup, Laboratory& lab);
    /// Only starts the picture that `setup` needs, and so leaves everything on screen alive.
    void submit(const Setup& setup);
    /// Works everything out again, as after a change of language.
    void redo();
    void grade(const LessonPtr& exercise, const std::string& source);
    [[nodiscard]] bool is_grading() const { return grading_.valid(); }
    [[nodiscard]] bool has_grade() const { return is_ready(grading_); }
    /// Absent until it is done, or if it is for another exercise. Throws what the grading threw.
    std::optional<Grade> take_grade(const LessonPtr& exercise);
    [[nodiscard]] bool is_replaying() const { return replaying_.valid(); }
    /// Gives up the picture or the check that is under way.
    void cancel();
    /// Null until it is ready. Only the latest block asked for is worked on.
    std::shared_ptr<const Replay> replay(u32 block);

    /// The last good picture; null before the first.
    [[nodiscard]] const Shown* shown() const { return shown_.get(); }
    /// Why the latest choices gave no picture.
    [[nodiscard]] const std::string& error() const { return error_; }
    /// The compiler's errors if it refused the latest code, and otherwise its warnings.
    [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
    [[nodiscard]] const std::optional<TimedLaunch>& timed() const { return timed_; }
    [[nodiscard]] const std::vector<Timing>& history() const { return history_; }
    SweepSession& sweeps() { return sweeps_; }
    [[nodiscard]] Display display() const;
    [[nodiscard]] const Engine& engine() const { return engine_; }
    render::Planes& planes() { return planes_; }

    [[nodiscard]] bool is_drawing() const { return drawing_.valid(); }
    [[nodiscard]] bool is_checking() const { return checking_.valid(); }
    [[nodiscard]] double seconds_drawing() const;
    [[nodiscard]] bool is_timed() const { return timed_as_.has_value() && !timing_.valid(); }
    [[nodiscard]] bool is_settled() const;
    /// How long `update` can wait, if nothing wakes the window.
    [[nodiscard]] double patience() const;

private:
    using Clock = std::chrono::steady_clock;

    bool collect_picture();
    bool collect_background();
    void collect_replay();
    void start_picture(const Setup& setup);
    void start_background(TimingChoice choice);
    bool follow_sweep(Laboratory& lab);
    [[nodiscard]] bool needs_background() const;

    Engine& engine_;
    Lab lab_{engine_};
    std::unique_ptr<render::Interop> interop_;
    render::Planes planes_;
    std::unique_ptr<Shown> shown_;
    std::optional<Setup> requested_;
    std::string error_;
    std::vector<Diagnostic> errors_;
    bool cancelled_ = false;
    Clock::time_point requested_at_;
    Clock::time_point shown_at_;
    std::optional<TimedLaunch> timed_;
    std::optional<TimingChoice> timed_as_;  ///< How the picture on screen has been, or is being, timed.
    std::vector<Timing> history_;
    std::shared_ptr<const Replay> replay_;
    std::optional<u32> replay_block_;

    std::future<Shown> drawing_;
    std::future<Verdict> checking_;
    std::future<TimedLaunch> timing_;
    std::future<Replay> replaying_;
    std::future<Grade> grading_;
    LessonPtr graded_;
    // Last, so that they stop before anything that they use is destroyed.
    SweepSession sweeps_;
    Worker picture_worker_;
    Worker background_worker_;
    Worker replay_worker_;
    Worker grading_worker_;
};

}  // namespace warplens::ui
