#pragma once

#include "analysis/claims.h"
#include "model/event.h"
#include "model/job.h"

namespace warplens {

/// Lets a launch go on while it is plain that its blocks cannot affect each other: each element of a buffer that may be
/// written has one thread to itself, and nothing goes wrong. Such a launch has no race and no uninitialised read in
/// global memory, and gives one result in any order of blocks. Anything else throws NeedsExactRun, before memory
/// changes.
///
/// All cores share one. It must be their first observer.
class GlobalScreen final : public Observer {
public:
    explicit GlobalScreen(const Job& job);

    void accessed(const Access& access) override;
    void stopped(const WarpAt& /*at*/, StopCause /*cause*/, std::string_view /*detail*/) override {
        throw NeedsExactRun();
    }
    void printed(ThreadId /*thread*/, std::string_view /*text*/) override { throw NeedsExactRun(); }

private:
    struct Shadow {
        Claims claims;
        Bytes owners;  ///< For each element, twice (its thread + 1), plus 1 once all of it has been written.
    };

    const Job& job_;
    std::vector<Shadow> shadows_;
};

}  // namespace warplens
