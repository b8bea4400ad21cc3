#include "program/speed_summary.h"

#include "base/text.h"
#include "model/wording.h"

namespace warplens {
namespace {

Message direction_of(const ProgramTrace& trace, const HostStep& copy) {
    if (!copy.call.to_device) return tr("Copies to the host");
    const MemoryKind source = copy.uses.empty() ? MemoryKind::pageable : trace.arrays[copy.uses.front().array].memory;
    return source == MemoryKind::pageable || source == MemoryKind::pinned ? tr("Copies to the device")
                                                                          : tr("Copies within the device");
}

/// The lanes that a small block leaves out of its warp are idle.
std::optional<model::Advice> advice_on_block(const ProgramLaunch& launch) {
    constexpr u64 many_blocks = 64;
    const u32 threads = launch.config.block_threads();
    const bool is_slow = launch.estimate->seconds > model::least_gain * launch.estimate->gpu->launch_seconds;
    if (2 * threads > warp_size || launch.config.grid.count() < many_blocks || !is_slow) return std::nullopt;
    return model::Advice{.kind = "block-size",
                         .line = launch.line.line,
                         .message = tr("The launch has {} of {} each, so most of each warp's 32 lanes are idle.",
                                       counted(launch.config.grid.count(), "block"), counted(threads, "thread")),
                         .fix = tr("Use blocks of 128 or 256 threads, and fewer of them.")};
}

}  // namespace

std::string TimedWork::time_text() const {
    return model::time_text(seconds / static_cast<double>(count), !is_measured);
}

std::vector<TimedWork> timed_work(const ProgramTrace& trace) {
    struct Totals {
        size_t row = 0;
        u64 bytes = 0;
        double longest = 0;
    };
    std::vector<TimedWork> rows;
    std::map<std::tuple<std::string, u64, bool>, Totals> by_name;
    for (const HostStep& step : trace.steps) {
        const bool is_copy = step.call.kind == HostCall::Kind::copy;
        if (!step.on_device || (!is_copy && !step.call.computes())) continue;
        const Message name = is_copy ? direction_of(trace, step) : Message(step.call.function);
        const u64 kernel = step.launch ? trace.launches[*step.launch].kernel_address : 0;
        const auto [entry, is_new] = by_name.try_emplace({name.str(), kernel, step.is_measured}, rows.size());
        if (is_new) rows.push_back({.name = name, .is_measured = step.is_measured});
        Totals& totals = entry->second;
        TimedWork& row = rows[totals.row];
        const double seconds = step.on_device->end - step.on_device->start;
        ++row.count;
        row.seconds += seconds;
        if (is_copy) {
            row.detail = format_bytes(totals.bytes += step.call.bytes);
        } else if (!step.launch) {
            row.detail = tr("Roughly, by its arithmetic and memory traffic");
        } else if (const model::EstimatePtr& estimate = trace.launches[*step.launch].estimate) {
            if (seconds > totals.longest) row.detail = tr("Limit: {}", model::title_of(estimate->limit));
            totals.longest = std::max(totals.longest, seconds);
        } else if (row.detail.empty() && !step.is_measured) {
            row.detail = tr("Roughly, by its memory traffic");
        }
    }
    return rows;
}

std::vector<ProgramAdvice> advice_on(const ProgramTrace& trace) {
    std::vector<ProgramAdvice> all = trace.timer_advice;
    std::set<std::tuple<std::string_view, u32, int>> advised;
    for (const ProgramLaunch& launch : trace.launches) {
        if (!launch.estimate) continue;
        const std::optional<model::Advice> on_block = advice_on_block(launch);
        if (on_block && advised.emplace(on_block->kind, launch.line.file, on_block->line).second)
            all.push_back({*on_block, launch.line.file});
        for (const model::Advice& item : launch.estimate->advice) {
            if (advised.emplace(item.kind, launch.kernel_file, item.line).second)
                all.push_back({item, launch.kernel_file});
        }
    }
    return all;
}

Message origin_of_times(const ProgramTrace& trace) {
    Message estimated = model::origin_of(*trace.gpu);
    if (std::ranges::none_of(trace.steps, &HostStep::is_measured)) return estimated;
    const Message measured = tr("measured on the {}", trace.origin);
    return std::ranges::all_of(timed_work(trace), &TimedWork::is_measured)
               ? measured
               : tr("{}, or where marked ≈, {}", measured, estimated);
}

Message note_on_times(const ProgramTrace& trace) {
    const Message note = tr("Times of launches and copies are {}.", origin_of_times(trace));
    return trace.is_timed ? note + " " + tr("The program's timers show them, plus the host's own time.") : note;
}

}  // namespace warplens
