// The data is random, and is used as an index: a careless guess at it would stray.
#include <cstdio>
#include <cstdlib>

enum { BINS = 10, SAMPLES = 5000 };

#define gpuCheck(answer) { report((answer), __FILE__, __LINE__); }
inline void report(cudaError_t code, const char* file, int line, bool abort = true) {
    if (code != cudaSuccess) { fprintf(stderr, "%s %s %d\n", cudaGetErrorString(code), file, line); if (abort) exit(code); }
}

__global__ void clear(int* bins) { bins[threadIdx.x] = 0; }

__global__ void count(const int* digits, int* bins, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[digits[i]], 1);
}

int main() {
    static int digits[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) digits[i] = rand() % BINS;
    int *d_digits, *d_bins;
    gpuCheck(cudaMalloc(&d_digits, sizeof(digits)));
    gpuCheck(cudaMalloc(&d_bins, BINS * sizeof(*d_bins)));
    gpuCheck(cudaMemcpy(d_digits, digits, sizeof(digits), cudaMemcpyHostToDevice));
    gpuCheck(cudaMemset(d_bins, 0, BINS * sizeof(int)));
    count<<<(SAMPLES + 255) / 256, 256>>>(d_digits, d_bins, SAMPLES);
    clear<<<1, BINS>>>(d_bins);
}
