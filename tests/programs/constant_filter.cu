// Constant memory, dynamic shared memory, and a size that depends on #ifdef.
#include <cuda.h>
#include <stdio.h>

#ifdef LARGE
#define COUNT 4096
#else
#define COUNT 12
#endif

__constant__ float weights[3];
float host_signal[COUNT], host_result[COUNT];

extern "C" __global__ void filter(const float* signal, float* result)
{
    extern __shared__ float copy[];
    int t = threadIdx.x;
    copy[t] = signal[t];
    __syncthreads();
    result[t] = weights[0] * copy[max(t - 1, 0)] + weights[1] * copy[t] + weights[2] * copy[min(t + 1, COUNT - 1)];
}

int main()
{
    float host_weights[] = {0.25f, .5f, 2.5e-1f};
    for (int i = 0; i < COUNT; i++) host_signal[i] = i * i;
    float *signal, *result;
    cudaMalloc(&signal, sizeof(host_signal[0]) * COUNT);
    cudaMalloc(&result, COUNT * sizeof(float));
    cudaMemcpy(signal, host_signal, sizeof(host_signal), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(weights, host_weights, sizeof(host_weights));
    filter<<<1, COUNT, COUNT * sizeof(float)>>>(signal, result);
    cudaMemcpy(host_result, result, sizeof(host_result), cudaMemcpyDeviceToHost);
}
