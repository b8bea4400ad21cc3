#pragma once

#include "backends/emulator/warp.h"

namespace warplens::emulator {

/// Keeps something of its own beside each value of one block, as the value goes through registers and memory.
class ValueFollower : public Observer {
public:
    /// At an OpCode::note_value.
    virtual void computed(const Warp& warp, const Op& note, Mask lanes) = 0;
    /// After the access, which must have its data.
    virtual void moved(const Warp& warp, const Op& op, const Access& access) = 0;
    /// Before the warp-level calls that `group` waits at are completed.
    virtual void exchange(const Warp& warp, Mask group) = 0;
};

}  // namespace warplens::emulator
