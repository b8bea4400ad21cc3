#pragma once

#include "program/runtime/program_trace.h"

namespace warplens {

// What a program's arrays held as it ran, from the launches that its trace has kept.

/// A kept launch for the picture: bytes are pixels where a kernel has taken them so, and it knows who wrote its inputs.
RecordedLaunch launch_to_draw(const ProgramTrace& trace, u32 launch);

struct ArraySnapshot {
    Allocation contents;  ///< With the shape of a picture, if it is one.
    Message title;        ///< "d_out after launch 2".
};

/// An array after the first `done` steps. One of the host's is known by what was copied to it or from it. Absent if no
/// kept launch shows it.
std::optional<ArraySnapshot> array_after(const ProgramTrace& trace, u32 array, size_t done);

/// The array with rows that a launch has written last among those steps.
std::optional<u32> latest_picture(const ProgramTrace& trace, size_t done);

}  // namespace warplens
