// The lessons' matrix products against cuBLAS, and their sums against CUB.
#include <fmt/format.h>

#include "formats/lessons/lesson_library.h"
#include "platform/library.h"
#include "session/document.h"
#include "support.h"
#include "timing/gpu/stopwatch.h"
#include "timing/profiler.h"

cudaError_t cub_sum(void* scratch, size_t& scratch_bytes, const int* in, int* total, int n, cudaStream_t stream);

namespace warplens::benchmarks {
namespace {

/// cuBLAS, loaded here alone, so that warplens builds and runs without it.
class Cublas {
public:
    /// Throws SystemError where the toolkit has none.
    explicit Cublas(cudaStream_t stream) : library_("libcublas.so.13") {
        if (!library_.is_loaded()) throw SystemError("libcublas.so.13 cannot be loaded");
        call("cublasCreate_v2", &handle_);
        call("cublasSetStream_v2", handle_, stream);
    }

    /// cuBLAS stores columns where we store rows, so it is given b times a. By default it uses no tensor cores.
    void multiply(const void* a, const void* b, void* c, int n) const {
        const float one = 1;
        const float zero = 0;
        call("cublasSgemm_v2", handle_, 0, 0, n, n, n, &one, b, n, a, n, &zero, c, n);
    }

private:
    template <class... Arguments>
    void call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(library_.function(name));
        if (function == nullptr || function(arguments...) != 0) throw SystemError(fmt::format("{} fails", name));
    }

    platform::Library library_;
    void* handle_ = nullptr;
};

LaunchPtr launch_at_size(Launcher& launcher, const std::string& id, const std::string& variant, i64 n, Dim3 block) {
    const LessonPtr lesson = lesson_named(id);
    Document document =
        filling_the_gpu(open_variant(lesson, lesson->variant_named(variant),
                                     {.multiprocessors = launcher.device().multiprocessors, .has_gpu = true}))
            .value();
    set_block(document, block);
    document.numbers["n"] = n;
    return launcher.bind(spec_of(document), Build::optimised);
}

gpu::CudaBuffer uploaded(const Region& input, cudaStream_t stream) {
    gpu::CudaBuffer buffer;
    gpu::copy(buffer.reserve(input.shape.bytes()), input.contents->data(), input.shape.bytes(), stream);
    return buffer;
}

/// The seconds that `work` takes, and the first `bytes` that it leaves in `output`.
std::pair<double, std::vector<u8>> time_and_result(gpu::Stopwatch& watch, const gpu::Stopwatch::Work& work,
                                                   void* output, u64 bytes) {
    gpu::clear(output, bytes, watch.stream());
    const double seconds = watch.on_device(work, CacheState::warm, {}).median;
    std::vector<u8> result(bytes);
    gpu::copy(result.data(), output, bytes, watch.stream());
    gpu::synchronise(watch.stream());
    return {seconds, result};
}

/// The inputs are small whole numbers, so that every order of adding gives the same floats.
void compare_products(Launcher& launcher, gpu::Stopwatch& watch) {
    int n = 4096;
    const u64 bytes = sizeof(float) * n * n;
    const auto launch_of = [&](const char* variant) {
        return launch_at_size(launcher, "matmul", variant, n, {16, 16});
    };
    const LaunchPtr inputs = launch_of("naive");
    const std::array matrices{uploaded(inputs->buffer(0), watch.stream()), uploaded(inputs->buffer(1), watch.stream())};
    gpu::CudaBuffer product;
    void* a = matrices[0].get();
    void* b = matrices[1].get();
    void* c = product.reserve(bytes);

    const Cublas cublas(watch.stream());
    const auto [best, right] = time_and_result(watch, [&] { cublas.multiply(a, b, c, n); }, c, bytes);
    const double teraflops = 2e-12 * n * n * n;
    fmt::print("A product at n = {}: cuBLAS reaches {:.1f} TFLOP/s.\n", n, teraflops / best);
    for (const char* variant : {"naive", "tiled", "tuned"}) {
        const LaunchPtr bound = launch_of(variant);
        const gpu::LoadedKernel kernel(launcher.device(), bound->kernel->ptx, bound->kernel->flat.symbol);
        std::array<void*, 4> arguments{static_cast<void*>(&a), static_cast<void*>(&b), static_cast<void*>(&c), &n};
        const auto [seconds, result] =
            time_and_result(watch, [&] { kernel.launch(bound->launch(), arguments, watch.stream()); }, c, bytes);
        if (result != right) throw SystemError(fmt::format("{} differs from cuBLAS", variant));
        fmt::print("{:<12} {:>6.1f} TFLOP/s  {:>5.1f}% of cuBLAS\n", variant, teraflops / seconds,
                   100 * best / seconds);
    }
}

/// Launches a kernel on its own sums until one is left, which goes to `total`. The sums take turns in `scratch`.
void sum_to_one(const gpu::LoadedKernel& kernel, LaunchConfig launch, void* in, int n, std::array<void*, 2> scratch,
                void* total, cudaStream_t stream) {
    const bool loops = launch.grid.count() * launch.block.x < static_cast<u64>(n);
    while (n > 1) {
        void* out = launch.grid.x == 1 ? total : scratch[0];
        std::array<void*, 3> arguments{static_cast<void*>(&in), static_cast<void*>(&out), &n};
        kernel.launch(launch, arguments, stream);
        in = out;
        n = static_cast<int>(launch.grid.x);
        launch.grid.x = loops ? 1 : static_cast<u32>(divide_up(launch.grid.x, launch.block.x));
        std::swap(scratch[0], scratch[1]);
    }
}

void compare_sums(Launcher& launcher, gpu::Stopwatch& watch) {
    constexpr int n = 1 << 28;
    constexpr u32 block = 256;
    const auto launch_of = [&](const char* variant) {
        return launch_at_size(launcher, "reduction", variant, n, {block});
    };
    const gpu::CudaBuffer values = uploaded(launch_of("tuned")->buffer(0), watch.stream());
    std::array<gpu::CudaBuffer, 3> buffers;
    const std::array scratch{buffers[0].reserve(sizeof(int) * n / block), buffers[1].reserve(sizeof(int) * n / block)};
    auto* total = static_cast<int*>(buffers[2].reserve(sizeof(int)));

    size_t scratch_bytes = sizeof(int) * n / block;
    const auto cub = [&] {
        WARPLENS_CUDA(cub_sum(scratch[0], scratch_bytes, static_cast<int*>(values.get()), total, n, watch.stream()));
    };
    const auto [best, right] = time_and_result(watch, cub, total, sizeof(int));
    const double gigabytes = 1e-9 * sizeof(int) * n;
    fmt::print("A sum of 2^28 integers: CUB's DeviceReduce reads {:.0f} GB/s.\n", gigabytes / best);
    for (const char* variant : {"interleaved", "strided", "sequential", "shuffle", "tuned"}) {
        const LaunchPtr bound = launch_of(variant);
        const gpu::LoadedKernel kernel(launcher.device(), bound->kernel->ptx, bound->kernel->flat.symbol);
        const auto ours = [&] { sum_to_one(kernel, bound->launch(), values.get(), n, scratch, total, watch.stream()); };
        const auto [seconds, result] = time_and_result(watch, ours, total, sizeof(int));
        if (result != right) throw SystemError(fmt::format("{} differs from CUB", variant));
        fmt::print("{:<12} {:>6.0f} GB/s  {:>5.1f}% of CUB\n", variant, gigabytes / seconds, 100 * best / seconds);
    }
}

}  // namespace

void algorithm_benchmark() {
    Launcher launcher(BackendChoice::gpu);
    Profiler profiler(launcher);
    fmt::print("{}\n", launcher.device().name);
    compare_sums(launcher, profiler.stopwatch());
    compare_products(launcher, profiler.stopwatch());
}

}  // namespace warplens::benchmarks
