#pragma once

#include "base/cache.h"
#include "compiler/nvrtc/nvrtc.h"
#include "compiler/ptx/kernel.h"

namespace warplens {

/// What it takes to compile a kernel again, optimised.
struct KernelSource {
    Code code;
    std::string symbol;
    std::string file_name;  ///< Of the code or one of its headers: the file whose lines count.
    std::shared_ptr<const ptx::DebugInfo> debug;
    ptx::Placement placement;
    /// A whole program's kernel has no `code`, since nvcc has made these two already.
    std::shared_ptr<const std::string> optimised_ptx;
    std::optional<RegisterUse> registers;
};

/// One kernel of a source file, compiled to PTX and flattened.
struct CompiledKernel {
    std::string ptx;
    ptx::Kernel flat;
    std::vector<Message> notes;  ///< What was set aside or skipped to get there.
    std::vector<Diagnostic> warnings;
    std::string device_text;     ///< The source with its host code blanked.
    std::set<int> return_lines;  ///< The source lines that say `return`.
    /// Null for a kernel of a whole program that is a library's, or has no optimised build.
    std::shared_ptr<const KernelSource> source;
};

using KernelPtr = std::shared_ptr<const CompiledKernel>;

/// Compiles kernels, and remembers the latest. Threads may share it.
class KernelCache {
public:
    /// Throws InputError for code that does not compile.
    KernelPtr get(const Code& code, Build build);
    /// Also for a kernel that a running program has launched.
    KernelPtr optimised(const KernelPtr& traced);
    /// What a thread of an optimised kernel gets on a GPU of that compute capability, such as 90.
    RegisterUse registers(const CompiledKernel& optimised, int capability);

private:
    static constexpr u64 kernels_kept = 64;

    Cache<Code, CompiledKernel> kernels_{kernels_kept};
    Cache<KernelPtr, CompiledKernel> optimised_{kernels_kept};
    /// A file's kernels share these.
    Cache<Code, std::string> optimised_ptx_{kernels_kept};
    Cache<std::pair<Code, int>, std::map<std::string, RegisterUse>> registers_{kernels_kept};
};

/// Parses a compiler's PTX, and adds the device's malloc and free to it. Throws InputError.
ptx::Module parse_with_heap(const std::string& ptx);

/// The lines of a source that say `return`.
std::set<int> return_lines_of(std::string_view source);

/// Compiles a file of kernels/support.
std::string support_ptx(const std::string& name);

}  // namespace warplens
