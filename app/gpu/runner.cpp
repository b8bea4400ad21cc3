#include "gpu/runner.h"

#include <chrono>
#include <thread>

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
                  Picture& picture) {
    for (size_t index = 0; index < tallies.size(); ++index) {
        const GuardTally& tally = tallies[index];
        if (tally.reads + tally.writes == 0) continue;
        const Site& site = sites[index / 2 / regions];
        const auto thread = static_cast<ThreadId>(~tally.first >> 32);
        const i64 offset = static_cast<i64>(~tally.first & 0xFFFFFFFF) - (i64{1} << 31);
        if (site.stop) {
            add_stop(picture, {*site.stop, site.line, thread, tally.reads});
        } else {
            add_bad_accesses(picture, {index % 2 == 1, static_cast<u32>(index / 2 % regions), site.line, site.bytes,
                                       tally.reads, tally.writes, thread, offset});
        }
    }
}

}  // namespace

GuardRegion guard_region(const Region& region) {
    return {.start = region.arena_offset,
            .bytes = region.shape.bytes(),
            .element_bytes = region.shape.element_bytes(),
            .flags = flags_of(region.space),
            .buffer = guard_buffers};
}

Runner::Runner(SupportCode support) : support_(std::move(support)), add_up_(support_.totals, "add_up") {}

const Runner::Loaded& Runner::load(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job) {
    constexpr size_t kept = 48;
    const auto known = std::ranges::find_if(
        loaded_, [&](const Loaded& it) { return it.kernel == kernel && it.position == job.position; });
    if (known != loaded_.end()) {
        loaded_.splice(loaded_.begin(), loaded_, known);
    } else {
        const GuardedPtx guarded = guard(*kernel, job, support_.guards);
        loaded_.push_front({kernel, job.position, guarded.sites, LoadedKernel(guarded.text, guarded_symbol)});
        if (loaded_.size() > kept) loaded_.pop_back();
    }
    return loaded_.front();
}

std::vector<void*> Runner::own_planes(const std::vector<u64>& sizes) {
    planes_.resize(sizes.size());
    std::vector<void*> planes;
    planes.reserve(sizes.size());
    for (size_t index = 0; index < sizes.size(); ++index) planes.push_back(planes_[index].reserve(sizes[index]));
    return planes;
}

void Runner::fill_buffers(const Job& job, const std::vector<void*>& planes) {
    inputs_.resize(job.buffers.size());
    for (size_t buffer = 0; buffer < job.buffers.size(); ++buffer) {
        const Region& region = job.buffer(buffer);
        void* values = planes[plane_index(buffer, Plane::values)];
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

std::vector<GuardRegion> Runner::place_regions(const Job& job, const std::vector<void*>& planes, bool with_maps) {
    // Parameters and string literals are small, and share one allocation.
    std::vector<u8> variables;
    std::vector<GuardRegion> regions;
    for (const Region& region : job.regions) {
        regions.push_back(guard_region(region));
        if (region.is_buffer || !region.contents) continue;
        regions.back().start = variables.size();
        variables.insert(variables.end(), region.contents->data(), region.contents->data() + region.contents->size());
        variables.resize(align_up(variables.size(), max_access_bytes));
    }
    copy(variables_.reserve(variables.size()), variables.data(), variables.size(), stream_.get());
    for (size_t index = 0; index < regions.size(); ++index) {
        if (job.regions[index].contents) regions[index].start += std::bit_cast<u64>(variables_.get());
    }
    for (u32 buffer = 0; buffer < job.buffers.size(); ++buffer) {
        GuardRegion& region = regions[job.buffers[buffer]];
        region.start = std::bit_cast<u64>(planes[plane_index(buffer, Plane::values)]);
        region.buffer = buffer;
        if (!with_maps) continue;
        region.writes = static_cast<WriteRecord*>(planes[plane_index(buffer, Plane::writes)]);
        region.reads = static_cast<ReadRecord*>(planes[plane_index(buffer, Plane::reads)]);
        region.map_length = map_length(job, job.buffer(buffer));
    }
    return regions;
}

void Runner::wait(GuardTable* table, const std::stop_token& stop) {
    using namespace std::chrono_literals;
    const auto start = std::chrono::steady_clock::now();
    while (cudaStreamQuery(stream_.get()) == cudaErrorNotReady && !stop.stop_requested()) {
        std::chrono::steady_clock::now() - start < 5ms ? std::this_thread::yield() : std::this_thread::sleep_for(1ms);
    }
    // The flag is sent again and again, in case the table that it lands in had not been uploaded yet.
    while (stop.stop_requested() && cudaStreamQuery(stream_.get()) == cudaErrorNotReady) {
        const unsigned abort = 1;
        copy(&table->abort, &abort, sizeof abort, abort_stream_.get());
        WARPLENS_CUDA(cudaStreamSynchronize(abort_stream_.get()));
        std::this_thread::sleep_for(1ms);
    }
    WARPLENS_CUDA(cudaStreamSynchronize(stream_.get()));
    if (stop.stop_requested()) throw Cancelled();
}

Picture Runner::launch(const Loaded& loaded, const Job& job, std::vector<GuardRegion>& regions, void* thread_map,
                       const std::stop_token& stop) {
    std::vector<GuardTally> tallies(loaded.sites.size() * regions.size() * 2);
    const u64 tally_bytes = tallies.size() * sizeof(GuardTally);
    const u64 region_bytes = regions.size() * sizeof(GuardRegion);
    GuardTable table{.regions = static_cast<GuardRegion*>(regions_.reserve(region_bytes)),
                     .tallies = static_cast<GuardTally*>(tallies_.reserve(tally_bytes)),
                     .thread_map = static_cast<ThreadRecord*>(thread_map),
                     .max_steps = job.max_steps,
                     .region_count = static_cast<u32>(regions.size()),
                     .buffer_count = static_cast<u32>(job.buffers.size()),
                     .map_width = thread_map == nullptr ? 0 : job.thread_map.width,
                     .map_height = job.thread_map.height,
                     .map_by_position = job.thread_map.by_position ? 1U : 0U};
    auto* on_device = static_cast<GuardTable*>(table_.reserve(sizeof table));
    copy(table.regions, regions.data(), region_bytes, stream_.get());
    clear(table.tallies, tally_bytes, stream_.get());
    copy(on_device, &table, sizeof table, stream_.get());

    std::vector<void*> arguments;
    arguments.reserve(job.parameters.size() + 1);
    for (const u32 region : job.argument_regions())
        arguments.push_back(const_cast<u8*>(job.regions[region].contents->data()));
    arguments.push_back(static_cast<void*>(&on_device));
    loaded.code.launch({job.launch().grid, job.launch().block, static_cast<u32>(job.shared_bytes)}, arguments,
                       stream_.get());
    wait(on_device, stop);

    copy(tallies.data(), table.tallies, tally_bytes, stream_.get());
    copy(regions.data(), table.regions, region_bytes, stream_.get());
    copy(&table, on_device, sizeof table, stream_.get());
    WARPLENS_CUDA(cudaStreamSynchronize(stream_.get()));
    Picture picture{.backend = Backend::gpu, .threads_run = job.launch().threads(), .threads_idle = table.idle};
    read_tallies(tallies, loaded.sites, regions.size(), picture);
    return picture;
}

std::vector<BufferTotals> Runner::add_up(const Job& job, const std::vector<void*>& planes) {
    constexpr u32 block = 256;
    constexpr u64 most_blocks = 1024;
    std::vector<BufferTotals> totals(job.buffers.size());
    const u64 bytes = totals.size() * sizeof(BufferTotals);
    auto* on_device = static_cast<BufferTotals*>(totals_.reserve(bytes));
    clear(on_device, bytes, stream_.get());
    for (size_t buffer = 0; buffer < totals.size(); ++buffer) {
        void* writes = planes[plane_index(buffer, Plane::writes)];
        void* reads = planes[plane_index(buffer, Plane::reads)];
        void* total = on_device + buffer;
        u64 length = map_length(job, job.buffer(buffer));
        u64 count = job.buffer(buffer).shape.count;
        std::array<void*, 5> arguments{static_cast<void*>(&writes), static_cast<void*>(&reads), &length, &count,
                                       static_cast<void*>(&total)};
        add_up_.launch({{static_cast<u32>(std::min(divide_up(length, block), most_blocks))}, {block}}, arguments,
                       stream_.get());
    }
    copy(totals.data(), on_device, bytes, stream_.get());
    WARPLENS_CUDA(cudaStreamSynchronize(stream_.get()));
    return totals;
}

Picture Runner::run(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job, PlaneTarget* target,
                    const std::stop_token& stop) {
    const Loaded& loaded = load(kernel, job);
    const std::vector<u64> sizes = plane_sizes(job);
    std::vector<void*> planes = target == nullptr ? std::vector<void*>{} : target->planes(sizes, stop);
    const bool through_host = planes.empty();
    if (through_host) planes = own_planes(sizes);
    for (size_t index = 0; index < sizes.size(); ++index) clear(planes[index], sizes[index], stream_.get());
    fill_buffers(job, planes);
    std::vector<GuardRegion> regions = place_regions(job, planes, true);
    Picture picture = launch(loaded, job, regions, planes[thread_plane(job)], stop);
    picture.totals = add_up(job, planes);
    for (size_t index = 0; through_host && index < sizes.size(); ++index) {
        copy(picture.planes.emplace_back(sizes[index]).data(), planes[index], sizes[index], stream_.get());
    }
    WARPLENS_CUDA(cudaStreamSynchronize(stream_.get()));
    return picture;
}

Rehearsal Runner::rehearse(const std::shared_ptr<const ptx::Kernel>& kernel, const Job& job,
                           const std::vector<void*>& buffers, const std::stop_token& stop) {
    const Loaded& loaded = load(kernel, job);
    std::vector<void*> planes(thread_plane(job));
    for (size_t buffer = 0; buffer < buffers.size(); ++buffer)
        planes[plane_index(buffer, Plane::values)] = buffers[buffer];
    std::vector<GuardRegion> regions = place_regions(job, planes, false);
    const Picture picture = launch(loaded, job, regions, nullptr, stop);

    Rehearsal rehearsal{.clean = picture.bad_accesses.empty() && picture.stops.empty()};
    for (const u32 region : job.buffers) {
        rehearsal.bytes_read.push_back(regions[region].bytes_read);
        rehearsal.bytes_written.push_back(regions[region].bytes_written);
    }
    return rehearsal;
}

}  // namespace warplens::gpu
