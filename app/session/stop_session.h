#pragma once

#include "analysis/watch/block_stop.h"
#include "base/worker.h"
#include "session/pipeline.h"

namespace warplens {

/// Where the learner wants a block stopped.
struct StopRequest {
    enum class Way : u8 {
        from_place,  ///< At the first visit that is not before `place`. If there is none, at the last.
        next_line,   ///< At the line that the thread runs after `place`.
        store,       ///< Where the thread writes the element.
    };

    Way way = Way::from_place;
    StopPlace place;
    u32 block = 0;
    u32 rank = 0;
    u32 region = 0;
    i64 element = 0;

    bool operator==(const StopRequest&) const = default;
};

/// Runs that block again as far as it must. Throws Cancelled.
BlockStop stop_block(const RunResult& result, const StopRequest& request, const std::stop_token& stop = {});

/// Does that on another thread.
class StopSession {
public:
    explicit StopSession(const std::function<void()>& wake) : worker_(wake) {}

    /// The latest stop in the result on screen, which may be an earlier request's while `is_running`. Null before the
    /// first.
    std::shared_ptr<const BlockStop> stop(const DocumentResult& shown, const StopRequest& request);
    /// Returns whether one has just come in.
    bool update();
    void forget();

    [[nodiscard]] bool is_running() const { return running_.valid(); }

private:
    std::optional<StopRequest> wanted_;
    std::shared_ptr<const BlockStop> stop_;
    std::future<BlockStop> running_;
    Worker worker_;  ///< Last, so that it stops first.
};

}  // namespace warplens
