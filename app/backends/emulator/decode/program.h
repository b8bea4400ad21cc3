#pragma once

#include <cfenv>

#include "compiler/ptx/kernel.h"
#include "launch/bound_launch.h"
#include "launch/observer.h"
#include "launch/trace/lineage.h"

namespace warplens::emulator {

/// A row of a warp's register file. Registers, constants and special registers all have one.
using Slot = u32;

/// The first slots are the same in every program.
namespace slot {
constexpr Slot discard = 0;
constexpr Slot carry = 1;
constexpr Slot thread_index = 2;  ///< x, y, z
constexpr Slot block_index = 5;   ///< x, y, z
constexpr Slot lane = 8;
constexpr Slot warp = 9;
constexpr Slot first_free = 10;
}  // namespace slot

struct Op;
using Compute = void (*)(const Op&, Row* registers, Mask lanes);

enum class OpCode : u8 {
    compute,
    compute_rounded,
    access,
    branch,
    exit,
    barrier,
    collective,
    active_mask,
    clock,
    fence,
    print,
    stop,
    note_assignment,
    note_line,
    note_decision,
    note_test,
    note_value,
    check_integers,
    undefine,
    probe,
};

enum class Atomic : u8 {
    add,
    add_halves,
    minimum,
    maximum,
    increment,
    decrement,
    bit_and,
    bit_or,
    bit_xor,
    exchange,
    compare_swap
};
enum class Collective : u8 { sync, up, down, butterfly, index, all, any, uniform, ballot, match_any, match_all };
enum class Reduction : u8 { none, count, all, any };

/// When the result of a computation is undefined.
enum class Flow : u8 {
    any,     ///< When any value that it depends on is.
    all,     ///< When all are: it packs them side by side.
    select,  ///< When the third is, or the one of the first two that it chooses.
};

/// A store's place among those that copy one struct.
enum class Piece : u8 { alone, first, middle, last };

/// What `fuse_ops` needs to know of a computation.
enum class Idiom : u8 {
    other,
    negation,
    sum,
    signed_widening,
    unsigned_widening,
    left_shift,
    product,
    narrow_sum,
    narrow_product,
    narrow_product_sum,
    float_sum,
    float_product,
    signed_less,
    unsigned_less,
    element_address
};

/// An op's part in a counted loop whose indices grow evenly, as `k * n + column` does.
enum class InLoop : u8 {
    plain,
    strided_load,  ///< Its index grows by the same amount in each round.
    index,         ///< It only works out such an index.
    counter,       ///< It adds the same to its own register in each round, and nothing else but indices needs that.
};

/// A decoded instruction. Which members matter depends on `code`.
struct Op {
    OpCode code = OpCode::compute;
    bool guard_negated = false;
    Slot guard = slot::discard;  ///< slot::discard for none.
    Compute compute = nullptr;
    std::array<Slot, 4> out{};
    std::array<Slot, 4> in{};  ///< A collective takes value, lane, clamp and member mask.
    int line = 0;
    bool in_source = false;
    Idiom idiom = Idiom::other;
    Flow flow = Flow::any;
    ValueKind makes = ValueKind::none;  ///< Of a note_value: what its instruction computes, or none for a move.
    std::array<Slot, 4> depends{};      ///< Of a computation: the registers that its PTX instruction reads.
    int rounding = FE_TONEAREST;

    Slot address = 0;
    /// An optimised access may work out its own addresses: `offset`, plus the 32-bit index in `address`, shifted by
    /// this.
    std::optional<u8> index_shift;
    /// An optimised branch may make its own test, `in[0] < in[1]` in 32 bits, in place of its guard's.
    bool compares = false;
    u32 sign_bit = 0;  ///< Of that index, or those numbers: 2^31, or 0 where they are unsigned.
    i64 offset = 0;
    Scalar type = Scalar::u32;
    u8 width = 1;
    AccessKind access = AccessKind::read;
    Atomic atomic = Atomic::add;
    bool is_block_scope = false;
    bool result_used = false;
    bool starts_heap_block = false;
    u8 extern_array = 0;
    Piece piece = Piece::alone;

    u32 target = 0;      ///< Where a branch goes, a note's variable or slot, or an index into Program::unset_variables.
    bool polls = false;  ///< A loop that may be waiting for another thread.
    bool steers = false;  ///< Its result may decide a branch.
    Collective collective = Collective::sync;
    Reduction reduction = Reduction::none;
    StopCause cause = StopCause::trap;
    IntegerFault fault = IntegerFault::division_by_zero;  ///< That a check_integers looks for in its two inputs.
    CodePlace place;                                      ///< Of a note's instruction.
    /// Of an optimised jump back to the test `counter < limit`, over ops with no branch: what they add to the counter.
    Slot counter_step = slot::discard;
    InLoop in_loop = InLoop::plain;
};

struct Program {
    std::vector<Op> ops;
    std::vector<std::pair<Slot, u64>> constants;
    u32 slots = slot::first_free;
    std::vector<Undefined> unset_variables;
    std::vector<Slot> steering;  ///< The slots that change, and may decide a branch.
};

/// Debug PTX copies every constant, argument and index into a register of its own. This reads them in place.
void fold_copies(Program& program);

/// Joins neighbouring ops, where the first computes a value that only the second needs.
void fuse_ops(Program& program);

/// Makes a program quicker that only has to compute its values. Its accesses, branches and lines stay as they are.
void optimise(Program& program);

/// Keeps the check of a divisor only where that is no constant, or is 0.
void drop_needless_checks(Program& program);

enum class Detail : u8 {
    values,    ///< It is optimised, so undefined values cannot be followed through it.
    precise,   ///< The same, and a float in a register keeps what rounding has taken off its sums and products.
    maps,      ///< It is optimised, and reports assignments to the position variables.
    checks,    ///< It reports those too, and faults of integer arithmetic.
    stopping,  ///< It reports lines, tests and every assignment.
    stepping,  ///< It reports lines, decisions, every assignment and every computed value.
};

/// Throws InputError for what we cannot emulate.
Program decode(const ptx::Kernel& kernel, const BoundLaunch& bound, Detail detail);

}  // namespace warplens::emulator
