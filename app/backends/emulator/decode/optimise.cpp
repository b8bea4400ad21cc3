// nvcc's own optimiser would move and drop accesses, and its findings would not be those of the code as written.

#include "backends/emulator/decode/lanes.h"
#include "backends/emulator/decode/rewriting.h"

namespace warplens::emulator {
namespace {

class Fuser {
public:
    explicit Fuser(Program& program)
        : program_(program),
          writers_(count_writers(program)),
          readers_(program.slots),
          is_target_(program.ops.size() + 1),
          dropped_(program.ops.size()) {
        for (const Op& op : program.ops) {
            for_inputs(op, [&](Slot in) { ++readers_[in]; });
            if (op.code == OpCode::branch) is_target_[op.target] = true;
        }
    }

    /// Leaves every result that an undefined value could be followed through.
    void fuse_for_checks() {
        for (size_t index = 1; index < program_.ops.size(); ++index) {
            Op& op = program_.ops[index];
            if (op.code == OpCode::branch && feeds(index, op.guard, Idiom::negation)) {
                op.guard = take_previous(index).in[0];
                op.guard_negated = !op.guard_negated;
            } else if (op.idiom == Idiom::sum) {
                fuse_element_address(index);
            }
        }
        drop_ops(program_, dropped_);
    }

    void fuse_for_values() {
        for (size_t index = 1; index < program_.ops.size(); ++index) {
            const Op& op = program_.ops[index];
            if (op.code == OpCode::branch) fuse_test(index);
            if (op.code == OpCode::access) fuse_access(index);
            if (op.idiom == Idiom::narrow_sum)
                fuse_product(index, Idiom::narrow_product, lift_wide([](u32 a, u32 b, u32 c) { return a * b + c; }));
            // This file is compiled so that both steps are rounded.
            if (op.idiom == Idiom::float_sum)
                fuse_product(index, Idiom::float_product,
                             lift_wide([](float a, float b, float c) { return with_gpu_nan(c + a * b); }));
        }
        drop_ops(program_, dropped_);
    }

private:
    /// Whether the op before `index` is of that idiom, and computes `slot` for this one alone.
    [[nodiscard]] bool feeds(size_t index, Slot slot, Idiom idiom) const {
        if (index == 0 || is_target_[index]) return false;
        const Op& before = program_.ops[index - 1];
        return before.idiom == idiom && before.code == OpCode::compute && before.guard == slot::discard &&
               before.out[0] == slot && writers_[slot] == 1 && readers_[slot] == 1;
    }

    const Op& take_previous(size_t index) {
        dropped_[index - 1] = true;
        return program_.ops[index - 1];
    }

    void fuse_test(size_t index) {
        Op& branch = program_.ops[index];
        const bool has_sign = feeds(index, branch.guard, Idiom::signed_less);
        if (!has_sign && !feeds(index, branch.guard, Idiom::unsigned_less)) return;
        branch.in = take_previous(index).in;
        branch.compares = true;
        branch.sign_bit = has_sign ? int_sign_bit : 0;
        branch.guard = slot::lane;  // It is not read, but says that the branch has a condition.
    }

    void fuse_access(size_t index) {
        Op& access = program_.ops[index];
        const std::optional<u64> array = constant_in(program_, program_.ops[index - 1].in[0]);
        if (!array || !feeds(index, access.address, Idiom::element_address)) return;
        const Op& element = take_previous(index);
        access.address = element.in[1];
        access.offset = static_cast<i64>(static_cast<u64>(access.offset) + *array);
        access.index_shift = static_cast<u8>(constant_in(program_, element.in[2]).value());
        access.sign_bit = element.sign_bit;
    }

    void fuse_product(size_t index, Idiom product, Compute both) {
        Op& sum = program_.ops[index];
        const bool is_first = feeds(index, sum.in[0], product);
        if (!is_first && !feeds(index, sum.in[1], product)) return;
        const Op& factors = take_previous(index);
        sum.in = {factors.in[0], factors.in[1], sum.in[is_first ? 1 : 0]};
        sum.compute = both;
        sum.idiom = product == Idiom::narrow_product ? Idiom::narrow_product_sum : Idiom::other;
    }

    /// The address of a[i] takes three ops: widening i, scaling it, and adding a.
    void fuse_element_address(size_t index) {
        Op& sum = program_.ops[index];
        const bool shifts = feeds(index, sum.in[1], Idiom::left_shift);
        if (!shifts && !feeds(index, sum.in[1], Idiom::product)) return;
        const Op& scaling = program_.ops[index - 1];
        const u64 amount = constant_in(program_, scaling.in[1]).value_or(~u64{0});
        const bool has_sign = feeds(index - 1, scaling.in[0], Idiom::signed_widening);
        if ((shifts ? amount >= 64 : !std::has_single_bit(amount)) ||
            (!has_sign && !feeds(index - 1, scaling.in[0], Idiom::unsigned_widening)))
            return;
        sum.compute = has_sign ? lift_wide([](u64 array, u64 element, u64 shift) {
            return array + (lower_half(element, int_sign_bit) << shift);
        })
                               : lift_wide([](u64 array, u64 element, u64 shift) {
                                     return array + (lower_half(element, 0) << shift);
                                 });
        sum.in = {sum.in[0], program_.ops[index - 2].in[0], program_.slots};
        program_.constants.emplace_back(program_.slots++, shifts ? amount : std::countr_zero(amount));
        sum.idiom = Idiom::element_address;
        sum.sign_bit = has_sign ? int_sign_bit : 0;
        sum.depends[1] = program_.ops[index - 2].depends[0];
        dropped_[index - 1] = dropped_[index - 2] = true;
    }

    Program& program_;
    std::vector<u32> writers_;
    std::vector<u32> readers_;
    std::vector<bool> is_target_;
    std::vector<bool> dropped_;
};

/// Moves what is the same in every round in front of the loop from `first` to `last`.
void hoist_invariants(Program& program, const std::vector<u32>& writers, u32 first, u32 last) {
    std::vector<Op>& ops = program.ops;
    const auto is_inside = [&](size_t index) { return first <= index && index <= last; };
    std::vector<bool> varies(program.slots);
    for (size_t index = 0; index < ops.size(); ++index) {
        const Op& op = ops[index];
        if (op.code == OpCode::branch && !is_inside(index) && op.target != first && is_inside(op.target)) return;
        for (const Slot out : op.out) varies[out] = varies[out] || (is_inside(index) && out != slot::discard);
    }
    std::vector<Op> hoisted;
    std::vector<Op> kept;
    std::vector<u32> kept_before;
    for (const Op& op : std::span(ops).subspan(first, last - first + 1)) {
        // A register that is written by copies may carry a value from one round to the next. No other does.
        const bool is_invariant = op.code == OpCode::compute && op.guard == slot::discard && !is_plain_copy(op) &&
                                  writers[op.out[0]] == 1 &&
                                  std::ranges::none_of(op.in, [&](Slot in) { return varies[in]; });
        kept_before.push_back(static_cast<u32>(kept.size()));
        (is_invariant ? hoisted : kept).push_back(op);
        if (is_invariant) varies[op.out[0]] = false;
    }
    for (Op& op : kept) {
        if (op.code == OpCode::branch && is_inside(op.target))
            op.target = first + static_cast<u32>(hoisted.size()) + kept_before[op.target - first];
    }
    std::ranges::copy(kept, std::ranges::copy(hoisted, ops.begin() + first).out);
}

/// An inner loop ends before the one around it, and hoisting leaves the end of a loop where it is.
void hoist_invariants(Program& program) {
    const std::vector<u32> writers = count_writers(program);
    for (u32 index = 0; index < program.ops.size(); ++index) {
        const Op& op = program.ops[index];
        if (op.code == OpCode::branch && op.target <= index) hoist_invariants(program, writers, op.target, index);
    }
}

}  // namespace

void fuse_ops(Program& program) {
    Fuser(program).fuse_for_checks();
}

void optimise(Program& program) {
    // The passes take time that grows faster than the program.
    constexpr size_t most_ops = 20'000;
    if (program.ops.size() > most_ops) return;
    hoist_invariants(program);
    Fuser(program).fuse_for_values();
    coalesce_copies(program);
    mark_counted_loops(program);
}

}  // namespace warplens::emulator
