// PageRank steps and random walks on a graph whose vertices each have up to 99 edges.

#define MAX_EDGES 100

// Edge e of vertex v carries a label from 0 to 99, from which its other end follows.
__device__ int otherEnd(const int* labels, int v, int e, int n) {
    unsigned label = labels[v * MAX_EDGES + e];
    return (v * 31u + label * 7919u + e * 104729u) % n;
}

__global__ void rankPush(const int* degree, const int* labels, const float* rank, float* next, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n || degree[v] == 0) return;
    float share = 0.85f * rank[v] / degree[v];
    for (int e = 0; e < degree[v]; e++) atomicAdd(&next[otherEnd(labels, v, e, n)], share);
}

__global__ void rankPull(const int* degree, const int* labels, const float* rank, float* next, int n) {
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    if (v >= n) return;
    float sum = 0.0f;
    for (int e = 0; e < degree[v]; e++) {
        int u = otherEnd(labels, v, e, n);
        sum += rank[u] / max(degree[u], 1);
    }
    next[v] = 0.15f / n + 0.85f * sum;
}

__global__ void rankPullWarp(const int* degree, const int* labels, const float* rank, float* next, int n) {
    int v = (blockIdx.x * blockDim.x + threadIdx.x) / 32, lane = threadIdx.x % 32;
    if (v >= n) return;
    float sum = 0.0f;
    for (int e = lane; e < degree[v]; e += 32) {
        int u = otherEnd(labels, v, e, n);
        sum += rank[u] / max(degree[u], 1);
    }
    for (int d = 16; d > 0; d /= 2) sum += __shfl_down_sync(0xffffffff, sum, d);
    if (lane == 0) next[v] = 0.15f / n + 0.85f * sum;
}

__global__ void randomWalks(const int* degree, const int* labels, unsigned* visits, int n, int walkers, int steps) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= walkers) return;
    unsigned state = id * 2654435761u + 12345u;
    int v = state % n;
    for (int s = 0; s < steps; s++) {
        state ^= state << 13;
        state ^= state >> 17;
        state ^= state << 5;
        int d = degree[v];
        if (d == 0)
            v = state % n;
        else
            v = otherEnd(labels, v, state % d, n);
        atomicAdd(&visits[v], 1u);
    }
}
