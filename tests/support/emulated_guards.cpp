#include "support/emulated_guards.h"

#include "backends/binding.h"
#include "backends/cuda/cuda_backend.h"
#include "backends/emulator/machine.h"
#include "compiler/ptx/parser.h"

namespace warplens::testing {
namespace {

template <class T>
Bytes bytes_of(std::span<const T> items) {
    return Bytes({reinterpret_cast<const u8*>(items.data()), items.size_bytes()});
}

/// What cudaMalloc and cudaMemcpy would do: gives the bytes an address.
template <class T>
T* allocate(BoundLaunch& bound, Bytes contents) {
    bound.regions.push_back({.space = Space::global,
                             .shape = {.count = contents.size()},
                             .address = address::base_of(Space::global, bound.regions.size()),
                             .contents = std::make_shared<Bytes>(std::move(contents))});
    return std::bit_cast<T*>(bound.regions.back().address);
}

}  // namespace

AccessMaps run_guards_in_emulator(const BoundLaunch& inner, u32 part_blocks) {
    const gpu::GuardedPtx guarded = gpu::guard(inner.kernel->flat, inner, gpu::support_code().guards);
    const ptx::Kernel kernel = ptx::flatten(ptx::parse(guarded.text), {}, gpu::guarded_symbol, "");
    BoundLaunch bound{.spec = {.launch = {part_blocks == 0 ? inner.launch().grid : Dim3{part_blocks},
                                          inner.launch().block, static_cast<u32>(inner.shared_bytes)}},
                      .parameters = kernel.parameters,
                      .regions = kernel.regions,
                      .max_steps = ~u64{0}};
    lay_out_arenas(bound);

    const size_t first_plane = bound.regions.size();
    std::vector<void*> map_memory;
    for (const u64 size : map_sizes(inner)) {
        const bool holds_values =
            map_memory.size() < thread_map_index(inner) && map_memory.size() % maps_per_buffer == 0;
        const SharedBytes contents =
            holds_values ? inner.buffer(map_memory.size() / maps_per_buffer).contents : nullptr;
        map_memory.push_back(allocate<void>(bound, contents ? Bytes(contents->as<u8>()) : Bytes(size)));
    }
    std::vector<GuardRegion> regions;
    for (const Region& region : inner.regions) {
        regions.push_back(gpu::guard_region(region));
        if (!region.is_buffer && region.contents)
            regions.back().start = std::bit_cast<u64>(allocate<void>(bound, Bytes(region.contents->as<u8>())));
    }
    for (u32 buffer = 0; buffer < inner.buffers.size(); ++buffer) {
        GuardRegion& region = regions[inner.buffers[buffer]];
        region.start = std::bit_cast<u64>(map_memory[map_index(buffer, MapKind::values)]);
        region.writes = static_cast<WriteRecord*>(map_memory[map_index(buffer, MapKind::writes)]);
        region.reads = static_cast<ReadRecord*>(map_memory[map_index(buffer, MapKind::reads)]);
        region.map_length = map_length(inner, inner.buffer(buffer));
        region.buffer = buffer;
    }
    const GuardTable table{
        .regions = allocate<GuardRegion>(bound, bytes_of<GuardRegion>(regions)),
        .tallies = allocate<GuardTally>(bound, Bytes(guarded.sites.size() * regions.size() * 2 * sizeof(GuardTally))),
        .thread_map = static_cast<ThreadRecord*>(map_memory.back()),
        .max_steps = inner.max_steps,
        .region_count = static_cast<u32>(regions.size()),
        .first_allocation = inner.first_allocation,
        .buffer_count = static_cast<u32>(inner.buffers.size()),
        .map_width = inner.thread_map.width,
        .map_height = inner.thread_map.height,
        .map_by_position = inner.thread_map.by_position ? 1U : 0U,
        .grid = {inner.launch().grid.x, inner.launch().grid.y, inner.launch().grid.z}};
    const u64 table_address = std::bit_cast<u64>(allocate<GuardTable>(bound, bytes_of<GuardTable>({&table, 1})));

    const std::vector<u32> arguments = bound.argument_regions();
    for (size_t index = 0; index + 1 < arguments.size(); ++index)
        bound.regions[arguments[index]].contents = inner.regions[inner.argument_regions()[index]].contents;
    bound.regions[arguments.back()].contents = std::make_shared<Bytes>(bytes_of<u64>({&table_address, 1}));

    const emulator::Program program = emulator::decode(kernel, bound, emulator::Detail::checks);
    std::vector<Bytes> memory = emulator::initial_memory(bound);
    emulator::Machine machine(program, bound, memory, {});
    const auto part_size = static_cast<u32>(bound.launch().grid.count());
    for (u32 block = 0; block < inner.launch().grid.count(); ++block) {
        memory.back().as<GuardTable>()[0].part.first_block = block - block % part_size;
        machine.run_block(block % part_size);
    }
    AccessMaps maps;
    for (size_t plane = 0; plane < map_memory.size(); ++plane)
        maps.data.push_back(std::move(memory[first_plane + plane]));
    return maps;
}

}  // namespace warplens::testing
