// Kernels that set the stage for a measurement.

/// Keeps the GPU busy while the host queues what is to be timed, so that no wait for the host is measured.
extern "C" __global__ void hold(unsigned long long nanoseconds) {
    const auto now = [] {
        unsigned long long time = 0;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
        return time;
    };
    for (const unsigned long long start = now(); now() - start < nanoseconds;) {
    }
}

extern "C" __global__ void nothing() {}

/// Fills the L2 cache with other data. It reads, since written lines would cost the timed kernel their write-back.
extern "C" __global__ void evict(int4* zeros) {
    const int4 value = zeros[blockIdx.x * blockDim.x + threadIdx.x];
    if ((value.x | value.y | value.z | value.w) != 0) zeros[0] = value;
}
