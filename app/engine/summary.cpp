#include "engine/summary.h"

#include <fmt/format.h>

#include "model/words.h"

namespace warplens {
namespace {

/// The worst thing that the owner maps do not show.
std::string hidden_fault(const Outcome& outcome, std::string_view noun) {
    const auto name_in = [&](const Finding* finding) { return outcome.job().regions[finding->region].name; };
    if (const u64 count = total_count(outcome.findings, FindingKind::assertion))
        return counted(count, "thread", "fails", "fail") + " an assertion";
    if (const u64 count = total_count(outcome.findings, FindingKind::out_of_bounds))
        return counted(count, "access", "is", "are") + " out of bounds";
    if (const u64 count = total_count(outcome.findings, FindingKind::misaligned))
        return counted(count, "access", "is", "are") + " misaligned";
    if (const Finding* race = find_kind(outcome.findings, FindingKind::race)) return "threads race on " + name_in(race);
    if (const Finding* read = find_kind(outcome.findings, FindingKind::uninitialized_read)) {
        return fmt::format("{} is read where nothing was stored", name_in(read));
    }
    if (total_count(outcome.findings, FindingKind::barrier_divergence) > 0) return "some threads miss a barrier";
    if (const u64 count = total_count(outcome.findings, FindingKind::wrong_result))
        return counted(count, noun, "comes", "come") + " out wrong";
    return "";
}

std::string coverage(const Outcome& outcome, size_t buffer, ViewKind view, std::string_view noun) {
    const BufferTotals& totals = outcome.picture.totals[buffer];
    const u64 holes = outcome.job().buffer(buffer).shape.count - totals.written;
    std::vector<std::string> parts;
    if (totals.rewritten > 0) parts.push_back(counted(totals.rewritten, noun, "is", "are") + " written more than once");
    if (holes > 0)
        parts.push_back((parts.empty() ? counted(holes, noun) : grouped(holes)) + (holes == 1 ? " is" : " are") +
                        " never written");
    if (!parts.empty()) return joined(parts, ", ");
    if (view == ViewKind::hops && totals.passes > 1) {
        const bool even = totals.passes * outcome.picture.threads_run == totals.writes;
        return fmt::format("each thread takes {}{}", even ? "" : "up to ", counted(totals.passes, noun));
    }
    if (view == ViewKind::tile && buffer > 0)
        return fmt::format("the sums take {}", counted(outcome.picture.totals[0].reads, "global read"));
    return fmt::format("every {} has one writer", noun);
}

}  // namespace

std::optional<size_t> main_buffer(const Outcome& outcome) {
    if (const auto named = outcome.job().buffer_named(outcome.job().scene.output)) return named;
    for (size_t buffer = outcome.job().buffers.size(); buffer-- > 0;) {
        if (outcome.picture.totals[buffer].writes > 0) return buffer;
    }
    return outcome.job().buffers.empty() ? std::nullopt : std::optional(outcome.job().buffers.size() - 1);
}

std::string summarise(const Outcome& outcome, ViewKind view) {
    const Job& job = outcome.job();
    if (job.refusal) return fmt::format("Nothing runs: {} ({}).", job.refusal->reason, refused_launch_error);
    if (const Finding* loop = find_kind(outcome.findings, FindingKind::step_limit)) {
        return fmt::format("The launch was stopped: line {} does not seem to end.", loop->line());
    }
    const std::string_view noun = view == ViewKind::image ? "pixel" : "element";
    std::string sentence = counted(job.launch().threads(), "thread");
    std::string news;
    if (const std::optional<size_t> buffer = main_buffer(outcome)) {
        sentence += " for " + counted(job.buffer(*buffer).shape.count, noun);
        if (job.scene.output.empty()) sentence += " of " + job.buffer(*buffer).name;
        news = coverage(outcome, *buffer, view, noun);
    }
    std::string more = hidden_fault(outcome, noun);
    const bool is_fault = !more.empty();
    if (!is_fault && !news.empty() && outcome.picture.threads_idle > 0)
        more = counted(outcome.picture.threads_idle, "thread", "is", "are") + " idle";
    if (!news.empty() && !more.empty())
        news += is_fault && news.find(" written") == std::string::npos ? ", but " : ", ";
    news += more;
    return news.empty() ? sentence + " ran." : fmt::format("{}: {}.", sentence, news);
}

std::string launch_line(const Job& job) {
    std::vector<std::string> arguments;
    for (const Parameter& parameter : job.parameters) {
        const bool is_number = parameter.buffer == 0 && parameter.struct_name.empty();
        if (arguments.size() > parameter.position) continue;
        arguments.push_back(is_number
                                ? format_element(*parameter.value, job.regions[parameter.storage].contents->data())
                                : parameter.name.substr(0, parameter.name.find('.')));
    }
    return fmt::format("{}{}({})", job.kernel_name, chevrons(job.launch()), joined(arguments, ", "));
}

}  // namespace warplens
