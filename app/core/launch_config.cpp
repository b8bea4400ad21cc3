#include "core/launch_config.h"

#include <fmt/format.h>

#include <limits>

#include "base/text.h"

namespace warplens {
namespace {

std::string coordinates(Dim3 value, u32 rank) {
    if (rank == 1) return std::to_string(value.x);
    if (rank == 2) return fmt::format("({}, {})", value.x, value.y);
    return fmt::format("({}, {}, {})", value.x, value.y, value.z);
}

std::string as_code(Dim3 size) {
    return (size.rank() > 1 ? "dim3" : "") + coordinates(size, size.rank());
}

u32 rank_of(const LaunchConfig& launch) {
    return std::max(launch.grid.rank(), launch.block.rank());
}

std::optional<LaunchRefusal> check_axes(Dim3 size, Dim3 limit, LaunchRefusal::Part part) {
    const bool is_grid = part == LaunchRefusal::Part::grid;
    const char* const name = is_grid ? "gridDim" : "blockDim";
    for (size_t axis = 0; axis < 3; ++axis) {
        const char letter = std::string_view("xyz")[axis];
        if (size[axis] == 0) {
            return LaunchRefusal{
                part, tr("{}.{} is 0, and the least is 1", name, letter),
                is_grid ? tr("Round the grid up with (n + threads - 1) / threads, and skip the launch when n is 0.")
                        : tr("Give each block at least one thread.")};
        }
        if (size[axis] > limit[axis]) {
            return LaunchRefusal{
                part, tr("{}.{} is {}, and the limit is {}", name, letter, grouped(size[axis]), grouped(limit[axis])),
                tr("Spread the work over the other dimensions, or use a grid-stride loop.")};
        }
    }
    return std::nullopt;
}

std::optional<LaunchRefusal> check_shape(const LaunchConfig& launch) {
    using Part = LaunchRefusal::Part;
    if (launch.block.count() > max_block_threads) {
        return LaunchRefusal{Part::block,
                             tr("a block of {} threads is over the limit of {}", grouped(launch.block.count()),
                                grouped(max_block_threads)),
                             tr("Use smaller blocks, and more of them. The order is <<<blocks, threads>>>.")};
    }
    if (auto refusal = check_axes(launch.block, max_block, Part::block)) return refusal;
    return check_axes(launch.grid, max_grid, Part::grid);
}

}  // namespace

u64 Dim3::count() const {
    const u64 plane = u64{x} * y;
    constexpr u64 most = std::numeric_limits<u64>::max();
    return z != 0 && plane > most / z ? most : plane * z;
}

Message block_name(const LaunchConfig& launch, u32 block) {
    return tr("block {}", coordinates(launch.grid.at(block), rank_of(launch)));
}

Message thread_name(const LaunchConfig& launch, ThreadId thread) {
    return tr("{}, thread {}", block_name(launch, launch.block_of(thread)),
              coordinates(launch.block.at(launch.rank_of(thread)), rank_of(launch)));
}

Message block_words(Dim3 block) {
    std::string size = grouped(block.x);
    for (size_t axis = 1; axis < block.rank(); ++axis) size += "×" + grouped(block[axis]);
    return block.count() == 1 ? tr("one thread a block") : tr("{} threads a block", size);
}

std::string chevrons(const LaunchConfig& launch) {
    const std::string shared = launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "";
    return fmt::format("<<<{}, {}{}>>>", as_code(launch.grid), as_code(launch.block), shared);
}

bool has_impossible_shape(const LaunchConfig& launch) {
    return check_shape(launch).has_value();
}

std::optional<LaunchRefusal> refusal_of(const LaunchConfig& launch, u64 static_shared_bytes, u32 launch_bounds,
                                        const LaunchRules& rules) {
    using Part = LaunchRefusal::Part;
    if (auto refusal = check_shape(launch)) {
        if (rules.is_before_cuda_13) refusal->error = CudaCode::invalid_configuration;
        return refusal;
    }
    if (launch.block.count() > launch_bounds) {
        return LaunchRefusal{Part::block,
                             tr("a block of {} threads is over the kernel's __launch_bounds__({})",
                                grouped(launch.block.count()), launch_bounds),
                             tr("Use smaller blocks, or raise the bound.")};
    }
    const u64 shared = static_shared_bytes + launch.shared_bytes;
    if (shared > rules.most_shared_bytes) {
        return LaunchRefusal{Part::shared_memory,
                             tr("{} bytes of shared memory a block are over the limit of {}", grouped(shared),
                                grouped(rules.most_shared_bytes)),
                             tr("Use a smaller tile.")};
    }
    if (launch.block_threads() > rules.most_threads) {
        return LaunchRefusal{
            Part::block,
            tr("with {} registers a thread, a block has room for {} threads", rules.registers, rules.most_threads),
            tr("Use smaller blocks, or have the compiler use fewer registers with __launch_bounds__({}).",
               launch.block_threads()),
            CudaCode::out_of_resources};
    }
    return std::nullopt;
}

}  // namespace warplens
