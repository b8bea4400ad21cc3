#include "program/checks/program_checks.h"

namespace warplens {

extern const CheckMaker failed_calls_check, lost_output_check, copy_check, launch_check, library_check, order_check,
    short_grid_check, host_code_check, timers_check, first_values_check, nan_results_check;

ProgramChecks::ProgramChecks(Runtime& runtime, Host& host, ProgramTrace& trace)
    : context_{trace, host, runtime.memory(), runtime.memory_bytes(), runtime.stop()} {
    const auto add = [&](std::initializer_list<CheckMaker> makers) {
        for (const CheckMaker make : makers) runtime.observers().add(*checks_.emplace_back(make(context_)));
    };
    runtime.observers().add(context_.log);
    runtime.observers().add(context_.unset);
    // What an earlier check has explained, a later one leaves alone. So causes come before their effects.
    add({failed_calls_check, lost_output_check, launch_check, library_check, order_check});
    runtime.observers().add(context_.flow);
    add({copy_check, short_grid_check, host_code_check, timers_check, first_values_check, nan_results_check});
}

void rank_findings(std::vector<ProgramFinding>& findings) {
    std::vector<ProgramFinding> ranked;
    for (auto finding = findings.begin(); finding != findings.end(); ++finding) {
        const auto causes_it = [&](const ProgramFinding& it) {
            return it.causes_later_ones && it.step < finding->step;
        };
        if (std::none_of(finding, findings.end(), causes_it)) ranked.push_back(*finding);
    }
    std::ranges::stable_sort(ranked, {}, [](const ProgramFinding& it) {
        return std::tuple(!it.comes_first, it.severity != Severity::error, it.step.value_or(SIZE_MAX));
    });
    // Processes that run the same code make the same mistakes.
    std::set<FindingLog::Key> seen;
    std::erase_if(ranked, [&](const ProgramFinding& it) { return !seen.emplace(it.kind, it.line).second; });
    findings = std::move(ranked);
}

}  // namespace warplens
