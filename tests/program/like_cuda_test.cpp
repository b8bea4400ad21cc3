// Where a program can tell CUDA's runtime from a simpler one. A failed assert in a case shows as "crash".
#include "support/exec_cases.h"

namespace warplens::testing {
namespace {

class LikeCuda : public ExecCases {
protected:
    LikeCuda() { counts_warnings_ = true; }
};

/// `d` is 1,024 cleared ints, and `first()` fetches d[0].
std::string with_array() {
    return R"(
#define START int* d; cudaMalloc(&d, 4096); cudaMemset(d, 0, 4096); \
    auto first = [&] { int h; cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); return h; };
)";
}

TEST_F(LikeCuda, StreamsMayShareOnlyWhatBothAccessAtomically) {
    expect(R"(__global__ void count(int* d, int at) { atomicAdd(d + at, 1); }
__global__ void add_from(int* d, int from) { atomicAdd(d + 9, d[from]); }
__global__ void store_too(int* d, int at) { atomicAdd(d, 1); d[at] = at + blockDim.x; }
#define TWO(one, other) cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b); one; other; first())" +
               with_array(),
           {{"TWO((count<<<2, 8, 0, a>>>(d, 0)), (count<<<2, 8, 0, b>>>(d, 0)))", ""},
            {"TWO((count<<<2, 8, 0, a>>>(d, 0)), (add_from<<<1, 1, 0, b>>>(d, 1)))", ""},
            {"TWO((count<<<2, 8, 0, a>>>(d, 0)), (add_from<<<1, 1, 0, b>>>(d, 0)))", "stream-race"},
            {"TWO((store_too<<<1, 1, 0, a>>>(d, 3)), (store_too<<<1, 2, 0, b>>>(d, 4)))", ""},
            {"TWO((store_too<<<1, 1, 0, a>>>(d, 3)), (store_too<<<1, 2, 0, b>>>(d, 3)))", "stream-race"}});
}

TEST_F(LikeCuda, FencedFlagsAndBarrierObjectsOrderAccesses) {
    expect(R"(#include <cuda/atomic>
#include <cuda/barrier>
#pragma nv_diag_suppress static_var_with_dynamic_init
__global__ void chain(int* d) {
    volatile int* flags = d + 100;
    int b = blockIdx.x;
    if (b > 0) while (flags[b - 1] == 0) {}
    __threadfence();
    d[b + 1] = 1 + d[b] + (b > 1 ? d[b - 1] : 0);
    __threadfence();
    flags[b] = 1;
    if (b == gridDim.x - 1) d[0] = d[b + 1];
}
__global__ void late(int* d) {
    volatile int* flag = d + 100;
    if (threadIdx.x == 0) { __threadfence(); *flag = 1; d[1] = 5; }
    if (threadIdx.x == 32) { while (*flag == 0) {} __threadfence(); d[0] = d[1]; }
}
__global__ void acquire(int* d) {
    cuda::atomic_ref<int, cuda::thread_scope_device> flag(d[100]);
    if (threadIdx.x == 32) { d[1] = 5; flag.store(1, cuda::memory_order_release); }
    if (threadIdx.x == 0) { while (flag.load(cuda::memory_order_acquire) == 0) {} d[0] = d[1]; }
}
template <bool Waits> __global__ void rotate(int* d) {
    __shared__ cuda::barrier<cuda::thread_scope_block> bar;
    __shared__ int s[96];
    int t = threadIdx.x, v = t;
    if (t == 0) init(&bar, 96);
    __syncthreads();
    for (int round = 0; round < 4; round++) {
        s[t] = v;
        auto token = bar.arrive();
        if (Waits) bar.wait(cuda::std::move(token));
        v = s[(t + 33) % 96];
        if (!Waits) break;
        bar.arrive_and_wait();
    }
    d[t] = v;
})" + with_array(),
           {{"chain<<<5, 1>>>(d); assert(first() == 12)", ""},
            {"late<<<1, 64>>>(d); first()", "race"},
            {"acquire<<<1, 64>>>(d); assert(first() == 5)", ""},
            {"rotate<true><<<1, 96>>>(d); assert(first() == 36)", ""},
            {"rotate<false><<<1, 96>>>(d); first()", "race"}});
}

TEST_F(LikeCuda, TheHeapHasItsRealSizeAndUsesFreedBlocksAgain) {
    expect(R"(__device__ int* kept[64];
__global__ void take(int* d, size_t bytes) { int* p = (int*)malloc(bytes); *d = p != nullptr; free(p); }
__global__ void fill(int* d) { while (malloc(100000) != nullptr) ++*d; }
__global__ void churn(int* d, int rounds) {
    for (int r = 0; r < rounds; r++) {
        int n = 2000 + 700 * (r % 3), *p = new int[n];
        p[0] = p[n - 1] = threadIdx.x;
        __syncthreads();
        if (p[0] == threadIdx.x && p[n - 1] == threadIdx.x) atomicAdd(d, 1);
        delete[] p;
    }
}
__global__ void keep() { kept[0] = new int(7); }
__global__ void use_kept(int* d) { *d = *kept[0]; delete kept[0]; })" +
               with_array(),
           {{"take<<<1, 1>>>(d, 7 << 20); assert(first() == 1); take<<<1, 1>>>(d, 9 << 20); assert(first() == 0)", ""},
            {"cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20); take<<<1, 1>>>(d, 9 << 20); assert(first() == 1)",
             ""},
            {"fill<<<1, 1>>>(d); assert(first() == 83)", ""},
            {"keep<<<1, 1>>>(); churn<<<4, 64>>>(d, 30); assert(first() == 7680); use_kept<<<1, 1>>>(d); "
             "assert(first() == 7)",
             ""}});
}

TEST_F(LikeCuda, RecursionGoesAsDeepAsTheStackAllows) {
    expect(R"(__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
__global__ void k(int* d, int n) { d[threadIdx.x] = depth(n); })" +
               with_array(),
           {{"k<<<1, 64>>>(d, 60); assert(first() == 60)", ""},
            {"cudaDeviceSetLimit(cudaLimitStackSize, 65536); k<<<1, 64>>>(d, 1000); assert(first() == 1000)", ""},
            {"k<<<1, 64>>>(d, 1000); first()", "step-limit"},
            {"cudaDeviceSetLimit(cudaLimitStackSize, 65536); k<<<1, 1>>>(d, -1); first()", "step-limit"}});
}

TEST_F(LikeCuda, ALocalArrayEndsBeforeItsNeighbour) {
    expect(R"(struct Pair { int a; double b; };
__device__ int sum(const int* p, int n) { int s = 0; for (const int* end = p + n; p != end; p++) s += *p; return s; }
__global__ void k(int* d, int n, int at) {
    int before[4] = {1, 2, 3, 4}, grid[2][3] = {}, after[4] = {};
    Pair pairs[2] = {};
    for (int& x : after) x = 1;
    grid[at / 3][at % 3] = 1;
    *d = sum(before, n) + sum(after, 4) + grid[1][2] + pairs[at % 2].a;
})" + with_array(),
           {{"k<<<1, 1>>>(d, 4, 5); assert(first() == 15)", ""},
            {"k<<<1, 1>>>(d, 5, 5); first()", "out-of-bounds"},
            {"k<<<1, 1>>>(d, 4, 6); first()", "out-of-bounds"}});
}

TEST_F(LikeCuda, ExternSharedArraysStartAtOneAddress) {
    expect(R"(__global__ void two(int* d, int skip) {
    extern __shared__ int counts[];
    extern __shared__ float weights[];
    float* own = weights + skip;
    int t = threadIdx.x;
    counts[t] = t;
    own[t] = 2;
    __syncthreads();
    d[t] = counts[31 - t] * own[t];
}
__global__ void in_turn(int* d) {
    extern __shared__ int early[];
    extern __shared__ float later[];
    int t = threadIdx.x;
    early[t] = t;
    later[t] = early[t] + 1;
    d[t] = later[t];
})" + with_array(),
           {{"two<<<1, 32, 256>>>(d, 32); assert(first() == 62)", ""},
            {"two<<<1, 32, 256>>>(d, 0); first()", "shared-overlap"},
            {"in_turn<<<1, 32, 128>>>(d); assert(first() == 1)", ""}});
}

TEST_F(LikeCuda, ManagedMemoryThatNothingHasSetIsZerosAndAWarning) {
    expect(R"(__global__ void add(const int* m, int* d, int n) { atomicAdd(d, m[threadIdx.x % n]); }
__global__ void set(int* m) { m[threadIdx.x] = 1; }
#define MANAGED(n) int* m; cudaMallocManaged(&m, 128); for (int i = 0; i < n; i++) m[i] = i % 2)" +
               with_array(),
           {{"MANAGED(32); add<<<1, 32>>>(m, d, 32); assert(first() == 16)", ""},
            {"MANAGED(16); add<<<1, 32>>>(m, d, 16); assert(first() == 16 && m[31] == 0)", ""},
            {"MANAGED(31); add<<<1, 32>>>(m, d, 32); assert(first() == 15)", "?uninitialized-read"},
            {"MANAGED(0); add<<<1, 32>>>(m, d, 32); assert(first() == 0 && m[0] == 0)", "?uninitialized-read"},
            {"MANAGED(0); set<<<1, 32>>>(m); add<<<1, 32>>>(m, d, 32); assert(first() == 32)", ""},
            {"MANAGED(0); cudaMemset(m, 0, 128); add<<<1, 32>>>(m, d, 32); assert(first() == 0)", ""},
            {"MANAGED(8); add<<<1, 32>>>(m, d, 8); first(); for (int i = 8; i < 32; i++) m[i] = 0; add<<<1, 32>>>(m, "
             "d, 32); assert(first() == 20)",
             ""}});
}

TEST_F(LikeCuda, RegisteredMemoryIsPinned) {
    expect(
        R"(__global__ void twice(int* p) { p[threadIdx.x] *= 2; }
#define PIN std::vector<int> h(64, 3); cudaHostRegister(h.data(), 256, cudaHostRegisterMapped)
#define UNPIN assert(cudaHostUnregister(h.data()) == cudaSuccess))" +
            with_array(),
        {{"PIN; int* p; cudaHostGetDevicePointer(&p, &h[8], 0); twice<<<1, 8>>>(p); h[0] = 9; cudaDeviceSynchronize(); "
          "assert(h[0] == 9 && h[7] == 3 && h[8] == 6); UNPIN",
          ""},
         {"PIN; twice<<<1, 64>>>(h.data()); twice<<<1, 64>>>(h.data()); cudaDeviceSynchronize(); assert(h[63] == 12); "
          "UNPIN",
          ""},
         {"PIN; cudaMemcpyAsync(d, &h[0], 128, cudaMemcpyHostToDevice); h[40] = h[1]; twice<<<1, 32>>>(d); "
          "cudaMemcpyAsync(&h[0], d, 128, cudaMemcpyDeviceToHost); cudaStreamSynchronize(0); assert(h[31] == 6); UNPIN",
          ""},
         {"PIN; cudaMemcpyAsync(&h[0], d, 256, cudaMemcpyDeviceToHost); printf(\"%d\", h[5]); UNPIN", "early-access"},
         {"PIN; twice<<<1, 65>>>(h.data()); UNPIN", "out-of-bounds"},
         {"PIN; UNPIN; twice<<<1, 8>>>(h.data()); cudaDeviceSynchronize()", "host-pointer-in-kernel"},
         {"PIN; assert(cudaHostRegister(&h[4], 16, 0) == cudaErrorHostMemoryAlreadyRegistered); UNPIN; "
          "assert(cudaHostUnregister(&h[0]) == cudaErrorHostMemoryNotRegistered)",
          ""}});
}

TEST_F(LikeCuda, AHostFunctionIsNoWaitUntilItHasRun) {
    expect(R"(#include <atomic>
#include <chrono>
#include <future>
#include <sys/syscall.h>
#include <unistd.h>
std::atomic<int> seen;
void look(void* m) { seen = *(int*)m; }
__global__ void set(int* m) { *m = 4; }
__global__ void slow(int* d) { for (int i = 0; i < 300000; i++) d[threadIdx.x] += i; }
#define QUEUE int* m; cudaMallocManaged(&m, 4); set<<<1, 1>>>(m); cudaLaunchHostFunc(0, look, m))" +
               with_array(),
           {{"QUEUE; cudaStreamSynchronize(0); assert(seen == 4)", ""},
            {"QUEUE; while (seen == 0) {} assert(*m == 4)", ""},
            {"QUEUE; printf(\"%d\", *m)", "early-access"},
            // A deadline is on the program's clock, which has fallen behind the machine's while the emulator ran.
            {"slow<<<1, 32>>>(d); first(); "
             "std::promise<void> never; timespec a, b; syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &a); "
             "never.get_future().wait_for(std::chrono::milliseconds(30)); "
             "syscall(SYS_clock_gettime, CLOCK_MONOTONIC, &b); assert((b.tv_sec - a.tv_sec) * 1e9 + b.tv_nsec - "
             "a.tv_nsec > 25e6)",
             ""}});
}

TEST_F(LikeCuda, AVectorIsAsLongAsItsSize) {
    expect(with_array(),
           {{"std::vector<int> v; v.resize(8); cudaMemcpy(v.data(), d, 32, cudaMemcpyDeviceToHost); assert(v[7] == 0)",
             ""},
            {"std::vector<int> v; for (int i = 0; i < 5; i++) v.push_back(i); cudaMemcpy(d, v.data(), 20, "
             "cudaMemcpyHostToDevice)",
             ""},
            {"{ std::vector<int> v; v.reserve(8); } int* h = new int[8]; cudaMemcpy(h, d, 32, cudaMemcpyDeviceToHost)",
             ""},
            {"std::vector<int> v; v.reserve(8); cudaMemcpy(v.data(), d, 32, cudaMemcpyDeviceToHost); for (int x : v) "
             "printf(\"%d\", x)",
             "reserved-vector"},
            {"std::vector<int> v; v.reserve(8); v[0] = 1", "host-overrun"}});
}

TEST_F(Exec, EachSourceFileHasItsOwnOptimisedBuild) {
    scratch_.write("plain.cpp", "int four() { return 4; }");
    scratch_.write("other.cu",
                   "static __global__ void __launch_bounds__(64) k(int* d) { d[threadIdx.x] = 1; }\nvoid other(int* d) "
                   "{ k<<<1, 64>>>(d); }");
    scratch_.write("none.cu", "int five() { return 5; }");
    const Finished done = exec(R"(namespace { __global__ void k(int* d) { d[threadIdx.x] += 2; } }
void other(int* d);
int main() { int *d, h; cudaMalloc(&d, 256); other(d); k<<<1, 64>>>(d); cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost); cudaFree(d); return h - 3; })",
                               {"plain.cpp", "none.cu", "other.cu"});
    EXPECT_EQ(done.status, 0) << done.err;
    const Json launches = report()["launches"];
    ASSERT_EQ(launches.size(), 2);
    for (const Json& launch : launches) EXPECT_GT(launch["estimate"]["kernel_ms"], 0) << launch;
}

TEST_F(Exec, EstimatesAProgramsKernelAsItDoesTheKernelAlone) {
    exec(R"(__global__ void k(float* d, int n) {
    __shared__ float tile[32][32], other[1024];
    extern __shared__ float more[];
    float* p = n > 0 ? other : more;
    for (int r = 0; r < 50; r++) {
        tile[threadIdx.x][threadIdx.y] = p[threadIdx.y * 32 + threadIdx.x] = r;
        __syncthreads();
        d[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] += tile[threadIdx.x][31 - threadIdx.y] + p[r];
        __syncthreads();
    }
}
int main() { float* d; cudaMalloc(&d, 1 << 18); cudaMemset(d, 0, 1 << 18); k<<<64, dim3(32, 32), 4096>>>(d, 1); })");
    const Json in_program = report()["launches"][0]["estimate"];
    const Json alone = Json::parse(
        run_warplens({"time", scratch_ / "main.cu", "--backend", "emulator", "--json"}).out)["timing"]["estimate"];
    EXPECT_EQ(in_program["limit"], "l1");
    EXPECT_NEAR(in_program["kernel_ms"].get<double>() / alone["kernel_ms"].get<double>(), 1, 0.1);
    EXPECT_EQ(report()["advice"][0]["kind"], "bank-conflicts");
}

TEST_F(Exec, FusesProductsUnlessToldNotTo) {
    const std::string source = read_file(test_data("whole_programs/fmad-exact.cu"));
    EXPECT_EQ(exec(source).out, "10 differ\n");
    EXPECT_EQ(exec(source, {"--fmad=false"}).out, "0 differ\n");
}

TEST_F(Exec, RefusesWhatPtxasDoes) {
    for (const auto& [source, cause] : std::map<std::string, std::string>{
             {"__constant__ float t[20000]; __global__ void k(float* d) { *d = t[threadIdx.x]; }", "share 64 KiB"},
             {"__global__ void k(float* d) { __shared__ float s[20000]; s[threadIdx.x] = 1; *d = s[(int)*d]; }",
              "48 KiB"},
             {"__global__ void k(float* d) { asm volatile(\"no.such.thing;\"); }", "ptxas"}}) {
        const Finished done = exec(source + "\nint main() {}");
        EXPECT_EQ(done.status, 2);
        EXPECT_MENTIONS(done.err, cause);
    }
}

}  // namespace
}  // namespace warplens::testing
