#include "program/checks/full_check.h"

#include "program/checks/program_checks.h"

namespace warplens {
namespace {

bool is_open(const ProgramLaunch& launch) {
    return launch.sample && launch.recorded;
}

}  // namespace

void FullCheck::add_to(ProgramTrace& trace) const {
    for (const u32 launch : launches) trace.set_sample(launch, std::nullopt);
    std::ranges::copy(findings, std::back_inserter(trace.findings));
    rank_findings(trace.findings);
}

bool awaits_full_check(const ProgramTrace& trace) {
    return std::ranges::any_of(trace.launches, is_open) && !trace.has_error();
}

FullCheck check_in_full(Launcher& launcher, const std::vector<ProgramLaunch>& launches, std::optional<u64> max_steps,
                        const std::stop_token& stop) {
    FullCheck check;
    // A timing loop repeats one launch on the same data.
    std::map<const RecordedLaunch*, bool> is_complete;
    try {
        for (u32 index = 0; index < launches.size(); ++index) {
            const ProgramLaunch& launch = launches[index];
            if (!is_open(launch)) continue;
            CheckReport report;
            if (!is_complete.contains(launch.recorded.get())) {
                const LaunchSpec spec{.launch = launch.config, .max_steps = max_steps, .recorded = launch.recorded};
                report =
                    launcher.run(spec, {.goal = Goal::checks, .stop = stop, .progress = &launcher.progress()}).report;
                is_complete[launch.recorded.get()] = report.is_complete();
            }
            if (is_complete[launch.recorded.get()]) check.launches.push_back(index);
            for (const Finding& found : report.findings)
                check.findings.push_back({found.kind,
                                          found.severity,
                                          {launch.kernel_file, found.line()},
                                          {launch.line},
                                          found.message,
                                          found.fix});
            if (has_error(report.findings)) break;
        }
    } catch (const Cancelled&) {
        return check;
    }
    return check;
}

}  // namespace warplens
