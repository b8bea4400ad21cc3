#pragma once

#include "compiler/ptx/kernel.h"

namespace warplens {

/// How a kernel steps through one array.
struct Indexing {
    /// The bytes between the elements of neighbouring threads, in x and in y. 0 where the code does not show them.
    std::array<u64, 2> thread_strides{};
    std::set<u64> other_strides;  ///< What else it multiplies an index by, such as a loop's counter, in bytes.
    std::map<u64, u64> argument_in_stride;  ///< For each stride that is a multiple of an argument, its value.
    u64 threads_in_x = 0;
    std::set<u64> divisors;  ///< The arguments that split an index anywhere, as in `i / width` with `i % width`.
    std::set<std::pair<u64, u64>> products;  ///< The kernel's numbers that it multiplies together anywhere.

    /// The flat shape with its rows, and for bytes with a pixel's channels, if the kernel takes it as a matrix.
    [[nodiscard]] Shape with_rows(Shape flat) const;
};

/// Reads the arithmetic that leads to each address: in `a[y * width + x]`, a row has `width` elements.
/// `numbers` has the integer arguments by name. The result is by the name of a pointer parameter.
std::map<std::string, Indexing> indexing_of(const ptx::Kernel& kernel, const LaunchConfig& launch,
                                            const std::map<std::string, i64>& numbers);

}  // namespace warplens
