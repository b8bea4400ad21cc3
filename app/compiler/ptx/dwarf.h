#pragma once

#include "compiler/ptx/module.h"

/// The DWARF 2 that NVRTC embeds in PTX, as a tree of entries.
namespace warplens::ptx::dwarf {

enum class Tag : u16 {
    array_type = 0x01,
    class_type = 0x02,
    enumeration_type = 0x04,
    formal_parameter = 0x05,
    member = 0x0d,
    pointer_type = 0x0f,
    reference_type = 0x10,
    structure_type = 0x13,
    type_alias = 0x16,
    base_type = 0x24,
    const_type = 0x26,
    subprogram = 0x2e,
    variable = 0x34,
    volatile_type = 0x35,
    restrict_type = 0x37,
};

enum class Attribute : u16 {
    location = 0x02,
    name = 0x03,
    byte_size = 0x0b,
    upper_bound = 0x2f,
    abstract_origin = 0x31,
    count = 0x37,
    member_location = 0x38,
    decl_file = 0x3a,
    decl_line = 0x3b,
    encoding = 0x3e,
    specification = 0x47,
    type = 0x49,
    linkage_name = 0x2007,
};

struct Value {
    u64 number = 0;  ///< For a block, where it starts in the section.
    std::string text;
    bool is_block = false;
    u64 block_size = 0;
};

struct Entry {
    Tag tag{};
    std::map<Attribute, Value> attributes;
    std::vector<u64> children;
};

/// Where a variable lives: in some of these registers, or at an offset from a symbol.
struct Location {
    std::vector<std::string> registers;
    std::string symbol;
    u64 offset = 0;
};

class Tree {
public:
    /// Empty for a module without debug information. Throws InputError when that is damaged.
    explicit Tree(const Module& module);

    /// By offset, which is how entries refer to each other.
    [[nodiscard]] const std::map<u64, Entry>& entries() const { return entries_; }
    /// Looks in the entry, then in the declaration that it refers to.
    [[nodiscard]] const Value* find(const Entry& entry, Attribute attribute) const;
    [[nodiscard]] u64 number(const Entry& entry, Attribute attribute) const;
    [[nodiscard]] std::string text(const Entry& entry, Attribute attribute) const;
    [[nodiscard]] const Entry* type_of(const Entry& entry) const;
    [[nodiscard]] Location location(const Entry& entry, Attribute attribute = Attribute::location) const;

private:
    const Section* info_ = nullptr;
    const Section* locations_ = nullptr;
    std::map<u64, Entry> entries_;
};

}  // namespace warplens::ptx::dwarf
