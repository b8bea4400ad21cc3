// Whether unset data matters, and whether a size counts elements: both are decided from the run alone.
#include <random>

#include "program/memory/footprint.h"
#include "support/exec_cases.h"

namespace warplens::testing {
namespace {

using Causes = ExecCases;

TEST_F(Causes, WhatAKernelMakesOfUnsetDataCountsWhenItLeavesTheDevice) {
    const std::string fault = "input-not-copied";
    expect(R"(__global__ void k(const int* x, int* y) { y[threadIdx.x] = 2 * x[threadIdx.x]; }
__global__ void show(const int* y) { printf("%d", y[0]); }
#define FILL cudaMemcpy(x, h, sizeof h, cudaMemcpyHostToDevice)
#define FETCH(from) cudaMemcpy(h, from, sizeof h, cudaMemcpyDeviceToHost)
#define START int h[8] = {1}, *x, *y, *z; cudaMalloc(&x, 32); cudaMalloc(&y, 32); cudaMalloc(&z, 32); k<<<1, 8>>>(x, y);)",
           {{"FILL; k<<<1, 8>>>(x, y); FETCH(y)", ""},
            {"cudaMemset(y, 0, 32); FETCH(y)", ""},
            {"k<<<1, 8>>>(y, z); FILL; k<<<1, 8>>>(x, z); FETCH(z)", ""},
            {"FETCH(y)", fault},
            {"FILL; k<<<1, 7>>>(x, y); FETCH(y)", fault},
            {"cudaMemset(y, 0, 28); FETCH(y)", fault},
            {"k<<<1, 8>>>(y, z); cudaMemset(y, 0, 32); FETCH(z); FETCH(z)", fault},
            {"cudaMemcpy(z, y, 32, cudaMemcpyDeviceToDevice); FETCH(z)", fault},
            {"show<<<1, 1>>>(y)", fault},
            {"cudaMallocManaged(&z, 32); k<<<1, 8>>>(y, z)", fault}});
}

TEST_F(Causes, AnUnwrittenElementCountsWhenTheHostReadsIt) {
    const std::string fault = "unwritten-output";
    expect(
        R"(__global__ void k(int* y, int skipped) { if (threadIdx.x != skipped) y[threadIdx.x] = 1; }
int sum(const int* h, int first, int end) { int s = 0; while (first < end) s += h[first++]; return s; }
void fetch_unread(int* y) { int h[8]; cudaMemcpy(h, y, 32, cudaMemcpyDeviceToHost); }
int use_stack() { int h[256]; cudaDeviceGetAttribute(h, cudaDevAttrWarpSize, 0); for (int& v : h) v = 0; return sum(h, 0, 256); }
#define FETCH cudaMemcpy(h, y, 32, cudaMemcpyDeviceToHost)
#define START int room[8], *h = room, *y; cudaMalloc(&y, 32);)",
        {{"k<<<1, 5>>>(y, -1); FETCH; sum(h, 0, 5)", ""},
         {"k<<<1, 8>>>(y, 2); FETCH; sum(h, 3, 8)", ""},
         {"FETCH; cudaMemcpy(y, h, 32, cudaMemcpyHostToDevice); FETCH", ""},
         {"k<<<1, 4>>>(y, -1); for (int n : {1, 2, 3}) { FETCH; for (int i = 4; i < 8; i++) h[i] = 0; sum(h, 0, 8); }",
          ""},
         {"FETCH; k<<<1, 8>>>(y, -1); FETCH; sum(h, 0, 8)", ""},
         {"fetch_unread(y); use_stack()", ""},
         {"k<<<1, 5>>>(y, -1); FETCH; sum(h, 0, 6)", fault},
         {"k<<<1, 8>>>(y, 0); FETCH; sum(h, 0, 8)", fault},
         {"k<<<1, 8>>>(y, 2); FETCH; sum(h, 0, 8)", fault},
         {"k<<<1, 8>>>(y, 7); h = new int[8]; FETCH; sum(h, 0, 8)", fault},
         {"k<<<1, 5>>>(y, -1); cudaMallocHost(&h, 32); FETCH; sum(h, 0, 8)", fault},
         {"k<<<1, 5>>>(y, -1); FETCH; fwrite(h, 4, 8, stdout)", fault},
         {"k<<<1, 8>>>(y, 5); cudaMemcpy2D(h, 16, y, 16, 8, 2, cudaMemcpyDeviceToHost); sum(h, 5, 6)", fault},
         {"FETCH; sum(h, 0, 1)", fault}});
}

TEST_F(Causes, ASizeCountsElementsWhateverItIsCalled) {
    const std::string fault = "size-in-elements";
    expect(R"(__global__ void line(float* v, int n) { int i = blockIdx.x * 64 + threadIdx.x; if (i < n) v[i] = i; }
__global__ void plane(float* v, int w, int h) { if (threadIdx.x < w && blockIdx.x < h) v[blockIdx.x * w + threadIdx.x] = 1; }
__global__ void fixed(float* v) { int i = blockIdx.x * 64 + threadIdx.x; if (i < 400) v[i] = i; }
__global__ void unguarded(float* v, int n) { v[threadIdx.x] = n; }
#define START int size = 400, bytes = 401, W = 30, H = 20; float *d, h[400] = {}, small[100] = {};)",
           {{"cudaMalloc(&d, size); line<<<7, 64>>>(d, size)", fault},
            {"cudaMalloc(&d, bytes); line<<<7, 64>>>(d, bytes)", fault},
            {"cudaMalloc(&d, W * H); plane<<<32, 32>>>(d, W, H)", fault},
            {"cudaMalloc(&d, size); fixed<<<7, 64>>>(d)", fault},
            {"cudaMalloc(&d, size); cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice)", fault},
            {"cudaMalloc(&d, size); line<<<2, 64>>>(d, size)", "out-of-bounds"},
            {"cudaMalloc(&d, size); unguarded<<<1, 400>>>(d, 100)", "out-of-bounds"},
            {"cudaMalloc(&d, size); cudaMemcpy(d, small, size, cudaMemcpyHostToDevice); line<<<7, 64>>>(d, size)",
             "out-of-bounds"},
            {"cudaMalloc(&d, size); cudaMemcpy(d, small, size * 4, cudaMemcpyHostToDevice)", "copy-overrun"}});
}

TEST(Runs, CombineAsSetsOfBytesDo) {
    const auto runs_of = [](u64 bits) {
        Runs runs;
        for (u64 byte = 0; byte < 64; ++byte) {
            if ((bits >> byte & 1) != 0) extend(runs, byte, byte + 1);
        }
        return runs;
    };
    std::mt19937_64 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
    for (int round = 0; round < 1000; ++round) {
        const u64 one = random();
        const u64 other = random() >> round % 64;
        EXPECT_EQ(united(runs_of(one), runs_of(other)), runs_of(one | other));
        EXPECT_EQ(without(runs_of(one), runs_of(other)), runs_of(one & ~other));
    }
}

}  // namespace
}  // namespace warplens::testing
