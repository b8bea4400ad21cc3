#pragma once

#include "core/device_memory.h"
#include "core/non_finite.h"
#include "launch/access_maps.h"
#include "launch/block_runs.h"

namespace warplens {

enum class FindingKind : u8;  // In core/finding.h.

enum class Severity : u8 { warning, error };

constexpr const char* name_of(Severity severity) {
    return severity == Severity::error ? "error" : "warning";
}

/// One thread at one line.
struct ThreadAtLine {
    ThreadId thread = 0;
    int line = 0;
};

/// One cause, however many accesses it explains. The thread and element are the first example.
/// Its message and fix keep their facts, and are put into words when they are shown.
struct Finding {
    FindingKind kind{};
    Severity severity = Severity::error;
    u64 count = 1;
    Message message;
    Message fix;
    std::vector<ThreadAtLine> culprits;  ///< Two for a race, a divergent barrier, or an undefined value and its use.
    u32 region = 0;
    std::optional<i64> element;
    bool rests_on_guess = false;  ///< It is a warning for that reason alone, and an error in the launch as it ran.

    [[nodiscard]] int line() const { return culprits.empty() ? 0 : culprits.front().line; }
    /// A read that is dropped, unset or raced for gives values that the kernel never meant to compute with.
    [[nodiscard]] bool spoils_values() const;
};

u64 total_count(const std::vector<Finding>& findings, FindingKind kind);
bool has_error(const std::vector<Finding>& findings);
const Finding* find_kind(const std::vector<Finding>& findings, FindingKind kind);

enum class Traffic : u8 { global_load, global_store, shared_load, shared_store };

constexpr bool is_global(Traffic kind) {
    return kind == Traffic::global_load || kind == Traffic::global_store;
}

inline Message name_of(Traffic kind) {
    if (is_global(kind)) return kind == Traffic::global_load ? tr("global load") : tr("global store");
    return kind == Traffic::shared_load ? tr("shared load") : tr("shared store");
}

/// A source line, and a kind of traffic on it.
using TrafficKey = std::pair<int, Traffic>;

constexpr u32 sector_bytes = 32;

struct TrafficCount {
    u64 requests = 0;
    u64 transactions = 0;  ///< 32-byte sectors in global memory, wavefronts in shared memory.
    u64 bytes_used = 0;

    /// Of the bytes that global memory moved.
    [[nodiscard]] double share_used() const {
        return static_cast<double>(bytes_used) / static_cast<double>(transactions * sector_bytes);
    }

    TrafficCount& operator+=(const TrafficCount& other) {
        requests += other.requests;
        transactions += other.transactions;
        bytes_used += other.bytes_used;
        return *this;
    }
};

struct PrintedText {
    ThreadId thread = 0;
    std::string text;
};

/// What is wrong with a launch, and what the emulator counted while it checked.
struct CheckReport {
    std::vector<Finding> findings;
    bool is_checked = false;  ///< Until then, `findings` holds only what the access maps show, and the rest is empty.
    Message unchecked;        ///< What the check left out, and why.
    /// The blocks that got the checks, in rising order, where others had only their values computed and their bounds
    /// tested. `traffic` counts these alone.
    std::optional<std::vector<u32>> sample;
    u64 requests_checked = 0;  ///< The loads and stores of whole warps, local ones too: a measure of the check's work.
    std::map<TrafficKey, TrafficCount> traffic;
    std::vector<PrintedText> output;
    bool output_truncated = false;
    bool used_cores = false;                 ///< Its blocks could run side by side.
    std::map<int, Message> format_warnings;  ///< By the line of a printf.
    bool blocks_interact = false;            ///< Some block reads what another wrote, so it cannot be replayed alone.
    /// For small buffers that threads race on, by region: what each element would hold had no update been lost.
    std::map<u32, std::vector<std::optional<double>>> intended_values;
    /// By region, the bytes that were last stored from undefined values. If such a value has decided a branch or an
    /// address, other stores may also have been left out.
    std::map<u32, std::vector<bool>> undefined_bytes;
    bool is_steered_by_undefined = false;
    /// By region, for the buffers that it leaves with any. A run that is not for a picture has none.
    std::map<u32, NonFiniteSet> non_finite;
    /// By region, the elements that it accesses atomically. Only a program's launch with atomics has these.
    std::shared_ptr<const std::map<u32, BitSet>> atomic_elements;
    SharedBytes expected_output;  ///< The reference's, where the launch's own differs from it. Otherwise null.
    size_t expected_buffer = 0;
    std::vector<u64> wrong_elements;  ///< Of that buffer, in rising order.
    Message comparison;        ///< How the results stand to those of the learner's own reference, in a sentence or two.
    bool is_compared = false;  ///< Otherwise that says why not.
    BlockSet faulty_blocks;  ///< Those that race, read unset memory, miss a barrier, stop early or give a wrong result.
    /// The whole grid, in order. Empty where the thread map does not hold every thread by its id.
    std::vector<BlockRun> block_runs;

    [[nodiscard]] bool is_complete() const { return is_checked && unchecked.empty(); }
};

/// All that is known of one launch so far.
struct RunResult {
    LaunchPtr launch;
    AccessMaps maps;
    CheckReport report;
    Message why_emulated;  ///< Set when there is a GPU, but this launch did not run on it.

    [[nodiscard]] const BoundLaunch& bound() const { return *launch; }
};

/// Leaves in `memory` what the launch wrote. It must have been bound to that memory, and have its maps on the host.
/// It takes the values out of the result.
void store_results(RunResult& result, DeviceMemory& memory);

}  // namespace warplens
