// Counting, searching and sorting, with branches that depend on the data.
__global__ void collatz(int* lengths, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    unsigned long long value = i + 1;
    int steps = 0;
    while (value != 1) {
        if (value % 2 == 0)
            value = value / 2;
        else
            value = 3 * value + 1;
        steps++;
    }
    lengths[i] = steps;
}

__global__ void lowerBound(const float* sorted, const float* queries, int* positions, float scale, int n, int m) {
    int q = blockIdx.x * blockDim.x + threadIdx.x;
    if (q >= m) return;
    float key = queries[q] * scale;
    int lo = 0, hi = n;
    while (lo < hi) {
        int mid = (lo + hi) / 2;
        if (sorted[mid] < key)
            lo = mid + 1;
        else
            hi = mid;
    }
    positions[q] = lo;
}

__global__ void rankSort(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        float mine = in[i];
        int rank = 0;
        for (int j = 0; j < n; j++) {
            if (in[j] < mine || (in[j] == mine && j < i)) rank++;
        }
        out[rank] = mine;
    }
}
