// `warplens exec` beside nvcc's own time, and the memory that a long trace takes.
#include <fmt/format.h>

#include <sstream>

#include "base/files.h"
#include "platform/paths.h"
#include "platform/private_files.h"
#include "process.h"
#include "program/native/run_program.h"
#include "support.h"

namespace warplens::benchmarks {
namespace {

constexpr const char* source = R"(#include <cstdio>
#include <cstdlib>
__global__ void step(int* p) { p[threadIdx.x] += 1; }
int main(int, char** argv) {
  int host[256] = {}, *p;
  cudaMalloc(&p, sizeof host);
  cudaMemcpy(p, host, sizeof host, cudaMemcpyHostToDevice);
  for (int i = 0; i < atoi(argv[1]); ++i) step<<<1, 256>>>(p);
  cudaMemcpy(host, p, sizeof host, cudaMemcpyDeviceToHost);
  printf("%d\n", host[0]);
  cudaFree(p);
}
)";

double seconds_of(const std::vector<std::string>& command, const std::filesystem::path& folder) {
    const Usage usage = run_program(command, folder.string());
    if (!usage.succeeded) throw SystemError("cannot run " + command.front());
    return usage.seconds;
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

std::string warplens_program() {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warplens";
}

std::vector<std::string> nvcc_on(const std::string& file) {
    const std::filesystem::path nvcc = platform::find_nvcc().value_or("nvcc");
    return {"env", "PATH=" + nvcc.parent_path().string() + ":/usr/bin:/bin", "nvcc", file};
}

void time_verdicts() {
    constexpr int rounds = 5;
    const platform::TemporaryFolder scratch;
    const std::vector<std::string> exec{
        "env", "XDG_CACHE_HOME=" + scratch.path().string(), warplens_program(), "exec", "small.cu", "--", "1"};
    std::vector<double> compiling;
    std::vector<double> changed;
    std::vector<double> unchanged;
    for (int round = 0; round < rounds; ++round) {
        write_file(scratch.path() / "small.cu", fmt::format("{}// Edit {}\n", source, round));
        compiling.push_back(seconds_of(nvcc_on("small.cu"), scratch.path()));
        changed.push_back(seconds_of(exec, scratch.path()));
        unchanged.push_back(seconds_of(exec, scratch.path()));
    }
    const double baseline = median_of(compiling);
    fmt::print("nvcc alone: {:.2f} s\n", baseline);
    for (const auto& [name, seconds] : {std::pair{"first ever", changed.front()},
                                        {"after an edit", median_of(changed)},
                                        {"unchanged", median_of(unchanged)}})
        fmt::print("exec, {}: {:.2f} s, {:.2f} times nvcc's\n", name, seconds, seconds / baseline);
}

/// Loops that courses time against a kernel. The program writes each one's name and seconds to a file.
constexpr const char* host_loops = R"(#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>
int main() {
  const int n = 1 << 23, side = 320;
  float *a = new float[n], *b = new float[n], *c = new float[n];
  for (int i = 0; i < n; i++) a[i] = b[i] = c[i] = i * 7919L % 1000;
  std::vector<float> v(a, a + n / 8), grown;
  FILE* times = fopen("times", "w");
  auto time = [&](const char* name, auto loop) {
    auto start = std::chrono::steady_clock::now();
    loop();
    fprintf(times, "%s %f\n", name, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  };
  time("add", [=] { for (int i = 0; i < n; i++) c[i] = a[i] + b[i]; });
  time("sum", [=] { float sum = 0; for (int i = 0; i < n; i++) sum += a[i]; c[0] = sum; });
  time("stencil", [=] { for (int i = 1; i < n - 1; i++) c[i] = a[i - 1] + a[i] + a[i + 1]; });
  time("sines", [=] { for (int i = 0; i < n; i++) c[i] = sinf(a[i]); });
  time("product", [=] {
    for (int y = 0; y < side; y++)
      for (int x = 0; x < side; x++)
        for (int k = 0; k < side; k++) c[y * side + x] += a[y * side + k] * b[k * side + x];
  });
  time("sort", [&] { std::sort(v.begin(), v.end()); });
  time("push_back", [&] { for (int i = 0; i < n; i++) grown.push_back(a[i]); });
})";

void time_host_loops() {
    constexpr int rounds = 5;
    const platform::TemporaryFolder scratch;
    write_file(scratch.path() / "loops.cu", host_loops);
    seconds_of(nvcc_on("loops.cu"), scratch.path());
    const auto times_from = [&](const std::vector<std::string>& command) {
        seconds_of(command, scratch.path());
        std::istringstream lines(read_file(scratch.path() / "times"));
        std::map<std::string, double> times;
        for (std::string name; lines >> name;) lines >> times[name];
        return times;
    };
    std::map<std::string, std::vector<double>> ratios;
    for (int round = 0; round < rounds; ++round) {
        const std::map<std::string, double> plain = times_from({"./a.out"});
        for (const auto& [name, seconds] : times_from({warplens_program(), "exec", "loops.cu"}))
            ratios[name].push_back(seconds / plain.at(name));
    }
    for (const auto& [name, each] : ratios)
        fmt::print("the host's {}, by its own timer: {:.2f} times a plain build's\n", name, median_of(each));
}

/// With the launches' data kept, as in the window.
void measure_trace(int launches) {
    const ProgramSource program{.files = {{"small.cu", source, {}}}};
    const BuiltProgram built = build_program(program, {});
    Launcher launcher(BackendChoice::emulator);
    const Clock::time_point start = Clock::now();
    u64 made = 0;
    const u64 bytes = peak_bytes_of([&] {
        made = warplens::run_program(launcher, program, built,
                                     {.arguments = {std::to_string(launches)}, .runtime = {.keeps_launches = true}})
                   .launch_count;
    });
    fmt::print("{} launches: {:.1f} s, {} MiB, {:.2f} of 1 GiB\n", made, seconds_since(start), bytes >> 20,
               static_cast<double>(bytes) / (1 << 30));
}

/// Each launch has its own part of one array, which grows with their number.
void time_queued_launches() {
    const ProgramSource program{.files = {{"queued.cu", R"(#include <cstdlib>
__global__ void step(int* p) { p[threadIdx.x] += 1; }
int main(int, char** argv) {
  int launches = atoi(argv[1]), *p;
  cudaStream_t streams[4];
  for (auto& stream : streams) cudaStreamCreate(&stream);
  cudaMalloc(&p, 128L * launches);
  cudaMemset(p, 0, 128L * launches);
  for (int i = 0; i < launches; ++i) step<<<1, 32, 0, streams[i % 4]>>>(p + 32 * (i % 4 * launches / 4 + i / 4));
  cudaFree(p);
})"}}};
    const BuiltProgram built = build_program(program, {});
    Launcher launcher(BackendChoice::emulator);
    launcher.set_drawn(false);
    const auto seconds_for = [&](int launches) {
        const Clock::time_point start = Clock::now();
        warplens::run_program(launcher, program, built, {.arguments = {std::to_string(launches)}});
        return seconds_since(start);
    };
    const double start_up = seconds_for(1);
    const double few = seconds_for(2000) - start_up;
    const double many = seconds_for(20'000) - start_up;
    fmt::print("20,000 queued launches, start-up aside: {:.2f} s, {:.1f} times 2,000\n", many, many / few);
}

}  // namespace

void program_benchmark() {
    time_verdicts();
    time_host_loops();
    time_queued_launches();
    measure_trace(100'000);
}

}  // namespace warplens::benchmarks
