// The microbenchmarks of `warplens calibrate`. Each kernel isolates one cost of the GPU, and all take the same
// arguments. `data` holds zeros, which the compiler cannot know, so adding a loaded value makes a dependence.
#define BENCHMARK(name) extern "C" __global__ void name(unsigned* data, unsigned rounds, unsigned mask, unsigned step)

constexpr unsigned unrolled = 32;  // The operations in each round of a loop. timing/calibration/bench.h has it too.

__device__ unsigned thread_number() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ unsigned scrambled(unsigned number) {
    number = (number ^ (number >> 16)) * 0x7feb352dU;
    number = (number ^ (number >> 15)) * 0x846ca68bU;
    return number ^ (number >> 16);
}

/// Makes the compiler keep a result. Nothing is ever stored.
template <class Value>
__device__ void keep(unsigned* data, Value value) {
    if (value == static_cast<Value>(123456789)) data[0] = 0;
}

// Launches and blocks

BENCHMARK(store_once) {
    if (thread_number() < rounds) data[thread_number()] = 0;
}

BENCHMARK(spin) {
    for (const long long start = clock64(); clock64() - start < rounds;) {
    }
}

// An SM's units. One warp shows an operation's latency, and a full SM its rate.

template <class Value, class Operation>
__device__ void chain(unsigned* data, unsigned rounds, Operation operation) {
    auto value = static_cast<Value>(data[threadIdx.x]);
#pragma unroll 1
    for (unsigned round = 0; round < rounds; ++round) {
#pragma unroll
        for (unsigned index = 0; index < unrolled; ++index) value = operation(value);
    }
    keep(data, value);
}

BENCHMARK(fp32) {
    chain<float>(data, rounds, [](float x) { return fmaf(x, x, 0.25f); });
}
BENCHMARK(integer) {
    chain<unsigned>(data, rounds, [=](unsigned x) { return __funnelshift_l(x, mask, step); });
}
BENCHMARK(multiply) {
    chain<unsigned>(data, rounds, [=](unsigned x) { return x * x + step; });
}
BENCHMARK(fp64) {
    chain<double>(data, rounds, [](double x) { return fma(x, x, 0.25); });
}
BENCHMARK(fp64_and_fp32) {
    float other = data[0];
    chain<double>(data, rounds, [&](double x) {
        other = fmaf(other, other, 0.25f);
        return fma(x, x, 0.25);
    });
    keep(data, other);
}
BENCHMARK(special) {
    chain<float>(data, rounds, [](float x) {
        asm volatile("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
        return x;
    });
}
BENCHMARK(int_to_float) {
    chain<int>(data, rounds, [](int x) { return __float_as_int(static_cast<float>(x)); });
}
BENCHMARK(double_conversion) {
    chain<float>(data, rounds, [](float x) { return __int_as_float(__double2hiint(x)); });
}
BENCHMARK(shuffle) {
    chain<unsigned>(data, rounds, [](unsigned x) { return __shfl_xor_sync(~0U, x, 1); });
}
BENCHMARK(barrier) {
    chain<unsigned>(data, rounds, [](unsigned x) {
        __syncthreads();
        return x;
    });
}
BENCHMARK(fence) {
    chain<unsigned>(data, rounds, [](unsigned x) {
        __threadfence();
        return x;
    });
}

/// Each round is an addition, a comparison and a branch.
BENCHMARK(bare_loop) {
    unsigned counter = data[threadIdx.x];
#pragma unroll 1
    while (counter < rounds * unrolled) asm volatile("add.u32 %0, %0, %1;" : "+r"(counter) : "r"(step));
    keep(data, counter);
}

// Shared memory and L1. A lane's word is `step` words after that of the lane before.

__device__ unsigned* zeroed_tile() {
    constexpr unsigned words = 2048;
    __shared__ unsigned tile[words];
    for (unsigned word = threadIdx.x; word < words; word += blockDim.x) tile[word] = 0;
    __syncthreads();
    return tile;
}

__device__ unsigned follow(const unsigned* start, unsigned bytes) {
    return *reinterpret_cast<const unsigned*>(reinterpret_cast<const char*>(start) + bytes);
}

BENCHMARK(shared_loads) {
    const unsigned* const own = zeroed_tile() + threadIdx.x % 32 * step;
    chain<unsigned>(data, rounds, [=](unsigned x) { return follow(own, x); });
}
BENCHMARK(l1_loads) {
    const unsigned* const own = data + threadIdx.x % 32 * step;
    chain<unsigned>(data, rounds, [=](unsigned x) { return follow(own, x); });
}
BENCHMARK(shared_int_atomics) {
    unsigned* const own = zeroed_tile() + threadIdx.x % 32 * step;
    chain<unsigned>(data, rounds, [=](unsigned x) { return atomicAdd(own, mask) * 0 + x; });
}
BENCHMARK(shared_float_atomics) {
    float* const own = reinterpret_cast<float*>(zeroed_tile()) + threadIdx.x * step;
    chain<float>(data, rounds, [=](float x) {
        atomicAdd(own, 1.0f);
        return x;
    });
}

// Constant memory. A lane's word is `step` words after that of the lane before, and wraps round at `mask`.

__constant__ unsigned constants[16384];

BENCHMARK(constant_loads) {
    constexpr unsigned far = 16 * 613;
    const unsigned start = threadIdx.x % 32 * step + scrambled(thread_number() / 32) * 16;
    chain<unsigned>(data, rounds, [=](unsigned x) { return x + far + constants[(start + x) & mask]; });
}

// L2 and DRAM. Indices wrap round at `mask`.

/// Each warp loads a cache line at a time, and then writes each load's cycles to the words from `step` on.
BENCHMARK(latencies) {
    __shared__ unsigned cycles[256];
    unsigned index = thread_number();
    for (unsigned round = 0; round < rounds; ++round) {
        const unsigned* const place = data + (index & mask);
        const auto start = static_cast<unsigned>(clock());
        cycles[round] = index += __ldcg(place);
        cycles[round] = static_cast<unsigned>(clock()) - start;
        asm volatile("" ::: "memory");
        index += gridDim.x * blockDim.x;
    }
    for (unsigned round = threadIdx.x; round < rounds; round += blockDim.x)
        data[step + blockIdx.x * rounds + round] = cycles[round];
}

/// Calls `access` with each of the thread's indices, which lie side by side with its neighbours'.
template <class Access>
__device__ void stream(unsigned* data, unsigned rounds, Access access) {
    unsigned sum = 0;
#pragma unroll 8
    for (unsigned round = 0; round < rounds; ++round) sum += access(thread_number() + round * gridDim.x * blockDim.x);
    keep(data, sum);
}

BENCHMARK(read_wide) {
    stream(data, rounds, [=](unsigned index) {
        const uint4 value = __ldcg(reinterpret_cast<const uint4*>(data) + (index & (mask / 4)));
        return value.x + value.y + value.z + value.w;
    });
}
BENCHMARK(read_scattered) {
    stream(data, rounds, [=](unsigned index) { return __ldcg(data + (scrambled(index) & mask)); });
}
BENCHMARK(write_words) {
    stream(data, rounds, [=](unsigned index) { return data[index & mask] = 0; });
}
BENCHMARK(write_scattered) {
    stream(data, rounds, [=](unsigned index) { return data[scrambled(index) & mask] = 0; });
}

/// These two copy to `step` words further on: with many bytes on their way, and with one word for each thread.
BENCHMARK(copy_wide) {
    reinterpret_cast<uint4*>(data + step)[thread_number()] = reinterpret_cast<const uint4*>(data)[thread_number()];
}
BENCHMARK(copy_words) {
#pragma unroll 1
    for (unsigned index = thread_number(); rounds > 0; --rounds, index += gridDim.x * blockDim.x)
        data[step + index] = data[index];
}

// Atomics in global memory. The compiler cannot see that lanes share an address, so it does not add them up first.

BENCHMARK(int_atomics) {
    stream(data, rounds, [=](unsigned index) { return atomicAdd(data + (index & mask), step) * 0; });
}
BENCHMARK(float_atomics) {
    stream(data, rounds, [=](unsigned index) {
        atomicAdd(reinterpret_cast<float*>(data) + (index & mask), __uint_as_float(step));
        return 0U;
    });
}
BENCHMARK(scattered_atomics) {
    stream(data, rounds, [=](unsigned index) { return atomicAdd(data + (scrambled(index) & mask), step) * 0; });
}
