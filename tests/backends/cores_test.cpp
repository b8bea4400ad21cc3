// The emulator's shortcuts, on any number of cores, against a run that takes none.
#include <random>
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"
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

std::string told(const CheckReport& report) {
    std::string words = report.output_truncated ? "truncated\n" : "";
    for (const Finding& finding : report.findings)
        words += fmt::format("{} {} {}\n", finding.message, finding.fix, finding.count);
    for (const auto& [key, count] : report.traffic)
        words += fmt::format("{} {} {} {}\n", key.first, count.requests, count.transactions, count.bytes_used);
    for (const PrintedText& printed : report.output)
        words += fmt::format("{} {}\n", printed.thread, trimmed(printed.text));
    return words;
}

/// A run that checks some blocks or none computes the same values, and tests the same bounds.
void expect_same_values(const RunResult& lean, const RunResult& exact) {
    for (size_t buffer = 0; buffer < exact.bound().buffers.size(); ++buffer) {
        EXPECT_TRUE(std::ranges::equal(lean.maps.values(buffer).as<u8>(), exact.maps.values(buffer).as<u8>()));
        const auto counts = [&](const RunResult& it) {
            return std::tuple(it.maps.totals[buffer].reads, it.maps.totals[buffer].writes,
                              it.maps.totals[buffer].written, it.maps.used[buffer].read.count());
        };
        EXPECT_EQ(counts(lean), counts(exact));
    }
    EXPECT_EQ(count_of(lean, FindingKind::out_of_bounds), count_of(exact, FindingKind::out_of_bounds));
    EXPECT_EQ(lean.maps.threads_idle, exact.maps.threads_idle);
    EXPECT_EQ(lean.report.output.size(), exact.report.output.size());
}

/// Returns whether its blocks could run side by side.
bool expect_one_result(const LaunchSpec& spec) {
    const LaunchPtr launch = emulator_launcher().bind(spec);
    const RunResult exact = emulator_launcher().run(launch, {.goal = Goal::checks, .serial_only = true});

    for (const u32 cores : {1, 5}) {
        const RunResult checked = emulator_launcher().run(launch, {.goal = Goal::checks, .cores = cores});
        EXPECT_EQ(told(checked.report), told(exact.report));
        expect_same(checked.maps, exact.maps);
        expect_same(emulator::EmulatorBackend().run(*launch, {.cores = cores}), exact.maps);
        expect_totals_match_maps(*launch, checked.maps);
        expect_same_values(emulator::check(launch, {.coverage = Coverage::none, .cores = cores}), exact);
    }
    EXPECT_EQ(told(emulator::check(launch, {.is_drawn = false, .cores = 3}).report),
              told(emulator::check(launch).report));
    const RunResult sampled = emulator::check(launch, {.coverage = Coverage::sample, .cores = 4});
    expect_same_values(sampled, exact);
    EXPECT_EQ(told(sampled.report),
              told(emulator::check(launch, {.coverage = Coverage::sample, .serial_only = true}).report));
    for (const std::string& kind : kinds_of(sampled)) EXPECT_TRUE(kinds_of(exact).contains(kind)) << kind;
    return !launch->refusal && emulator_launcher().run(launch, {.goal = Goal::checks, .cores = 3}).report.used_cores;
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

TEST(Cores, LoadEachHalfOfAWarpFromItsOwnPlace) {
    // A round repeats the pattern of the one before, but for the last two kernels, which leave the array or the
    // pattern.
    for (const std::string index : {"k + t", "k", "k + t % 16", "k + t / 16 * 100", "k + (t & 16 ? t : 300)",
                                    "k + (t & 16 ? 7 : t)", "4690 + k + t", "k + t + (k == 9 && t == 31)"}) {
        is_quick("long long sum = 0; for (int k = 0; k < 20; k++) sum += in[" + index + "]; out[i] = sum;");
    }
    is_quick(
        "s[t] = -in[i]; __syncthreads(); long long sum = 0;"
        "for (int k = 0; k < 20; k++) sum += s[k + t % 16]; out[i] = sum >> 32;");
    is_quick(
        "int a[8]; for (int k = 0; k < 8; k++) a[k] = i * k; out[i] = 0; for (int k = 0; k < 8; k++) out[i] += a[k];");
}

TEST(Cores, CountALoopsRoundsAsIfEachWereTested) {
    for (const std::string loop :
         {"int k = 0; k < 600; k++", "int k = t; k < 600; k += 7", "int k = -50; k < t; k += 3",
          "int k = 0; k < 1; k++", "unsigned k = 2147483600u; k < 2147483700u + t; k++",
          "int k = 2147483000; k < 2147483647; k++", "unsigned k = 90; k < 100; k += -1",
          "int k = 0, n = 90; k < n; k++, n -= 2", "int k = 1; k < 900; k += k", "int k = 0; k < 90; k++, k++",
          "int k = 0; !(k < 0); k += 100000000", "int k = i; k < 90000; k += blockDim.x * gridDim.x",
          "int k = 0; k < 700; k += t + 1"}) {
        EXPECT_TRUE(is_quick("if (t == 40) return; unsigned sum = 0; for (" + loop +
                             ") sum = sum * 3 + k + in[k & 63]; out[i] = sum;"));
    }
}

TEST(Cores, FollowIndicesThatGrowEvenlyAsIfEachWereComputed) {
    // Among these are loops that leave the array at either end, lanes with strides of their own, and uneven growth.
    const std::array indices{"k",
                             "t",
                             "k * 96 + t",
                             "t * 40 + k",
                             "4799 + k * -96 + t * -1",
                             "k * t",
                             "k * k",
                             "j",
                             "j + k",
                             "k * 130 + t",
                             "3000 + k * -100",
                             "k * 2 + t / 16",
                             "(k + 1) * (i % 3)",
                             "k * 67108864 + t",
                             "(unsigned)(k * -1 + 20)",
                             "k * 2147483647 + k"};
    std::mt19937 random(33);  // NOLINT(bugprone-random-generator-seed): every run tests the same loops.
    const auto any_of = [&](const auto& choices) { return choices[random() % choices.size()]; };
    for (const std::string index : indices) {
        is_quick(
            fmt::format("if (t == {}) return; unsigned sum = 0; int j = t, k; for (k = 0; k < 45; k++, j += 7) {{ "
                        "sum = sum * 3 + in[{}] + {}[{}]; {} }} out[i] = sum + j + k;",
                        any_of(std::array{40, 99}), index, any_of(std::array{"in", "((char*)in)", "table"}),
                        any_of(indices), any_of(std::array{"", "sum += j;", "out[i] = sum;", "sum += k * 96 + t;"})));
        is_quick(fmt::format("int sum = 0; for (int k = 0, j = 5; k < 45; k++, j += t) sum ^= in[{}]; out[i] = sum;",
                             index));
    }
    is_quick("out[i] = 1; for (int k = 0; k < 45; k++) out[i] = out[i] * 3 + in[k];");
}

TEST(Cores, StopACountedLoopAtTheStepLimitAndAnEndlessOneAroundIt) {
    const auto unchecked = [](const std::string& body, u64 max_steps) {
        LaunchSpec spec = body_spec(body);
        spec.max_steps = max_steps;
        return emulator::check(emulator_launcher().bind(spec), {.coverage = Coverage::none});
    };
    const std::string loop = "for (int k = 0; k < 5000; k++) out[t] = k + 1;";
    EXPECT_EQ(values_of(unchecked(loop, 5000), "out")[0], 5000);
    const RunResult stopped = unchecked(loop, 3000);
    EXPECT_EQ(kinds_of(stopped), Kinds{"step-limit"});
    EXPECT_EQ(values_of(stopped, "out")[0], 3001);
    const RunResult endless = unchecked("for (int j = 0; j < 9; j += 0) " + loop, 1'000'000);
    ASSERT_EQ(kinds_of(endless), Kinds{"step-limit"});
    EXPECT_MENTIONS(endless.report.findings[0].message, "never leaves the loop");
}

TEST(Cores, KeepGoingThroughAtomicsWhoseResultIsUnused) {
    for (const std::string body :
         {"atomicAdd(&in[t], 1); out[i] = 0;", "atomicMax(&table[i % 3], i); atomicXor(&table[3], in[i]); out[i] = 0;",
          "atomicAdd((float*)table, 0.1f * in[i]); out[i] = 0;",
          "for (int k = 0; k < 200; k++) atomicInc((unsigned*)table + in[i] % 5, 77); out[i] = 0;",
          "s[t] = 0; __syncthreads(); atomicAdd(s + in[i] % 96, 1); __syncthreads(); out[i] = s[t];"}) {
        EXPECT_TRUE(is_quick(body)) << body;
    }
}

TEST(Cores, KeepGoingThroughFaultsThatStayInsideABlock) {
    for (const std::string body :
         {"out[i] += 1;", "out[i] = in[i + 1];", "out[i + 70] = in[i - 3];", "out[i] = 0; out[4800 + t] = i;",
          "((char*)out)[4 * i] = 1; in[i] = out[i];", "s[t] = t; out[i] = s[95 - t];",
          "if (t > 0 || blockIdx.x < 49) s[t] = t; __syncthreads(); out[i] = s[0];",
          "s[t] = t; __syncthreads(); out[i] = s[0]; if (t == 95) s[0] = 1;",
          "out[i] = i; __syncthreads(); in[i] = out[i - t];", "int a[4]; a[t % 4] = 1; out[i] = a[in[i] % 4] + 1;",
          "int v; if (i < 4799) v = 1; out[i] = v + 1;", "if (in[i] < 9) printf(\"%d\", i); out[i] = 0;",
          "printf(\"%900d\", i); out[i] = 0;", "assert(i % 1000 != 999); out[i] = 0;",
          "out[i] = 0; while (i == 3000 || i == 1000) {}"}) {
        EXPECT_TRUE(is_quick(body)) << body;
    }
}

TEST(Cores, LeaveBlocksThatMeetToOne) {
    for (const std::string body :
         {"out[i] = i > 0 ? out[i - 1] : 0;", "out[i == 4799 ? 0 : i] = i;", "table[0] = i; out[i] = 0;",
          "out[atomicAdd(table, 1) - 1] = i;", "atomicAdd(table, 1); out[i] = i == 4799 ? table[0] : 0;",
          "atomicAdd_block(table, 1); out[i] = 0;", "atomicExch(table, i); out[i] = 0;",
          "out[i] = in[i]; in[i ^ 1] = 0;"}) {
        EXPECT_FALSE(is_quick(body)) << body;
    }
}

TEST(Cores, PackSmallBlocksIntoWarpsWithNoTraceOfIt) {
    for (const Dim3 block : {Dim3{1}, Dim3{3}, Dim3{2, 2}, Dim3{16}}) {
        for (const std::string statement :
             {"out[i] = in[i] + blockIdx.y * 100 + threadIdx.y;", "out[i + 1] = in[i / 2];", "out[i / 2] = i;",
              "if (i % 3) return; while (i == 99) {} out[i] = 1;"}) {
            SCOPED_TRACE(statement);
            const std::string array = fmt::format("i32[{}]", 7 * 5 * 3 * block.count());
            expect_one_result(
                kernel_spec("__global__ void k(const int* in, int* out) { int i = ((blockIdx.z * 5 + blockIdx.y) * 7 + "
                            "blockIdx.x) * blockDim.x * blockDim.y + threadIdx.y * blockDim.x + threadIdx.x;" +
                                statement + "}",
                            {7, 5, 3}, block, {{"in", array + "=random"}, {"out", array}}));
        }
    }
}

}  // namespace
}  // namespace warplens::testing
