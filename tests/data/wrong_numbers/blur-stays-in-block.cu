void blurOnCpu(const float* in, float* out, int n) {
    for (int i = 0; i < n; i++) out[i] = (in[i > 0 ? i - 1 : 0] + in[i] + in[i < n - 1 ? i + 1 : i]) / 3;
}

// The left neighbour is chosen by the thread's place in its block.
__global__ void blur(const float* in, float* out, int n) {
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    if (i >= n) return;
    int right = i < n - 1 ? i + 1 : i;
    int left = t > 0 ? i - 1 : i;
    out[i] = (in[left] + in[i] + in[right]) / 3;
}
