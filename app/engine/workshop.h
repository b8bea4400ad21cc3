#pragma once

#include "compile/nvrtc.h"
#include "emulator/program.h"
#include "engine/cache.h"
#include "gpu/guarded_ptx.h"
#include "host/launches.h"

namespace warplens {

/// Compiles a file of kernels/support.
std::string support_ptx(const std::string& name);
/// Compiled at its first use.
const gpu::SupportCode& support_code();

struct BuiltKernel {
    std::string ptx;
    ptx::DebugInfo debug;
    std::shared_ptr<const ptx::Kernel> kernel;
    std::vector<std::string> notes;
    std::vector<Diagnostic> warnings;
    std::string device_text;  ///< The source with its host code blanked.
    std::set<int> return_lines;
};

/// A scene that is ready for either back end.
struct Prepared {
    std::shared_ptr<const BuiltKernel> built;
    Job job;
    emulator::Program program;  ///< Empty for an optimised build.
};

/// Compiles scenes and makes their inputs, remembering both. Threads may share it.
class Workshop {
public:
    /// Throws InputError for code that does not compile, or arguments that do not fit it.
    std::shared_ptr<const Prepared> prepare(const Scene& scene, Build build = Build::traced);

    std::shared_ptr<const BuiltKernel> build(const Code& code, Build build);

    /// What the program's host code makes evident.
    std::shared_ptr<const host::Reading> read(const Code& code);

private:
    Cache<Code, host::Reading> readings_{4};
    Cache<std::pair<Code, Build>, BuiltKernel> kernels_{64};
    Cache<BufferSpec, Bytes> inputs_{u64{640} << 20};
};

}  // namespace warplens
