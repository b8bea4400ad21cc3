#include "compiler/ptx/regions.h"
#include "compiler/ptx/call_graph.h"

#include <fmt/format.h>

#include <cctype>
#include <numeric>

namespace warplens::ptx {
namespace {

/// The last identifier in a mangled name, skipping the _0 that tells namesakes apart: "tile" in _ZZ4blurPfE4tile_0.
std::string source_name(const std::string& symbol) {
    if (!symbol.starts_with("_Z")) return symbol;
    for (size_t mark = symbol.rfind('E'); mark != std::string::npos && mark > 0; mark = symbol.rfind('E', mark - 1)) {
        size_t start = mark + 1;
        size_t length = 0;
        for (; start < symbol.size() && std::isdigit(static_cast<unsigned char>(symbol[start])) != 0; ++start) {
            length = length * 10 + static_cast<size_t>(symbol[start] - '0');
        }
        const size_t end = start + length;
        if (length > 0 && (end == symbol.size() || (end < symbol.size() && symbol[end] == '_'))) {
            return symbol.substr(start, length);
        }
    }
    return symbol;
}

void apply_type(Region& region, const DebugType& type) {
    if (!type.matrix.empty() && type.dimensions.empty()) {
        apply_type(region, type.matrix[0]);
        return;
    }
    const u64 bytes = region.shape.bytes();
    region.is_array = !type.dimensions.empty();
    const std::optional<Shape> element = type.element();
    if (!element) return;
    region.shape = *element;
    region.shape.count = bytes / element->bytes();
    if (type.dimensions.size() > 1) region.shape.columns = type.dimensions.back();
}

/// The type of the probe for the __shared__ array `name`, preferring the function that the symbol mentions.
const DebugType* probed_type(const DebugInfo& debug, const std::string& symbol, const std::string& name) {
    const std::string probe = std::string(shared_probe_prefix) + name;
    const DebugType* found = nullptr;
    for (const auto& [function_symbol, function] : debug.functions) {
        const bool owns =
            symbol.find(function_symbol.substr(function_symbol.starts_with("_Z") ? 2 : 0)) != std::string::npos;
        for (const DebugVariable& variable : function.variables) {
            if (variable.name.substr(0, variable.name.rfind('_')) != probe || variable.type.pointee.empty()) continue;
            if (found == nullptr || owns) found = variable.type.pointee.data();
        }
    }
    return found;
}

/// The debug build widens such an address at once, which flattening undoes.
bool has_narrow_shared_pointers(const Module& module) {
    const auto takes_narrow_address = [](const Instruction& it) {
        return it.opcode == "mov" && it.has("u32") &&
               (it.operands[1].kind == Operand::Kind::storage || it.operands[1].kind == Operand::Kind::symbol);
    };
    return !module.is_debug_build() && std::ranges::any_of(module.functions, [&](const auto& entry) {
        return std::ranges::any_of(entry.second.body, takes_narrow_address);
    });
}

}  // namespace

RegionTable::RegionTable(const Module& module, const DebugInfo& debug, Kernel& kernel)
    : module_(module), debug_(debug), kernel_(kernel), is_narrow_(has_narrow_shared_pointers(module)) {
    add({});
}

u32 RegionTable::add(Region region) {
    const bool is_narrow = is_narrow_ && region.space == Space::shared;
    if (kernel_.regions.size() >= (is_narrow ? address::most_narrow_regions : address::most_own_regions))
        throw InputError(tr("the kernel has too many variables"));
    if (region.space != Space::nowhere) region.address = address::base_of(region.space, kernel_.regions.size());
    if (is_narrow) region.address = address::narrow_base_of(kernel_.regions.size());
    kernel_.regions.push_back(std::move(region));
    return static_cast<u32>(kernel_.regions.size() - 1);
}

Region describe_storage(const DebugInfo& debug, const Storage& storage) {
    Region region{.name = source_name(storage.name),
                  .space = storage.space,
                  .shape = {.count = storage.bytes},
                  .alignment = storage.alignment,
                  .is_dynamic = storage.space == Space::shared && storage.is_extern};
    if (const auto global = debug.globals.find(storage.name); global != debug.globals.end()) {
        region.name = global->second.name;
        apply_type(region, global->second.type);
    } else if (storage.space == Space::shared) {
        if (const DebugType* type = probed_type(debug, storage.name, region.name)) apply_type(region, *type);
    }
    return region;
}

SharedBytes initial_contents(const Module& module, const Storage& storage,
                             const std::function<u64(const std::string&)>& address_of) {
    Bytes contents(storage.bytes);
    std::ranges::copy(storage.initial, contents.data());
    for (const auto& [at, symbol, addend] : storage.relocations) {
        const u64 target = module.variables.contains(symbol) ? address_of(symbol) : function_address(symbol);
        if (at + sizeof(u64) <= storage.bytes)
            store_bits(contents.data() + at, target + static_cast<u64>(addend), sizeof(u64));
    }
    return std::make_shared<Bytes>(std::move(contents));
}

void RegionTable::add_parameters(const Function& function) {
    const auto debug = debug_.functions.find(function.name);
    for (size_t index = 0; index < function.parameters.size(); ++index) {
        const Storage& storage = function.storage[function.parameters[index]];
        DebugVariable source;
        if (debug != debug_.functions.end() && index < debug->second.variables.size())
            source = debug->second.variables[index];
        if (!source.is_parameter) {
            source.type = {.bytes = storage.bytes};
            source.name.clear();
        }
        Region bytes = describe_storage(debug_, storage);
        bytes.name = source.name.empty() ? fmt::format("arg{}", index) : source.name;
        const Parameter whole{.name = bytes.name, .storage = add(bytes), .position = index};
        const std::vector<DebugType::Field>& fields = source.type.fields;
        if (fields.empty() || fields[0].suffix.empty()) {
            add_parameter(whole, source.type);
            continue;
        }
        // A struct that is passed by value becomes one parameter for each field, all in the same region.
        for (const DebugType::Field& field : fields) {
            Parameter member = whole;
            member.name += field.suffix;
            member.offset = field.offset;
            member.struct_name = source.type.name;
            DebugType number{.name = std::string(name_of(field.type)), .bytes = size_of(field.type)};
            number.fields.emplace_back("", field.type);
            add_parameter(member, field.pointer.empty() ? number : field.pointer[0]);
        }
    }
}

void RegionTable::add_parameter(Parameter parameter, const DebugType& type) {
    parameter.type_name = type.name;
    // A struct with no numbers in it, such as a functor, passes as one byte.
    parameter.value = type.element().value_or(Shape{.count = 1});
    if (!type.pointee.empty()) {
        const DebugType& target = type.pointee.front();
        parameter.value = target.element();
        parameter.is_pointer = true;
        parameter.pointee_bytes = target.bytes;
        parameter.points_to_const = target.is_const;
    }
    kernel_.parameters.push_back(parameter);
}

u32 RegionTable::add_storage(const Function& function, const Storage& storage) {
    if (storage.space == Space::shared) {
        const auto [entry, fresh] = by_symbol_.try_emplace(storage.name);
        if (fresh) entry->second = add(describe_storage(debug_, storage));
        return entry->second;
    }
    return add({.name = debug_.name_of(function.name),
                .space = Space::local,
                .shape = {.count = storage.bytes},
                .alignment = storage.alignment});
}

std::optional<u32> RegionTable::add_local_array(u32 frame, const DebugVariable& array, const DebugFunction& function) {
    constexpr u64 largest_element = 4096;
    const std::vector<u64>& dimensions = array.type.dimensions;
    const u64 bytes = std::reduce(dimensions.begin(), dimensions.end(), array.type.bytes, std::multiplies());
    const u64 start = array.location.offset;
    const auto starts_in_it = [&](const DebugVariable& it) {
        return it.location.symbol == array.location.symbol && it.location.offset - start < bytes;
    };
    const u64 frame_bytes = kernel_.regions[frame].shape.bytes();
    if (array.type.bytes > largest_element || bytes > frame_bytes || start > frame_bytes - bytes ||
        std::ranges::count_if(function.variables, starts_in_it) != 1)
        return std::nullopt;
    Shape shape = array.type.element().value_or(Shape{.channels = static_cast<u32>(array.type.bytes)});
    shape.count = bytes / array.type.bytes;
    if (dimensions.size() == 2) shape.columns = dimensions.back();
    return add({.name = array.name, .space = Space::local, .shape = shape, .arena_offset = start, .frame = frame});
}

std::optional<u32> RegionTable::variable(const std::string& symbol) {
    const auto declared = module_.variables.find(symbol);
    if (declared == module_.variables.end()) return std::nullopt;
    const Storage& storage = declared->second;
    Region region = describe_storage(debug_, storage);
    // Every extern __shared__ array of a kernel is the same memory.
    const auto [entry, fresh] = by_symbol_.try_emplace(region.is_dynamic ? "extern __shared__" : symbol);
    if (!fresh) return entry->second;

    region.symbol = symbol;
    region.is_buffer =
        storage.space != Space::shared && debug_.globals.contains(symbol) && !region.name.starts_with("__");
    region.is_const = storage.space == Space::constant;
    const u32 index = add(region);
    entry->second = index;
    if (storage.space == Space::shared) return index;

    // Adding the variables that this one points into may move the regions.
    SharedBytes contents = initial_contents(
        module_, storage, [&](const std::string& target) { return address_of(variable(target).value()); });
    kernel_.regions[index].contents = std::move(contents);
    return index;
}

}  // namespace warplens::ptx
