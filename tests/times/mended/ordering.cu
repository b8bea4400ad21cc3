// The largest element of an array, one step of a bitonic sort, and a reversal.
__global__ void maxInterleaved(const float* in, float* blockMax, int n) {
    extern __shared__ float sdata[];
    unsigned int tid = threadIdx.x;
    unsigned int i = blockIdx.x * blockDim.x + tid;
    sdata[tid] = i < n ? in[i] : -1e30f;
    __syncthreads();
    for (unsigned int gap = 1; gap < blockDim.x; gap <<= 1) {
        unsigned int slot = 2 * gap * tid;
        if (slot < blockDim.x) sdata[slot] = fmaxf(sdata[slot], sdata[slot + gap]);
        __syncthreads();
    }
    if (tid == 0) blockMax[blockIdx.x] = sdata[0];
}

__global__ void maxVectorised(const float4* in, float* blockMax, int quads) {
    __shared__ float perWarp[32];
    float best = -1e30f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < quads; i += blockDim.x * gridDim.x) {
        float4 v = in[i];
        best = fmaxf(best, fmaxf(fmaxf(v.x, v.y), fmaxf(v.z, v.w)));
    }
    for (int d = 16; d >= 1; d /= 2) best = fmaxf(best, __shfl_down_sync(0xffffffff, best, d));
    if ((threadIdx.x & 31) == 0) perWarp[threadIdx.x >> 5] = best;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int w = 1; w < blockDim.x / 32; w++) best = fmaxf(best, perWarp[w]);
        blockMax[blockIdx.x] = best;
    }
}

__global__ void bitonicStep(float* keys, int j, int k) {
    unsigned int i = threadIdx.x + blockDim.x * blockIdx.x;
    unsigned int partner = i ^ j;
    if (partner > i) {
        float small = fminf(keys[i], keys[partner]), large = fmaxf(keys[i], keys[partner]);
        bool ascending = (i & k) == 0;
        keys[i] = ascending ? small : large;
        keys[partner] = ascending ? large : small;
    }
}

__global__ void reverseInPlace(int* data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 2) {
        int held = data[i];
        data[i] = data[n - 1 - i];
        data[n - 1 - i] = held;
    }
}
