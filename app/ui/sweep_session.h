#pragma once

#include "engine/worker.h"
#include "lab/sweep.h"

namespace warplens::ui {

/// Keeps a sweep following the picture on screen, on a thread of its own. Every call is for the window's thread.
class SweepSession {
public:
    SweepSession(Lab& lab, const std::function<void()>& wake) : lab_(lab), wake_(wake), worker_(wake) {}

    /// Starts a sweep unless the present one already fits. Returns whether anything has changed.
    bool follow(const Setup& setup, const Plan& plan, SweepKind kind, CacheState cache);
    /// Keeps the points that are done.
    void cancel() { worker_.cancel(); }
    /// Makes the next `follow` start afresh.
    void forget();

    /// Null when there is an error.
    [[nodiscard]] const Sweep* sweep() const { return sweep_ ? &*sweep_ : nullptr; }
    [[nodiscard]] const std::string& error() const { return error_; }
    [[nodiscard]] bool is_running() const { return running_.valid(); }

private:
    struct Progress {
        std::mutex mutex;
        std::optional<Sweep> latest;
    };

    void start(Sweep sweep);
    bool collect();

    Lab& lab_;
    std::function<void()> wake_;
    std::optional<std::tuple<Setup, SweepKind, CacheState>> wanted_;
    std::optional<Sweep> sweep_;
    std::string error_;
    std::shared_ptr<Progress> progress_;
    std::future<Sweep> running_;
    Worker worker_;
};

}  // namespace warplens::ui
