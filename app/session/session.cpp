#include "session/session.h"

#include <cmath>

namespace warplens {
namespace {

using namespace std::chrono_literals;

/// A launch this young may finish although the slider has moved on. Otherwise a steady drag would show nothing.
constexpr auto launch_grace = 150ms;
/// The check waits for a pause, so that it does not take a core from the next launch.
constexpr auto check_delay = 60ms;
/// Timing compiles the code again, which cannot be cancelled, and would hold up the next keystroke's picture.
constexpr auto timing_delay_after_edit = 500ms;
constexpr auto progress_delay = 400ms;
constexpr double seconds_between_progress = 0.25;

bool can_be_completed(const RunResult& result) {
    return result.report.sample && result.bound().fits_emulator();
}

}  // namespace

Session::Session(Pipeline& pipeline, Screen& screen, const std::function<void()>& wake)
    : pipeline_(pipeline),
      screen_(screen),
      speed_(pipeline, wake),
      sweeps_(pipeline.profiler(), wake),
      program_(pipeline.launcher(), wake),
      ties_(wake),
      stops_(wake),
      launch_worker_(wake),
      follow_up_worker_(wake),
      replay_worker_(wake),
      grading_worker_(wake) {}

bool Session::update(const Document& document, TimingWishes& wishes) {
    const bool stopped = stops_.update();
    const bool replayed = ties_.update() || stopped || is_ready(replaying_);
    collect_replay();
    const bool launched = collect_launch();
    const bool followed_up = collect_follow_up();

    submit(document);
    wishes.launch.keeps_grid = wishes.speed;
    const bool estimated = follow_speed(document, wishes);
    if (timed_as_ && timed_as_ != wishes.launch) {
        timed_as_.reset();
        if (timing_.valid()) follow_up_worker_.cancel();
        timing_ = {};
    }
    // Timing waits for the estimate, which it needs too, and a CPU loop needs the cores to itself.
    const bool awaits_estimate = shown_ && shown_->report.is_checked && !awaits_full_check_ && speed_.is_running();
    if (needs_follow_up() && !awaits_estimate && Clock::now() >= follow_up_due()) start_follow_up(wishes.launch);
    const bool ran_program = program_.update();
    return follow_sweep(wishes) || estimated || ran_program || replayed || launched || followed_up;
}

void Session::submit(const Document& document) {
    if (requested_ == document) return;
    if (!is_running()) {
        start_launch(document);
    } else if (Clock::now() - requested_at_ > launch_grace) {
        launch_worker_.cancel();
    }
}

void Session::cancel() {
    cancelled_ = true;
    Worker& busy = is_running() ? launch_worker_ : follow_up_worker_;
    busy.cancel();
    speed_.cancel();
}

void Session::start_launch(const Document& document) {
    follow_up_worker_.cancel();
    checking_ = {};
    timing_ = {};
    timed_as_.reset();
    cancelled_ = false;
    requested_ = document;
    requested_at_ = Clock::now();
    running_ = launch_worker_.post([this, document, target = screen_.lend_target()](const std::stop_token& stop) {
        return pipeline_.run(document, {.strictness = Strictness::lenient,
                                        .checks = false,
                                        .target = target,
                                        .stop = stop,
                                        .coverage = Coverage::within_budget});
    });
}

bool Session::collect_launch() {
    if (!is_ready(running_)) return false;
    errors_.clear();
    has_only_host_code_ = false;
    try {
        auto fresh = std::make_unique<DocumentResult>(running_.get());
        if (shown_ && !shown_->document.has_subject_of(fresh->document)) {
            history_.clear();
            if (speed_.document() == nullptr || !speed_.document()->has_subject_of(fresh->document)) timed_.reset();
        }
        shown_ = std::move(fresh);
        screen_.show(*shown_);
        shown_at_ = Clock::now();
        awaits_full_check_ = can_be_completed(*shown_);
        error_ = {};
        replay_worker_.cancel();
        replaying_ = {};
        replay_.reset();
        ties_.forget();
        stops_.forget();
        replay_block_.reset();
    } catch (const Cancelled&) {
        if (cancelled_) {
            error_ = tr("the launch was cancelled");
        } else {
            requested_.reset();  // A newer document ended it, and is submitted next.
        }
    } catch (const CompileError& error) {
        error_ = error.message;
        errors_ = *error.diagnostics;
    } catch (const NoKernel& error) {
        error_ = error.message;
        has_only_host_code_ = requested_ && is_whole_program(*requested_);
    } catch (const std::exception& error) {
        error_ = message_of(error);
        // Most files of a project have only helpers.
        has_only_host_code_ = requested_ && requested_->project() != nullptr &&
                              requested_->text().find("__global__") == std::string::npos;
    }
    return true;
}

bool Session::needs_follow_up() const {
    return shown_ && !shown_->document.before_launch && error_.empty() && !is_running() && !is_checking() && !timed_as_;
}

Clock::time_point Session::follow_up_due() const {
    const bool times_an_edit = shown_->report.is_checked && shown_->document.edited;
    return shown_at_ + (times_an_edit ? timing_delay_after_edit : check_delay);
}

void Session::start_follow_up(const TimingChoice& choice) {
    if (!shown_->report.is_checked || awaits_full_check_) {
        const Coverage coverage = std::exchange(awaits_full_check_, false) ? Coverage::all : Coverage::within_budget;
        checking_ =
            follow_up_worker_.post([this, result = without_maps(*shown_), coverage](const std::stop_token& stop) {
                return pipeline_.check(result, coverage, stop);
            });
        return;
    }
    timed_as_ = choice;
    timing_ = follow_up_worker_.post([this, result = without_maps(*shown_), choice](const std::stop_token& stop) {
        return pipeline_.time(result, choice, stop);
    });
}

bool Session::collect_follow_up() {
    constexpr size_t longest_history = 40;
    if (is_ready(checking_)) {
        CheckReport& report = shown_->report;
        try {
            report = checking_.get();
            awaits_full_check_ = can_be_completed(*shown_);
        } catch (const std::exception& error) {
            report.is_checked = true;
            if (!report.sample) report.unchecked = tr("it ended early ({})", message_of(error));
        }
        if (report.blocks_interact) stops_.forget();
        replay_block_.reset();  // A provisional replay can now be confirmed or redone.
        return true;
    }
    if (!is_ready(timing_)) return false;
    try {
        TimedLaunch measured = timing_.get();
        // The estimate may already be that of a later launch.
        if (speed_.document() != nullptr && *speed_.document() != shown_->document && timed_as_.value().keeps_grid)
            return true;
        timed_ = std::move(measured);
        has_measured_ = true;
        history_.push_back({.timing = timed_->timing, .recorded = timed_->recorded});
        if (history_.size() > longest_history) history_.erase(history_.begin());
    } catch (const std::exception& error) {
        if (!timed_) timed_.emplace();
        timed_->timing.gpu.reset();
        timed_->timing.no_gpu_time = message_of(error);
    }
    return true;
}

std::shared_ptr<const Replay> Session::replay(u32 block) {
    const auto current = [&] { return replay_ && replay_->trace.block == block ? replay_ : nullptr; };
    if (replay_block_ == block) return current();
    replay_block_ = block;
    if (current() && !replay_->provisional) {
        replay_worker_.cancel();
        replaying_ = {};
        return current();
    }
    replaying_ = replay_worker_.post([this, result = without_maps(*shown_), block](const std::stop_token& stop) {
        return pipeline_.replay(result, block, stop);
    });

    // A small launch replays at once. Having it in this very frame keeps the overlays from flickering during a drag.
    constexpr u64 small_launch = 1U << 18;
    if (shown_->bound().launch().threads() <= small_launch) replaying_.wait_for(3ms);
    collect_replay();
    return current();
}

void Session::collect_replay() {
    if (!is_ready(replaying_)) return;
    try {
        replay_ = std::make_shared<Replay>(replaying_.get());
    } catch (const std::exception& error) {
        error_ = message_of(error);
    }
}

bool Session::follow_speed(const Document& document, const TimingWishes& wishes) {
    const Document* const before = speed_.document();
    const bool had_subject = before != nullptr && before->has_subject_of(document);
    // New code is compiled twice more for its estimate, which waits as timing does.
    const bool is_compiled =
        before != nullptr && before->source == document.source && before->edited == document.edited;
    std::optional<TimedLaunch> fresh = speed_.collect();
    const bool is_shown = shown_ && shown_->document == document && error_.empty();
    const bool may_start = is_compiled ? wishes.speed || is_shown : is_shown && Clock::now() >= follow_up_due();
    if (may_start && !document.before_launch) speed_.ask(document, wishes.launch);

    const bool has_changed = speed_.follow_up(wishes.speed);
    if (!fresh || (is_timed() && *speed_.document() == shown_->document)) return has_changed || fresh;
    // The earlier measurements stay up until the next are in, so that their bars do not flicker under a slider.
    if (timed_ && had_subject) {
        fresh->timing.gpu = timed_->timing.gpu;
        fresh->timing.cpu = timed_->timing.cpu;
        fresh->timing.cpu_all_cores = timed_->timing.cpu_all_cores;
        fresh->compared = timed_->compared;
    }
    timed_ = std::move(fresh);
    has_measured_ = false;
    return true;
}

bool Session::follow_sweep(TimingWishes& wishes) {
    if (!wishes.sweeps && sweeps_.is_running()) sweeps_.forget();
    if (!wishes.sweeps || !shown_ || shown_->document.before_launch) return false;
    const std::vector<SweepKind> suited = sweeps_for(shown_->document, shown_->resolved);
    if (!suited.empty() && std::ranges::count(suited, wishes.sweep_kind) == 0) wishes.sweep_kind = suited.front();
    return sweeps_.follow(shown_->document, {.cache = wishes.launch.cache, .kind = wishes.sweep_kind}, [&] {
        return plan_sweep(shown_->document, shown_->resolved, wishes.sweep_kind, wishes.launch.cache);
    });
}

void Session::grade(const LessonPtr& exercise, const std::string& source) {
    graded_ = exercise;
    grading_ = grading_worker_.post([this, exercise, source](const std::stop_token& stop) {
        return warplens::grade(pipeline_.launcher(), exercise, source, stop);
    });
}

std::optional<Grade> Session::take_grade(const LessonPtr& exercise) {
    if (is_grading() && exercise != graded_) {
        grading_worker_.cancel();
        grading_ = {};
    }
    return has_grade() ? std::optional(grading_.get()) : std::nullopt;
}

std::optional<TimedLaunch> Session::fresh_times() const {
    std::optional<TimedLaunch> times = timed_;
    if (times && !has_measured_) times->timing.gpu.reset();
    return times;
}

std::vector<Diagnostic> Session::diagnostics() const {
    return error_.empty() && shown_ ? shown_->warnings() : errors_;
}

bool Session::is_slow() const {
    return is_running() && Clock::now() - requested_at_ > progress_delay;
}

bool Session::is_settled() const {
    return requested_ && !is_running() && !needs_follow_up() && !is_checking() && !timing_.valid() && !is_replaying() &&
           !speed_.is_running() && !sweeps_.is_running() && !ties_.is_running() && !stops_.is_running() &&
           !is_grading() && !program_.is_running() && !program_.is_checking();
}

double Session::seconds_to_wait() const {
    if (is_running() || is_checking() || speed_.is_running() || program_.is_running() || program_.is_checking())
        return seconds_between_progress;
    return needs_follow_up() ? seconds_until(follow_up_due()) : HUGE_VAL;
}

}  // namespace warplens
