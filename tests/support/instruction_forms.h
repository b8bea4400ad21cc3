#pragma once

#include <string>
#include <vector>

#include "base/basics.h"

namespace warplens::testing {

/// Some PTX that computes the register d from a, b, c and e. `%5` is the address of eight bytes of the thread's own.
struct Form {
    std::string name;
    std::string code;
    std::string result;               ///< A PTX type, such as "s32" or "pred".
    std::vector<std::string> inputs;  ///< Likewise; "count" is a u32 with values around the widths of registers.
    bool approximate = false;
};

constexpr u32 trials_a_form = 256;

/// Every instruction that the emulator implements, with its types and modifiers.
std::vector<Form> instruction_forms();

/// The edge value that a trial gives one of a form's inputs.
u64 trial_input(const Form& form, size_t input, u32 trial);

}  // namespace warplens::testing
