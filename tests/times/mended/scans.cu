// Prefix sums within a block, a dot product and a stream compaction.
__global__ void scanHillisSteele(const int* in, int* out, int n) {
    __shared__ int temp[1024];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    int mine = i < n ? in[i] : 0;
    temp[t] = mine;
    for (int d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        int before = 0;
        if (t >= d) before = temp[t - d];
        __syncthreads();
        temp[t] += before;
    }
    if (i < n) out[i] = temp[t] - mine;
}

// A block scans two elements a thread. n is a multiple of that length.
__global__ void scanBlelloch(const int* in, int* out) {
    extern __shared__ int tree[];
    int t = threadIdx.x, length = 2 * blockDim.x;
    int base = blockIdx.x * length;
    tree[t] = in[base + t];
    tree[t + blockDim.x] = in[base + t + blockDim.x];
    for (int step = 1; step < length; step *= 2) {
        __syncthreads();
        int right = (t + 1) * 2 * step - 1;
        if (right < length) tree[right] += tree[right - step];
    }
    if (t == 0) tree[length - 1] = 0;
    for (int step = length / 2; step > 0; step /= 2) {
        __syncthreads();
        int right = (t + 1) * 2 * step - 1;
        if (right < length) {
            int left = tree[right - step];
            tree[right - step] = tree[right];
            tree[right] += left;
        }
    }
    __syncthreads();
    out[base + t] = tree[t];
    out[base + t + blockDim.x] = tree[t + blockDim.x];
}

// Thread 0 adds up its block's products alone.
__global__ void dotProduct(const float* a, const float* b, float* result, int n) {
    __shared__ float products[512];
    float mine = 0;
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x) mine += a[i] * b[i];
    products[threadIdx.x] = mine;
    __syncthreads();
    if (threadIdx.x == 0) {
        float sum = 0;
        for (int k = 0; k < blockDim.x; k++) sum += products[k];
        atomicAdd(result, sum);
    }
}

// Appends the values above the threshold to a ring of n elements.
__global__ void keepAbove(const float* in, float* kept, unsigned int* count, float threshold, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > threshold) {
        unsigned int slot = atomicAdd(count, 1u);
        kept[slot % n] = in[i];
    }
}
