#include "ui/session.h"

#include <limits>

#include "engine/summary.h"
#include "engine/tile_flow.h"

namespace warplens::ui {
namespace {

using namespace std::chrono_literals;

/// A picture this young may finish although the slider has moved on. Otherwise a steady drag would show nothing.
constexpr auto picture_grace = 150ms;
/// The check waits for a pause, so that it does not take a core from the next picture.
constexpr auto check_delay = 60ms;

Replay make_replay(Engine& engine, const Prepared& prepared, const Setup& setup, u32 block,
                   std::optional<bool> blocks_interact, const std::stop_token& stop) {
    constexpr u64 cheap_threads = 4096;
    const bool cheap = u64{block} * prepared.job.launch().block_threads() <= cheap_threads;
    Replay result{.trace = replay(prepared, block, blocks_interact.value_or(cheap), stop),
                  .provisional = !cheap && !blocks_interact};
    for (const std::string& id : setup.source ? std::vector<std::string>{} : setup.lesson->compare) {
        Setup other = setup;
        other.variant = setup.lesson->variant_named(id);
        const auto compared = engine.workshop().prepare(scene_of(other));
        if (compared->job.refusal) break;
        result.compared_reads.push_back(tile_flow(compared->job, replay(*compared, block, false, stop)).global_reads);
    }
    return result;
}

}  // namespace

Session::Session(Engine& engine, const std::function<void()>& wake)
    : engine_(engine),
      interop_(engine.has_gpu() ? std::make_unique<render::Interop>(wake) : nullptr),
      sweeps_(lab_, wake),
      picture_worker_(wake),
      background_worker_(wake),
      replay_worker_(wake),
      grading_worker_(wake) {}

void Session::redo() {
    requested_.reset();
    sweeps_.forget();
}

void Session::grade(const LessonPtr& exercise, const std::string& source) {
    graded_ = exercise;
    grading_ = grading_worker_.post([this, exercise, source](const std::stop_token& stop) {
        return warplens::grade(engine_, exercise, source, stop);
    });
}

std::optional<Grade> Session::take_grade(const LessonPtr& exercise) {
    if (is_grading() && exercise != graded_) {
        grading_worker_.cancel();
        grading_ = {};
    }
    return has_grade() ? std::optional(grading_.get()) : std::nullopt;
}

Display Session::display() const {
    if (!engine_.has_gpu()) return {DisplayMode::emulator, engine_.gpu_lack()};
    if (shown_ && !shown_->outcome.why_emulated.empty()) return {DisplayMode::emulator, shown_->outcome.why_emulated};
    const std::string failure = interop_->failure();
    return {failure.empty() ? DisplayMode::interop : DisplayMode::gpu_copy, failure};
}

double Session::seconds_drawing() const {
    return is_drawing() ? std::chrono::duration<double>(Clock::now() - requested_at_).count() : 0;
}

bool Session::needs_background() const {
    return shown_ && error_.empty() && !is_drawing() && !checking_.valid() && !timed_as_;
}

bool Session::is_settled() const {
    return requested_ && !is_drawing() && !needs_background() && !checking_.valid() && !timing_.valid() &&
           !replaying_.valid() && !sweeps_.is_running() && !is_grading();
}

double Session::patience() const {
    if (is_drawing() || is_checking()) return 0.25;  // To show their progress.
    return needs_background() ? std::chrono::duration<double>(shown_at_ + check_delay - Clock::now()).count()
                              : std::numeric_limits<double>::infinity();
}

bool Session::follow_sweep(Laboratory& lab) {
    if (!lab.shows_sweep && sweeps_.is_running()) sweeps_.forget();
    if (!lab.shows_sweep || !shown_) return false;
    const std::vector<SweepKind> suited = sweeps_for(shown_->setup, shown_->plan);
    if (!suited.empty() && std::ranges::count(suited, lab.kind) == 0) lab.kind = suited.front();
    return sweeps_.follow(shown_->setup, shown_->plan, lab.kind, lab.choice.cache);
}

bool Session::update(const Setup& setup, Laboratory& lab) {
    if (interop_) interop_->serve();
    const bool replayed = is_ready(replaying_);
    collect_replay();
    const bool drawn = collect_picture();
    const bool checked = collect_background();
    submit(setup);
    if (timed_as_ != lab.choice) timed_as_.reset();
    if (needs_background() && Clock::now() - shown_at_ >= check_delay) start_background(lab.choice);
    return follow_sweep(lab) || replayed || drawn || checked;
}

std::vector<Diagnostic> Session::diagnostics() const {
    return error_.empty() && shown_ ? shown_->outcome.prepared->built->warnings : errors_;
}

void Session::cancel() {
    cancelled_ = true;
    (is_drawing() ? picture_worker_ : background_worker_).cancel();
}

void Session::submit(const Setup& setup) {
    if (requested_ == setup) return;
    if (!is_drawing()) {
        start_picture(setup);
    } else if (Clock::now() - requested_at_ > picture_grace) {
        picture_worker_.cancel();
    }
}

void Session::start_picture(const Setup& setup) {
    background_worker_.cancel();
    checking_ = {};
    timing_ = {};
    timed_as_.reset();
    cancelled_ = false;
    requested_ = setup;
    requested_at_ = Clock::now();
    if (interop_) interop_->lend();
    drawing_ = picture_worker_.post([this, setup](const std::stop_token& stop) {
        Plan plan = make_plan(setup, engine_.workshop(), Strictness::lenient, stop);
        Extras extras = run_extras(lab_, setup, plan.scene, stop);
        Outcome outcome = engine_.draw(plan.scene, interop_.get(), stop);
        return Shown{setup, std::move(plan), std::move(outcome), std::move(extras)};
    });
}

bool Session::collect_picture() {
    if (!is_ready(drawing_)) return false;
    errors_.clear();
    try {
        auto fresh = std::make_unique<Shown>(drawing_.get());
        if (shown_ && shown_->setup.lesson != fresh->setup.lesson) {
            history_.clear();
            timed_.reset();
        }
        shown_ = std::move(fresh);
        const Picture& picture = shown_->outcome.picture;
        planes_.show(shown_->outcome.job(), picture,
                     picture.planes.empty() ? interop_->present() : std::vector<GLuint>{});
        shown_at_ = Clock::now();
        error_.clear();
        replay_worker_.cancel();
        replaying_ = {};
        replay_.reset();
        replay_block_.reset();
    } catch (const Cancelled&) {
        if (cancelled_) {
            error_ = tr("the launch was cancelled");
        } else {
            requested_.reset();
        }
    } catch (const CompileError& error) {
        error_ = error.what();
        errors_ = *error.diagnostics;
    } catch (const std::bad_alloc&) {
        error_ = tr("this machine has too little memory for that launch");
    } catch (const std::exception& error) {
        error_ = error.what();
    }
    return true;
}

void Session::start_background(TimingChoice choice) {
    const Outcome& outcome = shown_->outcome;
    if (!outcome.verdict) {
        checking_ = background_worker_.post(
            [this, prepared = outcome.prepared, known = outcome.findings](const std::stop_token& stop) {
                return engine_.verdict_on(*prepared, known, stop);
            });
        return;
    }
    timed_as_ = choice;
    const std::optional<Setup> large = choice.large ? filling_the_gpu(shown_->setup) : std::nullopt;
    timing_ = background_worker_.post([this, large, choice, plan = shown_->plan,
                                       verdict = *outcome.verdict](const std::stop_token& stop) {
        return time_launch(lab_, large ? scene_of(*large) : plan.scene, verdict, {plan.cpu_loop, choice.cache}, stop);
    });
}

bool Session::collect_background() {
    constexpr size_t longest_history = 40;
    if (is_ready(checking_)) {
        try {
            shown_->outcome.accept(checking_.get());
        } catch (const std::exception& error) {
            shown_->outcome.accept(
                {.findings = shown_->outcome.findings, .gap = tr("it ended early ({})", error.what())});
        }
        replay_block_.reset();  // A provisional replay can now be confirmed or redone.
        return true;
    }
    if (!is_ready(timing_)) return false;
    try {
        history_.push_back(timed_.emplace(timing_.get()).timing);
        history_.back().gpu = timed_->gpu();
        if (history_.size() > longest_history) history_.erase(history_.begin());
    } catch (const std::exception& error) {
        timed_ = {.timing = {.no_gpu_time = error.what()}};
    }
    return true;
}

void Session::collect_replay() {
    if (!is_ready(replaying_)) return;
    try {
        replay_ = std::make_shared<Replay>(replaying_.get());
    } catch (const std::exception& error) {
        error_ = error.what();
    }
}

std::shared_ptr<const Replay> Session::replay(u32 block) {
    const auto current = [&] { return replay_ && replay_->trace.block == block ? replay_ : nullptr; };
    if (std::exchange(replay_block_, block) == block) return current();
    if (current() && !replay_->provisional) {
        replay_worker_.cancel();
        replaying_ = {};
        return current();
    }
    const Outcome& outcome = shown_->outcome;
    const auto interact = outcome.verdict && outcome.verdict->gap.empty()
                              ? std::optional(outcome.verdict->blocks_interact)
                              : std::nullopt;
    replaying_ = replay_worker_.post(
        [this, prepared = outcome.prepared, setup = shown_->setup, block, interact](const std::stop_token& stop) {
            return make_replay(engine_, *prepared, setup, block, interact, stop);
        });
    // A small launch replays at once. Having it in this very frame keeps the overlays from flickering during a drag.
    constexpr u64 small_launch = 1U << 18;
    if (outcome.job().launch().threads() <= small_launch) replaying_.wait_for(3ms);
    collect_replay();
    return current();
}

}  // namespace warplens::ui
