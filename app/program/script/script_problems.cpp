#include "program/script/script_problems.h"

#include "core/finding.h"
#include "program/checks/program_checks.h"

namespace warplens {
namespace {

bool explains(const ProgramFinding& finding, const Symptom& symptom) {
    using enum FindingKind;
    const auto is_earlier_one_of = [&](std::initializer_list<FindingKind> kinds) {
        return finding.step <= symptom.step && std::ranges::count(kinds, finding.kind) > 0;
    };
    const bool is_at_step = finding.step == symptom.step && finding.severity == Severity::error;
    switch (value_in(host_mistake_names, symptom.id).value_or(HostMistake::leak)) {
    case HostMistake::cuda_error:
        return is_at_step || is_earlier_one_of({bad_pointer, host_pointer_in_kernel, use_after_free, invalid_launch});
    case HostMistake::garbage:
        return is_earlier_one_of({input_not_copied, uninitialized_read, unwritten_output, size_in_elements});
    case HostMistake::stale: return is_earlier_one_of({early_access, unread_result, size_in_elements, invalid_launch});
    case HostMistake::crash: return is_at_step;
    case HostMistake::leak: break;
    }
    return false;
}

}  // namespace

bool holds_latest_results(const std::vector<HostStep>& steps, const std::string& array, u64 bytes) {
    using Kind = HostCall::Kind;
    const auto latest = std::ranges::find(steps.rbegin(), steps.rend(), Kind::launch,
                                          [](const HostStep& step) { return step.call.kind; });
    if (latest == steps.rend()) return true;

    // Every copy starts at an array's first byte, so the results always lie at the start.
    std::map<std::string, u64> fresh_bytes;
    for (const auto& [parameter, argument] : latest->call.arguments) {
        const auto* pointer = std::get_if<PointerInto>(&argument);
        if (pointer == nullptr || !latest->on_device) continue;
        const auto allocation = std::find_if(latest, steps.rend(), [&](const HostStep& step) {
            return step.call.kind == Kind::allocate && step.call.array == pointer->allocation;
        });
        // A kernel cannot reach what malloc gave.
        if (allocation != steps.rend() && allocation->call.memory != MemoryKind::pageable)
            fresh_bytes[pointer->allocation] = ~u64{0};
    }
    for (const HostStep& step : std::span(latest.base(), steps.end())) {
        const HostCall& call = step.call;
        if (call.kind == Kind::fill && call.bytes > 0) fresh_bytes[call.array] = 0;
        if (call.kind != Kind::copy || !step.error.empty()) continue;
        const u64 copied = fresh_bytes[call.source];
        fresh_bytes[call.array] = copied < call.bytes ? copied : std::max(fresh_bytes[call.array], call.bytes);
    }
    return fresh_bytes[array] >= bytes;
}

std::vector<HostProblem> problems_of(const std::vector<Symptom>& symptoms, std::vector<ProgramFinding> findings) {
    rank_findings(findings);
    std::vector<HostProblem> problems;
    for (const Symptom& symptom : symptoms) {
        if (std::ranges::count(problems, symptom.id, &HostProblem::id) > 0) continue;
        HostProblem& problem = problems.emplace_back(symptom.id, symptom.line, symptom.message);
        const auto cause = std::ranges::find_if(findings, [&](const auto& it) { return explains(it, symptom); });
        if (cause == findings.end()) continue;
        // A finding in a kernel names lines of the kernel's file. A crash's finding tells all of it.
        const bool is_kernels = cause->line.file != 0 && cause->kind != FindingKind::bad_pointer;
        problem.cause = is_kernels ? tr("In the kernel: {}", cause->message) : cause->message;
        if (symptom.id == name_in(host_mistake_names, HostMistake::crash))
            problem.message = std::exchange(problem.cause, {});
        findings.erase(cause);
    }
    return problems;
}

}  // namespace warplens
