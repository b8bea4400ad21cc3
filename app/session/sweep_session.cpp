#include "session/sweep_session.h"

namespace warplens {

void SweepSession::forget() {
    worker_.cancel();
    running_ = {};
    progress_.reset();
    wanted_.reset();
    sweep_.reset();
    documents_.clear();
    error_ = {};
}

void SweepSession::start(Sweep sweep) {
    sweep_ = sweep;
    progress_ = std::make_shared<Progress>();
    running_ =
        worker_.post([this, sweep = std::move(sweep), progress = progress_](const std::stop_token& stop) mutable {
            const auto on_progress = [&](const Sweep& so_far) {
                const std::scoped_lock lock(progress->mutex);
                progress->latest = so_far;
                wake_();
            };
            run_sweep(profiler_, sweep, on_progress, stop);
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
        error_ = message_of(error);
        sweep_.reset();
        return true;
    }
    if (!latest) return ended;

    sweep_ = std::move(latest);
    return true;
}

bool SweepSession::follow(const Document& document, Variety variety, const std::function<SweepPlan()>& plan) {
    const auto wanted = std::pair(document, variety);
    if (wanted_ == wanted) return collect();
    const bool same_kind = sweep_ && wanted_->second == variety && sweep_->request.gpu == document.hardware.gpu;
    const bool is_a_point = same_kind && std::ranges::count(documents_, document) > 0;
    try {
        if (!is_a_point) {
            // The sliders may have moved in ways that leave the launches as they are.
            SweepPlan fresh = plan();
            if (!same_kind ||
                !std::ranges::equal(fresh.sweep.points, sweep_->points, {}, &SweepPoint::spec, &SweepPoint::spec)) {
                forget();
                start(std::move(fresh.sweep));
            }
            documents_ = std::move(fresh.documents);
        }
    } catch (const InputError& error) {
        forget();
        error_ = message_of(error);
    }
    wanted_ = wanted;
    return true;
}

}  // namespace warplens
