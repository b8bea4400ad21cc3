// Pieces of a small neural network: an optimiser step, rotary positions, attention and im2col.

__global__ void adamStep(float* w, const float* grad, float* m, float* v, float lr, int step, int n) {
    const float b1 = 0.9f, b2 = 0.999f;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        float g = grad[i];
        m[i] = b1 * m[i] + (1.0f - b1) * g;
        v[i] = b2 * v[i] + (1.0f - b2) * g * g;
        float mHat = m[i] / (1.0f - powf(b1, (float)step));
        float vHat = v[i] / (1.0f - powf(b2, (float)step));
        w[i] -= lr * mHat / (sqrtf(vHat) + 1e-8f);
    }
}

__global__ void rotaryPositions(const float* x, float* y, int tokens, int heads, int headDim) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int pairs = headDim / 2;
    if (i >= tokens * heads * pairs) return;
    int pair = i % pairs;
    int token = i / (pairs * heads);
    float angle = token * powf(10000.0f, -2.0f * pair / headDim);
    float c = cosf(angle), s = sinf(angle);
    float a = x[2 * i], b = x[2 * i + 1];
    y[2 * i] = a * c - b * s;
    y[2 * i + 1] = a * s + b * c;
}

#define HEAD 32

// Causal attention with a running maximum; blockIdx.y is the head.
__global__ void attentionPerThread(const float* Q, const float* K, const float* V, float* O, int len) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= len) return;
    int base = blockIdx.y * len * HEAD;
    float q[HEAD], acc[HEAD];
    for (int d = 0; d < HEAD; d++) {
        q[d] = Q[base + row * HEAD + d];
        acc[d] = 0.0f;
    }
    float top = -1e30f, total = 0.0f;
    for (int j = 0; j <= row; j++) {
        float score = 0.0f;
        for (int d = 0; d < HEAD; d++) score += q[d] * K[base + j * HEAD + d];
        score *= rsqrtf((float)HEAD);
        float newTop = fmaxf(top, score);
        float shrink = expf(top - newTop), p = expf(score - newTop);
        total = total * shrink + p;
        for (int d = 0; d < HEAD; d++) acc[d] = acc[d] * shrink + p * V[base + j * HEAD + d];
        top = newTop;
    }
    for (int d = 0; d < HEAD; d++) O[base + row * HEAD + d] = acc[d] / total;
}

__global__ void attentionPerWarp(const float* Q, const float* K, const float* V, float* O, int len) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= len) return;
    int base = blockIdx.y * len * HEAD;
    float q = Q[base + row * HEAD + lane] * rsqrtf((float)HEAD);
    float top = -1e30f, total = 0.0f, acc = 0.0f;
    for (int j = 0; j <= row; j++) {
        float score = q * K[base + j * HEAD + lane];
        for (int d = 16; d > 0; d /= 2) score += __shfl_xor_sync(0xffffffff, score, d);
        float newTop = fmaxf(top, score);
        float shrink = __expf(top - newTop), p = __expf(score - newTop);
        total = total * shrink + p;
        acc = acc * shrink + p * V[base + j * HEAD + lane];
        top = newTop;
    }
    O[base + row * HEAD + lane] = acc / total;
}

__global__ void im2col(const float* image, float* columns, int channels, int h, int w, int k) {
    int outH = h - k + 1, outW = w - k + 1;
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t >= channels * outH * outW) return;
    int c = t / (outH * outW), pos = t % (outH * outW);
    int y = pos / outW, x = pos % outW;
    for (int p = 0; p < k; p++)
        for (int q = 0; q < k; q++)
            columns[((c * k + p) * k + q) * outH * outW + pos] = image[(c * h + y + p) * w + x + q];
}
