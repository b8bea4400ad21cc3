// Memory that outlives a launch, and arguments that share it.
#include "core/finding.h"
#include "support/launches.h"

namespace warplens::testing {

namespace {

constexpr const char* shift_left = R"(__global__ void k(const int* in, int* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i + 1 < n) out[i] = in[i + 1];
})";

ON_EACH_BACKEND(Memory);

TEST_P(Memory, TwoArgumentsInOneAllocationRace) {
    EXPECT_EQ(kinds_of(run(
                  kernel_spec(shift_left, {2}, {32}, {{"in", "i32[64]=iota"}, {"out", "i32[64]=zeros"}, {"n", "64"}}))),
              Kinds{});

    const RunResult result =
        run(kernel_spec(shift_left, {2}, {32}, {{"in", "@out"}, {"out", "i32[64]=iota"}, {"n", "64"}}));
    EXPECT_EQ(kinds_of(result), Kinds{"race"});
    EXPECT_EQ(result.bound().buffers.size(), 1);
    EXPECT_EQ(totals_of(result, "in").reads, 63);
    EXPECT_EQ(totals_of(result, "in").writes, 63);
    EXPECT_EQ(launch_line(result.bound()), "k<<<2, 32>>>(out, out, 64)");
}

TEST_P(Memory, AWriteThroughOnePointerMakesTheWholeAllocationWritable) {
    // The allocation is named after the const parameter here, and its two halves do not overlap.
    const RunResult result =
        run(kernel_spec(shift_left, {1}, {4}, {{"in", "i32[8]=iota"}, {"out", "@in+4"}, {"n", "4"}}));
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_EQ(values_of(result, "in"), (std::vector<double>{0, 1, 2, 3, 1, 2, 3, 7}));

    const RunResult past =
        run(kernel_spec(shift_left, {1}, {4}, {{"in", "i32[8]=iota"}, {"out", "@in+6"}, {"n", "4"}}));
    EXPECT_MENTIONS(past.report.findings.at(0).message, "writes in[8]");
}

TEST_P(Memory, OutlivesALaunchAndKnowsWhatIsStillUnset) {
    DeviceMemory memory;
    const AllocationId id = memory.allocate({.name = "d", .shape = {Scalar::i32, 1, 8}});
    const auto launch = [&](const std::string& body, u32 threads) {
        const LaunchSpec spec = kernel_spec("__global__ void k(int* p) { int t = threadIdx.x; " + body + " }", {1},
                                            {threads}, {{"p", "@d"}});
        RunResult result = launcher().run(launcher().bind(spec, memory));
        EXPECT_EQ(result.maps.backend == BackendKind::gpu, on_gpu());
        store_results(result, memory);
        return result;
    };
    launch("p[t] = t + 1;", 4);
    EXPECT_EQ(kinds_of(launch("p[t] *= 10;", 4)), Kinds{});
    EXPECT_EQ(memory[id].contents->as<i32>()[3], 40);
    EXPECT_FALSE(memory[id].is_all_set());
    EXPECT_EQ(count_of(launch("p[t] += 1;", 8), FindingKind::uninitialized_read), 4);

    memory.release(id);
    EXPECT_EQ(count_of(launch("p[t] = 0;", 2), FindingKind::out_of_bounds), 2);
}

TEST_P(Memory, APointerStoredByOneKernelWorksInAnother) {
    DeviceMemory memory;
    const auto launch = [&](const std::string& source, const Arguments& arguments) {
        RunResult result = launcher().run(launcher().bind(kernel_spec(source, {1}, {1}, arguments), memory));
        store_results(result, memory);
        return result;
    };
    launch("__global__ void k(int* data, long long* slot) { *slot = (long long)(data + 2); }",
           {{"data", "i32[4]=zeros"}, {"slot", "i64[1]"}});
    const RunResult result = launch(
        "__global__ void k(const long long* s) { __shared__ int t[2]; t[0] = 7; *(int*)*s = t[0]; }", {{"s", "@slot"}});
    EXPECT_EQ(kinds_of(result), Kinds{});
    EXPECT_EQ(memory[memory.find("data").value()].contents->as<i32>()[2], 7);
}

TEST(Pointers, MustNameABuffer) {
    const auto refusal = [](const Arguments& arguments) {
        return refusal_of([&] { emulator_launcher().bind(kernel_spec(shift_left, {1}, {1}, arguments)); });
    };
    EXPECT_MENTIONS(refusal({{"in", "@other"}, {"out", "i32[4]"}, {"n", "4"}}), "points into 'other'");
    EXPECT_MENTIONS(refusal({{"in", "@out"}, {"out", "@in"}, {"n", "4"}}), "no argument of that name is a buffer");
    EXPECT_MENTIONS(refusal({{"in", "i32[4]"}, {"out", "i32[4]"}, {"n", "@in"}}), "takes a number");
}

}  // namespace

}  // namespace warplens::testing
