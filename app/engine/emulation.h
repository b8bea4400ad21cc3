#pragma once

#include <stop_token>

#include "engine/workshop.h"
#include "model/result.h"
#include "model/trace.h"

/// The three things that the emulator is run for. Each throws Cancelled when asked to stop.
namespace warplens {

/// The picture alone, as fast as possible. Throws InputError for a launch over the emulator's limit.
Picture emulate(const Prepared& prepared, const std::stop_token& stop = {});

struct Checked {
    Picture picture;
    Verdict verdict;
};

/// The picture, with every check on. Throws InputError for a launch over the emulator's limit.
Checked check(Workshop& workshop, const Prepared& prepared, const std::stop_token& stop = {});

/// One block in full detail. `after_earlier_blocks` runs those first, for a block that reads what they wrote.
Trace replay(const Prepared& prepared, u32 block, bool after_earlier_blocks, const std::stop_token& stop = {});

bool fits_emulator(const Job& job);

}  // namespace warplens
