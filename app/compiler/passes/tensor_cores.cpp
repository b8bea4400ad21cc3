// Spells out the tensor cores' wmma instructions on halves as loads, stores, shuffles and multiply-adds.
//
// A tile is cut into squares of 8 by 8. In each, lane 4g + t holds two neighbours of row g: columns 2t and 2t + 1.
// B's tile is held transposed. CUDA leaves the layout open, and for 16x16x16 this is the one of an H100.
#include <array>

#include "base/text.h"
#include "compiler/passes/passes.h"

namespace warplens::ptx {
namespace {

constexpr u32 square_side = 8;
constexpr u32 tile_depth = 16;
constexpr u32 depth_squares = tile_depth / square_side;

/// A tile as the lanes hold it, in squares.
struct Tile {
    u32 rows = 0;
    u32 columns = 0;
    bool is_transposed = false;

    [[nodiscard]] u32 squares() const { return rows * columns; }
    /// A square's place in the fragment.
    [[nodiscard]] u32 place(u32 row, u32 column) const {
        return is_transposed ? row * columns + column : column * rows + row;
    }
};

class TensorCall {
public:
    TensorCall(const Instruction& call, Kernel& kernel, std::vector<Instruction>& code)
        : call_(call), kernel_(kernel), code_(code) {}

    void spell_out() {
        static const std::set<std::string> known{"load",   "store", "mma",     "a",         "b",        "c",
                                                 "d",      "sync",  "aligned", "row",       "col",      "global",
                                                 "shared", "f16",   "f32",     "m16n16k16", "m32n8k16", "m8n32k16"};
        if (!std::ranges::all_of(call_.modifiers, [](const std::string& it) { return known.contains(it); }))
            throw InputError(tr("line {}: warplens does not support {}", call_.line,
                                tr("tensor cores on other numbers than halves")));
        const u32 rows = call_.has("m32n8k16") ? 4 : 2 - static_cast<u32>(call_.has("m8n32k16"));
        const Tile a{rows, depth_squares};
        const Tile b{4 / rows, depth_squares, true};
        const Tile c{rows, 4 / rows};
        const Operand lane = value("mov.u32", {{.kind = Operand::Kind::special, .name = "%laneid"}});
        group_ = value("shr.u32", {lane, Operand::integer(2)});
        member_ = value("and.b32", {lane, Operand::integer(3)});
        // Every lane must arrive, and each may then use what the others have stored.
        emit("bar.warp.sync", {all_lanes()});
        if (call_.has("mma")) return multiply(a, b, c);
        transfer(call_.has("a") ? a : call_.has("b") ? b : c);
        emit("bar.warp.sync", {all_lanes()});
    }

private:
    static Operand all_lanes() { return Operand::integer(0xFFFF'FFFF); }
    static Operand list(const Operand& first, const Operand& second) {
        return {.kind = Operand::Kind::list, .items = {first, second}};
    }

    Operand fresh(const char* type) {
        kernel_.registers.push_back({"temporary", type});
        return Operand::reg(static_cast<u32>(kernel_.registers.size() - 1));
    }

    void emit(std::string_view mnemonic, std::vector<Operand> operands) {
        const std::vector<std::string_view> parts = split(mnemonic, '.');
        code_.push_back({.opcode = std::string(parts[0]),
                         .modifiers = {parts.begin() + 1, parts.end()},
                         .operands = std::move(operands),
                         .guard = call_.guard,
                         .line = call_.line,
                         .call_depth = call_.call_depth});
    }

    Operand value(std::string_view mnemonic, std::vector<Operand> sources, const char* type = "b32") {
        const Operand result = fresh(type);
        sources.insert(sources.begin(), result);
        emit(mnemonic, std::move(sources));
        return result;
    }

    std::array<Operand, 2> halves_of(const Operand& pair) {
        const std::array halves{fresh("b16"), fresh("b16")};
        emit("mov.b32", {list(halves[0], halves[1]), pair});
        return halves;
    }

    void transfer(const Tile& tile) {
        const bool stores = call_.has("store");
        const std::vector<Operand> fragment = call_.operands.at(stores ? 1 : 0).parts();
        const Operand& start = call_.operands.at(stores ? 0 : 1);
        const bool is_float = call_.has("f32");
        // Whether a lane's two neighbours lie side by side in memory.
        const bool is_along = call_.has("row") != tile.is_transposed;
        const Operand lead = call_.operands.size() > 2
                                 ? call_.operands[2]
                                 : Operand::integer(u64{square_side} * (is_along ? tile.columns : tile.rows));
        const bool is_narrow = start.is_reg() && kernel_.registers.at(start.index).bytes() == sizeof(u32);
        const Operand base = value(is_narrow ? "cvt.u64.u32" : "mov.u64",
                                   {start.is_reg() ? Operand::reg(start.index) : Operand::integer(start.bits)}, "b64");

        const auto access = [&](const char* type, const Operand& data, u32 row, u32 column) {
            const Operand down = value("add.s32", {group_, Operand::integer(row)});
            const Operand across = value("mad.lo.s32", {member_, Operand::integer(2), Operand::integer(column)});
            const Operand index = value("mad.lo.s32", {is_along ? down : across, lead, is_along ? across : down});
            const Operand bytes = value("mul.wide.s32", {index, Operand::integer(is_float ? 4 : 2)}, "b64");
            Operand address = value("add.s64", {base, bytes}, "b64");
            address.in_brackets = true;
            address.offset = start.offset;
            emit(fmt::format("{}.{}", stores ? "st" : "ld", type), {stores ? address : data, stores ? data : address});
        };
        for (u32 square = 0; square < tile.squares(); ++square) {
            const u32 row = square_side * (square % tile.rows);
            const u32 column = square_side * (square / tile.rows);
            const size_t place = tile.place(square % tile.rows, square / tile.rows);
            if (is_along) {
                access(is_float ? "v2.f32" : "b32",
                       is_float ? list(fragment.at(2 * place), fragment.at(2 * place + 1)) : fragment.at(place), row,
                       column);
            } else if (is_float) {
                for (const u32 side : {0U, 1U}) access("f32", fragment.at(2 * place + side), row, column + side);
            } else {
                const auto halves = stores ? halves_of(fragment.at(place)) : std::array{fresh("b16"), fresh("b16")};
                for (const u32 side : {0U, 1U}) access("b16", halves.at(side), row, column + side);
                if (!stores) emit("mov.b32", {fragment.at(place), list(halves[0], halves[1])});
            }
        }
        // A fragment of A or B is longer than its tile needs, and repeats it.
        for (size_t place = tile.squares(); !is_float && place < fragment.size(); ++place)
            emit("mov.b32", {fragment[place], fragment[place % tile.squares()]});
    }

    /// Two for each square.
    std::vector<Operand> floats_of(const Operand& fragment, const Tile& tile, bool is_float) {
        std::vector<Operand> floats;
        for (size_t place = 0; place < tile.squares(); ++place) {
            if (is_float) {
                for (const u32 side : {0U, 1U}) floats.push_back(fragment.items.at(2 * place + side));
                continue;
            }
            for (const Operand& half : halves_of(fragment.items.at(place)))
                floats.push_back(value("cvt.f32.f16", {half}, "f32"));
        }
        return floats;
    }

    /// One whole row of the tile, from the four lanes of `group`. `row` counts squares.
    std::vector<Operand> fetch_row(const std::vector<Operand>& floats, const Tile& tile, u32 row,
                                   const Operand& group) {
        std::vector<Operand> numbers(tile_depth);
        for (u32 member = 0; member < 4; ++member) {
            const Operand lane = value("mad.lo.s32", {group, Operand::integer(4), Operand::integer(member)});
            for (u32 column = 0; column < depth_squares; ++column) {
                for (const u32 side : {0U, 1U})
                    numbers[column * square_side + 2 * member + side] =
                        value("shfl.sync.idx.b32",
                              {floats.at(2 * tile.place(row, column) + side), lane, Operand::integer(31), all_lanes()},
                              "f32");
            }
        }
        return numbers;
    }

    void multiply(const Tile& a, const Tile& b, const Tile& c) {
        const std::vector<Operand>& result = call_.operands.at(0).items;
        const bool gives_floats = call_.modifiers.at(call_.modifiers.size() - 2) == "f32";
        const std::vector<Operand> of_a = floats_of(call_.operands.at(1), a, false);
        const std::vector<Operand> of_b = floats_of(call_.operands.at(2), b, false);
        std::vector<Operand> sums = floats_of(call_.operands.at(3), c, call_.modifiers.back() == "f32");

        std::vector<std::vector<Operand>> rows;
        rows.reserve(a.rows);
        for (u32 row = 0; row < a.rows; ++row) rows.push_back(fetch_row(of_a, a, row, group_));
        for (u32 own_column = 0; own_column < 2 * c.columns; ++own_column) {
            const u32 side = own_column % 2;
            const Operand group = value("mad.lo.s32", {member_, Operand::integer(2), Operand::integer(side)});
            const std::vector<Operand> column = fetch_row(of_b, b, own_column / 2, group);
            for (u32 row = 0; row < c.rows; ++row) {
                Operand& sum = sums.at(2 * c.place(row, own_column / 2) + side);
                sum = value("mov.f32", {sum}, "f32");
                for (u32 k = 0; k < tile_depth; ++k) emit("fma.rn.f32", {sum, rows[row][k], column[k], sum});
            }
        }
        for (size_t place = 0; place < result.size(); ++place) {
            const auto rounded = [&](size_t side) {
                return value("cvt.rn.f16.f32", {sums.at(2 * place + side)}, "b16");
            };
            emit("mov.b32", {result[place], gives_floats ? sums.at(place) : list(rounded(0), rounded(1))});
        }
    }

    const Instruction& call_;
    Kernel& kernel_;
    std::vector<Instruction>& code_;
    Operand group_;   ///< The lane's number, divided by 4,
    Operand member_;  ///< and the remainder.
};

}  // namespace

void spell_out_tensor_calls(Kernel& kernel) {
    kernel.uses_tensor_cores = kernel.uses("wmma");
    if (!kernel.uses_tensor_cores) return;
    std::vector<Instruction> code;
    for (Instruction& instruction : kernel.code) {
        if (instruction.opcode == "wmma") {
            TensorCall(instruction, kernel, code).spell_out();
        } else {
            code.push_back(std::move(instruction));
        }
        if (code.size() > limits::instructions)
            throw InputError(tr("the kernel has over {} instructions", grouped(limits::instructions)));
    }
    kernel.code = std::move(code);
}

}  // namespace warplens::ptx
