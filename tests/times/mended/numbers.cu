// Counting primes, and counting random points inside a circle.
__global__ void countPrimes(int* count, int limit) {
    int candidate = blockIdx.x * blockDim.x + threadIdx.x;
    if (candidate < 2 || candidate >= limit) return;
    bool prime = true;
    for (int d = 2; d * d <= candidate; d++) {
        if (candidate % d == 0) {
            prime = false;
            break;
        }
    }
    if (prime) atomicAdd(count, 1);
}

__device__ float nextUniform(unsigned int* state) {
    *state = *state * 1664525u + 1013904223u;
    return (*state >> 8) / 16777216.0f;
}

__global__ void throwDarts(unsigned long long* hits, int darts, unsigned int seed) {
    unsigned int state = seed + 2654435761u * (blockIdx.x * blockDim.x + threadIdx.x);
    int inside = 0;
    for (int i = 0; i < darts; i++) {
        float x = nextUniform(&state);
        float y = nextUniform(&state);
        if (x * x + y * y <= 1.0f) inside++;
    }
    atomicAdd(hits, (unsigned long long)inside);
}
