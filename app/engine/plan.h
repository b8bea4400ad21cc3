#pragma once

#include <stop_token>

#include "engine/workshop.h"
#include "scene/setup.h"

namespace warplens {

/// With `guessed_fill`, a buffer's size is the program's and only its contents are a guess.
enum class Origin : u8 { given, program, guessed_fill, guess };

/// A scene with nothing missing, and where each part of it came from.
struct Plan {
    Scene scene;
    std::map<std::string, Origin> origins;  ///< Of the arguments.
    Origin launch_origin = Origin::given;
    u32 dimensions = 1;                ///< How many of threadIdx and blockIdx the kernel uses.
    std::vector<std::string> kernels;  ///< All that the file has.
    std::vector<std::string> notes;
    std::vector<std::string> origin_notes;  ///< `origins` in words.
    std::string cpu_loop;                   ///< Empty once a lesson's code has been edited.
};

enum class Strictness : u8 {
    strict,   ///< An argument that does not fit the kernel is an error.
    lenient,  ///< It is dropped, since the kernel is being edited under it.
};

/// Fills in what the set-up leaves open from the program's own host code, and guesses the rest. Throws InputError.
Plan make_plan(const Setup& setup, Workshop& workshop, Strictness strictness, const std::stop_token& stop = {});

/// The set-up with everything that the plan filled in written out, so that it opens the same in any later release.
Setup pinned(Setup setup, const Plan& plan);

}  // namespace warplens
