#pragma once

#include "launch/observer.h"
#include "model/code/machine_code.h"
#include "model/sample/block_trace.h"

namespace warplens::model {

/// What an access to that region asks of the memory system. Adds its lines to the block's.
/// `owner` is the number of the warp in the launch, since each has local memory of its own.
Request request_for(const Access& access, const Site& site, const Region& region, u64 owner, BlockTrace& block);

/// Adds the updates of an atomic in global memory, whose request has been made.
void add_updates(const Access& access, const Site& site, const Region& region, const Request& request,
                 BlockTrace& block);

}  // namespace warplens::model
