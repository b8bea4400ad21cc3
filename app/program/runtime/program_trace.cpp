#include "program/runtime/program_trace.h"

#include <algorithm>

#include <map>
#include "base/text.h"
#include "model/wording.h"

namespace warplens {

Message ProgramTrace::name_of(SourceLine line) const {
    return line.file == 0 ? tr("line {}", line.line) : tr("line {} of {}", line.line, files.at(line.file));
}

void ProgramTrace::set_sample(u64 launch, std::optional<std::vector<u32>> sample) {
    if (sample) ++(sample->empty() ? skipped_launches : sampled_launches);
    if (launch >= launches.size()) return;
    if (const auto before = std::exchange(launches[launch].sample, std::move(sample)))
        --(before->empty() ? skipped_launches : sampled_launches);
}

Message ProgramTrace::what_is_unchecked() const {
    const auto first =
        std::ranges::find_if(launches, [](const ProgramLaunch& it) { return it.sample && !it.sample->empty(); });
    Message parts;
    if (sampled_launches > 0) parts = tr("in only a sample of the blocks of {}", counted(sampled_launches, "launch"));
    if (first != launches.end())
        parts += " " + tr("(on {}, {} of {})", name_of(first->line), first->sample.value().size(),
                          counted(first->config.grid.count(), "block"));
    if (skipped_launches > 0)
        parts += (parts.empty() ? "" : ", ") +
                 tr("in all but {} of the {}", grouped(skipped_launches), counted(launch_count, "launch"));
    Message all = unchecked;
    const auto add = [&](const Message& part) { all += (all.empty() ? "" : "; ") + part; };
    if (!has_sanitizer)
        add(
            tr("this machine limits memory, as `ulimit -v` does, so the program ran without AddressSanitizer. Overruns "
               "of the host's arrays, their use after a free, and some early touches of pinned or managed memory were "
               "not looked for"));
    if (has_sanitizer && !unchecked_functions.empty())
        add(
            tr("with -O, the host's accesses were not checked in {}, where three loops lie inside each other. Leave "
               "out -O to check them",
               listed(unchecked_functions)));
    if (!parts.empty())
        add(tr("races, undefined values and barriers were checked {}. All values were computed, and all bounds tested",
               parts));
    return all;
}

std::string ProgramTrace::printed_by(size_t done) const {
    std::string output;
    for (size_t index = 0; index < done; ++index) output += steps[index].output;
    return output;
}

bool ProgramTrace::has_problem_on(int line) const {
    return std::ranges::count(problems, line, &HostProblem::line) > 0 ||
           std::ranges::count(findings, SourceLine{0, line}, &ProgramFinding::line) > 0;
}

std::string printed_values(const std::vector<std::optional<i32>>& first, u64 count) {
    std::string text;
    for (size_t index = 0; index < std::min<u64>(count, first.size()); ++index)
        text += (first[index] ? std::to_string(*first[index]) : "?") + " ";
    return text + (count > values_shown ? "...\n" : "\n");
}

double ProgramTrace::seconds() const {
    double end = 0;
    for (const HostStep& step : steps)
        end = std::max({end, step.on_host.value_or(TimeSpan{}).end, step.on_device.value_or(TimeSpan{}).end});
    return end;
}

std::string ProgramTrace::time_text(double seconds) const {
    return model::time_text(seconds, !is_measured());
}

Message summarise_times(const ProgramTrace& trace) {
    if (!trace.problems.empty()) return trace.problems.front().message;
    double copying = 0;
    double computing = 0;
    double paging = 0;
    const auto length = [](const std::optional<TimeSpan>& span) { return span ? span->end - span->start : 0; };
    for (const HostStep& step : trace.steps) {
        double& total = step.call.kind == HostCall::Kind::copy ? copying : computing;
        total += length(step.on_device) * (1 - step.paging_share);
        paging += length(step.on_device ? step.on_device : step.on_host) * step.paging_share;
    }
    const std::string all = trace.time_text(trace.seconds());
    if (paging > 0) {
        // No timer tells a kernel's own work from its waits for pages.
        return tr("{} in all: {} of moving data, and {} of kernels.", all, model::time_text(copying + paging, true),
                  model::time_text(computing, true));
    }
    if (copying == 0) return tr("{} in all: {} of kernels, and no copies.", all, trace.time_text(computing));
    return tr("{} in all: {} of copies and {} of kernels.", all, trace.time_text(copying), trace.time_text(computing));
}

Message summarise_copies(const ProgramTrace& trace) {
    if (!trace.problems.empty()) return trace.problems.front().message;
    std::map<std::string, u64> filled;  // The bytes of data in each array, and where they were copied to.
    std::map<std::string, u64> arrived;
    bool came_back = false;
    u64 bytes_in = 0;
    u64 bytes_out = 0;
    for (const HostStep& step : trace.steps) {
        const HostCall& call = step.call;
        if (call.kind == HostCall::Kind::fill) filled[call.array] = call.bytes;
        if (call.kind != HostCall::Kind::copy || call.bytes == 0) continue;
        if (call.to_device) {
            bytes_in += call.bytes;
            arrived[call.array] = call.bytes >= filled[call.source] ? filled[call.source] : 0;
        } else {
            bytes_out += call.bytes;
            came_back |= arrived[call.source] > 0 && call.bytes >= arrived[call.source];
        }
    }
    if (came_back) return tr("The data goes to the device and comes back, and all memory is freed.");
    if (bytes_in + bytes_out == 0) return tr("Nothing is copied to the device or back, and all memory is freed.");
    return tr("The program copies {} to the device and {} back, and all memory is freed.", format_bytes(bytes_in),
              format_bytes(bytes_out));
}

}  // namespace warplens
