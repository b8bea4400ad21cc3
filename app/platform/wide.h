#pragma once

/// Compiles a function for AVX-512, for AVX2 and for any processor; the loader picks one when the program starts.
/// Everything that it calls is compiled into it. ThreadSanitizer cannot run the code that picks.
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__SANITIZE_ADDRESS__)
#define WARPLENS_WIDE __attribute__((flatten, target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define WARPLENS_WIDE
#endif
