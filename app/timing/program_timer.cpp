#include "timing/program_timer.h"

#include "base/clock.h"
#include "timing/gpu/stopwatch.h"
#include "timing/gpu/unguarded_kernel.h"

namespace warplens {
namespace {

/// Code with no guards needs real addresses. They can be put in the place of made-up ones among its parameters, but not
/// where they lie in memory, or pass as numbers.
bool hides_addresses(const BoundLaunch& bound) {
    const auto addresses_in = [&](const Region& region) {
        return !region.contents ? 0 : std::ranges::count_if(region.contents->as<u64>(), [&](u64 word) {
            if (word < DeviceMemory::first_address || word >= DeviceMemory::last_address) return false;
            const Region& target = bound.regions[bound.allocation_at(word)];
            return word - target.address <= target.shape.bytes();
        });
    };
    i64 addresses = 0;
    for (const Region& region : bound.regions) addresses += addresses_in(region);
    const auto is_address = [&](const Parameter& it) {
        const Region& target = bound.regions[it.buffer];
        return it.buffer != 0 &&
               load_bits(bound.regions[it.storage].contents->data() + it.offset, sizeof(u64)) - target.address <=
                   target.shape.bytes();
    };
    return addresses > std::ranges::count_if(bound.parameters, is_address) || bound.kernel->flat.calls_through_pointers;
}

/// The optimised module has its own copy of each __device__ variable, which must get the program's values.
void name_variables(BoundLaunch& bound) {
    for (const auto& [symbol, address] : bound.kernel->source->placement) {
        if (const u32 region = bound.allocation_at(address); region != 0) bound.regions[region].symbol = symbol;
    }
}

}  // namespace

std::optional<BoundLaunch> bind_unguarded(Launcher& launcher, const LaunchSpec& spec) {
    BoundLaunch bound = *launcher.bind(spec, Build::optimised);
    name_variables(bound);
    const bool uses_heap = std::ranges::count(bound.regions, "warplens_heap_state", &Region::symbol) > 0;
    if (bound.refusal || bound.buffers.size() > limits::buffers || uses_heap || bound.kernel->flat.uses("printf") ||
        bound.kernel->flat.uses("tex") || hides_addresses(bound))
        return std::nullopt;
    return bound;
}

std::optional<double> ProgramTimer::within_budget(const std::function<std::optional<double>()>& measure,
                                                  const std::stop_token& stop) {
    if (seconds_spent_ > limits::program_timing_seconds || !profiler_.launcher().has_gpu()) return std::nullopt;
    const auto start = Clock::now();
    std::optional<double> seconds;
    if (!profiler_.launcher().with_gpu([&] { seconds = measure(); }, stop).empty()) series_.kernel.reset();
    seconds_spent_ += seconds_since(start);
    return seconds;
}

std::optional<double> ProgramTimer::time_launch(const LaunchSpec& spec, const std::stop_token& stop) try {
    const std::optional<BoundLaunch> bound = bind_unguarded(profiler_.launcher(), spec);
    if (!bound) return std::nullopt;
    return within_budget(
        [&]() -> std::optional<double> {
            if (!profiler_.prepare(*bound, series_, stop).empty()) return std::nullopt;
            gpu::UnguardedKernel& kernel = *series_.kernel;
            return profiler_.stopwatch()
                .on_device([&] { kernel.launch(); }, CacheState::warm, stop, [&] { kernel.restore(); })
                .median;
        },
        stop);
} catch (const InputError&) {
    return std::nullopt;
}

std::optional<double> ProgramTimer::time_copy(u64 bytes, bool to_host, bool is_pinned, const std::stop_token& stop) {
    return within_budget([&] { return profiler_.stopwatch().host_copy(bytes, to_host, is_pinned, stop).median; }, stop);
}

}  // namespace warplens
