#pragma once

#include "analysis/lineage/ties.h"
#include "base/worker.h"
#include "session/pipeline.h"

namespace warplens {

/// Follows an element through every block that writes it, or with `is_reach` through every block that reads it.
/// In a long launch it follows only some, and says so. Throws Cancelled.
Ties ties_in_launch(const LaunchPtr& launch, u32 region, i64 element, bool is_reach, const std::stop_token& stop = {});

/// Does that on another thread, for the element that the learner has selected.
class TiesSession {
public:
    explicit TiesSession(const std::function<void()>& wake) : worker_(wake) {}

    /// Null until they are ready. Only the latest element asked for is worked on.
    const Ties* ties(const LaunchPtr& launch, u32 region, i64 element, bool is_reach);
    /// Returns whether they have just come in.
    bool update();
    void forget();
    [[nodiscard]] bool is_running() const { return following_.valid(); }

private:
    std::optional<std::pair<u32, i64>> wanted_;
    std::optional<Ties> ties_;
    std::future<Ties> following_;
    Worker worker_;  ///< Last, so that it stops first.
};

}  // namespace warplens
