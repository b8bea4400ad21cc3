// Numerical methods: many tridiagonal systems, and the discrete Fourier transform by its definition.

// Element i of system s is at s * systemStride + i * elementStride; the off-diagonals are -1.
__global__ void thomasSolve(const float* diagonal, const float* rhs, float* scratch, float* x, int systems, int n,
                            int systemStride, int elementStride) {
    int s = blockIdx.x * blockDim.x + threadIdx.x;
    if (s >= systems) return;
    float c = 0.0f, d = 0.0f;
    for (int i = 0; i < n; i++) {
        int at = s * systemStride + i * elementStride;
        float pivot = 3.0f + diagonal[at] + c;
        c = -1.0f / pivot;
        d = (rhs[at] + d) / pivot;
        scratch[at] = c;
        x[at] = d;
    }
    for (int i = n - 2; i >= 0; i--) {
        int at = s * systemStride + i * elementStride;
        x[at] -= scratch[at] * x[at + elementStride];
    }
}

__global__ void dftPerThread(const float* signal, float* re, float* im, int n) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= n) return;
    float sumRe = 0, sumIm = 0;
    for (int t = 0; t < n; t++) {
        float angle = 2 * 3.14159265358979 * (k * t % n) / n;
        sumRe += signal[t] * cosf(angle);
        sumIm -= signal[t] * sinf(angle);
    }
    re[k] = sumRe;
    im[k] = sumIm;
}

__global__ void dftPerBlock(const float* signal, float* re, float* im, int n) {
    __shared__ float totalRe, totalIm;
    int k = blockIdx.x;
    if (threadIdx.x == 0) totalRe = totalIm = 0.0f;
    __syncthreads();
    float step = 6.2831853f / n, sumRe = 0.0f, sumIm = 0.0f;
    for (int t = threadIdx.x; t < n; t += blockDim.x) {
        float s, c;
        __sincosf(step * (k * t % n), &s, &c);
        sumRe += signal[t] * c;
        sumIm -= signal[t] * s;
    }
    atomicAdd(&totalRe, sumRe);
    atomicAdd(&totalIm, sumIm);
    __syncthreads();
    if (threadIdx.x == 0) {
        re[k] = totalRe;
        im[k] = totalIm;
    }
}
