#include <stdio.h>

void greetFromHost() { printf("The host says hello.\n"); }

__global__ void greet()
{
    printf("Block %d, thread %d says hello.\n", blockIdx.x, threadIdx.x);
}

int main()
{
    greetFromHost();
    greet<<<2, 3>>>();
    cudaDeviceSynchronize();
}
