#include "model/finding.h"

#include <algorithm>
#include <array>

namespace warplens {
namespace {

struct Names {
    std::string_view id;
    std::string_view title;
};

constexpr std::array<Names, 10> names{{
    {"invalid-launch", "Invalid launch"},
    {"out-of-bounds", "Out of bounds"},
    {"misaligned", "Misaligned access"},
    {"race", "Race"},
    {"uninitialized-read", "Uninitialised read"},
    {"barrier-divergence", "Divergent barrier"},
    {"step-limit", "Endless loop"},
    {"assertion", "Failed assertion"},
    {"unwritten-output", "Unwritten output"},
    {"wrong-result", "Wrong result"},
}};

}  // namespace

std::string_view id_of(FindingKind kind) {
    return names.at(static_cast<size_t>(kind)).id;
}

std::string_view title_of(FindingKind kind) {
    return names.at(static_cast<size_t>(kind)).title;
}

u64 total_count(const std::vector<Finding>& findings, FindingKind kind) {
    u64 count = 0;
    for (const Finding& finding : findings) count += finding.kind == kind ? finding.count : 0;
    return count;
}

bool has_error(const std::vector<Finding>& findings) {
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity == Severity::error; });
}

const Finding* find_kind(const std::vector<Finding>& findings, FindingKind kind) {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

}  // namespace warplens
