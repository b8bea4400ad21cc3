#pragma once

#include "core/inputs/expression.h"
#include "launch/bound_launch.h"
#include "model/gpu.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// The learner's changes to a host script, by line.
struct HostEdits {
    std::set<int> left_out;
    std::set<int> reversed;

    bool operator==(const HostEdits&) const = default;
};

/// A lesson's .host file as the learner has set it up. docs/lessons.md lists its statements.
struct HostScript {
    Code code;
    HostEdits edits;
    Numbers numbers;
    i64 kernel_microseconds = 0;              ///< The least that a launch takes in the model.
    model::GpuPtr gpu = model::find_gpu("");  ///< That the times are estimated for.
};

/// The script's lines with the edits made: commented out, or with a copy turned round.
std::vector<std::string> edited_lines(const Code& script, const HostEdits& edits);

/// Whether a line makes a call, and so may be left out, and whether it is a copy, which may be turned round.
bool is_call(std::string_view line);
bool is_copy(std::string_view line);

/// The calls in the order that they run, with loops unrolled. `lesson_launch` gives the kernel's parameters, the values
/// of `blocks` and `threads`, and the size of an array where the script names none. Throws InputError with the line.
std::vector<HostCall> read_host_script(const HostScript& script, const BoundLaunch& lesson_launch);

}  // namespace warplens
