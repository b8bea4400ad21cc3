#pragma once

#include "analysis/prechecks/claims.h"
#include "core/bound_launch.h"
#include "core/observer.h"

namespace warplens {

/// Lets a launch go on while it is plain that its blocks cannot affect each other: each element of a buffer that may be
/// written has one thread to itself, and nothing goes wrong. Such a launch has no race and no uninitialised read in
/// global memory, and gives one result in any order of blocks. Anything else throws NeedsSerialRun first.
///
/// All cores share one. It must be their first observer.
class GlobalPrecheck final : public Observer {
public:
    explicit GlobalPrecheck(const BoundLaunch& bound);

    void accessed(const Access& access) override;
    void stopped(const WarpAt& /*at*/, StopCause /*cause*/, std::string_view /*detail*/) override {
        throw NeedsSerialRun();
    }
    void printed(ThreadId /*thread*/, std::string_view /*text*/) override { throw NeedsSerialRun(); }

private:
    struct Shadow {
        Claims claims;
        Bytes owners;  ///< For each element, twice (its thread + 1), plus 1 once all of it has been written.
    };

    const BoundLaunch& bound_;
    std::vector<Shadow> shadows_;
};

}  // namespace warplens
