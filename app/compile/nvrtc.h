#pragma once

#include <string>

#include "model/scene.h"

namespace warplens {

enum class Build : u8 {
    traced,     ///< Unoptimised, with each access on its line and variable names.
    optimised,  ///< As a release build would have it.
    support,    ///< Our own device code: optimised, and keeps functions that no kernel calls.
};

struct Compiled {
    std::string ptx;
    std::string lowered_name;  ///< Set when the kernel is a template instance such as add<float>.
};

/// Needs no GPU. Throws InputError with the compiler's messages.
Compiled compile(const Code& code, Build build);

std::string nvrtc_version();

}  // namespace warplens
