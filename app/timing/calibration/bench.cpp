#include "timing/calibration/bench.h"

#include "compiler/kernel_cache.h"

namespace warplens::gpu {

Bench::Bench(const Device& device, Stopwatch& watch)
    : device_(device),
      watch_(watch),
      ptx_(support_ptx("calibration.cu")),
      words_(static_cast<u32>(std::bit_ceil(std::max(8 * device.l2_bytes, u64{256} << 20)) / sizeof(u32))) {
    const u64 bytes = u64{words_} * sizeof(u32);
    clear(data_.reserve(bytes), bytes, watch_.stream());
}

double Bench::seconds(Run run) {
    const LoadedKernel& kernel = kernels_.try_emplace(run.kernel, device_, ptx_, run.kernel).first->second;
    void* buffer = data_.get();
    std::array<void*, 4> arguments{static_cast<void*>(&buffer), &run.rounds, &run.mask, &run.step};
    const auto launch = [&] {
        kernel.launch({{run.blocks}, {run.threads}, run.shared_bytes}, arguments, watch_.stream());
    };
    return watch_.on_device(launch, run.cache, {}).median;
}

double Bench::seconds_a_round(const Run& run) {
    Run halved = run;
    halved.rounds /= 2;
    return (seconds(run) - seconds(halved)) / (run.rounds - halved.rounds);
}

std::vector<u32> Bench::take(u32 first, u32 count) {
    std::vector<u32> words(count);
    copy(words.data(), data() + first, count * sizeof(u32), watch_.stream());
    clear(data() + first, count * sizeof(u32), watch_.stream());
    synchronise(watch_.stream());
    return words;
}

}  // namespace warplens::gpu
