// The lessons' kernels at 1 GiB a buffer, against what NVIDIA's own code does with as much data.
#include <fmt/format.h>

#include "core/inputs/notation.h"
#include "formats/lessons/lesson_library.h"
#include "session/document.h"
#include "support.h"
#include "timing/gpu/stopwatch.h"
#include "timing/profiler.h"

cudaError_t cub_add(const int* a, const int* b, int* c, int n, cudaStream_t stream);

namespace warplens::benchmarks {
namespace {

constexpr u64 buffer_bytes = u64{1} << 30;

/// On the lessons' own inputs: zeros take less power to move, which can show in the time.
double cub_rate(Profiler& profiler, const BoundLaunch& bound) {
    gpu::Stopwatch& watch = profiler.stopwatch();
    std::array<gpu::CudaBuffer, 3> buffers;
    for (gpu::CudaBuffer& buffer : buffers) buffer.reserve(buffer_bytes);
    for (const size_t input : {0, 1})
        gpu::copy(buffers.at(input).get(), bound.buffer(input).contents->data(), buffer_bytes, watch.stream());
    const auto at = [&](size_t index) { return static_cast<int*>(buffers.at(index).get()); };
    Measurement time = watch.on_device(
        [&] { WARPLENS_CUDA(cub_add(at(0), at(1), at(2), buffer_bytes / 4, watch.stream())); }, CacheState::warm, {});
    time.bytes = 3 * buffer_bytes;
    return time.gigabytes_per_second();
}

Document at_full_size(const std::string& id, const std::string& variant, u32 multiprocessors) {
    const LessonPtr lesson = lesson_named(id);
    Document document = filling_the_gpu(open_variant(lesson, lesson->variant_named(variant),
                                                     {.multiprocessors = multiprocessors, .has_gpu = true}))
                            .value();
    document.block = document.covers().size() == 2 ? Dim3{16, 16} : Dim3{256};
    if (id == "brighten") {
        document.numbers["W"] = document.numbers["H"] = 1 << 15;
        document.arguments["img"] = parse_argument("u8[1073741824]=iota(0,7)");
    } else {
        document.numbers["n"] = buffer_bytes / 4;
    }
    return document;
}

}  // namespace

void kernel_benchmark() {
    Launcher launcher(BackendChoice::gpu);
    Profiler profiler(launcher);
    const u32 multiprocessors = launcher.device().multiprocessors;
    const double copy = profiler.stopwatch().device_copy(buffer_bytes, {}).gigabytes_per_second();
    const double cub = cub_rate(
        profiler, *launcher.bind(spec_of(at_full_size("vector-add", "tuned", multiprocessors)), Build::optimised));
    fmt::print("{}: a device-to-device copy moves {:.0f} GB/s, and CUB's DeviceTransform {:.0f} GB/s.\n",
               launcher.device().name, copy, cub);
    const std::vector<std::pair<std::string, std::string>> kernels{
        {"vector-add", "guarded"}, {"vector-add", "tuned"}, {"grid-stride", "strided"},
        {"grid-stride", "tuned"},  {"brighten", "guarded"}, {"brighten", "tuned"},
        {"stencil", "shared"},     {"stencil", "global"},   {"stencil", "tuned"}};
    for (const auto& [id, variant] : kernels) {
        const Document document = at_full_size(id, variant, multiprocessors);
        const CheckReport report =
            launcher.run(spec_of(open_variant(document.lesson(), std::get<LessonSource>(document.source).variant)))
                .report;
        const Timing timing =
            profiler.time(spec_of(document), report, {document.lesson()->cpu_loop, CacheState::warm, true});
        if (!timing.gpu || timing.gpu->result != ResultCheck::matches_cpu)
            throw SystemError(fmt::format("{} {} fails: {}", id, variant, timing.no_gpu_time));
        const bool adds = document.lesson()->cpu_loop == "add";
        const double rate = timing.gpu->kernel.gigabytes_per_second();
        fmt::print("{:<12} {:<8} {:>6.0f} GB/s  {:>5.1f}% of {}\n", id, variant, rate, 100 * rate / (adds ? cub : copy),
                   adds ? "CUB" : "the copy");
    }
}

}  // namespace warplens::benchmarks
