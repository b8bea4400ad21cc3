// Finds the loops like `for (int k = 0; k < n; k++) sum += a[k]`, whose rounds can be counted before they run.
#include "backends/emulator/decode/rewriting.h"

namespace warplens::emulator {
namespace {

bool writes(const Op& op, Slot slot) {
    return std::ranges::find(op.out, slot) != op.out.end();
}

/// Whether it adds the same to its own register in each round of that loop, and is the only op to change that.
bool is_counter(const Op& op, std::span<const Op> body) {
    return op.code == OpCode::compute && op.idiom == Idiom::narrow_sum && op.in[0] == op.out[0] &&
           std::ranges::none_of(body, [&](const Op& it) { return writes(it, op.in[1]); }) &&
           std::ranges::count_if(body, [&](const Op& it) { return writes(it, op.out[0]); }) == 1;
}

/// What a round adds to the counter. None unless the loop starts with `counter < limit`, and has no other branch.
Slot counter_step(const Op& test, std::span<const Op> body) {
    const auto is_straight = [&](const Op& op) {
        return (op.code == OpCode::compute || op.code == OpCode::access) && op.guard == slot::discard &&
               !writes(op, test.in[1]);
    };
    if (!test.compares || !test.guard_negated || !std::ranges::all_of(body, is_straight)) return slot::discard;
    const auto sum = std::ranges::find_if(body, [&](const Op& op) { return writes(op, test.in[0]); });
    return sum != body.end() && is_counter(*sum, body) ? sum->in[1] : slot::discard;
}

/// How a register changes from round to round.
enum class Change : u8 { none, even, other };

/// Sums, and products with one factor that stays the same, keep a change even.
Change change_by(const Op& op, const std::map<Slot, Change>& changes) {
    const auto of = [&](size_t input) {
        const auto found = changes.find(op.in.at(input));
        return found == changes.end() ? Change::none : found->second;
    };
    const Change product = std::min(of(0), of(1)) == Change::none ? std::max(of(0), of(1)) : Change::other;
    switch (op.code == OpCode::compute ? op.idiom : Idiom::other) {
    case Idiom::narrow_sum: return std::max(of(0), of(1));
    case Idiom::narrow_product: return product;
    case Idiom::narrow_product_sum: return std::max(product, of(2));
    default: return Change::other;
    }
}

void mark_strided_loads(std::span<Op> body) {
    std::map<Slot, Change> changes;
    for (const Op& op : body) {
        for (const Slot out : op.out) changes[out] = Change::other;
    }
    for (Op& op : body) {
        if (!is_counter(op, body)) continue;
        op.in_loop = InLoop::counter;
        changes[op.out[0]] = Change::even;
    }
    for (Op& op : body) {
        if (op.in_loop == InLoop::counter) continue;
        const auto index = changes.find(op.address);
        if (op.code == OpCode::access && op.access == AccessKind::read && op.index_shift && op.width == 1 &&
            !op.polls && (index == changes.end() || index->second != Change::other))
            op.in_loop = InLoop::strided_load;
        const Change change = change_by(op, changes);
        if (change != Change::other) op.in_loop = InLoop::index;
        for (const Slot out : op.out) changes[out] = out == op.out[0] ? change : Change::other;
    }
    // Whatever a plain op reads must be computed in every round after all.
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (Op& op : body) {
            if (op.in_loop != InLoop::index && op.in_loop != InLoop::counter) continue;
            const auto needs_it = [&](const Op& reader) {
                return reader.in_loop == InLoop::plain &&
                       (reader.address == op.out[0] || std::ranges::count(reader.in, op.out[0]) > 0);
            };
            if (std::ranges::none_of(body, needs_it)) continue;
            op.in_loop = InLoop::plain;
            has_changed = true;
        }
    }
}

}  // namespace

void mark_counted_loops(Program& program) {
    // A loop inside another is left out: the LoopWatch must see all its rounds, in case the outer one is endless.
    size_t outer_start = program.ops.size();
    for (size_t index = program.ops.size(); index-- > 0;) {
        Op& op = program.ops[index];
        if (op.code != OpCode::branch || op.target > index) continue;
        if (index < outer_start && op.target < index && op.guard == slot::discard) {
            const auto body = std::span(program.ops).subspan(op.target + 1, index - op.target - 1);
            op.counter_step = counter_step(program.ops[op.target], body);
            if (op.counter_step != slot::discard) mark_strided_loads(body);
        }
        outer_start = std::min<size_t>(outer_start, op.target);
    }
}

}  // namespace warplens::emulator
