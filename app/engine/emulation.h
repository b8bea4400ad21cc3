#pragma once

#include <atomic>
#include <stop_token>

#include "engine/workshop.h"
#include "model/result.h"
#include "model/trace.h"

/// The three things that the emulator is run for. Each throws Cancelled when asked to stop.
namespace warplens {

/// How a long run is stopped, and where it reports the share of its blocks that are done.
struct Control {
    std::stop_token stop;
    std::atomic<double>* progress = nullptr;
    u32 cores = 0;            ///< 0 for as many as help. The results are the same with any number.
    bool exact_only = false;  ///< Skips the quick run, to compare with it.

    void report(double share) const {
        if (progress != nullptr) progress->store(share, std::memory_order_relaxed);
    }
};

/// The picture alone, as fast as possible. Throws InputError for a launch over the emulator's limit.
Picture emulate(const Prepared& prepared, const Control& control = {});

struct Checked {
    Picture picture;
    Verdict verdict;
};

/// The picture, with every check on. Throws InputError for a launch over the emulator's limit.
/// With `most_blocks` below the launch's, it runs a sample: the first blocks, and the last.
Checked check(Workshop& workshop, const Prepared& prepared, const Control& control = {}, u64 most_blocks = ~u64{0});

/// One block in full detail. `after_earlier_blocks` runs those first, for a block that reads what they wrote.
Trace replay(const Prepared& prepared, u32 block, bool after_earlier_blocks, const std::stop_token& stop = {});

bool fits_emulator(const Job& job);

}  // namespace warplens
