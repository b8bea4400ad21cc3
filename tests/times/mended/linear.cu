// Products of matrices and vectors, dense and sparse. Dense matrices are stored row by row.
__global__ void matVecRow(const float* A, const float* x, float* y, int rows, int cols) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < rows) {
        float sum = 0.0f;
        for (int j = 0; j < cols; j++) {
            sum += A[row * cols + j] * x[j];
        }
        y[row] = sum;
    }
}

__global__ void matVecWarp(const float* __restrict__ A, const float* __restrict__ x, float* y, int rows, int cols) {
    int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
    int lane = threadIdx.x % 32;
    if (row >= rows) return;
    float sum = 0.0f;
    for (int j = lane; j < cols; j += 32) sum += A[row * cols + j] * x[j];
    for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(0xffffffff, sum, offset);
    if (lane == 0) y[row] = sum;
}

#define TILE 16

__global__ void gemmChecked(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float As[TILE][TILE];
    __shared__ float Bs[TILE][TILE];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE + ty;
    int col = blockIdx.x * TILE + tx;
    float value = 0.0f;
    for (int phase = 0; phase < (K + TILE - 1) / TILE; phase++) {
        if (row < M && phase * TILE + tx < K)
            As[ty][tx] = A[row * K + phase * TILE + tx];
        else
            As[ty][tx] = 0.0f;
        if (col < N && phase * TILE + ty < K)
            Bs[ty][tx] = B[(phase * TILE + ty) * N + col];
        else
            Bs[ty][tx] = 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE; k++) value += As[ty][k] * Bs[k][tx];
        __syncthreads();
    }
    if (row < M && col < N) C[row * N + col] = value;
}

// A 16 x 16 block computes 64 x 64 results. M and N are multiples of 64, and K of 16.
__global__ void gemmRegisters(const float* A, const float* B, float* C, int M, int N, int K) {
    __shared__ float As[64][16];
    __shared__ float Bs[16][64];
    int tx = threadIdx.x, ty = threadIdx.y;
    int top = blockIdx.y * 64, left = blockIdx.x * 64;
    float acc[4][4] = {};
    for (int k0 = 0; k0 < K; k0 += 16) {
        for (int i = 0; i < 4; i++) {
            As[ty + 16 * i][tx] = A[(top + ty + 16 * i) * K + k0 + tx];
            Bs[ty][tx + 16 * i] = B[(k0 + ty) * N + left + tx + 16 * i];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 16; k++) {
            float a[4], b[4];
            for (int i = 0; i < 4; i++) a[i] = As[ty * 4 + i][k];
            for (int j = 0; j < 4; j++) b[j] = Bs[k][tx * 4 + j];
            for (int i = 0; i < 4; i++)
                for (int j = 0; j < 4; j++) acc[i][j] += a[i] * b[j];
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) C[(top + ty * 4 + i) * N + left + tx * 4 + j] = acc[i][j];
}

// ELL format. An entry's column lies offsets[e] * spread to the right of the diagonal.
__global__ void spmvEll(const float* values, const int* offsets, const float* x, float* y, int n, int width,
                        int spread) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n) return;
    float dot = 0;
    for (int t = 0; t < width; t++) {
        int e = t * n + row;
        int col = (row + offsets[e] * spread) % n;
        dot += values[e] * x[col];
    }
    y[row] = dot;
}
