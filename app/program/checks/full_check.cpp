#include "program/checks/full_check.h"

namespace warplens {
namespace {

bool is_open(const ProgramLaunch& launch) {
    return launch.sample && launch.recorded;
}

}  // namespace

void FullCheck::add_to(ProgramTrace& trace) const {
    for (const u32 launch : launches) trace.set_sample(launch, std::nullopt);
    for (const ProgramFinding& finding : findings) {
        const auto is_same = [&](const ProgramFinding& it) {
            return it.kind == finding.kind && it.line == finding.line;
        };
        if (std::ranges::none_of(trace.findings, is_same))
            trace.findings.insert(finding.severity == Severity::error ? trace.findings.begin() : trace.findings.end(),
                                  finding);
    }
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
                report =
                    launcher
                        .complete(launcher.bind(
                                      {.launch = launch.config, .max_steps = max_steps, .recorded = launch.recorded}),
                                  stop)
                        .report;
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
