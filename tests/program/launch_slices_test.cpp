// Small launches on a large array get only a slice of it, which must change nothing but their time.
#include "program/memory/launch_slices.h"

#include "core/finding.h"
#include "program/compile/build.h"
#include "program/native/run_program.h"
#include "support/launches.h"

namespace warplens::testing {
namespace {

/// The host does all that the kernels do, in a copy of its own. The seed picks each launch's place and kind.
constexpr const char* source = R"(#include <cstdio>
#include <cstdlib>
#include <vector>
struct Cell { int x, y, z; };
__global__ void add(int* p, int at, int value) { p[at + threadIdx.x] += value; }
__global__ void fill(Cell* out, const int* in) { out[threadIdx.x] = {in[threadIdx.x], 1, 2}; }
__global__ void follow(int** table, int at) { table[at][threadIdx.x] += 1; }
int main(int, char** argv) {
  srand(atoi(argv[1]));
  const int n = 1 << 17, parts = 300, mistake = atoi(argv[2]);
  std::vector<int> mine(n), seen(n), firsts(32 * parts);
  std::vector<int*> pointers(n / 8);
  int *data, **table, *other[2]; Cell* cells; cudaStream_t streams[2];
  cudaMalloc(&data, 4 * n); cudaMemset(data, 0, 4 * n); cudaMalloc(&cells, sizeof(Cell) * 32 * parts);
  for (int*& p : other) { cudaMallocManaged(&p, 128); cudaMemset(p, 0, 128); }
  for (int i = 0; i < n / 8; i++) pointers[i] = other[i / 100 % 2];
  cudaMalloc(&table, n); cudaMemcpy(table, pointers.data(), n, cudaMemcpyHostToDevice);
  for (auto& stream : streams) cudaStreamCreate(&stream);
  for (int part = 0, at = 0, step = 32; part < parts; part++) {
    if (rand() % 40 == 0) step = rand() % 60000 - 30000;
    at = (at + step + n - 32) % (n - 32);
    const int by_pointer = part / 50 % 2 ? at : 0;
    add<<<1, 32>>>(data + by_pointer, at - by_pointer, part);
    fill<<<1, 32>>>(cells + 32 * part, data + at);
    follow<<<1, 32>>>(table, part);
    for (int t = 0; t < 32; t++) firsts[32 * part + t] = mine[at + t] += part;
  }
  for (int part = 0; part < 20; part++) add<<<1, 32, 0, streams[part % 2]>>>(data, n - 640 + 32 * part, 0);
  if (mistake == 1) add<<<1, 32>>>(data, n - 31, 0);
  if (mistake == 2) for (auto stream : streams) add<<<1, 32, 0, stream>>>(data, n - 700, 1);
  std::vector<Cell> filled(32 * parts);
  cudaMemcpy(seen.data(), data, 4 * n, cudaMemcpyDeviceToHost);
  cudaMemcpy(filled.data(), cells, sizeof(Cell) * 32 * parts, cudaMemcpyDeviceToHost);
  int wrong = (seen != mine) + (other[0][31] != 200) + (other[1][0] != 100);
  for (int i = 0; i < 32 * parts; i++) wrong += filled[i].x != firsts[i] || filled[i].z != 2;
  cudaFree(data); cudaFree(cells); cudaFree(table); cudaFree(other[0]); cudaFree(other[1]);
  return wrong;
})";

ON_EACH_BACKEND(Slices);

TEST_P(Slices, GiveTheValuesAndFindingsOfTheWholeArrays) {
    const ProgramSource program{.files = {{"slices.cu", source, {}}}};
    const BuiltProgram built = build_program(program, {});
    const auto run_with = [&](int seed, int mistake) {
        return run_program(launcher(), program, built, {.arguments = {std::to_string(seed), std::to_string(mistake)}});
    };
    for (const int seed : {1, 2, 3}) {
        const ProgramTrace trace = run_with(seed, 0);
        EXPECT_EQ(trace.exit_status, 0) << seed;
        EXPECT_TRUE(trace.findings.empty()) << trace.findings.front().message;
    }
    EXPECT_MENTIONS(run_with(1, 1).findings.at(0).message.str(), "data[131072]");
    const ProgramFinding race = run_with(1, 2).findings.at(0);
    EXPECT_EQ(race.kind, FindingKind::stream_race);
    EXPECT_MENTIONS(race.message.str(), "data[130372]");
}

TEST(LaunchSlices, FollowALaunchToAnyPlaceAndDoNotGrowWithTheArray) {
    struct NoHost : Host {
        void read(u64, std::span<u8>) override {}
        void write(u64, std::span<const u8>, std::span<const u8>) override {}
        HostRange inspect(u64, u64) override { return {}; }
        void map(u64, u64) override {}
        void unmap(u64, u64) override {}
        void protect(u64, u64, Protection) override {}
        void watch(u64, u64, bool) override {}
        void print(std::string_view, bool) override {}
    } host;
    Launcher& launcher = emulator_launcher();
    const KernelPtr kernel = launcher.kernels().get(
        {.file_name = "k.cu", .text = "__global__ void k(int* p) { p[threadIdx.x] = 1; }"}, Build::traced);
    for (const u64 bytes : {u64{1} << 20, u64{1} << 30}) {
        ProgramTrace trace;
        ProgramMemory memory(host, trace);
        const AllocationId id =
            memory.allocate({.name = "data", .shape = {Scalar::i32, 1, bytes / 4}}, {.bytes = bytes});
        LaunchSlices slices(memory);
        const auto launch_at = [&](u64 offset) {
            const u64 pointer = memory[id].address + offset;
            const std::vector<SharedBytes> arguments{
                std::make_shared<Bytes>(std::span(reinterpret_cast<const u8*>(&pointer), sizeof pointer))};
            return slices.try_launch(&host, {pointer}, [&](std::vector<Allocation> allocations) {
                EXPECT_LT(allocations.at(0).shape.bytes(), 10'000);
                return launcher.run(launcher.bind(
                    {.launch = {{1}, {32}},
                     .recorded = std::make_shared<RecordedLaunch>(kernel, arguments, std::move(allocations))}));
            });
        };
        slices.launched(&host, {std::make_shared<Footprint>(id, Runs{}, Runs{{0, 128}})}, 128);
        for (const u64 offset : {u64{128}, bytes / 2, bytes - 128}) {
            const std::optional<RunResult> result = launch_at(offset);
            ASSERT_TRUE(result.has_value());
            EXPECT_EQ(footprints_of(*result, memory).at(0)->written, (Runs{{offset, offset + 128}}));
        }
        EXPECT_FALSE(launch_at(bytes - 4).has_value());
    }
}

}  // namespace
}  // namespace warplens::testing
