// Layer normalisation, embeddings and the two steps of k-means.
__global__ void layerNormSerial(const float* x, const float* gain, const float* bias, float* y, int tokens, int dim) {
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < tokens) {
        float mean = 0.0f;
        for (int d = 0; d < dim; d++) mean += x[t * dim + d];
        mean /= dim;
        float variance = 0.0f;
        for (int d = 0; d < dim; d++) {
            float diff = x[t * dim + d] - mean;
            variance += diff * diff;
        }
        float scale = 1.0f / sqrtf(variance / dim + 1e-5f);
        for (int d = 0; d < dim; d++) y[t * dim + d] = (x[t * dim + d] - mean) * scale * gain[d] + bias[d];
    }
}

__device__ float warpTotal(float v) {
    for (int mask = 16; mask > 0; mask >>= 1) v += __shfl_xor_sync(0xffffffff, v, mask);
    return v;
}

// blockDim.x is 32: one warp a token.
__global__ void layerNormWarp(const float* __restrict__ x, const float* __restrict__ gain,
                              const float* __restrict__ bias, float* __restrict__ y, int tokens, int dim) {
    int t = blockIdx.x * blockDim.y + threadIdx.y;
    if (t >= tokens) return;
    x += t * dim;
    y += t * dim;
    float sum = 0.0f, squares = 0.0f;
    for (int d = threadIdx.x; d < dim; d += 32) {
        sum += x[d];
        squares += x[d] * x[d];
    }
    float mean = warpTotal(sum) / dim;
    float scale = rsqrtf(warpTotal(squares) / dim - mean * mean + 1e-5f);
    for (int d = threadIdx.x; d < dim; d += 32) y[d] = (x[d] - mean) * scale * gain[d] + bias[d];
}

__global__ void embed(const int* ids, const float* table, float* out, int tokens, int dim, int vocabulary) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= tokens * dim) return;
    int token = i / dim, d = i % dim;
    int word = ids[token] % vocabulary;
    out[i] = table[word * dim + d];
}

__global__ void nearestCentre(const float* points, const float* centres, int* labels, int n, int k, int dims) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= n) return;
    float bestDistance = 1e30f;
    int best = 0;
    for (int c = 0; c < k; c++) {
        float distance = 0;
        for (int d = 0; d < dims; d++) {
            float delta = points[p * dims + d] - centres[c * dims + d];
            distance += delta * delta;
        }
        if (distance < bestDistance) {
            bestDistance = distance;
            best = c;
        }
    }
    labels[p] = best;
}

// k is at most 64, and at most the block size.
__global__ void sumClusters(const float2* points, const int* labels, float* sums, int* sizes, int n, int k) {
    __shared__ float sumX[64], sumY[64];
    __shared__ int members[64];
    int t = threadIdx.x;
    if (t < k) {
        sumX[t] = 0.0f;
        sumY[t] = 0.0f;
        members[t] = 0;
    }
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + t; i < n; i += blockDim.x * gridDim.x) {
        int c = labels[i] % k;
        float2 p = points[i];
        atomicAdd(&sumX[c], p.x);
        atomicAdd(&sumY[c], p.y);
        atomicAdd(&members[c], 1);
    }
    __syncthreads();
    if (t < k) {
        atomicAdd(&sums[2 * t], sumX[t]);
        atomicAdd(&sums[2 * t + 1], sumY[t]);
        atomicAdd(&sizes[t], members[t]);
    }
}
