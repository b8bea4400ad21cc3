// The parallel run, on any number of cores, against the serial run.
#include "support/launches.h"

namespace warplens::testing {
namespace {

void expect_same(const AccessMaps& maps, const AccessMaps& exact) {
    ASSERT_EQ(maps.data.size(), exact.data.size());
    for (size_t plane = 0; plane < exact.data.size(); ++plane)
        EXPECT_TRUE(std::ranges::equal(maps.data[plane].as<u8>(), exact.data[plane].as<u8>())) << "plane " << plane;
    EXPECT_EQ(maps.threads_idle, exact.threads_idle);
}

void expect_totals_match_maps(const BoundLaunch& bound, const AccessMaps& maps) {
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const auto writes = maps.data[map_index(buffer, MapKind::writes)].as<WriteRecord>();
        const auto reads = maps.data[map_index(buffer, MapKind::reads)].as<ReadRecord>();
        BufferTotals added{};
        for (u64 index = 0; index < writes.size(); ++index)
            add_record(added, writes[index], reads[index], index, bound.buffer(buffer).shape.count);
        EXPECT_EQ(std::memcmp(&added, &maps.totals[buffer], sizeof added), 0) << bound.buffer(buffer).name;
    }
}

/// Returns whether the parallel run took the launch.
bool expect_one_result(const LaunchSpec& spec) {
    const LaunchPtr launch = emulator_launcher().bind(spec);
    const RunResult exact = emulator_launcher().check(launch, {.serial_only = true});
    const auto told = [](const CheckReport& report) {
        std::string words;
        for (const Finding& finding : report.findings) words += fmt::format("{} {}\n", finding.message, finding.count);
        for (const auto& [key, count] : report.traffic)
            words += fmt::format("{} {} {} {}\n", key.first, count.requests, count.transactions, count.bytes_used);
        return words;
    };
    for (const u32 cores : {1, 5}) {
        const RunResult checked = emulator_launcher().check(launch, {.cores = cores});
        EXPECT_EQ(told(checked.report), told(exact.report));
        expect_same(checked.maps, exact.maps);
        expect_same(emulator::EmulatorBackend().run(*launch, {.cores = cores}), exact.maps);
        expect_totals_match_maps(*launch, checked.maps);
    }
    return !launch->refusal && emulator_launcher().check(launch, {.cores = 3}).report.used_cores;
}

bool is_quick(const std::string& body) {
    SCOPED_TRACE(body);
    return expect_one_result(kernel_spec(
        "__device__ int table[4] = {1, 2, 3, 4};\n__global__ void k(int* in, int* out) { __shared__ int s[96];\n"
        "int t = threadIdx.x, i = blockIdx.x * 96 + t;\n" +
            body + "\n}",
        {50}, {96}, {{"in", "i32[4800]=random"}, {"out", "i32[4800]"}}));
}

TEST(Cores, EveryLessonGivesOneResult) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            SCOPED_TRACE(lesson->id + " " + lesson->variants[variant].id);
            const bool quick = expect_one_result(spec_of(open_variant(lesson, variant)));
            EXPECT_TRUE(quick || lesson->variants[variant].id != "tuned");
        }
    }
}

TEST(Cores, ShareIndependentBlocks) {
    EXPECT_TRUE(is_quick("out[i] = in[(i * 7) % 4800] + in[t] + table[t % 4];"));
    EXPECT_TRUE(is_quick("out[i] = 1; out[i] += in[i]; in[i] = 0;"));
    EXPECT_TRUE(
        is_quick("s[t] = in[i]; __syncthreads(); if (t < 48) s[t] += s[t + 48]; __syncthreads(); out[i] = s[0];"));
    EXPECT_TRUE(is_quick("if (i % 500 == 499) return; __syncthreads(); out[i] = i;"));
    EXPECT_TRUE(is_quick("int a[4]; for (int k = 0; k < 4; k++) a[(k + t) % 4] = k; out[i] = a[in[i] % 4] + 1;"));
    EXPECT_TRUE(is_quick("struct Big { int a[12]; }; auto none = []() -> Big { return {}; }; out[i] = none().a[3];"));
    EXPECT_TRUE(is_quick("if (i % 4 == 0) *(int4*)(out + i) = *(int4*)(in + i);"));
}

TEST(Cores, LeaveAnyDoubtToTheExactRun) {
    for (const std::string body :
         {"out[i] = i > 0 ? out[i - 1] : 0;", "out[i == 4799 ? 0 : i] = i;", "atomicAdd(&in[t], 1); out[i] = 0;",
          "out[i] += 1;", "out[i] = in[i + 1];", "((char*)out)[4 * i] = 1; in[i] = out[i];",
          "s[t] = t; out[i] = s[95 - t];", "if (t > 0 || blockIdx.x < 49) s[t] = t; __syncthreads(); out[i] = s[0];",
          "s[t] = t; __syncthreads(); out[i] = s[0]; if (t == 95) s[0] = 1;",
          "int a[4]; a[t % 4] = 1; out[i] = a[in[i] % 4] + 1;", "int v; if (i < 4799) v = 1; out[i] = v + 1;",
          "printf(\"%d\", i); out[i] = 0;", "out[i] = 0; while (i == 4000) {}", "table[0] = i; out[i] = 0;"}) {
        EXPECT_FALSE(is_quick(body)) << body;
    }
}

}  // namespace
}  // namespace warplens::testing
