#include "compiler/ptx/debug_info.h"

#include <numeric>

namespace warplens::ptx {
namespace {

using dwarf::Attribute;
using dwarf::Entry;
using dwarf::Tag;

constexpr int deepest_type = 8;
constexpr size_t most_fields = 64;

DebugType read_type(const dwarf::Tree& tree, const Entry* entry, int depth);

DebugType read_number(const dwarf::Tree& tree, const Entry& entry) {
    constexpr u64 floating = 4;
    constexpr u64 signed_integer = 5;
    constexpr u64 signed_char = 6;
    DebugType type{.name = tree.text(entry, Attribute::name), .bytes = tree.number(entry, Attribute::byte_size)};
    if (type.bytes > 8 || !std::has_single_bit(type.bytes)) return type;
    const u64 encoding = tree.number(entry, Attribute::encoding);
    const bool has_sign = encoding == signed_integer || encoding == signed_char || entry.tag == Tag::enumeration_type;
    const Scalar real = type.bytes == 4 ? Scalar::f32 : Scalar::f64;
    type.fields.push_back({"", encoding == floating ? real : integer_type(static_cast<u32>(type.bytes), has_sign)});
    return type;
}

/// Flattens nested structs and one-dimensional arrays into one list of fields, such as ".corner[1].x".
DebugType read_struct(const dwarf::Tree& tree, const Entry& entry, int depth) {
    DebugType type{.name = tree.text(entry, Attribute::name), .bytes = tree.number(entry, Attribute::byte_size)};
    for (const u64 child : entry.children) {
        const Entry& member = tree.entries().at(child);
        if (member.tag != Tag::member || tree.find(member, Attribute::member_location) == nullptr) continue;
        const DebugType inner = read_type(tree, tree.type_of(member), depth + 1);
        if (inner.dimensions.size() > 1) {
            if (std::reduce(inner.dimensions.begin(), inner.dimensions.end(), inner.bytes, std::multiplies()) ==
                type.bytes)
                type.matrix = {inner};
            continue;
        }
        const u64 offset = tree.location(member, Attribute::member_location).offset;
        std::vector<DebugType::Field> fields = inner.fields;
        if (!inner.pointee.empty()) fields.emplace_back("", Scalar::u64).pointer.push_back(inner);
        if (fields.empty()) continue;
        const bool is_array = !inner.dimensions.empty();
        const u64 count = is_array ? inner.dimensions[0] : 1;
        for (u64 index = 0; index < count; ++index) {
            std::string name = "." + tree.text(member, Attribute::name);
            if (is_array) name += "[" + std::to_string(index) + "]";
            for (const DebugType::Field& field : fields) {
                if (type.fields.size() == most_fields) return type;
                type.fields.push_back(
                    {name + field.suffix, field.type, offset + index * inner.bytes + field.offset, field.pointer});
            }
        }
    }
    return type;
}

DebugType read_array(const dwarf::Tree& tree, const Entry& entry, int depth) {
    DebugType type = read_type(tree, tree.type_of(entry), depth + 1);
    std::vector<u64> outer;
    for (const u64 child : entry.children) {
        const Entry& range = tree.entries().at(child);
        const bool bounded = tree.find(range, Attribute::upper_bound) != nullptr;
        outer.push_back(bounded ? tree.number(range, Attribute::upper_bound) + 1
                                : tree.number(range, Attribute::count));
    }
    type.dimensions.insert(type.dimensions.begin(), outer.begin(), outer.end());
    return type;
}

DebugType read_type(const dwarf::Tree& tree, const Entry* entry, int depth) {
    if (entry == nullptr || depth > deepest_type) return {.name = "void"};
    const auto inner = [&] { return read_type(tree, tree.type_of(*entry), depth + 1); };
    switch (entry->tag) {
    case Tag::base_type:
    case Tag::enumeration_type: return read_number(tree, *entry);
    case Tag::structure_type:
    case Tag::class_type: return read_struct(tree, *entry, depth);
    case Tag::array_type: return read_array(tree, *entry, depth);
    case Tag::type_alias:
    case Tag::volatile_type:
    case Tag::restrict_type: return inner();
    case Tag::const_type: {
        DebugType type = inner();
        type.is_const = true;
        return type;
    }
    case Tag::pointer_type:
    case Tag::reference_type: {
        const DebugType target = inner();
        const char* const sign = entry->tag == Tag::reference_type ? "&" : "*";
        return {.name = (target.is_const ? "const " : "") + target.name + sign, .bytes = 8, .pointee = {target}};
    }
    default: return {.name = tree.text(*entry, Attribute::name)};
    }
}

DebugVariable read_variable(const dwarf::Tree& tree, const Entry& entry) {
    return {.name = tree.text(entry, Attribute::name),
            .type = read_type(tree, tree.type_of(entry), 0),
            .file = static_cast<int>(tree.number(entry, Attribute::decl_file)),
            .line = static_cast<int>(tree.number(entry, Attribute::decl_line)),
            .is_parameter = entry.tag == Tag::formal_parameter,
            .location = tree.location(entry)};
}

void read_scope(const dwarf::Tree& tree, const Entry& scope, bool outermost, DebugFunction& function) {
    for (const u64 child : scope.children) {
        const Entry& entry = tree.entries().at(child);
        if (entry.tag == Tag::variable || entry.tag == Tag::formal_parameter) {
            function.variables.push_back(read_variable(tree, entry));
            function.variables.back().is_parameter &= outermost;
        } else if (entry.tag != Tag::subprogram) {
            read_scope(tree, entry, false, function);
        }
    }
}

}  // namespace

std::optional<Shape> DebugType::element() const {
    if (fields.empty() || fields.size() > 4) return std::nullopt;
    const Shape shape{.type = fields[0].type, .channels = static_cast<u32>(fields.size()), .count = 1};
    const bool uniform = std::ranges::all_of(
        fields, [&](const Field& field) { return field.type == shape.type && field.pointer.empty(); });
    return uniform && shape.bytes() == bytes ? std::optional(shape) : std::nullopt;
}

DebugInfo read_debug_info(const Module& module) {
    const dwarf::Tree tree(module);
    DebugInfo info;
    for (const auto& [offset, entry] : tree.entries()) {
        if (entry.tag == Tag::subprogram) {
            const std::string name = tree.text(entry, Attribute::name);
            const std::string linkage = tree.text(entry, Attribute::linkage_name);
            DebugFunction function{name, {}};
            const std::string& symbol = linkage.empty() ? name : linkage;
            if (!module.functions.contains(symbol)) continue;
            read_scope(tree, entry, true, function);
            info.functions[symbol] = std::move(function);
        } else if (entry.tag == Tag::variable) {
            const std::string symbol = tree.location(entry).symbol;
            // nvcc declares a function's __shared__ array inside it, under a mangled name.
            if (module.variables.contains(symbol) || symbol.starts_with("_Z"))
                info.globals[symbol] = read_variable(tree, entry);
        }
    }
    return info;
}

}  // namespace warplens::ptx
