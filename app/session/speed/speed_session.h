#pragma once

#include "session/speed/launch_advice.h"
#include "session/sweep_session.h"

namespace warplens {

/// Keeps an estimate following a document, on a thread of its own. It needs no run, so it does not wait for one.
/// Advice and the neighbouring launches follow it, while they are shown. Every call is for one thread.
class SpeedSession {
public:
    SpeedSession(Pipeline& pipeline, const std::function<void()>& wake)
        : pipeline_(pipeline), neighbours_(pipeline.profiler(), wake), worker_(wake) {}

    /// Starts on that estimate, as soon as the one under way is done.
    void ask(const Document& document, const TimingChoice& choice);
    void cancel() { worker_.cancel(); }
    /// Returns an estimate that has just come in.
    std::optional<TimedLaunch> collect();
    /// Returns whether anything has changed.
    bool follow_up(bool is_shown);

    /// Of the latest estimate. Null before the first.
    [[nodiscard]] const Document* document() const { return latest_ ? &latest_->document : nullptr; }
    [[nodiscard]] bool is_current() const { return latest_ && asked_ == std::pair(latest_->document, latest_->choice); }
    [[nodiscard]] const std::vector<Suggestion>& suggestions() const { return suggestions_; }
    [[nodiscard]] bool has_advised() const { return is_current() && is_advised_ && !advising_.valid(); }
    [[nodiscard]] const SweepSession& neighbours() const { return neighbours_; }
    [[nodiscard]] bool is_running() const {
        return estimating_.valid() || advising_.valid() || neighbours_.is_running();
    }

private:
    struct Estimated {
        Document document;
        TimingChoice choice;
        ResolvedLaunch resolved;
        TimedLaunch timed;
    };

    Pipeline& pipeline_;
    std::optional<std::pair<Document, TimingChoice>> asked_;
    std::optional<Estimated> latest_;
    std::vector<Suggestion> suggestions_;
    bool is_advised_ = false;
    std::future<Estimated> estimating_;
    std::future<std::vector<Suggestion>> advising_;
    SweepSession neighbours_;
    Worker worker_;
};

}  // namespace warplens
