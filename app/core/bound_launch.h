#pragma once

#include <set>

#include "base/text.h"
#include "core/region.h"

namespace warplens {

struct CompiledKernel;  // In compiler/kernel_cache.h.

/// A named scalar of the learner's source.
struct Variable {
    std::string name;
    Scalar type = Scalar::i32;
    int line = 0;
    bool is_parameter = false;
    u32 region = 0;  ///< The local frame that holds it, or 0 when it lives in registers.
    u64 offset = 0;
};

/// A kernel's parameter. A struct that is passed by value gives one for each member, named as in `size.width`.
struct Parameter {
    std::string name;
    std::string type_name;
    std::optional<Shape> value;  ///< The type of the number, or of what a pointer points at; absent for a mixed struct.
    u64 pointee_bytes = 0;       ///< The size of what a pointer points at, where that is known.
    u32 storage = 0;             ///< The region that holds the argument's own bytes.
    size_t position = 0;         ///< In the kernel's signature.
    u64 offset = 0;              ///< In `storage`.
    std::string struct_name;

    bool is_pointer = false;
    bool points_to_const = false;
    bool may_write = true;  ///< False when no store of the kernel seems to go through this pointer.
    u32 buffer = 0;         ///< Once bound: the region that the pointer points into. Several may share one.
};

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

    [[nodiscard]] const LaunchConfig& launch() const { return spec.launch; }
    /// The region that a made-up address belongs to; 0 for none. kernels/support/guards.cu has the same rule.
    [[nodiscard]] u32 region_at(u64 pointer) const {
        const u32 own = address::region_of(pointer);
        if (own == 0) return allocation_at(pointer);
        const bool exists = own < first_allocation && own < regions.size();
        return exists && (pointer ^ regions[own].address) >> address::region_shift == 0 ? own : 0;
    }
    [[nodiscard]] u32 allocation_at(u64 pointer) const;

    /// Whether its buffers are small enough to get a record for each element.
    [[nodiscard]] bool fits_maps() const;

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

/// "add<<<3, 8>>>(a, b, c, 21)".
std::string launch_line(const BoundLaunch& bound);

}  // namespace warplens
