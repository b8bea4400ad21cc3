#pragma once

#include <optional>

#include "compiler/source/outline.h"

namespace warplens {

/// A parameter as a function's text declares it, or a variable of the device's that stands in for one.
struct DeclaredParameter {
    std::string name;
    std::string type;       ///< Without its sign and qualifiers. Empty for a template's type, which may be any.
    bool is_array = false;  ///< A pointer, an array, a std::vector, or a reference that takes a result.
    bool is_written = false;
    bool has_default = false;

    [[nodiscard]] bool is_whole_number() const {
        return !is_array && (type == "char" || type == "short" || type == "int" || type == "long");
    }
};

std::vector<DeclaredParameter> parameters_of(const Declaration& function);

/// Likewise for a __constant__ or __device__ variable.
DeclaredParameter variable_of(const Declaration& variable);

bool returns_value(const Declaration& function);

struct Partner {
    size_t place = 0;      ///< In `given`.
    bool is_sure = false;  ///< Their names say so.
};

/// For each of `wanted`, the one of `given` that it takes: by name, and else by type and by whether both are written.
/// Those with a default may go without, from the first that has no partner. Absent if another has none.
std::optional<std::vector<Partner>> match_parameters(const std::vector<DeclaredParameter>& wanted,
                                                     const std::vector<DeclaredParameter>& given);

}  // namespace warplens
