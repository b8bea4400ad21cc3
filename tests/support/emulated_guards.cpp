#include "support/emulated_guards.h"

#include "emulator/machine.h"
#include "engine/binding.h"
#include "gpu/runner.h"
#include "ptx/parser.h"

namespace warplens::testing {
namespace {

template <class T>
Bytes bytes_of(std::span<const T> items) {
    return Bytes({reinterpret_cast<const u8*>(items.data()), items.size_bytes()});
}

/// What cudaMalloc and cudaMemcpy would do: gives the bytes an address.
template <class T>
T* allocate(Job& job, Bytes contents) {
    job.regions.push_back({.space = Space::global,
                           .shape = {.count = contents.size()},
                           .contents = std::make_shared<Bytes>(std::move(contents))});
    return std::bit_cast<T*>(address::base_of(Space::global, job.regions.size() - 1));
}

}  // namespace

Picture run_guards_in_emulator(const Prepared& prepared) {
    const Job& inner = prepared.job;
    const gpu::GuardedPtx guarded = gpu::guard(*prepared.built->kernel, inner, support_code().guards);
    const ptx::Kernel kernel = ptx::flatten(ptx::parse(guarded.text), {}, gpu::guarded_symbol, "");
    Job job{.scene = {.launch = {inner.launch().grid, inner.launch().block, static_cast<u32>(inner.shared_bytes)}},
            .parameters = kernel.parameters,
            .regions = kernel.regions,
            .max_steps = ~u64{0}};
    lay_out_arenas(job);

    const size_t first_plane = job.regions.size();
    std::vector<void*> planes;
    for (const u64 size : plane_sizes(inner)) {
        const bool holds_values = planes.size() < thread_plane(inner) && planes.size() % planes_per_buffer == 0;
        const SharedBytes contents = holds_values ? inner.buffer(planes.size() / planes_per_buffer).contents : nullptr;
        planes.push_back(allocate<void>(job, contents ? Bytes(contents->as<u8>()) : Bytes(size)));
    }
    std::vector<GuardRegion> regions;
    for (const Region& region : inner.regions) {
        regions.push_back(gpu::guard_region(region));
        if (!region.is_buffer && region.contents)
            regions.back().start = std::bit_cast<u64>(allocate<void>(job, Bytes(region.contents->as<u8>())));
    }
    for (u32 buffer = 0; buffer < inner.buffers.size(); ++buffer) {
        GuardRegion& region = regions[inner.buffers[buffer]];
        region.start = std::bit_cast<u64>(planes[plane_index(buffer, Plane::values)]);
        region.writes = static_cast<WriteRecord*>(planes[plane_index(buffer, Plane::writes)]);
        region.reads = static_cast<ReadRecord*>(planes[plane_index(buffer, Plane::reads)]);
        region.map_length = map_length(inner, inner.buffer(buffer));
        region.buffer = buffer;
    }
    const GuardTable table{
        .regions = allocate<GuardRegion>(job, bytes_of<GuardRegion>(regions)),
        .tallies = allocate<GuardTally>(job, Bytes(guarded.sites.size() * regions.size() * 2 * sizeof(GuardTally))),
        .thread_map = static_cast<ThreadRecord*>(planes.back()),
        .max_steps = inner.max_steps,
        .region_count = static_cast<u32>(regions.size()),
        .buffer_count = static_cast<u32>(inner.buffers.size()),
        .map_width = inner.thread_map.width,
        .map_height = inner.thread_map.height,
        .map_by_position = inner.thread_map.by_position ? 1U : 0U};
    const u64 table_address = std::bit_cast<u64>(allocate<GuardTable>(job, bytes_of<GuardTable>({&table, 1})));

    const std::vector<u32> arguments = job.argument_regions();
    for (size_t index = 0; index + 1 < arguments.size(); ++index)
        job.regions[arguments[index]].contents = inner.regions[inner.argument_regions()[index]].contents;
    job.regions[arguments.back()].contents = std::make_shared<Bytes>(bytes_of<u64>({&table_address, 1}));

    const emulator::Program program = emulator::decode(kernel, job, false);
    std::vector<Bytes> memory = emulator::initial_memory(job);
    emulator::Machine machine(program, job, memory, {});
    for (u32 block = 0; block < job.launch().grid.count(); ++block) machine.run_block(block);
    Picture picture;
    for (size_t plane = 0; plane < planes.size(); ++plane)
        picture.planes.push_back(std::move(memory[first_plane + plane]));
    return picture;
}

}  // namespace warplens::testing
