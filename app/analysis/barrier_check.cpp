#include "analysis/barrier_check.h"

#include <fmt/format.h>

#include "model/words.h"

namespace warplens {

void BarrierCheck::Party::add(const WarpAt& at) {
    if (threads == 0 || at.first_thread() < first.thread) first = {at.first_thread(), at.line};
    threads += lane_count(at.lanes);
}

void BarrierCheck::block_started(u32 /*block*/) {
    waiting_.clear();
    returned_ = skipped_ = {};
    derailed_ = false;
}

void BarrierCheck::barrier_reached(const WarpAt& at, u32 barrier) {
    waiting_[barrier].add(at);
}

void BarrierCheck::exited(const WarpAt& at) {
    (job_.return_lines.contains(at.line) ? returned_ : skipped_).add(at);
}

void BarrierCheck::stopped(const WarpAt& /*at*/, StopCause /*cause*/, std::string_view /*detail*/) {
    derailed_ = true;
}

void BarrierCheck::barrier_released() {
    constexpr const char* same_barrier = "Every thread of a block must reach the same __syncthreads(): move it out of the if or the uneven loop.";
const Launch& launch = job_.launch();
    const Party& waiting = waiting_.begin()->second;
    const auto opening = [&] {
        return fmt::format("In {}, {} at the barrier on line {}",
                           block_name(launch, launch.block_of(waiting.first.thread)),
                           counted(waiting.threads, "thread", "waits", "wait"), waiting.first.line);
    };
    if (waiting_.size() > 1) {
        const Party& others = std::next(waiting_.begin())->second;
        report(
            Severity::error, waiting, others,
            fmt::format("{} while {} at another, on line {} ({} is the first). A real GPU may hang here.", opening(),
                        counted(others.threads, "thread", "waits", "wait"), others.first.line,
                        thread_name(launch, others.first.thread)),
            same_barrier); derailed_ = true;
    } else if (skipped_.threads > 0 && !derailed_) {
        report(
            Severity::error, waiting, skipped_,
            fmt::format("{}, while {} past it ({} is the first). CUDA leaves that undefined.", opening(),
                        counted(skipped_.threads, "thread", "goes", "go"), thread_name(launch, skipped_.first.thread)),
            same_barrier); } else if (returned_.threads > 0 && !derailed_) {
        report(Severity::warning, waiting, returned_,
               fmt::format("{}, which {} never ({} is the first). Today's GPUs let the rest go on, but what the "
                           "missing threads should have loaded is missing too.",
                           opening(), counted(returned_.threads, "thread", "reaches", "reach"),
                           thread_name(launch, returned_.first.thread)),
               "Guard the work with an if, and let every thread reach __syncthreads().");
    }
    waiting_.clear();
}

void BarrierCheck::warp_stuck(const WarpAt& at, const WarpAt& absent) {
    Party waiting;
    Party others;
    waiting.add(at);
    others.add(absent);
    report(Severity::error, waiting, others,
           fmt::format("{} waits at the warp-level call on line {} for lanes that wait at the barrier on line {}. A "
                       "real GPU may hang here.",
                       capitalised(thread_name(job_.launch(), at.first_thread())), at.line, absent.line),
           "The mask must name only lanes that make the call: move the call out of the if, or take the mask from "
           "__ballot_sync.");
}

void BarrierCheck::report(Severity severity, const Party& waiting, const Party& others, const std::string& message,
                          const char* fix) {
    const Finding finding{.kind = FindingKind::barrier_divergence,
                          .severity = severity,
                          .count = 0,
                          .message = message,
                          .fix = fix,
                          .culprits = {waiting.first, others.first}};
    findings_.try_emplace({waiting.first.line, severity}, finding).first->second.count += waiting.threads;
}

void BarrierCheck::add(const BarrierCheck& other) {
    for (const auto& [key, finding] : other.findings_) {
        const auto [entry, fresh] = findings_.try_emplace(key, finding);
        if (fresh) continue;
        Finding& known = entry->second;
        const u64 count = known.count + finding.count;
        if (finding.culprits.front().thread < known.culprits.front().thread) known = finding;
        known.count = count;
    }
}

std::vector<Finding> BarrierCheck::findings() const {
    std::vector<Finding> findings;
    findings.reserve(findings_.size());
    for (const auto& [key, finding] : findings_) findings.push_back(finding);
    return findings;
}

}  // namespace warplens
