// `warplens exec` beside nvcc's own time, and the memory that a long trace takes.
#include <fmt/format.h>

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

void time_verdicts() {
    constexpr int rounds = 5;
    const platform::TemporaryFolder scratch;
    const std::filesystem::path nvcc = platform::find_nvcc().value_or("nvcc");
    const std::string program = (std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warplens").string();
    const std::vector<std::string> exec{
        "env", "XDG_CACHE_HOME=" + scratch.path().string(), program, "exec", "small.cu", "--", "1"};
    std::vector<double> compiling;
    std::vector<double> changed;
    std::vector<double> unchanged;
    for (int round = 0; round < rounds; ++round) {
        write_file(scratch.path() / "small.cu", fmt::format("{}// Edit {}\n", source, round));
        compiling.push_back(seconds_of(
            {"env", "PATH=" + nvcc.parent_path().string() + ":/usr/bin:/bin", "nvcc", "small.cu"}, scratch.path()));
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
    launcher.draw_nothing();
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
    time_queued_launches();
    measure_trace(100'000);
}

}  // namespace warplens::benchmarks
