#pragma once

#include <vector>

#include "base/basics.h"

namespace warplens {

/// Some of a launch's blocks, at a bit each.
class BlockSet {
public:
    void insert(u32 block) {
        if (block >= has_.size()) has_.resize(block + 1);
        has_[block] = true;
    }
    void insert(const BlockSet& more) {
        for (u32 block = 0; block < more.has_.size(); ++block) {
            if (more.has_[block]) insert(block);
        }
    }
    [[nodiscard]] bool contains(u32 block) const { return block < has_.size() && has_[block]; }

private:
    std::vector<bool> has_;
};

/// Neighbouring blocks that are alike: each has as many idle threads, and all or none have a fault.
struct BlockRun {
    u32 first = 0;
    u32 count = 0;
    u32 idle_threads = 0;
    bool has_fault = false;
};

}  // namespace warplens
