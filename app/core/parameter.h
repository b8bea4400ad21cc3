#pragma once

#include "core/arguments.h"

namespace warplens {

/// A named scalar of the learner's source.
struct Variable {
    std::string name;
    Scalar type = Scalar::i32;
    int line = 0;
    bool is_parameter = false;
    u32 region = 0;  ///< The local frame that holds it, or 0 when it lives in registers.
    u64 offset = 0;
};

/// A kernel's parameter. A struct that is passed by value gives one for each member, named as in `size.width`.
struct Parameter {
    std::string name;
    std::string type_name;
    std::optional<Shape> value;  ///< The type of the number, or of what a pointer points at; absent for a mixed struct.
    u64 pointee_bytes = 0;       ///< The size of what a pointer points at, where that is known.
    u32 storage = 0;             ///< The region that holds the argument's own bytes.
    size_t position = 0;         ///< In the kernel's signature.
    u64 offset = 0;              ///< In `storage`.
    std::string struct_name;

    bool is_pointer = false;
    bool points_to_const = false;
    bool may_write = true;  ///< False when no store of the kernel seems to go through this pointer.
    u32 buffer = 0;         ///< Once bound: the region that the pointer points into. Several may share one.
};

}  // namespace warplens
