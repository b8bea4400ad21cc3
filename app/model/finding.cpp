#include "model/finding.h"

#include <algorithm>
#include <array>

#include "model/language.h"

namespace warplens {
namespace {

struct Names {
    std::string_view id;
    std::string_view title;
};

constexpr std::array<Names, 10> names{{
    {"invalid-launch", phrase("Invalid launch")},
    {"out-of-bounds", phrase("Out of bounds")},
    {"misaligned", phrase("Misaligned access")},
    {"race", phrase("Race")},
    {"uninitialized-read", phrase("Uninitialised read")},
    {"barrier-divergence", phrase("Divergent barrier")},
    {"step-limit", phrase("Endless loop")},
    {"assertion", phrase("Failed assertion")},
    {"unwritten-output", phrase("Unwritten output")},
    {"wrong-result", phrase("Wrong result")},
}};

}  // namespace

std::string_view id_of(FindingKind kind) {
    return names.at(static_cast<size_t>(kind)).id;
}

bool is_finding_id(std::string_view id) {
    return std::ranges::count(names, id, &Names::id) > 0;
}
std::string_view title_of(FindingKind kind) {
    return translated(names.at(static_cast<size_t>(kind)).title);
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
