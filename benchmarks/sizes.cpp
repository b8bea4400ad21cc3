// Textbook sizes with no GPU. Each figure is a ratio between two pieces of work in this one run.
#include <fmt/format.h>

#include "base/files.h"
#include "core/inputs/notation.h"
#include "platform/paths.h"
#include "platform/private_files.h"
#include "process.h"
#include "program/native/run_program.h"
#include "support.h"
#include "timing/measurement.h"

namespace warplens::benchmarks {
namespace {

constexpr u32 block = 256;

/// The body has i, `in` with numbers below 100, `out`, which is unset, and 100 zeros in `bins`.
struct Work {
    std::string body;
    u32 elements = 0;
    u32 block_threads = block;
    u32 spare_blocks = 0;
};

Usage measure(Launcher& launcher, const Work& work, RunControl control = {}) {
    const std::string array = fmt::format("i32[{}]", work.elements);
    const std::string source =
        "__global__ void k(const int* in, int* out, int* bins, float* sum) { int i = blockIdx.x * blockDim.x + "
        "threadIdx.x; " +
        work.body + " }";
    const LaunchPtr launch =
        launcher.bind({.code = {.file_name = "k.cu", .text = source},
                       .launch = {{work.elements / work.block_threads + work.spare_blocks}, {work.block_threads}},
                       .arguments = {{"in", parse_argument(array + "=random")},
                                     {"out", parse_argument(array)},
                                     {"bins", parse_argument("i32[100]=zeros")},
                                     {"sum", parse_argument("f32[1]=zeros")}}});
    control.goal = Goal::checks;
    const auto run = [&] {
        const auto start = Clock::now();
        launcher.run(launch, control);
        return seconds_since(start);
    };
    std::vector<double> seconds(7);
    std::ranges::generate(seconds, run);
    return {true, summarise(seconds).median, 0, peak_bytes_of(run)};
}

void print_ratio(std::string_view what, double seconds, std::string_view against, double baseline) {
    fmt::print("{:<52}{:>10}{:>7.2f} times {} ({})\n", what, format_seconds(seconds), seconds / baseline, against,
               format_seconds(baseline));
}

void time_checks(Launcher& launcher) {
    constexpr u32 large = 1U << 23;
    const std::string copy = "out[i] = in[i];";
    const std::string histogram = "atomicAdd(&bins[in[i]], 1);";
    const std::vector<std::pair<std::string, Work>> cases{
        {"a histogram with atomics", {histogram, large}},
        {"one in shared memory",
         {"__shared__ int s[100]; int t = threadIdx.x; if (t < 100) s[t] = 0; __syncthreads(); atomicAdd(&s[in[i]], "
          "1); __syncthreads(); if (t < 100) atomicAdd(&bins[t], s[t]);",
          large}},
        {"a sum of floats with atomics", {"atomicAdd(sum, 0.1f * in[i]);", large}},
        {"the copy with one stray block", {copy, large, block, 1}},
        {"the copy with one printf", {copy + "if (i == 5) printf(\"hi\");", large}},
        {"a race in shared memory (exact checks)",
         {"__shared__ int s[256]; s[threadIdx.x] = in[i]; out[i] = s[255 - threadIdx.x];", large}},
        {"a histogram with no atomics (one core)", {"bins[in[i]] += 1;", large}}};
    for (const auto& [name, work] : cases) {
        const double baseline = measure(launcher, {copy, large}).seconds;
        print_ratio(name, measure(launcher, work).seconds, "a copy of 2^23", baseline);
    }
    constexpr u32 million = 1'000'192;
    print_ratio("a million blocks of one thread", measure(launcher, {copy, million, 1}).seconds, "blocks of 256",
                measure(launcher, {copy, million}).seconds);
    constexpr double patience_seconds = 3;
    for (const char* threads : {"true", "i >= 9999872"}) {
        print_ratio(
            fmt::format("j += 0 in 10 million threads, where {}", threads),
            measure(launcher, {fmt::format("for (int j = 0; j < 4; j += !({})) out[i] = j;", threads), 10'000'128})
                .seconds,
            "the limit", patience_seconds);
    }
    for (const auto& [name, body, coverage] : {std::tuple{"copy", copy, Coverage::all},
                                               {"histogram", histogram, Coverage::all},
                                               {"sampled copy", copy, Coverage::sample}}) {
        const Usage small = measure(launcher, {body, large / 2}, {.coverage = coverage});
        const Usage tenfold = measure(launcher, {body, 5 * large}, {.coverage = coverage});
        fmt::print("{}, ten times the elements: {:.1f} times the time, {:.1f} times the memory\n", name,
                   tenfold.seconds / small.seconds,
                   static_cast<double>(tenfold.peak_bytes) / static_cast<double>(small.peak_bytes));
    }
}

constexpr const char* product_setup = R"(#include <cstdio>
#include <cstdlib>
int main(int, char** argv) {
  int n = atoi(argv[1]);
  size_t bytes = sizeof(float) * n * n;
  float *a = (float*)malloc(bytes), *b = (float*)malloc(bytes), *c = (float*)malloc(bytes);
  for (int i = 0; i < n * n; i++) { a[i] = i % 7; b[i] = i % 5; }
)";
constexpr const char* on_host = R"(for (int y = 0; y < n; y++) for (int x = 0; x < n; x++) {
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
  }
  printf("%f\n", c[n * n - 1]);
})";
constexpr const char* product_kernel = R"(__global__ void product(const float* a, const float* b, float* c, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int k = 0; k < n; k++) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}
)";
constexpr const char* on_device = R"(float *da, *db, *dc;
  cudaMalloc(&da, bytes); cudaMalloc(&db, bytes); cudaMalloc(&dc, bytes);
  cudaMemcpy(da, a, bytes, cudaMemcpyHostToDevice); cudaMemcpy(db, b, bytes, cudaMemcpyHostToDevice);
  product<<<dim3((n + 15) / 16, (n + 15) / 16), dim3(16, 16)>>>(da, db, dc, n);
  cudaMemcpy(c, dc, bytes, cudaMemcpyDeviceToHost);
  printf("%f\n", c[n * n - 1]);
  cudaFree(da); cudaFree(db); cudaFree(dc);
})";

/// Whole processes, from start to end. The program has been compiled before.
void time_product() {
    const platform::TemporaryFolder scratch;
    write_file(scratch.path() / "loop.cpp", std::string(product_setup) + on_host);
    write_file(scratch.path() / "product.cu", std::string(product_kernel) + product_setup + on_device);
    const auto seconds_of = [&](const std::vector<std::string>& command, size_t rounds) {
        std::vector<double> seconds(rounds);
        for (double& time : seconds) {
            const Usage usage = run_program(command, scratch.path().string());
            if (!usage.succeeded) throw SystemError("cannot run " + command.front());
            time = usage.seconds;
        }
        return summarise(seconds).median;
    };
    const std::string program = (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warplens").string();
    const auto exec = [&](const char* options, int size) {
        return std::vector<std::string>{
            "sh", "-c", fmt::format(R"("$0" exec product.cu --backend emulator {} -- {} 2>/dev/null)", options, size),
            program};
    };
    seconds_of(
        {(platform::find_nvcc().value_or("nvcc").parent_path() / "g++").string(), "-O2", "loop.cpp", "-o", "loop"}, 1);
    seconds_of(exec("", 16), 1);
    const double baseline = seconds_of({"./loop", "1000"}, 5);
    const double sampled = seconds_of(exec("", 1000), 5);
    print_ratio("exec of a 1000x1000 product", sampled, "the -O2 triple loop", baseline);
    print_ratio("the same with --check-all", seconds_of(exec("--check-all", 1000), 1), "the -O2 triple loop", baseline);
    print_ratio("ten times the work, at 2154x2154", seconds_of(exec("", 2154), 1), "the 1000x1000 product", sampled);
}

}  // namespace

void size_benchmark() {
    Launcher launcher(BackendChoice::emulator);
    launcher.set_drawn(false);
    time_checks(launcher);
    time_product();
}

}  // namespace warplens::benchmarks
