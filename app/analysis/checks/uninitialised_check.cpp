#include "analysis/checks/uninitialised_check.h"

#include "core/finding.h"

namespace warplens {
namespace {

constexpr i64 line_bytes = max_access_bytes;
/// Past this many, a read is reported without waiting to see whether a later write races with it.
constexpr u64 most_pending = 1U << 20;

Message describe_use(Use use, const Message& thread, int line) {
    if (use == Use::branch) return tr("In {}, such a value decides a branch on line {}.", thread, line);
    if (use == Use::address) return tr("In {}, such a value decides an address on line {}.", thread, line);
    if (use == Use::print) return tr("In {}, such a value is printed on line {}.", thread, line);
    return tr("In {}, such a value reaches the result that is stored on line {}.", thread, line);
}

}  // namespace

UninitialisedCheck::UninitialisedCheck(const BoundLaunch& bound, const Ordering& ordering, const RaceCheck& races)
    : bound_(bound), ordering_(ordering), races_(races), pending_(bound.regions.size()) {}

void UninitialisedCheck::block_ended() {
    report_pending(Space::shared);
}

void UninitialisedCheck::accessed(const Access& access) {
    Mask left = ~races_.raced_lanes();
    for (u32 part = 0; part < access.unset.size(); ++part) {
        for (const u32 lane : Lanes{access.unset[part] & left}) {
            defer(access.region, {.moment = {access.at.lane_zero + lane, ordering_.now()},
                                  .line = access.at.line,
                                  .offset = access.offset[lane] + i64{part} * access.component_bytes,
                                  .bytes = access.component_bytes,
                                  .atomic = access.kind != AccessKind::read});
        }
        left &= ~access.unset[part];
    }
    PendingReads& pending = pending_[access.region];
    if (!writes(access.kind) || pending.empty()) return;
    for (const u32 lane : Lanes{access.valid()})
        drop_raced(pending, access.at.lane_zero + lane, access.offset[lane], access);
}

void UninitialisedCheck::used_undefined(const WarpAt& at, const Undefined& value, Use use) {
    Uses& uses = used_[value];
    if (uses.count == 0 || at.first_thread() < uses.first.thread) {
        uses.first = {at.first_thread(), at.line};
        uses.use = use;
    }
    uses.count += lane_count(at.lanes);
    uses.blocks.insert(bound_.launch().block_of(at.lane_zero));
}

void UninitialisedCheck::defer(u32 region, const Read& read) {
    u64& count = pending_counts_[bound_.regions[region].space];
    if (count >= most_pending || !bound_.regions[region].may_be_written) {
        report(region, read);
        return;
    }
    pending_[region][read.offset / line_bytes].push_back(read);
    ++count;
}

void UninitialisedCheck::drop_raced(PendingReads& pending, ThreadId writer, i64 offset, const Access& write) {
    const auto reads = pending.find(offset / line_bytes);
    if (reads == pending.end()) return;
    pending_counts_[bound_.regions[write.region].space] -= std::erase_if(reads->second, [&](const Read& read) {
        const bool overlaps = read.offset < offset + write.bytes && offset < read.offset + read.bytes;
        return overlaps && !(read.atomic && write.kind == AccessKind::atomic) &&
               !ordering_.precedes(read.moment, writer);
    });
}

void UninitialisedCheck::report(u32 region, const Read& read) {
    const auto [entry, fresh] = unset_reads_.try_emplace({read.line, region}, read);
    if (fresh) return;
    Read& example = entry->second;
    const u64 count = example.count + read.count;
    if (std::pair(read.moment.thread, read.offset) < std::pair(example.moment.thread, example.offset)) example = read;
    example.count = count;
}

void UninitialisedCheck::report_pending(Space space) {
    for (u32 region = 0; region < pending_.size(); ++region) {
        if (bound_.regions[region].space != space || pending_[region].empty()) continue;
        for (const auto& [line, reads] : std::exchange(pending_[region], {})) {
            for (const Read& read : reads) report(region, read);
            pending_counts_[space] -= reads.size();
        }
    }
}

void UninitialisedCheck::merge(KernelCheck& check) {
    auto& other = dynamic_cast<UninitialisedCheck&>(check);
    other.report_pending(Space::global);
    for (const auto& [key, read] : other.unset_reads_) report(key.second, read);
    for (const auto& [value, more] : other.used_) {
        Uses& uses = used_[value];
        if (uses.count == 0 || more.first.thread < uses.first.thread) {
            uses.first = more.first;
            uses.use = more.use;
        }
        uses.count += more.count;
        uses.blocks.insert(more.blocks);
    }
}

Finding UninitialisedCheck::describe_read(u32 region, const Read& read) const {
    const Region& array = bound_.regions[region];
    const i64 element = element_at(array, read.offset);
    return {
        .count = read.count,
        .message =
            tr("{} reads {} on line {}, but nothing has been stored there.",
               capitalised(thread_name(bound_.launch(), read.moment.thread)), element_name(array, element), read.line),
        .fix = array.space == Space::global
                   ? tr("cudaMalloc does not clear memory: store a value first, or call cudaMemset before the launch.")
                   : tr("Shared memory starts with whatever was there: load every cell that is read, the halo and a "
                        "partly filled last block too."),
        .culprits = {{read.moment.thread, read.line}},
        .region = region,
        .element = element};
}

Finding UninitialisedCheck::describe_value(const Undefined& value, const Uses& uses) const {
    Finding finding{.count = uses.count, .culprits = {{uses.first.thread, value.line}}, .region = value.region};
    switch (value.cause) {
    case Undefined::Cause::variable:
    case Undefined::Cause::memory:
        finding.message = tr("Line {} reads a local variable that has been given no value.", value.line);
        finding.fix = tr("Local variables start with whatever was there: give them a value first.");
        if (!value.variable) break;
        finding.message = tr("{} is declared on line {}, and read before it has been given a value.",
                             bound_.variables[*value.variable].name, value.line);
        break;
    case Undefined::Cause::exited_lane:
        finding.message =
            tr("The shuffle on line {} reads from a lane that has exited, which gives an undefined value.", value.line);
        finding.fix = tr("Keep spare threads in the shuffle with a neutral value, such as 0 for a sum.");
        break;
    case Undefined::Cause::missing_lane:
        finding.message =
            tr("The shuffle on line {} reads from a lane that the block does not have, which gives an undefined value.",
               value.line);
        finding.fix = tr("Use blocks of whole warps, or take the value only where the other lane exists.");
        break;
    case Undefined::Cause::unnamed_lane:
        finding.message =
            tr("The shuffle on line {} reads from a lane that its mask leaves out, which gives an undefined value.",
               value.line);
        finding.fix = tr("Keep spare threads in the shuffle with a neutral value, such as 0 for a sum.");
        break;
    }
    return finding;
}

void UninitialisedCheck::add_to(CheckReport& checked) {
    report_pending(Space::global);
    std::vector<Finding> findings;
    for (const auto& [value, uses] : used_) {
        const bool can_race = value.region != 0 && bound_.regions[value.region].space != Space::local;
        const auto read = unset_reads_.find({value.line, value.region});
        if (can_race && read == unset_reads_.end()) continue;
        Finding finding = can_race ? describe_read(value.region, read->second) : describe_value(value, uses);
        finding.kind = FindingKind::uninitialized_read;
        if (uses.first.line != value.line || !can_race) {
            finding.message +=
                " " + describe_use(uses.use, thread_name(bound_.launch(), uses.first.thread), uses.first.line);
        }
        if (uses.first.line != value.line) finding.culprits.push_back(uses.first);
        findings.push_back(std::move(finding));
        checked.faulty_blocks.insert(uses.blocks);
    }
    std::ranges::stable_sort(findings, {},
                             [&](const Finding& it) { return std::pair(it.line(), bound_.report_order(it.region)); });
    std::ranges::move(findings, std::back_inserter(checked.findings));
}

}  // namespace warplens
