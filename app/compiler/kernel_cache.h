#pragma once

#include "base/cache.h"
#include "compiler/nvrtc/nvrtc.h"
#include "compiler/ptx/kernel.h"

namespace warplens {

/// One kernel of a source file, compiled to PTX and flattened.
struct CompiledKernel {
    std::string ptx;
    ptx::DebugInfo debug;
    ptx::Kernel flat;
    std::vector<Message> notes;  ///< What was set aside or skipped to get there.
    std::vector<Diagnostic> warnings;
    std::string device_text;     ///< The source with its host code blanked.
    std::set<int> return_lines;  ///< The source lines that say `return`.
};

using KernelPtr = std::shared_ptr<const CompiledKernel>;

/// Compiles kernels, and remembers the latest. Threads may share it.
class KernelCache {
public:
    /// Throws InputError for code that does not compile.
    KernelPtr get(const Code& code, Build build);

private:
    static constexpr u64 kernels_kept = 64;

    Cache<std::pair<Code, Build>, CompiledKernel> kernels_{kernels_kept};
};

/// Parses a compiler's PTX, and adds the device's malloc and free to it. Throws InputError.
ptx::Module parse_with_heap(const std::string& ptx);

/// The lines of a source that say `return`.
std::set<int> return_lines_of(std::string_view source);

/// Compiles a file of kernels/support.
std::string support_ptx(const std::string& name);

}  // namespace warplens
