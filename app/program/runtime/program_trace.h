#pragma once

#include "backends/binding.h"
#include "core/device_memory.h"
#include "launch/run_result.h"
#include "model/estimate.h"
#include "program/memory/footprint.h"

namespace warplens {

/// A line of one of ProgramTrace::files. Line 0 is none.
struct SourceLine {
    u32 file = 0;
    int line = 0;

    auto operator<=>(const SourceLine&) const = default;
};

/// One call of a program's, or one statement of a lesson's host script with its sizes worked out.
struct HostCall {
    enum class Kind : u8 { allocate, release, fill, print, copy, launch, library, synchronise, last_error, work };

    Kind kind = Kind::work;
    int line = 0;
    u32 file = 0;
    std::string function;
    size_t text_hash = 0;  ///< Of its arguments as written, which tells calls on one line apart.
    bool checked = false;  ///< Inside CHECK(), which ends the program on an error.
    std::string array;     ///< What it acts on, copies to, or passes to a kernel first.
    u64 bytes = 0;         ///< What it allocates, fills, prints or copies, or a kernel means to work on.
    MemoryKind memory = MemoryKind::pageable;
    std::vector<std::string> argument_texts;  ///< Of a script's call.
    std::string unread;  ///< An expression that could not be worked out, for which the lesson's value stands in.

    // For a copy.
    std::string source;
    bool is_async = false;
    bool to_device = false;

    // For a launch.
    LaunchConfig launch;
    std::map<std::string, Argument> arguments;  ///< By parameter: a number, or a PointerInto one of the arrays.

    i64 microseconds = 0;  ///< How long host work takes, or the least that a kernel does.

    /// A launch, or a call of cuBLAS or cuRAND.
    [[nodiscard]] bool computes() const { return kind == Kind::launch || kind == Kind::library; }
    /// Setting up and tidying up stay off the time line.
    [[nodiscard]] bool is_timed() const {
        return kind != Kind::allocate && kind != Kind::release && kind != Kind::fill;
    }
};

/// How many of an array's first values a script's `print` shows.
constexpr size_t values_shown = 8;

/// An array that the program's calls name: an allocation, a __device__ variable or an array of the host's.
struct ProgramArray {
    std::string name;
    MemoryKind memory = MemoryKind::pageable;
    std::optional<Scalar> type;  ///< Known once a kernel has been given the array, or one that it is copied to or from.
};

/// The start and the end of some bytes, for showing.
struct ValueSample {
    std::array<u8, 48> first{};
    std::array<u8, 8> last{};
    u64 unset = 0;  ///< A bit for each byte of those two, in order.
    u64 bytes = 0;
    u64 offset = 0;  ///< In the array, for what a launch leaves.
};

/// What one call does to one array.
struct ArrayUse {
    enum class Kind : u8 { allocate, read, write, release };

    u32 array = 0;
    Kind kind = Kind::read;
    u64 elements = 0;    ///< That a launch reads or writes.
    ValueSample values;  ///< That a copy moves, or that a launch leaves where it has written.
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
    bool is_measured = false;  ///< Its time on the device is no estimate.
    /// Of a launch's time on the device, or a print's on the host, how much goes to moving managed pages there.
    double paging_share = 0;

    std::string output;
    std::vector<ArrayUse> uses;
    std::optional<u32> launch;  ///< Into ProgramTrace::launches.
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
    Message cause;  ///< In the words of a whole program's finding. Empty if no finding explains it.

    [[nodiscard]] Message with_cause() const { return cause.empty() ? message : message + " " + cause; }
};

/// One cause of trouble in a whole program. docs/programs.md lists the kinds.
struct ProgramFinding {
    FindingKind kind{};
    Severity severity = Severity::error;
    SourceLine line;
    std::vector<SourceLine> related;  ///< The other lines of the story.
    Message message;
    Message fix;
    std::optional<u32> array;
    std::optional<size_t> step;
    bool comes_first = false;        ///< A warning of the compiler's that is the likely cause of any error.
    bool causes_later_ones = false;  ///< What went wrong at later steps follows from it.
};

/// On how a program times itself, or on a kernel's speed. It is no finding.
struct ProgramAdvice {
    model::Advice advice;
    u32 file = 0;  ///< That its line is in.
    std::vector<int> related_lines;
};

/// An array that a launch has used, as the launch left it.
struct KeptArray {
    u32 array = 0;
    Allocation after;
    bool is_written = false;
};

/// What a launch, a copy or a memset has written in one allocation.
struct DeviceWrite {
    size_t step = 0;
    u64 address = 0;  ///< Of the allocation.
    /// Most write one range. A footprint kept for each of many launches would leave large gaps in the heap.
    Runs::value_type first_range;
    SharedFootprint footprint;  ///< Null unless there are more.
    bool is_managed = false;

    [[nodiscard]] Runs written() const { return footprint ? footprint->written : Runs{first_range}; }
};

struct ProgramLaunch {
    std::string kernel;
    SourceLine line;
    u32 kernel_file = 0;
    LaunchConfig config;
    std::optional<std::vector<u32>> sample;  ///< The blocks that got the checks, unless all did.
    /// What it takes to run it again. Null unless launches are kept; of very many, only some are.
    std::shared_ptr<const RecordedLaunch> recorded;
    std::vector<KeptArray> arrays;  ///< Kept likewise.
    u64 kernel_address = 0;         ///< Tells the program's own kernels apart, even of one name. 0 for a library's.
    bool is_refused = false;
    model::EstimatePtr estimate;  ///< Null where there is none. The launch then takes the time of its memory traffic.
};

/// What a host program did, call by call.
struct ProgramTrace {
    std::vector<HostStep> steps;
    std::vector<HostProblem> problems;  ///< Of a script. A whole program has `findings`.

    model::GpuPtr gpu;     ///< That its times are estimates for. Null once real calls have been timed.
    Message why_not_real;  ///< Why the calls were only modelled; empty when they were, or may be, made for real.
    Message origin;        ///< Where a program's kernels ran, or whether a script's calls were real.

    std::vector<std::string> files;
    std::vector<std::filesystem::path> paths;  ///< For a whole program: where each of those lies.
    std::vector<ProgramArray> arrays;
    std::vector<ProgramLaunch> launches;
    std::vector<ProgramFinding> findings;  ///< The likeliest cause comes first.
    std::vector<DeviceWrite> writes;       ///< In order. Empty unless launches are kept.
    std::vector<Message> comparisons;      ///< With the reference that the user has named.
    std::vector<ProgramAdvice> timer_advice;
    bool is_timed = false;  ///< The program reads a clock twice, or records an event.
    u64 launch_count = 0;   ///< Beyond their limits, steps and launches are no longer listed.
    u64 printed_lines = 0;
    std::optional<int> exit_status;                ///< Absent when the program was stopped.
    Message unchecked;                             ///< What was left out, apart from sampling.
    bool has_sanitizer = true;                     ///< Without it, the host's own arrays are not watched.
    std::vector<std::string> unchecked_functions;  ///< Nor are the accesses that these make.
    u64 sampled_launches = 0;
    u64 skipped_launches = 0;  ///< With no block checked.

    /// "line 12", or "line 12 of util.h" outside the first file.
    [[nodiscard]] Message name_of(SourceLine line) const;
    /// The report names the first thing that was left out.
    void note_unchecked(const Message& what) {
        if (unchecked.empty()) unchecked = what;
    }
    /// All that a partial check left out. Empty for a full one.
    [[nodiscard]] Message what_is_unchecked() const;
    /// Keeps the counts of sampled and skipped launches right.
    void set_sample(u64 launch, std::optional<std::vector<u32>> sample);
    [[nodiscard]] bool is_sampled() const { return sampled_launches + skipped_launches > 0; }
    [[nodiscard]] bool is_real() const { return why_not_real.empty(); }
    [[nodiscard]] bool has_error() const {
        return std::ranges::count(findings, Severity::error, &ProgramFinding::severity) > 0;
    }
    [[nodiscard]] bool has_problem_on(int line) const;
    /// The output of the first so many steps.
    [[nodiscard]] std::string printed_by(size_t done) const;
    /// Whether its times were measured, and are no estimates.
    [[nodiscard]] bool is_measured() const { return !gpu; }
    /// One of its times: "1.23 ms", or for an estimate "≈ 1.2 ms".
    [[nodiscard]] std::string time_text(double seconds) const;
    /// Until the host and the device have both finished.
    [[nodiscard]] double seconds() const;
};

/// What `print` writes for an array of `count` ints that starts with these: "2 4 ? 8 ...".
std::string printed_values(const std::vector<std::optional<i32>>& first, u64 count);

/// Each is the first problem if there is one. Otherwise: where the time went, and where the data went.
Message summarise_times(const ProgramTrace& trace);
Message summarise_copies(const ProgramTrace& trace);

}  // namespace warplens
