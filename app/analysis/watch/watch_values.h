#pragma once

#include "analysis/watch/block_stop.h"
#include "analysis/watch/watchables.h"

namespace warplens {

/// What one thread has for something that is watched.
struct WatchValue {
    std::string text;  ///< Empty where the thread has not set the variable, or not made the comparison.
    double number = 0;
    bool is_odd = false;  ///< It breaks the pattern of the threads that have come to the line.
};

/// By the thread's rank.
std::vector<WatchValue> values_at(const BlockStop& stop, const BoundLaunch& bound, const Watchable& watchable);

/// What is worth a look at first: the line's variables, and whatever that thread is odd in.
std::vector<Watch> suggested_watches(const BlockStop& stop, const BoundLaunch& bound, const Watchables& watchables,
                                     u32 rank);

}  // namespace warplens
