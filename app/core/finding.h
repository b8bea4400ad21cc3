#pragma once

#include "base/basics.h"
#include "base/message.h"

namespace warplens {

/// The kinds of finding, of a launch and of a whole program. No widely used header includes this one, so that a new
/// kind rebuilds little.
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
    shared_overlap,
    division_by_zero,
    integer_overflow,
    not_a_number,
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
    reserved_vector,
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

/// Whether it is about the values that a kernel computes. Such a kernel does a GPU no harm.
constexpr bool is_about_values(FindingKind kind) {
    return kind == FindingKind::wrong_result || kind == FindingKind::division_by_zero ||
           kind == FindingKind::integer_overflow || kind == FindingKind::not_a_number;
}

/// Whether it is about the values, or about output that is left unwritten. Neither comes of a bad access.
constexpr bool is_about_results(FindingKind kind) {
    return is_about_values(kind) || kind == FindingKind::unwritten_output;
}

/// The name in reports: "out-of-bounds".
std::string_view id_of(FindingKind kind);
/// Whether it is the id of a kind that a launch can have.
bool is_finding_id(std::string_view id);
/// The name on screen: "Out of bounds".
Message title_of(FindingKind kind);

}  // namespace warplens
