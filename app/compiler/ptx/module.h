#pragma once

#include <algorithm>

#include "core/region.h"

namespace warplens::ptx {

struct Operand {
    enum class Kind : u8 {
        sink,     ///< `_`
        reg,      ///< `index` into the function's registers.
        integer,  ///< `bits`
        real,     ///< `bits` of a double, or of a float when `name` starts with 0f.
        special,  ///< `name`, such as %tid.x
        storage,  ///< `index` into the function's storage; in a flat kernel, the region of a kernel parameter.
        symbol,   ///< `name` of a module-scope variable, a function or a label.
        label,    ///< `index` of a flat kernel's label.
        list,     ///< `items` of {a, b} or (a, b)
        pair,     ///< `items` of a|b
    };
    Kind kind = Kind::sink;
    u32 index = 0;
    u64 bits = 0;
    std::string name;
    i64 offset = 0;
    bool in_brackets = false;
    bool negated = false;
    std::vector<Operand> items;

    static Operand reg(u32 index) { return {.kind = Kind::reg, .index = index}; }
    static Operand integer(u64 bits) { return {.kind = Kind::integer, .bits = bits}; }
    static Operand label(u32 index) { return {.kind = Kind::label, .index = index}; }
    [[nodiscard]] bool is_reg() const { return kind == Kind::reg; }
    /// The items of a list, or else this operand alone.
    [[nodiscard]] std::vector<Operand> parts() const { return items.empty() ? std::vector{*this} : items; }
};

struct SourcePlace {
    int file = 0;
    int line = 0;
    int column = 0;

    auto operator<=>(const SourcePlace&) const = default;
};

/// A label is an instruction too, with the opcode "label". At a loop that must stay rolled, it has the modifier
/// "nounroll".
struct Instruction {
    std::string opcode;
    std::vector<std::string> modifiers;  ///< Without their dots, types included.
    std::vector<Operand> operands;
    std::optional<Operand> guard;
    int file = 0;
    int line = 0;
    bool in_source = false;          ///< It comes from the learner's file, not from a library function called there.
    bool seeds_cas = false;          ///< A load whose value becomes the expected value of an atomicCAS.
    bool result_used = false;        ///< An atomic whose old value the kernel looks at.
    bool starts_heap_block = false;  ///< The store by which malloc notes the size of the block that it gives out.
    u8 extern_array = 0;  ///< 1 + the place in Kernel::extern_arrays of the name that an address comes from, or 0.
    u16 call_depth = 0;   ///< In a flat kernel: how many calls lead from the kernel to its function.

    /// Flattening takes these three from an access's modifiers.
    Space space = Space::nowhere;  ///< Nowhere for a generic address.
    bool is_read_only = false;     ///< The compiler knows that no store changes what it loads.
    bool skips_l1 = false;
    std::vector<SourcePlace> inlined_at;  ///< The calls that the compiler has inlined to get here, innermost first.

    [[nodiscard]] bool has(std::string_view modifier) const {
        return std::ranges::find(modifiers, modifier) != modifiers.end();
    }
    [[nodiscard]] bool is_access() const {
        return opcode == "ld" || opcode == "st" || opcode == "atom" || opcode == "red";
    }
    /// The address operand of an access.
    [[nodiscard]] size_t address_index() const { return opcode == "st" || opcode == "red" ? 0 : 1; }
    [[nodiscard]] const Operand& address() const { return operands.at(address_index()); }
    /// The type modifiers in order, with bit types and halves as unsigned and predicates as u8.
    [[nodiscard]] std::vector<Scalar> types() const;
    [[nodiscard]] u32 vector_width() const {
        if (has("v4")) return 4;
        return has("v2") ? 2 : 1;
    }
    [[nodiscard]] u32 access_bytes() const { return size_of(types().at(0)) * vector_width(); }
    /// The registers that it writes.
    [[nodiscard]] std::vector<u32> results() const;
    /// The registers that it reads, its guard aside.
    [[nodiscard]] std::vector<u32> sources() const;
    [[nodiscard]] std::string mnemonic() const;
};

std::optional<Scalar> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view directive);

struct Register {
    std::string name;
    std::string type;  ///< "b32", "pred".
    [[nodiscard]] u32 bytes() const { return size_of(type_named(type).value_or(Scalar::u8)); }
};

/// The address of `symbol`, to be stored at `at`.
struct Relocation {
    u64 at = 0;
    std::string symbol;
    i64 addend = 0;
};

/// A variable in memory, or a parameter.
struct Storage {
    std::string name;
    Space space = Space::global;
    u64 bytes = 0;
    u32 alignment = 1;
    bool is_extern = false;
    std::vector<u8> initial;
    std::vector<Relocation> relocations;
};

struct Function {
    std::string name;
    bool is_kernel = false;
    u32 most_threads = max_block_threads;  ///< In a block, by __launch_bounds__.
    std::vector<Register> registers;
    std::vector<Storage> storage;
    std::vector<u32> results;     ///< Into `storage`.
    std::vector<u32> parameters;  ///< Into `storage`.
    std::vector<Instruction> body;
};

/// The bytes of a debug section, with the symbols that stand at some offsets.
struct Section {
    std::vector<u8> bytes;
    std::map<u64, std::string> symbols;
};

/// For PTX that lacks a part which a step looks up with `at`.
InputError malformed();

struct Module {
    std::map<std::string, Function> functions;  ///< Those with a body.
    std::map<std::string, Storage> variables;
    std::map<int, std::string> files;
    std::map<std::string, Section> sections;

    [[nodiscard]] bool is_debug_build() const { return sections.contains(".debug_info"); }
};

}  // namespace warplens::ptx
