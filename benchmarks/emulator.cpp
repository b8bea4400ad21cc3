// The emulator with every check on, beside Oclgrind with --data-races on the same kernels.
#include <fmt/format.h>

#include <thread>

#include "backends/launcher.h"
#include "base/files.h"
#include "core/inputs/notation.h"
#include "process.h"
#include "support.h"
#include "timing/measurement.h"

namespace warplens::benchmarks {
namespace {

/// One body serves both languages.
constexpr const char* as_cuda = R"(#define KERNEL __global__
#define GLOBAL
#define LOCAL __shared__
#define BARRIER __syncthreads()
#define TX threadIdx.x
#define TY threadIdx.y
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
)";
constexpr const char* as_opencl = R"(#define KERNEL kernel
#define GLOBAL global
#define LOCAL local
#define BARRIER barrier(CLK_LOCAL_MEM_FENCE)
#define TX get_local_id(0)
#define TY get_local_id(1)
#define X get_global_id(0)
#define Y get_global_id(1)
)";
constexpr const char* signature = "KERNEL void k(GLOBAL const float* a, GLOBAL const float* b, GLOBAL float* c, int n)";

struct Case {
    std::string_view name;
    std::string_view body;
    u32 n = 0;
    Dim3 block;

    [[nodiscard]] Dim3 threads() const { return {n, block.y > 1 ? n : 1}; }
};

constexpr Case add{"vector add", "{ int i = X; if (i < n) c[i] = a[i] + b[i]; }", 1U << 20, {256}};
constexpr Case stencil{"stencil, radius 3",
                       R"({
    LOCAL float tile[262];
    int t = TX, i = X;
    tile[t + 3] = a[i];
    if (t < 3) {
        tile[t] = i >= 3 ? a[i - 3] : 0;
        tile[t + 259] = i + 256 < n ? a[i + 256] : 0;
    }
    BARRIER;
    float sum = 0;
    for (int k = 0; k < 7; k++) sum += tile[t + k];
    c[i] = sum;
})",
                       1U << 20,
                       {256}};
constexpr Case product{"tiled matrix product",
                       R"({
    LOCAL float left[16][16];
    LOCAL float right[16][16];
    int x = X, y = Y;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[TY][TX] = a[y * n + start + TX];
        right[TY][TX] = b[(start + TY) * n + x];
        BARRIER;
        for (int k = 0; k < 16; k++) sum += left[TY][k] * right[k][TX];
        BARRIER;
    }
    c[y * n + x] = sum;
})",
                       256,
                       {16, 16}};

Usage in_warplens(Launcher& launcher, const Case& test, RunControl control = {}) {
    const Dim3 threads = test.threads();
    const std::string buffer = fmt::format("f32[{}]", threads.count());
    const auto launch =
        launcher.bind({.code = {.file_name = "k.cu", .text = as_cuda + (signature + std::string(test.body))},
                       .launch = {{threads.x / test.block.x, threads.y / test.block.y}, test.block},
                       .arguments = {{"a", parse_argument(buffer + "=ones")},
                                     {"b", parse_argument(buffer + "=iota")},
                                     {"c", parse_argument(buffer)},
                                     {"n", std::to_string(test.n)}}});
    control.goal = Goal::checks;
    const auto run = [&] {
        const auto start = Clock::now();
        if (!launcher.run(launch, control).report.findings.empty())
            throw SystemError(std::string(test.name) + " has findings");
        return seconds_since(start);
    };
    std::vector<double> seconds(11);
    std::ranges::generate(seconds, run);
    return {true, summarise(seconds).median, 0, peak_bytes_of(run)};
}

Usage run_oclgrind(const Case& test) {
    const std::filesystem::path folder = std::filesystem::temp_directory_path() / "warplens-benchmark";
    std::filesystem::create_directories(folder);
    const Dim3 threads = test.threads();
    write_file(folder / "k.cl", as_opencl + (signature + std::string(test.body)));
    write_file(
        folder / "k.sim",
        fmt::format(
            "k.cl\nk\n{0} {1} 1\n{2} {3} 1\n<size={4} fill=1>\n<size={4} fill=2>\n<size={4} noinit>\n<size=4>\n{5}\n",
            threads.x, threads.y, test.block.x, test.block.y, 4 * threads.count(), test.n));
    const Usage usage = run_program({"oclgrind-kernel", "--data-races", "k.sim"}, folder.string());
    std::filesystem::remove_all(folder);
    return usage;
}

/// Less what a launch of one block takes, which is starting up and compiling.
Usage in_oclgrind(const Case& test) {
    const Usage start_up = run_oclgrind({test.name, test.body, test.block.x, test.block});
    const Usage whole = run_oclgrind(test);
    return {whole.succeeded, whole.seconds - start_up.seconds, 0, whole.peak_bytes - start_up.peak_bytes};
}

}  // namespace

void emulator_benchmark() {
    Launcher launcher(BackendChoice::emulator);
    launcher.set_drawn(false);
    Launcher drawing(BackendChoice::emulator);
    fmt::print("{} cores\n{:<22}{:>10}{:>10}{:>10}{:>10}{:>10}{:>10}{:>11}{:>8}\n", std::thread::hardware_concurrency(),
               "", "warplens", "memory", "drawn", "one core", "exact run", "Oclgrind", "memory", "ratio");
    for (const Case& test : {add, stencil, product}) {
        const Usage other = in_oclgrind(test);
        const Usage ours = in_warplens(launcher, test);
        fmt::print("{:<22}{:>10}{:>7} MB{:>10}{:>10}{:>10}", test.name, format_seconds(ours.seconds),
                   ours.peak_bytes / 1000000, format_seconds(in_warplens(drawing, test).seconds),
                   format_seconds(in_warplens(launcher, test, {.cores = 1}).seconds),
                   format_seconds(in_warplens(launcher, test, {.serial_only = true}).seconds));
        if (other.succeeded) {
            fmt::print("{:>10}{:>8} MB{:>7.0f}x\n", format_seconds(other.seconds), other.peak_bytes / 1000000,
                       other.seconds / ours.seconds);
        } else {
            fmt::print("  oclgrind-kernel does not run: install the package oclgrind\n");
        }
    }
    for (const Case& test : {add, stencil}) {
        const Usage small = in_warplens(launcher, test);
        const Usage large = in_warplens(launcher, {test.name, test.body, 10 * test.n, test.block});
        fmt::print("{}, ten times the elements: {:.1f} times the time, {:.1f} times the memory\n", test.name,
                   large.seconds / small.seconds,
                   static_cast<double>(large.peak_bytes) / static_cast<double>(small.peak_bytes));
    }
}

}  // namespace warplens::benchmarks
