#pragma once

#include <chrono>

#include "base/clock.h"
#include "course/grading.h"
#include "session/pipeline.h"
#include "session/program/program_session.h"
#include "session/speed/speed_session.h"
#include "session/stop_session.h"
#include "session/sweep_session.h"
#include "session/ties_session.h"

namespace warplens {

/// Where a session's results are shown. The window's is render::Display.
class Screen {
public:
    virtual ~Screen() = default;

    /// Called before each launch. Returns where a GPU should write its maps, or null for the host.
    virtual MapTarget* lend_target() = 0;
    /// The result stays alive until the next one is shown.
    virtual void show(const RunResult& result) = 0;
};

/// Which times are wanted besides the picture.
struct TimingWishes {
    TimingChoice launch;
    bool speed = false;  ///< The Speed view is open.
    bool sweeps = false;
    SweepKind sweep_kind = SweepKind::block;
};

/// Keeps the Pipeline following a document that keeps changing: first the maps, then the check, then the times.
/// A long launch has a sample of its blocks checked before all of them.
/// All work happens on other threads, and a newer request cancels an older one. Every call here is for one thread.
class Session {
public:
    /// `wake` must make that thread call `update` soon.
    Session(Pipeline& pipeline, Screen& screen, const std::function<void()>& wake);

    /// Collects finished work, and starts what `document` needs. Returns whether anything on screen has changed.
    /// It moves `wishes` to a kind of sweep that suits the kernel.
    bool update(const Document& document, TimingWishes& wishes);
    /// Only starts the launch that `document` needs, and so leaves everything on screen alive.
    void submit(const Document& document);
    /// Gives up the launch or the check that is under way.
    void cancel();

    /// The last good result; null before the first.
    [[nodiscard]] const DocumentResult* shown() const { return shown_.get(); }
    /// Why the latest document gave no result.
    [[nodiscard]] const Message& error() const { return error_; }
    /// That is only because it is a whole program with no kernel.
    [[nodiscard]] bool has_only_host_code() const { return has_only_host_code_; }
    /// The compiler's errors if it refused the latest code, and otherwise its warnings.
    [[nodiscard]] std::vector<Diagnostic> diagnostics() const;
    /// Null until it is ready. Only the latest block asked for is worked on.
    std::shared_ptr<const Replay> replay(u32 block);

    /// The latest estimate, with the latest measurements. Those may be of an earlier launch, until `is_timed`.
    [[nodiscard]] const std::optional<TimedLaunch>& timed() const { return timed_; }
    /// The same, without the measurements of an earlier launch.
    [[nodiscard]] std::optional<TimedLaunch> fresh_times() const;
    [[nodiscard]] const std::vector<TimedLaunch>& history() const { return history_; }
    [[nodiscard]] const SpeedSession& speed() const { return speed_; }
    SweepSession& sweeps() { return sweeps_; }
    TiesSession& ties() { return ties_; }
    StopSession& stops() { return stops_; }
    ProgramSession& program() { return program_; }
    [[nodiscard]] const ProgramSession& program() const { return program_; }

    void grade(const LessonPtr& exercise, const std::string& source);
    [[nodiscard]] bool has_grade() const { return is_ready(grading_); }
    /// Absent until it is done, or if it is for another exercise. Throws what the grading threw.
    std::optional<Grade> take_grade(const LessonPtr& exercise);

    [[nodiscard]] const Launcher& launcher() const { return pipeline_.launcher(); }
    [[nodiscard]] bool is_running() const { return running_.valid(); }
    [[nodiscard]] bool is_checking() const { return checking_.valid(); }
    [[nodiscard]] bool was_cancelled() const { return cancelled_; }
    [[nodiscard]] bool is_replaying() const { return replaying_.valid(); }
    [[nodiscard]] bool is_grading() const { return grading_.valid(); }
    [[nodiscard]] bool is_timed() const { return timed_as_.has_value() && !timing_.valid(); }
    /// Whether the launch has been running for long enough to show its progress.
    [[nodiscard]] bool is_slow() const;
    /// Whether all work is done.
    [[nodiscard]] bool is_settled() const;
    /// How long `update` can wait, if nothing wakes its thread.
    [[nodiscard]] double seconds_to_wait() const;

private:
    void start_launch(const Document& document);
    bool collect_launch();
    /// The follow-ups are the check, and then the times.
    [[nodiscard]] bool needs_follow_up() const;
    [[nodiscard]] Clock::time_point follow_up_due() const;
    void start_follow_up(const TimingChoice& choice);
    bool collect_follow_up();
    void collect_replay();
    bool follow_speed(const Document& document, const TimingWishes& wishes);
    bool follow_sweep(TimingWishes& wishes);

    Pipeline& pipeline_;
    Screen& screen_;

    std::unique_ptr<DocumentResult> shown_;
    std::optional<Document> requested_;
    Message error_;
    bool has_only_host_code_ = false;
    std::vector<Diagnostic> errors_;
    bool cancelled_ = false;
    bool awaits_full_check_ = false;
    Clock::time_point requested_at_;
    Clock::time_point shown_at_;

    std::optional<TimedLaunch> timed_;
    std::optional<TimingChoice> timed_as_;  ///< How the result on screen has been, or is being, timed.
    bool has_measured_ = false;             ///< The measurements in `timed_` belong to its estimate.
    std::vector<TimedLaunch> history_;
    std::shared_ptr<const Replay> replay_;
    std::optional<u32> replay_block_;
    LessonPtr graded_;

    std::future<DocumentResult> running_;
    std::future<CheckReport> checking_;
    std::future<TimedLaunch> timing_;
    std::future<Replay> replaying_;
    std::future<Grade> grading_;

    // Last, so that they stop before anything that they use is destroyed.
    SpeedSession speed_;
    SweepSession sweeps_;
    ProgramSession program_;
    TiesSession ties_;
    StopSession stops_;
    Worker launch_worker_;
    Worker follow_up_worker_;
    Worker replay_worker_;
    Worker grading_worker_;
};

}  // namespace warplens
