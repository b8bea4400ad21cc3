// The part of AddressSanitizer's interface that the stand-in uses. Not every compiler installs its headers.
// The weak functions are null in a program that is built without it.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
[[gnu::weak]] void* __asan_region_is_poisoned(void* start, std::size_t bytes);
[[gnu::weak]] void __asan_poison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
[[gnu::weak]] const char* __asan_locate_address(void* address, char* name, std::size_t name_bytes, void** start,
                                                std::size_t* bytes);
[[gnu::weak]] void __asan_set_error_report_callback(void (*callback)(const char*));
[[gnu::weak]] const char* __asan_get_report_description();
[[gnu::weak]] void* __asan_get_report_address();
[[gnu::weak]] std::size_t __asan_get_report_access_size();
[[gnu::weak]] int __asan_get_report_access_type();
void __sanitizer_symbolize_pc(void* return_address, const char* format, char* text, std::size_t text_bytes);
void __sanitizer_set_report_fd(void* descriptor);
}

namespace __ubsan {
/// UndefinedBehaviorSanitizer's library, which gives the lines in such a program, otherwise starts at its first report.
[[gnu::weak]] void InitAsStandaloneIfNecessary();
}  // namespace __ubsan
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
