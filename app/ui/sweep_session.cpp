#include "ui/sweep_session.h"

namespace warplens::ui {

void SweepSession::forget() {
    worker_.cancel();
    running_ = {};
    progress_.reset();
    wanted_.reset();
    sweep_.reset();
    error_.clear();
}

void SweepSession::start(Sweep sweep) {
    sweep_ = sweep;
    progress_ = std::make_shared<Progress>();
    running_ =
        worker_.post([this, sweep = std::move(sweep), progress = progress_](const std::stop_token& stop) mutable {
            const auto report = [&](const Sweep& so_far) {
                const std::scoped_lock lock(progress->mutex);
                progress->latest = so_far;
                wake_();
            };
            run_sweep(lab_, sweep, report, stop);
            return sweep;
        });
}

bool SweepSession::collect() {
    if (!is_running()) return false;
    const bool ended = is_ready(running_);
    const std::scoped_lock lock(progress_->mutex);
    std::optional<Sweep> latest = std::exchange(progress_->latest, std::nullopt);
    try {
        if (ended) latest = running_.get();
    } catch (const Cancelled&) {  // NOLINT(bugprone-empty-catch): what was timed before that still stands.
    } catch (const std::exception& error) {
        error_ = error.what();
        sweep_.reset();
        return true;
    }
    if (!latest) return ended;
    // The sliders may have moved meanwhile, in ways that leave the launches as they are.
    for (size_t index = 0; index < latest->points.size(); ++index)
        latest->points[index].chosen = sweep_->points[index].chosen;
    sweep_ = std::move(latest);
    return true;
}

bool SweepSession::follow(const Setup& setup, const Plan& plan, SweepKind kind, CacheState cache) {
    const auto wanted = std::tuple(setup, kind, cache);
    if (wanted_ == wanted) return collect();
    const bool same_kind = sweep_ && sweep_->kind == kind && sweep_->request.cache == cache;
    const bool is_a_point = same_kind && std::ranges::count(sweep_->points, setup, &SweepPoint::chosen) > 0;
    try {
        if (!is_a_point) {
            Sweep fresh = plan_sweep(setup, plan, kind, cache);
            if (same_kind &&
                std::ranges::equal(fresh.points, sweep_->points, {}, &SweepPoint::scene, &SweepPoint::scene)) {
                for (size_t index = 0; index < fresh.points.size(); ++index)
                    sweep_->points[index].chosen = fresh.points[index].chosen;
            } else {
                forget();
                start(std::move(fresh));
            }
        }
    } catch (const InputError& error) {
        forget();
        error_ = error.what();
    }
    wanted_ = wanted;
    return true;
}

}  // namespace warplens::ui
