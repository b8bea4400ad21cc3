// The lessons' kernels at 1 GiB a buffer, against what NVIDIA's own code does with as much data.
#include <fmt/format.h>

#include "gpu/stopwatch.h"
#include "lab/lab.h"
#include "scene/setup.h"
#include "scene/specs.h"
#include "support.h"

cudaError_t cub_add(const int* a, const int* b, int* c, int n, cudaStream_t stream);

namespace warplens::benchmarks {
namespace {

constexpr u64 buffer_bytes = u64{1} << 30;

/// On the lessons' own inputs: zeros take less power to move, which can show in the time.
double cub_rate(Lab& lab, const Job& job) {
    gpu::Stopwatch& watch = lab.stopwatch();
    std::array<gpu::DeviceMemory, 3> buffers;
    for (gpu::DeviceMemory& buffer : buffers) buffer.reserve(buffer_bytes);
    for (const size_t input : {0, 1})
        gpu::copy(buffers.at(input).get(), job.buffer(input).contents->data(), buffer_bytes, watch.stream());
    const auto at = [&](size_t index) { return static_cast<int*>(buffers.at(index).get()); };
    Measurement time = watch.on_device(
        [&] { WARPLENS_CUDA(cub_add(at(0), at(1), at(2), buffer_bytes / 4, watch.stream())); }, CacheState::warm, {});
    time.bytes = 3 * buffer_bytes;
    return time.gigabytes_per_second();
}

Setup at_full_size(const std::string& id, const std::string& variant, u32 multiprocessors) {
    const LessonPtr lesson = lesson_named(id);
    Setup setup =
        filling_the_gpu(open_variant(lesson, lesson->variant_named(variant), {multiprocessors, true})).value();
    setup.block = setup.code().covers.size() == 2 ? Dim3{16, 16} : Dim3{256};
    if (id == "brighten") {
        setup.numbers["W"] = setup.numbers["H"] = 1 << 15;
        setup.arguments["img"] = parse_argument("u8[1073741824]=iota(0,7)");
    } else {
        setup.numbers["n"] = buffer_bytes / 4;
    }
    return setup;
}

}  // namespace

void kernel_benchmark() {
    Engine engine(BackendChoice::gpu);
    Lab lab(engine);
    const u32 multiprocessors = engine.device().multiprocessors;
    const double copy = lab.stopwatch().device_copy(buffer_bytes, {}).gigabytes_per_second();
    const double cub =
        cub_rate(lab, engine.workshop()
                          .prepare(scene_of(at_full_size("vector-add", "tuned", multiprocessors)), Build::optimised)
                          ->job);
    fmt::print("{}: a device-to-device copy moves {:.0f} GB/s, and CUB's DeviceTransform {:.0f} GB/s.\n",
               engine.device().name, copy, cub);
    const std::vector<std::pair<std::string, std::string>> kernels{
        {"vector-add", "guarded"}, {"vector-add", "tuned"}, {"grid-stride", "strided"},
        {"grid-stride", "tuned"},  {"brighten", "guarded"}, {"brighten", "tuned"},
        {"stencil", "shared"},     {"stencil", "global"},   {"stencil", "tuned"}};
    for (const auto& [id, variant] : kernels) {
        const Setup setup = at_full_size(id, variant, multiprocessors);
        const Verdict verdict = engine.run(scene_of(open_variant(setup.lesson, setup.variant))).verdict.value();
        const Timing timing = lab.time(scene_of(setup), verdict, {setup.lesson->cpu_loop, CacheState::warm, true});
        if (!timing.gpu || timing.gpu->result != ResultCheck::matches_cpu)
            throw SystemError(fmt::format("{} {} fails: {}", id, variant, timing.no_gpu_time));
        const bool adds = setup.lesson->cpu_loop == "add";
        const double rate = timing.gpu->kernel.gigabytes_per_second();
        fmt::print("{:<12} {:<8} {:>6.0f} GB/s  {:>5.1f}% of {}\n", id, variant, rate, 100 * rate / (adds ? cub : copy),
                   adds ? "CUB" : "the copy");
    }
}

}  // namespace warplens::benchmarks
