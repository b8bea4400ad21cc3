#pragma once

#include <set>

#include "base/text.h"
#include "core/parameter.h"
#include "core/region.h"
#include "launch/launch_spec.h"

namespace warplens {

/// How the per-thread records are laid out: by ThreadId, or, when a lesson names x and y, by those variables' values.
struct ThreadMapShape {
    bool by_position = false;
    u32 width = 0;
    u32 height = 1;
    [[nodiscard]] u64 count() const { return u64{width} * height; }
};

/// A LaunchSpec with its kernel compiled and its arguments in memory: all that a Backend needs.
/// It keeps memory as it was before the launch, so it can be run, checked and replayed any number of times.
struct BoundLaunch {
    LaunchSpec spec;
    std::shared_ptr<const CompiledKernel> kernel;
    std::string kernel_name;
    std::vector<Parameter> parameters;
    std::vector<Variable> variables;
    std::vector<Region> regions;  ///< The kernel's own, and then one for each allocation of the DeviceMemory.
    u32 first_allocation = address::most_own_regions;  ///< Where the allocations start, by rising address.
    std::vector<u32> buffers;                          ///< The regions with is_buffer, in the order of the parameters.
    std::vector<u32> position;                         ///< The variables that spec.position names.
    ThreadMapShape thread_map;
    u64 shared_bytes = 0;  ///< Static and dynamic together.
    u64 local_bytes = 0;
    u64 max_steps = 0;
    std::set<int> return_lines;  ///< The source lines that say `return`.
    bool syncs_warps = false;
    bool has_fences = false;
    std::optional<LaunchRefusal> refusal;
    std::string refusal_error;  ///< The name of the refusal's error: "cudaErrorInvalidValue".

    [[nodiscard]] const LaunchConfig& launch() const { return spec.launch; }
    /// The region that a made-up address belongs to; 0 for none. kernels/support/guards.cu has the same rule.
    [[nodiscard]] u32 region_at(u64 pointer) const {
        if (const u64 narrow = pointer >> address::narrow_shift; narrow < address::most_narrow_regions)
            return narrow < regions.size() && regions[narrow].address == address::narrow_base_of(narrow)
                       ? static_cast<u32>(narrow)
                       : 0;
        const u32 own = address::region_of(pointer);
        if (own == 0) return allocation_at(pointer);
        const bool exists = own < first_allocation && own < regions.size();
        return exists && (pointer ^ regions[own].address) >> address::region_shift == 0 ? own : 0;
    }
    [[nodiscard]] u32 allocation_at(u64 pointer) const;

    /// Whether its buffers are small enough to get a record for each element.
    [[nodiscard]] bool fits_maps() const;
    /// Whether it is small enough for the emulator to make those records, and so to check all of it.
    [[nodiscard]] bool fits_emulator() const {
        return fits_maps() && (refusal || launch().threads() <= limits::emulated_threads);
    }

    /// A key that sorts regions as reports list them: allocations before the kernel's own.
    [[nodiscard]] std::pair<bool, u32> report_order(u32 region) const {
        return {region != 0 && region < first_allocation, region};
    }

    /// The regions that hold the launch's arguments, in order.
    [[nodiscard]] std::vector<u32> argument_regions() const;

    [[nodiscard]] const Region& buffer(size_t index) const { return regions[buffers[index]]; }
    [[nodiscard]] std::optional<size_t> buffer_of(u32 region) const;
    /// By its own name, or by that of a parameter that points into it.
    [[nodiscard]] std::optional<size_t> buffer_named(std::string_view name) const;
    /// Throws InputError, listing the buffers that there are.
    [[nodiscard]] size_t require_buffer(const std::string& name) const;
};

using LaunchPtr = std::shared_ptr<const BoundLaunch>;

/// What a number is passed as. Absent for a pointer, and for a struct as a whole.
std::optional<u64> bits_passed(const BoundLaunch& bound, const Parameter& parameter);

/// "add<<<3, 8>>>(a, b, c, 21)".
std::string launch_line(const BoundLaunch& bound);

}  // namespace warplens
