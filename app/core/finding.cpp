#include "core/finding.h"

#include <algorithm>
#include <array>

namespace warplens {
namespace {

struct Names {
    FindingKind kind;
    std::string_view id;
    std::string_view title;
};

constexpr auto in_launches = std::to_array<Names>({
    {FindingKind::invalid_launch, "invalid-launch", phrase("Invalid launch")},
    {FindingKind::out_of_bounds, "out-of-bounds", phrase("Out of bounds")},
    {FindingKind::misaligned, "misaligned", phrase("Misaligned access")},
    {FindingKind::race, "race", phrase("Race")},
    {FindingKind::uninitialized_read, "uninitialized-read", phrase("Uninitialised read")},
    {FindingKind::barrier_divergence, "barrier-divergence", phrase("Divergent barrier")},
    {FindingKind::step_limit, "step-limit", phrase("Unfinished loop")},
    {FindingKind::assertion, "assertion", phrase("Failed assertion")},
    {FindingKind::unwritten_output, "unwritten-output", phrase("Unwritten output")},
    {FindingKind::wrong_result, "wrong-result", phrase("Wrong result")},
    {FindingKind::shared_overlap, "shared-overlap", phrase("Shared arrays overlap")},
    {FindingKind::division_by_zero, "division-by-zero", phrase("Division by zero")},
    {FindingKind::integer_overflow, "integer-overflow", phrase("Integer overflow")},
    {FindingKind::not_a_number, "not-a-number", phrase("Not a number")},
});

constexpr auto in_programs = std::to_array<Names>({
    {FindingKind::bad_pointer, "bad-pointer", phrase("Bad pointer")},
    {FindingKind::compiler_warning, "compiler-warning", phrase("Compiler's warning")},
    {FindingKind::copy_overrun, "copy-overrun", phrase("Copy past the end")},
    {FindingKind::crash, "crash", phrase("Crash")},
    {FindingKind::device_pointer_on_host, "device-pointer-on-host", phrase("Device pointer on the host")},
    {FindingKind::early_access, "early-access", phrase("Touched too early")},
    {FindingKind::failed_call, "failed-call", phrase("Failed call")},
    {FindingKind::host_overrun, "host-overrun", phrase("Overrun on the host")},
    {FindingKind::host_pointer_in_kernel, "host-pointer-in-kernel", phrase("Host pointer in a kernel")},
    {FindingKind::input_not_copied, "input-not-copied", phrase("Never copied in")},
    {FindingKind::leak, "leak", phrase("Never freed")},
    {FindingKind::lost_output, "lost-output", phrase("Lost output")},
    {FindingKind::memset_value, "memset-value", phrase("Memset to a value")},
    {FindingKind::reserved_vector, "reserved-vector", phrase("Reserved, not resized")},
    {FindingKind::short_grid, "short-grid", phrase("Grid too small")},
    {FindingKind::size_in_elements, "size-in-elements", phrase("Size in elements")},
    {FindingKind::stack_overflow, "stack-overflow", phrase("Stack overflow")},
    {FindingKind::stopped, "stopped", phrase("Stopped")},
    {FindingKind::stream_race, "stream-race", phrase("Race between streams")},
    {FindingKind::unchecked_error, "unchecked-error", phrase("Unchecked error")},
    {FindingKind::unreached_counter, "unreached-counter", phrase("Never given to a kernel")},
    {FindingKind::unread_result, "unread-result", phrase("Never read")},
    {FindingKind::use_after_free, "use-after-free", phrase("Used after its free")},
    {FindingKind::wrong_copy_kind, "wrong-copy-kind", phrase("Wrong kind of copy")},
    {FindingKind::wrong_free, "wrong-free", phrase("Wrong free")},
});

const Names& names_of(FindingKind kind) {
    const auto* const found = std::ranges::find(in_launches, kind, &Names::kind);
    return found != in_launches.end() ? *found : *std::ranges::find(in_programs, kind, &Names::kind);
}

}  // namespace

std::string_view id_of(FindingKind kind) {
    return names_of(kind).id;
}

bool is_finding_id(std::string_view id) {
    return std::ranges::count(in_launches, id, &Names::id) > 0;
}

Message title_of(FindingKind kind) {
    return translated(names_of(kind).title);
}

}  // namespace warplens
