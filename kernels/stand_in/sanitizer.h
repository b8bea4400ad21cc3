// The part of AddressSanitizer's interface that the stand-in uses. Not every compiler installs its headers.
#pragma once

#include <cstddef>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
void* __asan_region_is_poisoned(void* start, std::size_t bytes);
void __asan_poison_memory_region(const volatile void* start, std::size_t bytes);
void __asan_unpoison_memory_region(const volatile void* start, std::size_t bytes);
const char* __asan_locate_address(void* address, char* name, std::size_t name_bytes, void** start, std::size_t* bytes);
void __asan_set_error_report_callback(void (*callback)(const char*));
const char* __asan_get_report_description();
void* __asan_get_report_address();
std::size_t __asan_get_report_access_size();
int __asan_get_report_access_type();
void __sanitizer_symbolize_pc(void* return_address, const char* format, char* text, std::size_t text_bytes);
void __sanitizer_set_report_fd(void* descriptor);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
