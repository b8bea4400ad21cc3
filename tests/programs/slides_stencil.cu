// From lecture slides: padded arrays, and pointers that start inside them.
#include <algorithm>
#include <cstdlib>
using namespace std;

#define N 64
#define RADIUS 2
#define BLOCK_SIZE 16

__global__ void window_sum(int *in, int *out) {
    __shared__ int temp[BLOCK_SIZE + 2 * RADIUS];
    int gindex = threadIdx.x + blockIdx.x * blockDim.x;
    int lindex = threadIdx.x + RADIUS;
    temp[lindex] = in[gindex];
    if (threadIdx.x < RADIUS) {
        temp[lindex - RADIUS] = in[gindex - RADIUS];
        temp[lindex + BLOCK_SIZE] = in[gindex + BLOCK_SIZE];
    }
    __syncthreads();
    int sum = 0;
    for (int d = -RADIUS; d <= RADIUS; d++) sum += temp[lindex + d];
    out[gindex] = sum;
}

void set_all(int *x, int n, int value) { for (int i = 0; i < n; i++) x[i] = value; }

int main(void) {
    int size = (N + 2*RADIUS) * sizeof(int);
    int *in = (int *)malloc(size); set_all(in, N + 2*RADIUS, 3);
    int *out = (int *)malloc(size); set_all(out, N + 2*RADIUS, 0);
    int *d_in, *d_out;
    cudaMalloc((void **)&d_in, size);
    cudaMalloc((void **)&d_out, size);
    cudaMemcpy(d_in, in, size, cudaMemcpyHostToDevice);
    cudaMemcpy(d_out, out, size, cudaMemcpyHostToDevice);
    window_sum<<<N/BLOCK_SIZE,BLOCK_SIZE>>>(d_in + RADIUS, d_out + RADIUS);
    cudaMemcpy(out, d_out, size, cudaMemcpyDeviceToHost);
}
