// As an IDE's project template has it: the launch is in a helper, with a status check after every call.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>

cudaError_t subtractOnGpu(int *result, const int *left, const int *right, unsigned int count);

__global__ void subtractKernel(int *result, const int *left, const int *right)
{
    int i = threadIdx.x; // 스레드 번호
    result[i] = left[i] - right[i];
}

int main()
{
    const int count = 5;
    const int left[count] = { 9, 8, 70, 6, 50 };
    const int right[count] = { 1, 2, 3 };
    int result[count] = { 0 };
    cudaError_t status = subtractOnGpu(result, left, right, count);
    if (status != cudaSuccess) {
        fprintf(stderr, "it failed }");
        return 1;
    }
    return 0;
}

cudaError_t subtractOnGpu(int *result, const int *left, const int *right, unsigned int count)
{
    int *dev_left = 0;
    int *dev_right = 0;
    int *dev_result = 0;
    cudaError_t status;
    status = cudaMalloc((void**)&dev_result, count * sizeof(int));
    if (status != cudaSuccess) {
        goto Done;
    }
    status = cudaMalloc((void**)&dev_left, count * sizeof(int));
    status = cudaMalloc((void**)&dev_right, count * sizeof(int));
    status = cudaMemcpy(dev_left, left, count * sizeof(int), cudaMemcpyHostToDevice);
    status = cudaMemcpy(dev_right, right, sizeof(int) * count, cudaMemcpyHostToDevice);
    subtractKernel << <1, count >> > (dev_result, dev_left, dev_right);
    status = cudaMemcpy(result, dev_result, count * sizeof(int), cudaMemcpyDeviceToHost);
Done:
    cudaFree(dev_result);
    return status;
}
