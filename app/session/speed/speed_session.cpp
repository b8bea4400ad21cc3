#include "session/speed/speed_session.h"

namespace warplens {

void SpeedSession::ask(const Document& document, const TimingChoice& choice) {
    // The one under way may finish, unless it is of other code. Otherwise a steady drag would show nothing.
    const bool is_same_code =
        asked_ && asked_->first.source == document.source && asked_->first.edited == document.edited;
    if (asked_ == std::pair(document, choice) || (estimating_.valid() && is_same_code)) return;
    asked_ = {document, choice};
    advising_ = {};
    estimating_ = worker_.post([this, document, choice](const std::stop_token& stop) {
        Estimated estimated{document, choice};
        try {
            estimated.resolved = resolve_launch(document, pipeline_.launcher(), Strictness::lenient, stop);
            estimated.timed = pipeline_.estimate(document, estimated.resolved, choice, stop);
        } catch (const std::exception& error) {
            estimated.timed.timing.no_estimate = message_of(error);
        }
        return estimated;
    });
}

std::optional<TimedLaunch> SpeedSession::collect() {
    if (!is_ready(estimating_)) return std::nullopt;
    latest_ = estimating_.get();
    suggestions_.clear();
    is_advised_ = false;
    return latest_->timed;
}

bool SpeedSession::follow_up(bool is_shown) {
    if (is_ready(advising_)) {
        try {
            suggestions_ = advising_.get();
        } catch (const std::exception&) {
            suggestions_.clear();  // A launch that cannot be tried gives no advice.
        }
        return true;
    }
    if (!is_shown || !latest_ || !latest_->timed.timing.estimate) {
        neighbours_.forget();
        return false;
    }
    if (is_current() && !std::exchange(is_advised_, true)) {
        advising_ = worker_.post([this, latest = *latest_](const std::stop_token& stop) {
            return suggestions_for(pipeline_.profiler(), latest.document, latest.resolved, latest.choice,
                                   *latest.timed.timing.estimate, stop);
        });
    }
    const Estimated& latest = *latest_;
    return neighbours_.follow(latest.document, {latest.choice.cache, latest.choice.large},
                              [&] { return plan_neighbours(latest.document, latest.resolved, latest.choice); });
}

}  // namespace warplens
