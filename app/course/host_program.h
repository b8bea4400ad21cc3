#pragma once

#include "scene/lesson.h"

namespace warplens {

enum class HostMemory : u8 { pageable, pinned, device, managed };

/// One line of a lesson's host program. Every array in it holds `n` ints. docs/lessons.md lists the forms.
struct HostCall {
    enum class Kind : u8 { allocate, release, fill, print, copy, launch, synchronise, last_error, work };

    Kind kind = Kind::work;
    int line = 0;
    std::string function;
    bool checked = false;  ///< Inside CHECK(), which ends the program on an error.
    std::string array;     ///< What it acts on, or copies to.
    std::string source;
    HostMemory memory = HostMemory::pageable;
    bool is_async = false;
    bool to_device = false;
    Launch launch;
    i64 microseconds = 0;
};

/// The program's lines with the edits made: commented out, or with a copy turned round.
std::vector<std::string> edited_lines(const Code& host, const HostEdits& edits);

/// The calls in the order that they run, with loops unrolled. Throws InputError with the file and line.
std::vector<HostCall> read_host_program(const Code& host, const HostEdits& edits, const Numbers& numbers,
                                        const Launch& launch);

}  // namespace warplens
