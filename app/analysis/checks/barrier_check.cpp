#include "analysis/checks/barrier_check.h"

#include "core/finding.h"

namespace warplens {

void BarrierCheck::ThreadGroup::add(const WarpAt& at) {
    if (threads == 0 || at.first_thread() < first.thread) first = {at.first_thread(), at.line};
    threads += lane_count(at.lanes);
}

void BarrierCheck::block_started(u32 /*block*/) {
    waiting_.clear();
    returned_ = {};
    skipped_ = {};
    faulted_ = false;
}

void BarrierCheck::exited(const WarpAt& at) {
    ThreadGroup& group = bound_.return_lines.contains(at.line) ? returned_ : skipped_;
    group.add(at);
}

void BarrierCheck::stopped(const WarpAt& at, StopCause /*cause*/, std::string_view /*detail*/) {
    faulted_ = true;
    faulty_blocks_.insert(bound_.launch().block_of(at.lane_zero));
}

void BarrierCheck::barrier_released() {
    // The wording is in lambdas so that a barrier which is in order builds no text.
    const auto same_barrier = [] {
        return tr(
            "Every thread of a block must reach the same __syncthreads(): move it out of the if or the uneven loop.");
    };
    const LaunchConfig& launch = bound_.launch();
    const ThreadGroup& waiting = waiting_.begin()->second;
    const auto opening = [&] {
        return tr_count(waiting.threads, "In {1}, {0} thread waits at the barrier on line {2}",
                        "In {1}, {0} threads wait at the barrier on line {2}",
                        block_name(launch, launch.block_of(waiting.first.thread)), waiting.first.line);
    };
    if (waiting_.size() > 1) {
        const ThreadGroup& others = std::next(waiting_.begin())->second;
        report(
            Severity::error, waiting, others,
            tr_count(others.threads,
                     "{1} while {0} thread waits at another, on line {2} ({3} is the first). A real GPU may hang here.",
                     "{1} while {0} threads wait at another, on line {2} ({3} is the first). A real GPU may hang here.",
                     opening(), others.first.line, thread_name(launch, others.first.thread)),
            same_barrier());
        faulted_ = true;
    } else if (skipped_.threads > 0 && !faulted_) {
        report(Severity::error, waiting, skipped_,
               tr_count(skipped_.threads,
                        "{1}, while {0} thread goes past it ({2} is the first). CUDA leaves that undefined.",
                        "{1}, while {0} threads go past it ({2} is the first). CUDA leaves that undefined.", opening(),
                        thread_name(launch, skipped_.first.thread)),
               same_barrier());
    } else if (returned_.threads > 0 && !faulted_) {
        report(
            Severity::warning, waiting, returned_,
            tr_count(returned_.threads, "{1}, which {0} thread never reaches ({2} is the first).",
                     "{1}, which {0} threads never reach ({2} is the first).", opening(),
                     thread_name(launch, returned_.first.thread)) +
                " " +
                tr("Today's GPUs let the rest go on, but what the missing threads should have loaded is missing too."),
            tr("Guard the work with an if, and let every thread reach __syncthreads()."));
    }
    waiting_.clear();
}

void BarrierCheck::warp_stuck(const WarpAt& at, const WarpAt& absent) {
    ThreadGroup waiting;
    ThreadGroup others;
    waiting.add(at);
    others.add(absent);
    report(Severity::error, waiting, others,
           tr("{} waits at the warp-level call on line {} for lanes that wait at the barrier on line {}. A "
              "real GPU may hang here.",
              capitalised(thread_name(bound_.launch(), at.first_thread())), at.line, absent.line),
           tr("The mask must name only lanes that make the call: move the call out of the if, or take the mask from "
              "__ballot_sync."));
}

void BarrierCheck::outside_mask(const WarpAt& at, Mask named) {
    ThreadGroup outside;
    outside.add(at);
    report(
        Severity::error, outside, outside,
        tr("{} makes the warp-level call on line {}, but the mask {:#x} leaves out its own lane, {}. CUDA leaves that "
           "undefined.",
           capitalised(thread_name(bound_.launch(), at.first_thread())), at.line, named, first_lane(at.lanes)),
        tr("The mask must name every lane that makes the call: widen it, or put the call in an if."));
}

void BarrierCheck::report(Severity severity, const ThreadGroup& waiting, const ThreadGroup& others,
                          const Message& message, const Message& fix) {
    const Finding finding{.kind = FindingKind::barrier_divergence,
                          .severity = severity,
                          .count = 0,
                          .message = message,
                          .fix = fix,
                          .culprits = {waiting.first, others.first}};
    findings_.try_emplace({waiting.first.line, severity}, finding).first->second.count += waiting.threads;
    faulty_blocks_.insert(bound_.launch().block_of(waiting.first.thread));
}

void BarrierCheck::merge(KernelCheck& other) {
    const auto& more = dynamic_cast<BarrierCheck&>(other);
    faulty_blocks_.insert(more.faulty_blocks_);
    for (const auto& [key, finding] : more.findings_) {
        const auto [entry, fresh] = findings_.try_emplace(key, finding);
        if (fresh) continue;
        Finding& known = entry->second;
        const u64 count = known.count + finding.count;
        if (finding.culprits.front().thread < known.culprits.front().thread) known = finding;
        known.count = count;
    }
}

void BarrierCheck::add_to(CheckReport& report) {
    for (const auto& [key, finding] : findings_) report.findings.push_back(finding);
    report.faulty_blocks.insert(faulty_blocks_);
}

}  // namespace warplens
