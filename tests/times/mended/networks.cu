// Layers of a neural network.
__global__ void softmaxNaive(const float* logits, float* probs, int rows, int cols) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    if (r >= rows) return;
    const float* in = logits + r * cols;
    float* out = probs + r * cols;
    float largest = in[0];
    for (int c = 1; c < cols; c++) largest = fmaxf(largest, in[c]);
    float total = 0.0f;
    for (int c = 0; c < cols; c++) total += expf(in[c] - largest);
    for (int c = 0; c < cols; c++) out[c] = expf(in[c] - largest) / total;
}

// One block a row, with one float of shared memory a thread.
__global__ void softmaxBlock(const float* logits, float* probs, int cols) {
    extern __shared__ float scratch[];
    int tid = threadIdx.x;
    const float* in = logits + blockIdx.x * cols;
    float* out = probs + blockIdx.x * cols;

    float largest = -1e30f;
    for (int c = tid; c < cols; c += blockDim.x) largest = fmaxf(largest, in[c]);
    scratch[tid] = largest;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] = fmaxf(scratch[tid], scratch[tid + s]);
        __syncthreads();
    }
    largest = scratch[0];
    __syncthreads();

    float total = 0.0f;
    for (int c = tid; c < cols; c += blockDim.x) {
        float e = expf(in[c] - largest);
        out[c] = e;
        total += e;
    }
    scratch[tid] = total;
    __syncthreads();
    for (int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s) scratch[tid] += scratch[tid + s];
        __syncthreads();
    }
    float scale = 1.0f / scratch[0];
    for (int c = tid; c < cols; c += blockDim.x) out[c] *= scale;
}

__global__ void biasGelu(const float* in, const float* bias, float* out, int features, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float x = in[i] + bias[i % features];
        out[i] = 0.5f * x * (1.0f + tanhf(0.79788456f * (x + 0.044715f * x * x * x)));
    }
}

__global__ void maxPool(const float* in, float* out, int planes, int height, int width, int size) {
    int outH = height / size, outW = width / size;
    int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx >= planes * outH * outW) return;
    int ox = idx % outW;
    int oy = (idx / outW) % outH;
    int plane = idx / (outW * outH);
    float best = -1e30f;
    for (int dy = 0; dy < size; dy++) {
        for (int dx = 0; dx < size; dx++) {
            float v = in[(plane * height + oy * size + dy) * width + ox * size + dx];
            if (v > best) best = v;
        }
    }
    out[idx] = best;
}
