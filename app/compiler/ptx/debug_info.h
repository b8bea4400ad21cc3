#pragma once

#include "compiler/ptx/dwarf.h"

namespace warplens::ptx {

/// Names the pointers that reveal the types of a function's __shared__ arrays.
constexpr std::string_view shared_probe_prefix = "warplens_probe_";

struct DebugType {
    /// A number inside the type, such as the ".x" of a float4. A plain number has one, with no suffix.
    struct Field {
        std::string suffix;
        Scalar type = Scalar::i32;
        u64 offset = 0;
        std::vector<DebugType> pointer;  ///< One entry when the field is a pointer.
    };
    std::string name;
    u64 bytes = 0;
    bool is_const = false;
    std::vector<Field> fields;
    std::vector<u64> dimensions;     ///< Of an array, whose other members describe one element.
    std::vector<DebugType> pointee;  ///< One entry for a pointer.
    std::vector<DebugType> matrix;   ///< One entry for a struct that is nothing but an array of several dimensions.

    /// Absent unless it is made of up to four numbers of one type.
    [[nodiscard]] std::optional<Shape> element() const;
};

struct DebugVariable {
    std::string name;
    DebugType type;
    int file = 0;
    int line = 0;
    bool is_parameter = false;
    dwarf::Location location;
};

struct DebugFunction {
    std::string name;
    std::vector<DebugVariable> variables;  ///< Parameters first, in order.
};

/// Source names and types, by the symbols of the PTX.
struct DebugInfo {
    std::map<std::string, DebugFunction> functions;
    std::map<std::string, DebugVariable> globals;

    /// A function's name in the source, or else its symbol.
    [[nodiscard]] std::string name_of(const std::string& symbol) const {
        return functions.contains(symbol) ? functions.at(symbol).name : symbol;
    }
};

DebugInfo read_debug_info(const Module& module);

}  // namespace warplens::ptx
