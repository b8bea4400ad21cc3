#include "backends/cuda/cuda_backend.h"

#include <chrono>
#include <thread>

#include "base/clock.h"

namespace warplens::gpu {
namespace {

u32 flags_of(Space space) {
    switch (space) {
    case Space::shared: return guard_in_shared | guard_is_work;
    case Space::local: return guard_in_local;
    case Space::constant:
    case Space::parameter: return guard_read_only;
    default: return guard_is_work;
    }
}

void read_tallies(const std::vector<GuardTally>& tallies, const std::vector<Site>& sites, size_t regions,
                  AccessMaps& maps) {
    for (size_t index = 0; index < tallies.size(); ++index) {
        const GuardTally& tally = tallies[index];
        if (tally.reads + tally.writes == 0) continue;
        // Tallies lie by site, then by region, then stray before misaligned.
        const Site& site = sites[index / 2 / regions];
        const auto thread = static_cast<ThreadId>(~tally.first >> 32);
        const i64 offset = static_cast<i64>(~tally.first & 0xFFFFFFFF) - (i64{1} << 31);
        if (site.stop) {
            add_stop(maps, {*site.stop, site.line, thread, tally.reads});
        } else {
            add_bad_accesses(maps, {index % 2 == 1, static_cast<u32>(index / 2 % regions), site.line, site.bytes,
                                    tally.reads, tally.writes, thread, offset});
        }
    }
}

}  // namespace

GuardRegion guard_region(const Region& region) {
    return {.address = region.address,
            .reach = region.reach,
            .start = region.arena_offset,
            .bytes = region.shape.bytes(),
            .element_bytes = region.shape.element_bytes(),
            .flags = flags_of(region.space),
            .buffer = guard_buffers};
}

std::unique_ptr<Backend> make_backend(const Device& device) {
    return std::make_unique<CudaBackend>(device);
}

CudaBackend::CudaBackend(const Device& device) : device_(device), add_up_(device, support_code().totals, "add_up") {}

const CudaBackend::Loaded& CudaBackend::load(const BoundLaunch& bound) {
    constexpr size_t kept = 48;
    const auto known = std::ranges::find_if(
        loaded_, [&](const Loaded& it) { return it.kernel == bound.kernel && it.position == bound.position; });
    if (known != loaded_.end()) {
        loaded_.splice(loaded_.begin(), loaded_, known);
    } else {
        const GuardedPtx guarded = guard(bound.kernel->flat, bound, support_code().guards);
        loaded_.push_front(
            {bound.kernel, bound.position, guarded.sites, LoadedKernel(device_, guarded.text, guarded_symbol)});
        if (loaded_.size() > kept) loaded_.pop_back();
    }
    return loaded_.front();
}

std::shared_ptr<DeviceMaps> CudaBackend::free_maps() {
    const auto free = std::ranges::find_if(map_sets_, [](const auto& set) { return set.use_count() == 1; });
    return free != map_sets_.end() ? *free : map_sets_.emplace_back(std::make_shared<DeviceMaps>(staging_));
}

void CudaBackend::fill_buffers(const BoundLaunch& bound, const std::vector<void*>& map_memory) {
    inputs_.resize(bound.buffers.size());
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const Region& region = bound.buffer(buffer);
        void* values = map_memory[map_index(buffer, MapKind::values)];
        const u64 bytes = region.shape.bytes();
        Input& input = inputs_[buffer];
        if (!region.contents) {
            clear(values, bytes, stream_.get());
            continue;
        }
        if (input.contents != region.contents) {
            input.contents.reset();
            copy(input.copy.reserve(bytes), region.contents->data(), bytes, stream_.get());
            input.contents = region.contents;
        }
        copy(values, input.copy.get(), bytes, stream_.get());
    }
}

std::vector<GuardRegion> CudaBackend::place_regions(const BoundLaunch& bound, const std::vector<void*>& map_memory,
                                                    bool with_maps) {
    // Parameters and string literals are small, and share one allocation.
    std::vector<u8> variables;
    std::vector<GuardRegion> regions;
    for (const Region& region : bound.regions) {
        regions.push_back(guard_region(region));
        if (region.is_buffer || !region.contents) continue;
        regions.back().start = variables.size();
        variables.insert(variables.end(), region.contents->data(), region.contents->data() + region.contents->size());
        variables.resize(align_up(variables.size(), max_access_bytes));
    }
    copy(variables_.reserve(variables.size()), variables.data(), variables.size(), stream_.get());
    for (size_t index = 0; index < regions.size(); ++index) {
        if (bound.regions[index].contents) regions[index].start += std::bit_cast<u64>(variables_.get());
    }
    for (u32 buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        GuardRegion& region = regions[bound.buffers[buffer]];
        region.start = std::bit_cast<u64>(map_memory[map_index(buffer, MapKind::values)]);
        region.buffer = buffer % guard_buffers;
        if (!with_maps) continue;
        region.writes = static_cast<WriteRecord*>(map_memory[map_index(buffer, MapKind::writes)]);
        region.reads = static_cast<ReadRecord*>(map_memory[map_index(buffer, MapKind::reads)]);
        region.map_length = map_length(bound, bound.buffer(buffer));
    }
    return regions;
}

void CudaBackend::wait(GuardTable* table, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    const auto is_busy = [&] { return driver().cuStreamQuery(stream_.get()) == CUDA_ERROR_NOT_READY; };
    const auto start = Clock::now();
    while (is_busy() && !stop.stop_requested()) {
        // Most launches end sooner than a sleep would.
        if (Clock::now() - start < 5ms) {
            std::this_thread::yield();
        } else {
            std::this_thread::sleep_for(1ms);
        }
    }
    // The flag is sent again and again, in case the table that it lands in had not been uploaded yet.
    while (stop.stop_requested() && is_busy()) {
        const unsigned abort = guard_stopped;
        copy(&table->part.abort, &abort, sizeof abort, abort_stream_.get());
        synchronise(abort_stream_.get());
        std::this_thread::sleep_for(1ms);
    }
    synchronise(stream_.get());
    if (stop.stop_requested()) throw Cancelled();
}

// The first part is as many blocks as the GPU holds at once, and the time of each sets the size of the next.
void CudaBackend::launch_in_parts(const LoadedKernel& kernel, const LaunchConfig& launch, std::span<void*> arguments,
                                  GuardTable* table, const std::stop_token& stop) {
    constexpr double most_growth = 4;
    constexpr u64 most_blocks = u64{1} << 30;
    const double wanted_seconds = device_.watchdog_seconds / 40;
    const auto time_limit = static_cast<i64>(1e9 * device_.watchdog_seconds / 2);
    const u64 one_wave = u64{device_.multiprocessors} *
                         std::clamp<u64>(device_.threads_an_sm / launch.block_threads(), 1, device_.blocks_an_sm);
    u64 blocks = one_wave;
    GuardPart part{};
    for (u64 done = 0; done < launch.grid.count() && part.abort == 0;) {
        const auto start = Clock::now();
        const auto now = static_cast<u32>(std::min({blocks, launch.grid.count() - done, most_blocks}));
        part = {.first_block = static_cast<u32>(done), .time_limit = time_limit};
        done += now;
        copy(&table->part, &part, sizeof part, stream_.get());
        kernel.launch({{now}, launch.block, launch.shared_bytes}, arguments, stream_.get());
        wait(table, stop);
        copy(&part, &table->part, sizeof part, stream_.get());
        synchronise(stream_.get());
        if (part.abort == guard_overdue) throw GpuError(tr("its blocks run too long for a GPU that drives a display"));
        const double growth = std::min(wanted_seconds / seconds_since(start), most_growth);
        blocks = std::max(one_wave, static_cast<u64>(static_cast<double>(blocks) * growth));
    }
}

AccessMaps CudaBackend::launch(const Loaded& loaded, const BoundLaunch& bound, std::vector<GuardRegion>& regions,
                               void* thread_map, const std::stop_token& stop) {
    std::vector<GuardTally> tallies(loaded.sites.size() * regions.size() * 2);
    const u64 tally_bytes = tallies.size() * sizeof(GuardTally);
    const u64 region_bytes = regions.size() * sizeof(GuardRegion);
    GuardTable table{.regions = static_cast<GuardRegion*>(regions_.reserve(region_bytes)),
                     .tallies = static_cast<GuardTally*>(tallies_.reserve(tally_bytes)),
                     .thread_map = static_cast<ThreadRecord*>(thread_map),
                     .max_steps = bound.max_steps,
                     .region_count = static_cast<u32>(regions.size()),
                     .first_allocation = bound.first_allocation,
                     .buffer_count = std::min(static_cast<u32>(bound.buffers.size()), guard_buffers),
                     .map_width = thread_map == nullptr ? 0 : bound.thread_map.width,
                     .map_height = bound.thread_map.height,
                     .map_by_position = bound.thread_map.by_position ? 1U : 0U,
                     .grid = {bound.launch().grid.x, bound.launch().grid.y, bound.launch().grid.z}};
    auto* on_device = static_cast<GuardTable*>(table_.reserve(sizeof table));
    copy(table.regions, regions.data(), region_bytes, stream_.get());
    clear(table.tallies, tally_bytes, stream_.get());
    copy(on_device, &table, sizeof table, stream_.get());

    std::vector<void*> arguments;
    arguments.reserve(bound.parameters.size() + 1);
    for (const u32 region : bound.argument_regions())
        arguments.push_back(const_cast<u8*>(bound.regions[region].contents->data()));
    arguments.push_back(static_cast<void*>(&on_device));
    const LaunchConfig config{bound.launch().grid, bound.launch().block, static_cast<u32>(bound.shared_bytes)};
    if (device_.watchdog_seconds > 0) {
        launch_in_parts(loaded.code, config, arguments, on_device, stop);
    } else {
        loaded.code.launch(config, arguments, stream_.get());
        wait(on_device, stop);
    }

    copy(tallies.data(), table.tallies, tally_bytes, stream_.get());
    copy(regions.data(), table.regions, region_bytes, stream_.get());
    copy(&table, on_device, sizeof table, stream_.get());
    synchronise(stream_.get());
    AccessMaps maps{.backend = BackendKind::gpu, .threads_run = bound.launch().threads(), .threads_idle = table.idle};
    read_tallies(tallies, loaded.sites, regions.size(), maps);
    return maps;
}

std::vector<BufferTotals> CudaBackend::add_up(const BoundLaunch& bound, const std::vector<void*>& map_memory) {
    constexpr u32 block = 256;
    constexpr u64 most_blocks = 1024;
    std::vector<BufferTotals> totals(bound.buffers.size());
    const u64 bytes = totals.size() * sizeof(BufferTotals);
    auto* on_device = static_cast<BufferTotals*>(totals_.reserve(bytes));
    clear(on_device, bytes, stream_.get());
    for (size_t buffer = 0; buffer < totals.size(); ++buffer) {
        void* writes = map_memory[map_index(buffer, MapKind::writes)];
        void* reads = map_memory[map_index(buffer, MapKind::reads)];
        void* total = on_device + buffer;
        u64 length = map_length(bound, bound.buffer(buffer));
        u64 count = bound.buffer(buffer).shape.count;
        u32 stores = bound.buffer(buffer).stores_an_element;
        std::array<void*, 6> arguments{
            static_cast<void*>(&writes), static_cast<void*>(&reads), &length, &count, &stores,
            static_cast<void*>(&total)};
        add_up_.launch({{static_cast<u32>(std::min(divide_up(length, block), most_blocks))}, {block}}, arguments,
                       stream_.get());
    }
    copy(totals.data(), on_device, bytes, stream_.get());
    synchronise(stream_.get());
    return totals;
}

AccessMaps CudaBackend::run(const BoundLaunch& bound, const RunControl& control) {
    const Loaded& loaded = load(bound);
    const std::vector<u64> sizes = map_sizes(bound);
    std::vector<void*> map_memory;
    if (control.target != nullptr) map_memory = control.target->map_memory(sizes, control.stop);
    const std::shared_ptr<DeviceMaps> own = map_memory.empty() ? free_maps() : nullptr;
    if (own) map_memory = own->reserve(sizes);
    for (size_t index = 0; index < sizes.size(); ++index) clear(map_memory[index], sizes[index], stream_.get());
    fill_buffers(bound, map_memory);
    std::vector<GuardRegion> regions = place_regions(bound, map_memory, true);
    AccessMaps maps = launch(loaded, bound, regions, map_memory[thread_map_index(bound)], control.stop);
    maps.totals = add_up(bound, map_memory);
    if (control.target != nullptr) {
        maps.remote = own;
    } else {
        for (size_t index = 0; index < sizes.size(); ++index)
            copy(maps.data.emplace_back(sizes[index]).data(), map_memory[index], sizes[index], stream_.get());
    }
    synchronise(stream_.get());
    return maps;
}

GuardedTrial CudaBackend::try_guarded(const BoundLaunch& bound, const std::vector<void*>& buffers,
                                      const std::stop_token& stop) {
    const Loaded& loaded = load(bound);
    std::vector<void*> map_memory(thread_map_index(bound));
    for (size_t buffer = 0; buffer < buffers.size(); ++buffer)
        map_memory[map_index(buffer, MapKind::values)] = buffers[buffer];
    std::vector<GuardRegion> regions = place_regions(bound, map_memory, false);
    const auto start = Clock::now();
    const AccessMaps maps = launch(loaded, bound, regions, nullptr, stop);

    GuardedTrial trial{.clean = maps.bad_accesses.empty() && maps.stops.empty(), .seconds = seconds_since(start)};
    for (const u32 region : bound.buffers) {
        trial.bytes_read.push_back(regions[region].bytes_read);
        trial.bytes_written.push_back(regions[region].bytes_written);
    }
    return trial;
}

}  // namespace warplens::gpu
