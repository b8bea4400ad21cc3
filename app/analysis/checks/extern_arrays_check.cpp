#include "analysis/checks/extern_arrays_check.h"

#include "compiler/kernel_cache.h"
#include "core/finding.h"

namespace warplens {

void ExternArraysCheck::block_started(u32 /*block*/) {
    std::ranges::fill(cells_, Cell{});
}

void ExternArraysCheck::accessed(const Access& access) {
    const u8 array = access.extern_array;
    for (const u32 lane : Lanes{access.valid()}) {
        Cell& cell = cells_[access.offset[lane]];
        if (reads(access.kind)) {
            if (array != 0 && cell.lost.array == array) {
                ++count_;
                blocks_.insert(bound_.launch().block_of(access.at.lane_zero));
                note({{access.at.lane_zero + lane, access.at.line}, cell, access.region});
            }
            cell.is_unread = false;
        }
        if (!writes(access.kind)) continue;
        if (array == 0 || array == cell.lost.array) cell.lost = {};
        if (array != 0 && cell.is_unread && cell.latest.array != array) cell.lost = cell.latest;
        cell.latest = {array, access.at.line};
        cell.is_unread = true;
    }
}

void ExternArraysCheck::note(const Example& example) {
    if (!first_ || example.reader.thread < first_->reader.thread) first_ = example;
}

void ExternArraysCheck::merge(KernelCheck& other) {
    const auto& more = dynamic_cast<ExternArraysCheck&>(other);
    count_ += more.count_;
    blocks_.insert(more.blocks_);
    if (more.first_) note(*more.first_);
}

void ExternArraysCheck::add_to(CheckReport& report) {
    if (!first_) return;
    const auto& [reader, cell, region] = *first_;
    const std::vector<std::string>& names = bound_.kernel->flat.extern_arrays;
    report.faulty_blocks.insert(blocks_);
    report.findings.push_back(
        {.kind = FindingKind::shared_overlap,
         .count = count_,
         .message = tr("Line {0} stores into {1}, over what line {2} stored into {3}, and line {4} then reads {3}. All "
                       "extern __shared__ arrays start at the same address.",
                       cell.latest.line, names.at(cell.latest.array - 1), cell.lost.line, names.at(cell.lost.array - 1),
                       reader.line),
         .fix = tr("Declare one extern __shared__ array, and point into it for the second, past the first one's end."),
         .culprits = {{reader.thread, cell.latest.line}, reader},
         .region = region});
}

}  // namespace warplens
