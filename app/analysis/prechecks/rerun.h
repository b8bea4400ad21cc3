#pragma once

#include <stdexcept>

#include "base/basics.h"

namespace warplens {

/// Ends a run whose shortcut does not suit the launch. The emulator starts again, with what is needed.
struct Rerun : std::runtime_error {
    enum class Need : u8 {
        exact_checks,     ///< A precheck cannot vouch for it.
        one_core,         ///< Its blocks may depend on each other.
        writable_inputs,  ///< It stores into an array that seemed to be only read.
    };

    explicit Rerun(Need what) : std::runtime_error("this launch must be run again"), need(what) {}

    Need need;
};

}  // namespace warplens
