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

constexpr std::array<Names, 10> names{{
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
}};

}  // namespace

std::string_view id_of(FindingKind kind) {
    return std::ranges::find(names, kind, &Names::kind)->id;
}

bool is_finding_id(std::string_view id) {
    return std::ranges::count(names, id, &Names::id) > 0;
}

Message title_of(FindingKind kind) {
    return translated(std::ranges::find(names, kind, &Names::kind)->title);
}

Message title_of(std::string_view id) {
    return is_finding_id(id) ? title_of(std::ranges::find(names, id, &Names::id)->kind) : Message();
}

u64 total_count(const std::vector<Finding>& findings, FindingKind kind) {
    u64 count = 0;
    for (const Finding& finding : findings) count += finding.kind == kind ? finding.count : 0;
    return count;
}

bool has_error(const std::vector<Finding>& findings) {
    return std::ranges::count(findings, Severity::error, &Finding::severity) > 0;
}

const Finding* find_kind(const std::vector<Finding>& findings, FindingKind kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

}  // namespace warplens
