// Follows the sizes of std::vectors, which the standard library tells to AddressSanitizer. The sanitizer itself would
// poison their spare room, and a copy into that would then fail, where CUDA's succeeds.
#include "vectors.h"

#include "channel.h"

namespace warplens::stand_in {
namespace {

struct VectorStorage {
    std::uint64_t start;
    std::uint64_t end_of_size;
    std::uint64_t end;
};

/// Those with spare room that changed last, by a hash of their start. A vector that is missing goes unchecked.
constexpr std::uint64_t vectors_kept = 251;
VectorStorage vectors[vectors_kept];  // NOLINT(modernize-avoid-c-arrays): std::array is slow without optimisation.

}  // namespace

void inspect_vectors(std::uint64_t address, std::uint64_t bytes, protocol::Inspection& found) {
    for (const VectorStorage& vector : vectors) {
        if (address < vector.start || address >= vector.end || address + bytes <= vector.end_of_size) continue;
        found.passes_vector_size = true;
        found.vector_bytes = address < vector.end_of_size ? vector.end_of_size - address : 0;
    }
}

// The linker sends the program's calls of NAME to __wrap_NAME. app/program/compile/build.cpp lists them.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

void __wrap___sanitizer_annotate_contiguous_container(std::uint64_t start, std::uint64_t end,
                                                      std::uint64_t /*old_end_of_size*/, std::uint64_t end_of_size) {
    VectorStorage& vector = vectors[start % vectors_kept];
    if (end_of_size != end) {
        vector = {start, end_of_size, end};
    } else if (vector.start == start) {
        vector = {};
    }
}

// std::__glibcxx_assert_fail, which GCC has since version 12.
[[gnu::weak]] void __real__ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                                const char* condition);
void __wrap__ZSt21__glibcxx_assert_failPKciS0_S0_(const char* file, int line, const char* function,
                                                  const char* condition) {
    const char* const description = "vector-index";
    if (function != nullptr && std::strstr(function, "std::vector<") != nullptr &&
        std::strstr(function, "operator[]") != nullptr)
        call("", protocol::Overrun{nullptr, 0, 0, {description, std::strlen(description)}});
    __real__ZSt21__glibcxx_assert_failPKciS0_S0_(file, line, function, condition);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warplens::stand_in
