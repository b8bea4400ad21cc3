// Sums, products and shortest paths on matrices stored row by row.
__global__ void rowSums(const float* m, float* sums, size_t n) {
    size_t row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < n) {
        float total = 0.0f;
        for (size_t c = 0; c < n; c++) total += m[row * n + c];
        sums[row] = total;
    }
}

// Each row of the grid sums one band of the matrix.
__global__ void columnSums(const float* m, float* sums, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int band = n / gridDim.y;
    int first = blockIdx.y * band;
    if (col < n) {
        float total = 0.0f;
        for (int r = first; r < first + band; r++) total += m[r * n + col];
        atomicAdd(&sums[col], total);
    }
}

__global__ void floydStep(const int* dist, int* next, int k, int n) {
    int j = blockIdx.x * blockDim.x + threadIdx.x;
    int i = blockIdx.y * blockDim.y + threadIdx.y;
    if (i >= n || j >= n) return;
    int direct = dist[i * n + j];
    int through = dist[i * n + k] + dist[k * n + j];
    next[i * n + j] = through < direct ? through : direct;
}

// C = alpha * A * transpose(B) + beta * C
__global__ void dgemmTransposed(int n, double alpha, const double* A, const double* B, double beta, double* C) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < n && col < n) {
        double dot = 0.0;
        for (int k = 0; k < n; ++k) dot += A[row * n + k] * B[col * n + k];
        C[row * n + col] = alpha * dot + beta * C[row * n + col];
    }
}

// A 32 x 4 block computes 32 x 32 results, eight a thread. n is a multiple of 32.
__global__ void matmulStrips(const float* A, const float* B, float* C, int n) {
    __shared__ float left[32][32], right[32][32];
    const int x = threadIdx.x, y0 = threadIdx.y * 8;
    const int row0 = blockIdx.y * 32 + y0, col = blockIdx.x * 32 + x;
    float strip[8] = {0.0f};
    for (int base = 0; base < n; base += 32) {
        for (int r = 0; r < 8; r++) {
            left[y0 + r][x] = A[(row0 + r) * n + base + x];
            right[y0 + r][x] = B[(base + y0 + r) * n + col];
        }
        __syncthreads();
        for (int k = 0; k < 32; k++) {
            float b = right[k][x];
            for (int r = 0; r < 8; r++) strip[r] += left[y0 + r][k] * b;
        }
        __syncthreads();
    }
    for (int r = 0; r < 8; r++) C[(row0 + r) * n + col] = strip[r];
}
