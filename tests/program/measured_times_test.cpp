// On a GPU, a program's clock takes measured times.
#include "program/native/run_program.h"
#include "program/speed_summary.h"
#include "support/launches.h"
#include "support/programs.h"
#include "timing/program_timer.h"

namespace warplens::testing {
namespace {

/// Says that all that could be measured takes a second.
class SlowGpu final : public GpuTimer {
public:
    std::optional<double> time_launch(const LaunchSpec& spec, const std::stop_token& /*stop*/) override {
        return bind_unguarded(emulator_launcher(), spec) ? std::optional(1.0) : std::nullopt;
    }
    std::optional<double> time_copy(u64 /*bytes*/, bool /*to_host*/, bool /*is_pinned*/,
                                    const std::stop_token& /*stop*/) override {
        return 1.0;
    }
};

ProgramSource program() {
    return {.files = {{"main.cu", R"(#include <cstdio>
__constant__ float weight = 2;
__device__ float table[4];
struct Holder { float* data; };
__global__ void plain(float* d) { __shared__ float s[32]; s[threadIdx.x] = 1; __syncthreads(); d[threadIdx.x] = s[31 - threadIdx.x]; }
__global__ void with_variables(float* d) { d[threadIdx.x] = weight + table[threadIdx.x % 4]; }
__global__ void in_struct(Holder h) { h.data[threadIdx.x] = 2; }
__global__ void stored_pointer(Holder* h) { h->data[threadIdx.x] = 3; }
__global__ void as_number(size_t d) { ((float*)d)[threadIdx.x] = 4; }
__global__ void on_heap(float* d) { float* p = new float(5); d[threadIdx.x] = *p; free(p); }
__global__ void racing(float* d) { d[0] = threadIdx.x; }
int main() {
    float *d, ms; Holder* h; cudaEvent_t start, stop;
    cudaMalloc(&d, 128); cudaMalloc(&h, 8); cudaEventCreate(&start); cudaEventCreate(&stop);
    cudaEventRecord(start);
    cudaMemcpy(h, &d, 8, cudaMemcpyHostToDevice);
    plain<<<1, 32>>>(d); with_variables<<<1, 32>>>(d); in_struct<<<1, 32>>>({d});
    stored_pointer<<<1, 32>>>(h); as_number<<<1, 32>>>((size_t)d); on_heap<<<1, 32>>>(d); racing<<<1, 32>>>(d);
    cudaEventRecord(stop); cudaEventSynchronize(stop); cudaEventElapsedTime(&ms, start, stop);
    printf("%.0f", ms / 1000);
})"}}};
}

Words measured_in(const ProgramTrace& trace) {
    Words names;
    for (const TimedWork& work : timed_work(trace)) {
        if (work.is_measured) names.push_back(work.name);
    }
    return names;
}

Words safe_to_measure() {
    return {"Copies to the device", "plain", "with_variables", "in_struct"};
}

TEST(ProgramTimes, OnlyWhatIsSafeIsMeasured) {
    SlowGpu timer;
    const ProgramTrace trace =
        run_program(emulator_launcher(), program(), build_program(program(), {}), {.runtime = {.timer = &timer}});
    EXPECT_EQ(measured_in(trace), safe_to_measure());
    EXPECT_EQ(trace.printed_by(trace.steps.size()), "4");
    EXPECT_MENTIONS(note_on_times(trace), "or where marked ≈, estimated");
}

TEST(ProgramTimesOnGpu, AreMeasured) {
    if (!gpu_launcher().has_gpu()) GTEST_SKIP() << "no GPU";
    ProgramTimer timer(gpu_launcher());
    const ProgramTrace trace =
        run_program(gpu_launcher(), program(), build_program(program(), {}), {.runtime = {.timer = &timer}});
    EXPECT_EQ(measured_in(trace), safe_to_measure());
}

}  // namespace
}  // namespace warplens::testing
