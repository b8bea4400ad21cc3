#pragma once

#include "backends/launcher.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// How many launches each part of an array has been through. Every copy starts at an array's first byte.
class KernelCounts {
public:
    [[nodiscard]] int at(u64 byte) const { return std::prev(from_.upper_bound(byte))->second; }
    /// The lowest among the first `bytes` bytes.
    [[nodiscard]] int fewest(u64 bytes) const;

    void copy_from(const KernelCounts& source, u64 bytes);
    void add_launch();

private:
    std::map<u64, int> from_{{0, 0}};  ///< By the byte at which a part starts.
};

/// What an array holds at one moment.
struct ArrayContents {
    Allocation data;
    KernelCounts kernels;

    [[nodiscard]] std::vector<HostArray::Element> first_elements() const;
};

/// The arrays of a modelled host program. Those that a kernel can reach are allocations of one DeviceMemory.
class ModelledArrays {
public:
    struct Array {
        MemoryKind memory = MemoryKind::pageable;
        int line = 0;
        u64 bytes = 0;
        bool is_freed = false;
        std::optional<ArrayContents> seen;  ///< What the host finds in it until queued work is done.
        bool pages_on_device = false;       ///< For managed memory.
    };

    void allocate(const HostCall& call);
    void release(const std::string& name);

    /// Null when the name has no memory, or no longer has.
    Array* find(const std::string& name);
    /// Freed ones too.
    std::map<std::string, Array>& all() { return arrays_; }

    /// As it will be once all that is queued has run.
    [[nodiscard]] ArrayContents contents(const std::string& name) const;
    /// Writes the first `bytes` bytes.
    void write(const std::string& name, const ArrayContents& source, u64 bytes);

    /// Runs a launch in the emulator, and keeps what it writes. Its pointers must all be into device, pinned or managed
    /// arrays. A result that depends on garbage is garbage.
    CheckReport launch(Launcher& launcher, const LaunchSpec& spec, const std::stop_token& stop);

private:
    DeviceMemory& memory_of(const std::string& name);

    std::map<std::string, Array> arrays_;
    std::map<std::string, KernelCounts> kernels_;
    DeviceMemory device_;
    DeviceMemory pageable_;
};

}  // namespace warplens
