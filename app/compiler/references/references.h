#pragma once

#include <optional>
#include <vector>

#include "core/code.h"

namespace warplens {

// A reference is a function or a kernel of the learner's own code that should give the same results as `Code::kernel`.

/// Those whose parameters fit the kernel's, in the order of the text.
std::vector<std::string> fitting_references(const Code& program);

struct ReferenceCode {
    /// Its kernel calls the reference. It takes the arguments of the learner's kernel, and then the bytes of each.
    Code code;
    bool is_kernel = false;
    std::optional<size_t> returns_into;  ///< The place of the parameter that gets what the function returns.
    /// Whole numbers whose names do not say which is which: the reference's name for each, by the kernel's place.
    std::map<size_t, std::string> unsure_numbers;
};

/// Makes device code of the reference, and of all that it uses. Throws InputError, saying why it cannot be one.
ReferenceCode reference_code(const Code& program, const std::string& name);

}  // namespace warplens
