#include "engine/summary.h"

#include <fmt/format.h>

#include "model/words.h"

namespace warplens {
namespace {

/// The worst thing that the owner maps do not show.
std::string hidden_fault(const Outcome& outcome, std::string_view noun) {
    const auto name_in = [&](const Finding* finding) { return outcome.job().regions[finding->region].name; };
    if (const u64 count = total_count(outcome.findings, FindingKind::assertion))
        return tr_count(count, "{} thread fails an assertion", "{} threads fail an assertion");
    if (const u64 count = total_count(outcome.findings, FindingKind::out_of_bounds))
        return tr_count(count, "{} access is out of bounds", "{} accesses are out of bounds");
    if (const u64 count = total_count(outcome.findings, FindingKind::misaligned))
        return tr_count(count, "{} access is misaligned", "{} accesses are misaligned");
    if (const Finding* race = find_kind(outcome.findings, FindingKind::race))
        return tr("threads race on {}", name_in(race));
    if (const Finding* read = find_kind(outcome.findings, FindingKind::uninitialized_read)) {
        return read->region == 0 ? tr("a variable is used before it has a value")
                                 : tr("{} is read where nothing was stored", name_in(read));
    }
    if (total_count(outcome.findings, FindingKind::barrier_divergence) > 0) return tr("some threads miss a barrier");
    if (const u64 count = total_count(outcome.findings, FindingKind::wrong_result))
        return tr_count(count, "{1} comes out wrong", "{1} come out wrong", counted(count, noun));
    return "";
}

std::string coverage(const Outcome& outcome, size_t buffer, ViewKind view, std::string_view noun) {
    const BufferTotals& totals = outcome.picture.totals[buffer];
    const u64 holes = outcome.job().buffer(buffer).shape.count - totals.written;
    std::vector<std::string> parts;
    if (totals.rewritten > 0)
        parts.push_back(tr_count(totals.rewritten, "{1} is written more than once", "{1} are written more than once",
                                 counted(totals.rewritten, noun)));
    if (holes > 0)
        parts.push_back(tr_count(holes, "{1} is never written", "{1} are never written", counted(holes, noun)));
    if (!parts.empty()) return joined(parts, ", ");
    if (view == ViewKind::hops && totals.passes > 1) {
        const bool even = totals.passes * outcome.picture.threads_run == totals.writes;
        return even ? tr("each thread takes {}", counted(totals.passes, noun))
                    : tr("each thread takes up to {}", counted(totals.passes, noun));
    }
    if (view == ViewKind::tile && buffer > 0)
        return tr("the sums take {}", counted(outcome.picture.totals[0].reads, "global read"));
    return noun == "pixel" ? tr("every pixel has one writer") : tr("every element has one writer");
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
    if (job.refusal) return tr("Nothing runs: {} ({}).", job.refusal->reason, refused_launch_error);
    if (const Finding* loop = find_kind(outcome.findings, FindingKind::step_limit)) {
        return tr("The launch was stopped: line {} does not seem to end.", loop->line());
    }
    const std::string_view noun =
        view == ViewKind::image || view == ViewKind::halo || view == ViewKind::camera ? "pixel" : "element";
    std::string sentence = counted(job.launch().threads(), "thread");
    std::string news;
    bool covers_cleanly = false;
    if (const std::optional<size_t> buffer = main_buffer(outcome)) {
        const Region& region = job.buffer(*buffer);
        const std::string size = counted(region.shape.count, noun);
        const BufferTotals& totals = outcome.picture.totals[*buffer];
        sentence = tr(
            "{} for {}", sentence,
            job.scene.output.empty() || job.scene.sparse_output ? tr("{} of the array {}", size, region.name) : size);
        news = job.scene.sparse_output ? tr("they make {}", counted(totals.writes, "update"))
                                       : coverage(outcome, *buffer, view, noun);
        covers_cleanly = job.scene.sparse_output || (totals.rewritten == 0 && totals.written == region.shape.count);
    }
    std::string more = hidden_fault(outcome, noun);
    if (!more.empty() && covers_cleanly) return tr("{}: {}, but {}.", sentence, news, more);
    if (more.empty() && !news.empty() && outcome.picture.threads_idle > 0)
        more = tr_count(outcome.picture.threads_idle, "{} thread is idle", "{} threads are idle");
    news += (news.empty() || more.empty() ? "" : ", ") + more;
    return news.empty() ? tr("{} ran.", sentence) : fmt::format("{}: {}.", sentence, news);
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
