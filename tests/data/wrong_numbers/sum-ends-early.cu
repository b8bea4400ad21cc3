float sumOnCpu(const float* in, int n) {
    float total = 0;
    for (int i = 0; i < n; i++) total += in[i];
    return total;
}

// The loop leaves out its last round.
__global__ void sum(const float* in, float* partial, int n) {
    __shared__ float s[64];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + t;
    s[t] = i < n ? in[i] : 0;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 1; stride /= 2) {
        if (t < stride) s[t] += s[t + stride];
        __syncthreads();
    }
    if (t == 0) partial[blockIdx.x] = s[0];
}
