#pragma once

#include "base/worker.h"
#include "session/sweep_plan.h"

namespace warplens {

/// Keeps a sweep following the result on screen, on a thread of its own. Every call is for one thread.
class SweepSession {
public:
    SweepSession(Profiler& profiler, const std::function<void()>& wake)
        : profiler_(profiler), wake_(wake), worker_(wake) {}

    /// What decides a sweep, besides the document.
    struct Variety {
        CacheState cache = CacheState::warm;
        bool is_large = true;
        std::optional<SweepKind> kind;

        bool operator==(const Variety&) const = default;
    };

    /// Starts the sweep that `plan` gives, unless the present one already fits. Returns whether anything has changed.
    bool follow(const Document& document, Variety variety, const std::function<SweepPlan()>& plan);
    /// Keeps the points that are done.
    void cancel() { worker_.cancel(); }
    /// Makes the next `follow` start afresh.
    void forget();

    /// Null when there is an error.
    [[nodiscard]] const Sweep* sweep() const { return sweep_ ? &*sweep_ : nullptr; }
    /// For each of its points, the document that launches it.
    [[nodiscard]] const std::vector<Document>& documents() const { return documents_; }
    [[nodiscard]] const Message& error() const { return error_; }
    [[nodiscard]] bool is_running() const { return running_.valid(); }

private:
    struct Progress {
        std::mutex mutex;
        std::optional<Sweep> latest;
    };

    void start(Sweep sweep);
    bool collect();

    Profiler& profiler_;
    std::function<void()> wake_;
    std::optional<std::pair<Document, Variety>> wanted_;
    std::optional<Sweep> sweep_;
    std::vector<Document> documents_;
    Message error_;
    std::shared_ptr<Progress> progress_;
    std::future<Sweep> running_;
    Worker worker_;
};

}  // namespace warplens
