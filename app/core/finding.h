#pragma once

#include "core/launch_config.h"

namespace warplens {

enum class FindingKind : u8 {
    // In a launch. docs/findings.md explains them.
    invalid_launch,
    out_of_bounds,
    misaligned,
    race,
    uninitialized_read,
    barrier_divergence,
    step_limit,
    assertion,
    unwritten_output,
    wrong_result,
    // In a whole program. docs/programs.md explains them.
    bad_pointer,
    compiler_warning,
    copy_overrun,
    crash,
    device_pointer_on_host,
    early_access,
    failed_call,
    host_overrun,
    host_pointer_in_kernel,
    input_not_copied,
    leak,
    lost_output,
    memset_value,
    short_grid,
    size_in_elements,
    stack_overflow,
    stopped,
    stream_race,
    unchecked_error,
    unreached_counter,
    unread_result,
    use_after_free,
    wrong_copy_kind,
    wrong_free,
};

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
    FindingKind kind = FindingKind::invalid_launch;
    Severity severity = Severity::error;
    u64 count = 1;
    Message message;
    Message fix;
    std::vector<ThreadAtLine> culprits;  ///< Two for a race, a divergent barrier, or an undefined value and its use.
    u32 region = 0;
    std::optional<i64> element;
    bool rests_on_guess = false;  ///< It is a warning for that reason alone, and an error in the launch as it ran.

    [[nodiscard]] int line() const { return culprits.empty() ? 0 : culprits.front().line; }
};

/// The name in reports: "out-of-bounds".
std::string_view id_of(FindingKind kind);
/// Whether it is the id of a kind that a launch can have.
bool is_finding_id(std::string_view id);
/// The name on screen: "Out of bounds".
Message title_of(FindingKind kind);

u64 total_count(const std::vector<Finding>& findings, FindingKind kind);
bool has_error(const std::vector<Finding>& findings);
const Finding* find_kind(const std::vector<Finding>& findings, FindingKind kind);

}  // namespace warplens
