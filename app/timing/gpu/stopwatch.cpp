#include "timing/gpu/stopwatch.h"

#include <chrono>

#include "base/clock.h"

namespace warplens::gpu {

// Timing adds what one empty kernel takes between two events, less its share of a queue of them.
Stopwatch::Stopwatch(const std::string& ptx, const Device& device)
    : hold_(device, ptx, "hold"),
      nothing_(device, ptx, "nothing"),
      evict_(device, ptx, "evict"),
      eviction_bytes_(align_up(3 * device.l2_bytes + 1, 4096)) {
    constexpr int queued = 32;
    const auto empty_kernels = [&](int count) {
        const auto run = [&] {
            hold(100 + 20 * count);
            return between_events([&] {
                for (int launch = 0; launch < count; ++launch) nothing_.launch({}, {}, stream());
            });
        };
        return measure(run, {}).median;
    };
    const double one = empty_kernels(1);
    overhead_ = std::max(0.0, one - (empty_kernels(1 + queued) - one) / queued);
}

double Stopwatch::between_events(const Work& work) {
    WARPLENS_CUDA(driver().cuEventRecord(start_.get(), stream()));
    work();
    WARPLENS_CUDA(driver().cuEventRecord(end_.get(), stream()));
    return seconds_between(start_, end_);
}

void Stopwatch::hold(u64 microseconds) {
    u64 nanoseconds = 1000 * microseconds;
    std::array<void*, 1> arguments{&nanoseconds};
    hold_.launch({}, arguments, stream());
}

void Stopwatch::evict() {
    constexpr u32 block = 256;
    if (zeros_.get() == nullptr) clear(zeros_.reserve(eviction_bytes_), eviction_bytes_, stream());
    void* zeros = zeros_.get();
    std::array<void*, 1> arguments{static_cast<void*>(&zeros)};
    evict_.launch({{static_cast<u32>(eviction_bytes_ / 16 / block)}, {block}}, arguments, stream());
}

Measurement Stopwatch::on_device(const Work& work, CacheState cache, const std::stop_token& stop, const Work& prepare) {
    constexpr double one_tick = 32e-9;
    const auto run = [&] {
        if (prepare) prepare();
        if (cache == CacheState::cold) evict();
        hold(120);
        return std::max(between_events(work) - overhead_, one_tick);
    };
    return measure(run, stop);
}

Measurement Stopwatch::with_host(const Work& work, const std::stop_token& stop) {
    return measure([&] { return between_events(work); }, stop);
}

Measurement Stopwatch::unsynchronised(const Work& work, const std::stop_token& stop, const Work& prepare) {
    const auto run = [&] {
        prepare();
        synchronise(stream());
        const auto start = Clock::now();
        work();
        const double seen = seconds_since(start);
        synchronise(stream());
        return seen;
    };
    return measure(run, stop);
}

Measurement Stopwatch::host_copy(u64 bytes, bool to_host, bool is_pinned, const std::stop_token& stop) {
    void* pinned = nullptr;
    if (is_pinned) WARPLENS_CUDA(driver().cuMemAllocHost(&pinned, bytes));
    const Owned<void*, &Driver::cuMemFreeHost> owner(pinned);
    std::vector<u8> pageable(is_pinned ? 0 : bytes, 1);
    void* const on_host = is_pinned ? pinned : pageable.data();
    CudaBuffer buffer;
    void* const on_gpu = buffer.reserve(bytes);
    const auto work = [&] { copy(to_host ? on_host : on_gpu, to_host ? on_gpu : on_host, bytes, stream()); };
    return is_pinned ? on_device(work, CacheState::warm, stop) : with_host(work, stop);
}

Measurement Stopwatch::device_copy(u64 bytes, const std::stop_token& stop) {
    CudaBuffer from;
    CudaBuffer to;
    clear(from.reserve(bytes), bytes, stream());
    to.reserve(bytes);
    Measurement time = on_device([&] { copy(to.get(), from.get(), bytes, stream()); }, CacheState::warm, stop);
    time.bytes = 2 * bytes;
    return time;
}

}  // namespace warplens::gpu
