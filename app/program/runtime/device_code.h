#pragma once

#include <functional>

#include "backends/cuda/device.h"
#include "compiler/kernel_cache.h"
#include "program/memory/program_memory.h"
#include "program/runtime/options.h"

namespace warplens {

/// One of the program's own source files, as it was compiled.
struct OwnFile {
    u32 index = 0;  ///< In ProgramTrace::files.
    std::string_view text;
};

/// Absent for a path of the toolkit's or the system's.
using FileFinder = std::function<std::optional<OwnFile>(const std::string& path)>;

struct ProgramKernel {
    KernelPtr code;
    u32 file = 0;  ///< The one whose lines its findings name.
    bool in_library = false;
    std::vector<u64> argument_bytes;
    u64 static_shared_bytes = 0;
    LaunchRules rules;
    RegisterUse use{.registers = 32};  ///< The default stands in where there is no optimised build.
    u64 host_address = 0;

    /// That of a library's kernel lacks its template arguments.
    [[nodiscard]] std::string short_name() const {
        return code->flat.name.substr(0, in_library ? code->flat.name.find('<') : std::string::npos);
    }
};

/// The kernels and variables of a compiled program. A module is read, and its variables allocated, at its first use.
/// Everything goes by the host addresses that the program has registered.
class DeviceModules {
public:
    DeviceModules(const gpu::Device& device, ProgramMemory& memory, FileFinder find_file, OptimisedModules optimised,
                  bool are_linked)
        : device_(device),
          memory_(memory),
          find_file_(std::move(find_file)),
          optimised_(std::move(optimised)),
          linked_(are_linked ? std::make_shared<Image>() : nullptr) {}

    /// That of the program's toolkit. It is given before any kernel is used.
    void set_cuda_version(int version) { is_before_cuda_13_ = version < 13000; }
    void add_module(u64 handle, std::string ptx);
    void add_symbol(u64 module, u64 host_address, std::string symbol) {
        symbols_[host_address] = {module, std::move(symbol)};
    }

    /// Null, or absent, where the program has registered no such thing. They throw InputError.
    ProgramKernel* kernel(u64 host_address);
    std::optional<AllocationId> variable(u64 host_address);

    /// Compiles the kernel again for a deeper recursion, unless a thread's stack has no room for that.
    bool deepen(const ProgramKernel& kernel);
    void set_stack_limit(u64 bytes) { stack_bytes_ = bytes; }

    /// Gives each variable its first value again.
    void reset_variables();

    /// It counts only until a kernel has used the heap.
    void set_heap_limit(u64 bytes);
    /// Between launches, a heap whose blocks have all been freed starts afresh.
    void tidy_heap();

private:
    /// The code of one module, or of all that are linked.
    struct Image {
        ptx::Module parsed;
        std::shared_ptr<const ptx::DebugInfo> debug = std::make_shared<ptx::DebugInfo>();
        ptx::Placement placement;
    };
    struct Module {
        std::string ptx;
        std::shared_ptr<Image> image;  ///< Null until it is read.
        std::shared_ptr<const std::string> optimised_ptx;
        std::map<std::string, RegisterUse> registers;  ///< By symbol.
    };
    /// kernels/support/heap.ptx has this layout.
    struct HeapState {
        u64 taken_bytes = 0;
        u64 used_bytes = 0;
        u64 arena_bytes = 0;
        u64 limit = 0;
        std::array<u64, 33> free_lists{};
    };

    /// The module that holds it, read by now, and its name there.
    std::pair<Module*, std::string> find(u64 host_address);
    void read(Module& module);
    void place_variables(Image& image);
    void make_heap();
    void write_heap_state(const HeapState& state);
    ProgramKernel compile(u64 host_address, u32 recursion_depth);

    const gpu::Device& device_;
    ProgramMemory& memory_;
    FileFinder find_file_;
    OptimisedModules optimised_;
    std::shared_ptr<Image> linked_;  ///< Null unless device code links across files.
    bool is_before_cuda_13_ = false;
    u64 stack_bytes_ = 1024;
    std::map<u64, Module> modules_;
    std::map<u64, std::pair<u64, std::string>> symbols_;
    std::map<u64, ProgramKernel> kernels_;
    std::map<AllocationId, SharedBytes> first_values_;
    std::optional<AllocationId> heap_;  ///< The allocation after it holds the HeapState.
};

/// Elements for an array whose type is not known yet.
Shape plain_shape(u64 bytes);

}  // namespace warplens
