#define BINS 16

void histogramOnCpu(const int* values, int n, int* bins) {
    for (int i = 0; i < n; i++) bins[values[i] % BINS] += 1;
}

// The last private bin is never added to the result.
__global__ void count(const int* values, int n, int* bins) {
    __shared__ int own[BINS];
    int t = threadIdx.x;
    if (t < BINS) own[t] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x) {
        atomicAdd(&own[values[i] % BINS], 1);
    }
    __syncthreads();
    if (t < BINS - 1) atomicAdd(&bins[t], own[t]);
}
