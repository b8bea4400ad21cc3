// A book's style: a helper header that is not there, its macro round every call, and a reduction.
#include "../common/book_helpers.h"

#define smaller(a,b) (a<b?a:b)

const int N = 9 * 1000;
const int threadsPerBlock = 128;
const int blocksPerGrid = smaller( 16, (N+threadsPerBlock-1) / threadsPerBlock );

__global__ void dot( float *a, float *b, float *partial ) {
    __shared__ float cache[threadsPerBlock];
    float total = 0;
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < N; i += blockDim.x * gridDim.x)
        total += a[i] * b[i];
    cache[threadIdx.x] = total;
    __syncthreads();
    for (int half = blockDim.x/2; half != 0; half /= 2) {
        if (threadIdx.x < half) cache[threadIdx.x] += cache[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) partial[blockIdx.x] = cache[0];
}

int main( void ) {
    float *a, *b, *partial, *dev_a, *dev_b, *dev_partial;
    a = (float*)malloc( N*sizeof(float) );
    b = (float*)malloc( N*sizeof(float) );
    partial = (float*)malloc( blocksPerGrid*sizeof(float) );
    OR_DIE( cudaMalloc( (void**)&dev_a, N*sizeof(float) ) );
    OR_DIE( cudaMalloc( (void**)&dev_b, N*sizeof(float) ) );
    OR_DIE( cudaMalloc( (void**)&dev_partial, blocksPerGrid*sizeof(float) ) );
    for (int i=0; i<N; i++) { a[i] = i; b[i] = 0.5f; }
    OR_DIE( cudaMemcpy( dev_a, a, N*sizeof(float), cudaMemcpyHostToDevice ) );
    OR_DIE( cudaMemcpy( dev_b, b, N*sizeof(float), cudaMemcpyHostToDevice ) );
    dot<<<blocksPerGrid,threadsPerBlock>>>( dev_a, dev_b, dev_partial );
    OR_DIE( cudaMemcpy( partial, dev_partial, blocksPerGrid*sizeof(float), cudaMemcpyDeviceToHost ) );
}
