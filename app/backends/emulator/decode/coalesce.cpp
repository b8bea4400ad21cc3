// Debug PTX moves each variable through three or four registers in every round of a loop. This is the usual cure from
// register allocation: find where each is live, and merge those that do not interfere.
#include <bitset>
#include <numeric>

#include "backends/emulator/decode/lanes.h"
#include "backends/emulator/decode/rewriting.h"

namespace warplens::emulator {
namespace {

/// Only slots at the ends of copies are followed, and only this many.
constexpr size_t most_followed = 2048;
using Followed = std::bitset<most_followed>;
constexpr u32 none = ~0U;

class Coalescer {
public:
    explicit Coalescer(Program& program) : program_(program), number_of_(program.slots, none) {
        const std::vector<u32> writers = count_writers(program);
        for (const Op& op : program.ops) {
            if (!is_plain_copy(op) || writers[op.in[0]] == 0 || slots_.size() + 2 > most_followed) continue;
            for (const Slot end : {op.in[0], op.out[0]}) {
                if (number_of_[end] != none) continue;
                number_of_[end] = static_cast<u32>(slots_.size());
                slots_.push_back(end);
            }
        }
        interferes_.resize(slots_.size());
        members_.resize(slots_.size());
        for (size_t number = 0; number < slots_.size(); ++number) members_[number].set(number);
        merged_into_.resize(slots_.size());
        std::iota(merged_into_.begin(), merged_into_.end(), 0);
    }

    void run() {
        for (const Op& op : program_.ops) {
            if (op.code == OpCode::branch) live_at_.try_emplace(op.target);
        }
        while (walk_backwards()) {
        }
        for (const Op& op : program_.ops) {
            if (is_plain_copy(op) && number_of_[op.in[0]] != none && number_of_[op.out[0]] != none)
                merge(group_of(number_of_[op.in[0]]), group_of(number_of_[op.out[0]]));
        }
        const auto rename = [&](Slot& slot) {
            if (number_of_[slot] != none) slot = slots_[group_of(number_of_[slot])];
        };
        std::vector<bool> dropped;
        for (Op& op : program_.ops) {
            for_inputs(op, rename);
            std::ranges::for_each(op.out, rename);
            dropped.push_back(is_plain_copy(op) && op.in[0] == op.out[0]);
        }
        drop_ops(program_, dropped);
    }

private:
    void set(Followed& live, Slot slot, bool value) const {
        if (number_of_[slot] != none) live[number_of_[slot]] = value;
    }

    /// Notes what is live wherever a slot is written. Returns whether more has become live at some branch's target.
    bool walk_backwards() {
        bool changed = false;
        Followed live;
        for (size_t index = program_.ops.size(); index-- > 0;) {
            const Op& op = program_.ops[index];
            if (op.guard == slot::discard && (op.code == OpCode::branch || op.code == OpCode::exit)) live.reset();
            if (op.code == OpCode::branch) live |= live_at_.at(op.target);
            note_writes(op, live);
            for (const Slot out : op.out) {
                if (op.guard == slot::discard) set(live, out, false);
            }
            for_inputs(op, [&](Slot in) { set(live, in, true); });
            if (const auto target = live_at_.find(static_cast<u32>(index)); target != live_at_.end())
                changed |= std::exchange(target->second, live) != live;
        }
        return changed;
    }

    void note_writes(const Op& op, const Followed& live) {
        for (const Slot out : op.out) {
            if (number_of_[out] == none) continue;
            Followed others = live;
            if (is_plain_copy(op)) set(others, op.in[0], false);
            // Only a computation surely reads all that it needs before it writes.
            if (op.code != OpCode::compute) for_inputs(op, [&](Slot in) { set(others, in, true); });
            for (const Slot also : op.out) set(others, also, also != out);
            interferes_[number_of_[out]] |= others;
        }
    }

    u32 group_of(u32 number) {
        while (merged_into_[number] != number) number = merged_into_[number];
        return number;
    }

    void merge(u32 one, u32 other) {
        if (one == other || (interferes_[one] & members_[other]).any() || (interferes_[other] & members_[one]).any())
            return;
        merged_into_[other] = one;
        interferes_[one] |= interferes_[other];
        members_[one] |= members_[other];
    }

    Program& program_;
    std::vector<u32> number_of_;  ///< By slot.
    std::vector<Slot> slots_;     ///< The rest is by number.
    std::vector<Followed> interferes_;
    std::vector<Followed> members_;
    std::vector<u32> merged_into_;
    std::map<u32, Followed> live_at_;  ///< By each branch's target.
};

}  // namespace

void coalesce_copies(Program& program) {
    Coalescer(program).run();
}

}  // namespace warplens::emulator
