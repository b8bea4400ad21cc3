#include "platform/pages.h"

#include <sys/mman.h>

#include <cstdlib>

namespace warplens::platform {
namespace {

constexpr size_t huge_page = size_t{2} << 20;

size_t whole_pages(size_t bytes) {
    return (bytes + huge_page - 1) / huge_page * huge_page;
}

}  // namespace

// Faulting in 4 KiB pages takes longer than the emulator takes to fill them.
void* allocate_zeroed(size_t bytes) {
    if (bytes < huge_page / 2) return std::calloc(bytes, 1);
    void* memory = mmap(nullptr, whole_pages(bytes), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) return nullptr;
    madvise(memory, whole_pages(bytes), MADV_HUGEPAGE);
    return memory;
}

void release(void* memory, size_t bytes) {
    if (bytes < huge_page / 2) {
        std::free(memory);
    } else {
        munmap(memory, whole_pages(bytes));
    }
}

}  // namespace warplens::platform
