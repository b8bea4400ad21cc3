#include "session/program/compare_launches.h"

#include "compiler/references/references.h"
#include "compiler/source/includes.h"
#include "core/finding.h"
#include "program/checks/program_checks.h"
#include "session/resolve/program_facts.h"

namespace warplens {
namespace {

std::vector<Code> codes_of(const ProgramSource& source) {
    std::vector<Code> codes;
    for (const ProgramSource::File& file : source.files) {
        Code& code = codes.emplace_back(
            Code{.file_name = file.name, .text = file.text, .defines = source.defines, .headers = source.headers});
        if (!file.folder.empty()) gather_headers(code, file.folder);
    }
    return codes;
}

/// The file in which the reference fits that kernel.
std::optional<Code> code_with(std::vector<Code> codes, const std::string& kernel, const std::string& name) {
    for (Code& code : codes) {
        code.kernel = kernel;
        try {
            reference_code(code, name);
            return code;
        } catch (const InputError&) {
            continue;
        }
    }
    return std::nullopt;
}

CheckReport compare(Launcher& launcher, const ProgramLaunch& launch, const Code& code, const std::string& name,
                    const ProgramTrace& trace, const std::stop_token& stop) {
    LaunchSpec spec{.launch = launch.config, .recorded = launch.recorded};
    set_own_reference(spec, code, name);
    const auto own = std::ranges::find(trace.launches, name, &ProgramLaunch::kernel);
    if (own != trace.launches.end() && spec.own_reference) spec.own_reference->launch = own->config;
    // The program's run has checked it already. Only a whole check tells who wrote each element.
    return launcher.run(spec, {.goal = Goal::checks, .coverage = Coverage::within_budget, .stop = stop}).report;
}

}  // namespace

void require_reference(const ProgramSource& source, const std::string& name) {
    Message why = tr("the program has no kernel to compare with {}", name);
    for (Code code : codes_of(source)) {
        const auto facts = facts_of(code);
        for (const host::KernelName& kernel : facts->kernels) {
            if (kernel.name == name) continue;
            code.kernel = kernel.name;
            try {
                reference_code(code, name);
                return;
            } catch (const InputError& error) {
                why = error.message;
            }
        }
    }
    throw InputError(why);
}

void compare_launches(Launcher& launcher, const ProgramSource& source, const std::string& name, ProgramTrace& trace,
                      const std::stop_token& stop) {
    const std::vector<Code> codes = codes_of(source);
    std::set<std::pair<SourceLine, const CompiledKernel*>> seen;
    for (size_t index = 0; index < trace.launches.size(); ++index) {
        const ProgramLaunch& launch = trace.launches[index];
        if (!launch.recorded || !seen.emplace(launch.line, launch.recorded->kernel.get()).second) continue;
        const std::optional<Code> code = code_with(codes, launch.kernel, name);
        if (!code) continue;
        CheckReport report;
        try {
            report = compare(launcher, launch, *code, name, trace, stop);
        } catch (const InputError& error) {
            trace.note_unchecked(error.message);
        } catch (const Cancelled&) {
            break;
        }
        if (!report.is_compared && !report.comparison.empty())
            trace.note_unchecked(tr("launch {} was not compared ({})", index + 1, report.comparison));
        if (!report.is_compared) continue;
        trace.comparisons.push_back(tr("Launch {}, of {}: {}", index + 1, launch.kernel, report.comparison));
        if (const Finding* wrong = find_kind(report.findings, FindingKind::wrong_result))
            trace.findings.push_back(
                {.kind = wrong->kind,
                 .line = launch.line,
                 .message = wrong->message,
                 .fix = tr("Open launch {} in the window, and choose {} under Compare with.", index + 1, name)});
    }
    if (trace.comparisons.empty()) trace.note_unchecked(tr("no launch could be compared with {}", name));
    rank_findings(trace.findings);
}

}  // namespace warplens
