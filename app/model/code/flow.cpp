#include "model/code/flow.h"

#include <ranges>

namespace warplens::model {
namespace {

using ptx::Instruction;

std::vector<BasicBlock> split_into_blocks(const ptx::Kernel& kernel) {
    std::vector<BasicBlock> blocks(1);
    std::vector<u32> block_of_label(kernel.labels);
    std::vector<std::pair<u32, u32>> jumps;  // From a block to a label.
    const auto start_block = [&](bool falls_through) {
        if (falls_through) blocks.back().next = static_cast<u32>(blocks.size());
        blocks.emplace_back();
    };
    for (const Instruction& instruction : kernel.code) {
        if (instruction.opcode == "label") {
            if (!blocks.back().code.empty()) start_block(true);
            block_of_label[instruction.operands[0].index] = static_cast<u32>(blocks.size() - 1);
            blocks.back().stays_rolled |= instruction.has("nounroll");
        } else if (instruction.opcode == "bra") {
            jumps.emplace_back(blocks.size() - 1, instruction.operands[0].index);
            if (instruction.guard) blocks.back().branch = instruction;
            start_block(instruction.guard.has_value());
        } else {
            blocks.back().code.push_back(instruction);
            if (instruction.opcode == "exit" && !instruction.guard) start_block(false);
        }
    }
    for (const auto& [from, label] : jumps)
        (blocks[from].branch ? blocks[from].taken : blocks[from].next) = block_of_label[label];
    return blocks;
}

/// The blocks that can be reached, in reverse post-order. Of two successors, the one that is deeper in loops comes
/// first.
std::vector<BasicBlock> in_order(std::vector<BasicBlock> blocks, const std::vector<Loop>& loops) {
    std::vector<u32> depth(blocks.size());
    for (const Loop& loop : loops) {
        for (const u32 block : loop.blocks) ++depth[block];
    }
    std::vector<u32> finished;
    std::vector<bool> seen(blocks.size());
    seen[0] = true;
    for (std::vector<u32> path{0}; !path.empty();) {
        std::vector<u32> unseen = blocks[path.back()].successors();
        std::erase_if(unseen, [&](u32 block) { return seen[block]; });
        if (unseen.empty()) {
            finished.push_back(path.back());
            path.pop_back();
        } else {
            path.push_back(std::ranges::min(unseen, {}, [&](u32 block) { return depth[block]; }));
            seen[path.back()] = true;
        }
    }
    std::vector<u32> place(blocks.size());
    std::vector<BasicBlock> ordered;
    for (const u32 block : std::views::reverse(finished)) {
        place[block] = static_cast<u32>(ordered.size());
        ordered.push_back(std::move(blocks[block]));
        ordered.back().predecessors.clear();
    }
    for (u32 block = 0; block < ordered.size(); ++block) {
        for (u32* target : {&ordered[block].taken, &ordered[block].next}) {
            if (*target == no_index) continue;
            *target = place[*target];
            ordered[*target].predecessors.push_back(block);
        }
    }
    return ordered;
}

/// In reverse post-order, each edge that leads back closes a loop.
std::vector<Loop> find_loops(const std::vector<BasicBlock>& blocks) {
    std::vector<Loop> loops;
    for (u32 header = 0; header < blocks.size(); ++header) {
        std::vector<u32> todo = blocks[header].predecessors;
        if (std::ranges::none_of(todo, [&](u32 block) { return block >= header; })) continue;
        Loop loop{header, {header}};
        while (!todo.empty()) {
            const u32 block = todo.back();
            todo.pop_back();
            if (block > header && loop.blocks.insert(block).second)
                todo.insert(todo.end(), blocks[block].predecessors.begin(), blocks[block].predecessors.end());
        }
        loops.push_back(std::move(loop));
    }
    return loops;
}

class StretchFinder {
public:
    explicit StretchFinder(const Flow& flow) : flow_(flow) {
        for (u32 block = 0; block < flow.blocks.size(); ++block) {
            stretches_.push_back({{{block}}, block, flow.blocks[block].successors()});
            entries_.push_back(flow.blocks[block].predecessors.size() + (block == 0 ? 1 : 0));
        }
    }

    /// From the end, so that an inner `if` is dealt with before the one around it.
    std::vector<Stretch> run() {
        for (auto block = static_cast<u32>(stretches_.size()); block-- > 0;) {
            while (predicate_branch(block) || join_successor(block)) {
            }
        }
        std::erase_if(stretches_, [](const Stretch& stretch) { return stretch.parts.empty(); });
        return std::move(stretches_);
    }

private:
    /// The one block that an arm of an `if` leads to, if ptxas would predicate that arm.
    [[nodiscard]] u32 end_of_short_arm(u32 arm) const {
        constexpr size_t longest = 10;
        static const std::set<std::string_view> needs_branch{"bar", "barrier", "shfl", "vote",   "match", "div",
                                                             "rem", "sqrt",    "rcp",  "printf", "exit"};
        const Stretch& stretch = stretches_[arm];
        if (entries_[arm] != 1 || stretch.successors.size() != 1) return no_index;
        size_t length = 0;
        for (const Stretch::Part& part : stretch.parts) {
            for (const Instruction& instruction : flow_.blocks[part.block].code) {
                if (needs_branch.contains(instruction.opcode)) return no_index;
                length += instruction.opcode == "mov" || instruction.opcode == "cvt" || instruction.has("wide") ? 0 : 1;
            }
        }
        return length <= longest ? stretch.successors[0] : no_index;
    }

    bool predicate_branch(u32 block) {
        Stretch& stretch = stretches_[block];
        if (stretch.successors.size() != 2) return false;
        const u32 one = std::ranges::min(stretch.successors);
        const u32 other = std::ranges::max(stretch.successors);
        const u32 end = one > block ? end_of_short_arm(one) : no_index;
        if (end == no_index || end <= one || (end != other && end != end_of_short_arm(other))) return false;
        // Lanes that have nothing left to do simply exit.
        const std::vector<Instruction>& after = flow_.blocks[end].code;
        if (!after.empty() && after.front().opcode == "exit") return false;

        const u32 predicate = flow_.blocks[stretch.last].branch.value().guard.value().index;
        for (const u32 arm : {one, other}) {
            if (arm == end) continue;
            for (const Stretch::Part& part : std::exchange(stretches_[arm].parts, {}))
                stretch.parts.push_back({part.block, part.predicate.value_or(predicate)});
        }
        stretch.successors = {end};
        --entries_[end];
        return true;
    }

    bool join_successor(u32 block) {
        Stretch& stretch = stretches_[block];
        if (stretch.successors.size() != 1 || entries_[stretch.successors[0]] != 1) return false;
        const Stretch next = std::exchange(stretches_[stretch.successors[0]], {});
        stretch.parts.insert(stretch.parts.end(), next.parts.begin(), next.parts.end());
        stretch.last = next.last;
        stretch.successors = next.successors;
        return true;
    }

    const Flow& flow_;
    std::vector<Stretch> stretches_;  ///< By their first block. One that has become part of another has no parts.
    std::vector<size_t> entries_;     ///< The ways into each.
};

}  // namespace

std::vector<u32> BasicBlock::successors() const {
    std::vector<u32> blocks{taken, next};
    std::erase(blocks, no_index);
    return blocks;
}

Flow flow_of(const ptx::Kernel& kernel) {
    std::vector<BasicBlock> blocks = in_order(split_into_blocks(kernel), {});
    const std::vector<Loop> loops = find_loops(blocks);
    Flow flow{in_order(std::move(blocks), loops)};
    flow.loops = find_loops(flow.blocks);
    return flow;
}

std::vector<Stretch> stretches_of(const Flow& flow) {
    return StretchFinder(flow).run();
}

}  // namespace warplens::model
