#pragma once

#include <cstddef>

namespace warplens::platform {

/// Zeroed memory whose pages cost nothing until they are touched. Null when there is too little.
void* allocate_zeroed(size_t bytes);
void release(void* memory, size_t bytes);

}  // namespace warplens::platform
