#pragma once

#include <filesystem>

#include "base/errors.h"

/// The one rule for every file that the user names for warplens to write: it replaces only an empty file, or one of
/// its own kind that this release could have written. So a slip in a name never costs a lesson, a program or data.
namespace warplens {

enum class Output : u8 {
    scene,
    program,  ///< An export that nobody has edited since.
    picture,
    animation,
    page,  ///< Likewise unedited.
    array,
    report,
    transcript,
    recordings,
    gpu_model,
    grades,
    new_file,  ///< A frame, a part of a hand-out or the learner's code, which replaces nothing.
};

/// Throws InputError unless the rule lets that kind of output go to `file`.
void require_replaceable(const std::filesystem::path& file, Output kind);

/// Applies the rule, and writes. Throws InputError.
void write_output(const std::filesystem::path& file, Output kind, std::string_view contents);

/// The first line of a class's grades.
constexpr std::string_view grades_header = "name,result,launches,kind,line,launch,message";

}  // namespace warplens
