#pragma once

#include "core/device_memory.h"
#include "core/finding.h"

namespace warplens {

/// One statement of host code, with its sizes worked out. Its arrays hold ints.
struct HostCall {
    enum class Kind : u8 { allocate, release, fill, print, copy, launch, synchronise, last_error, work };

    Kind kind = Kind::work;
    int line = 0;
    std::string function;
    bool checked = false;  ///< Inside CHECK(), which ends the program on an error.
    std::string array;     ///< What it acts on, copies to, or passes to a kernel first.
    u64 bytes = 0;         ///< What it allocates, fills, prints or copies, or a kernel means to work on.
    MemoryKind memory = MemoryKind::pageable;
    std::string unread;  ///< An expression that could not be worked out, for which the lesson's value stands in.

    // For a copy.
    std::string source;
    bool is_async = false;
    bool to_device = false;

    // For a launch.
    LaunchConfig launch;
    std::map<std::string, Argument> arguments;  ///< By parameter: a number, or a PointerInto one of the arrays.

    i64 microseconds = 0;  ///< How long host work takes, or how much longer than its memory traffic a kernel does.

    /// Setting up and tidying up stay off the time line.
    [[nodiscard]] bool is_timed() const {
        return kind != Kind::allocate && kind != Kind::release && kind != Kind::fill;
    }
};

/// How many of an array's first values are kept for showing.
constexpr size_t values_shown = 8;

/// An array as one call leaves it.
struct HostArray {
    struct Element {
        std::optional<i32> value;  ///< Absent for garbage.
        int kernels = 0;           ///< How many launches it has been through.
    };

    std::string name;
    MemoryKind memory = MemoryKind::pageable;
    bool is_freed = false;
    std::vector<Element> first_elements;
};

/// In seconds from the first call that is timed.
struct TimeSpan {
    double start = 0;
    double end = 0;
};

/// A call, and what came of it.
struct HostStep {
    HostCall call;
    std::string error;  ///< What the call returned; empty for success.
    Message note;
    std::optional<TimeSpan> on_host;
    std::optional<TimeSpan> on_device;
    std::vector<HostArray> arrays;
    std::string output;
};

enum class HostMistake : u8 { cuda_error, garbage, stale, leak, crash };

constexpr EnumNames<HostMistake, 5> host_mistake_names{{{HostMistake::cuda_error, "cuda-error"},
                                                        {HostMistake::garbage, "garbage"},
                                                        {HostMistake::stale, "stale"},
                                                        {HostMistake::leak, "leak"},
                                                        {HostMistake::crash, "crash"}}};

struct HostProblem {
    std::string_view id;  ///< The name of a HostMistake, or the id of a finding in one of the program's launches.
    int line = 0;
    Message message;
};

/// What a host program did, call by call.
struct ProgramTrace {
    std::vector<HostStep> steps;
    std::vector<HostProblem> problems;
    Message why_not_real;  ///< Why the calls were only modelled; empty when they were, or may be, made for real.
    Message origin;        ///< "Real CUDA calls on ...", or "A model, not real calls: ...".

    [[nodiscard]] bool is_real() const { return why_not_real.empty(); }
    [[nodiscard]] bool has_problem_on(int line) const;
    /// Until the host and the device have both finished.
    [[nodiscard]] double seconds() const;
};

/// What `print` writes for an array of `count` ints that starts with these: "2 4 ? 8 ...".
std::string printed_values(const std::vector<HostArray::Element>& first, u64 count);

/// Each is the first problem if there is one. Otherwise: where the time went, and where the data went.
Message summarise_times(const ProgramTrace& trace);
Message summarise_copies(const ProgramTrace& trace);

}  // namespace warplens
