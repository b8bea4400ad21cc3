// Things that few kernels do, each of which can decide a time.
__global__ void maxBySwap(const float* in, float* best, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int* place = (int*)best;
    int old = *(volatile int*)place, assumed;
    do {
        assumed = old;
        old = atomicCAS(place, assumed, __float_as_int(fmaxf(in[i], __int_as_float(assumed))));
    } while (assumed != old);
}

__global__ void addBySwap(const float* in, float* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int* place = (int*)sum;
    int old = 0, assumed;
    do {
        assumed = old;
        old = atomicCAS(place, assumed, __float_as_int(in[i] + __int_as_float(assumed)));
    } while (assumed != old);
}

__global__ void sumDoubles(const double* in, double* sum, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(sum, in[i]);
}

__global__ void keepLarge(const float* in, float* out, unsigned* count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && in[i] > 0.5f) out[atomicInc(count, n)] = in[i];
}

__constant__ float table[16384];
__global__ void lookUpConstants(const int* keys, float* out, int n, int mask) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = table[(keys[i] * 163 + i * 7) & mask];
}

__global__ void sweepConstants(float* out, int size) {
    float sum = threadIdx.x;
    for (int k = 0; k < size; k++) sum = sum * 0.5f + table[k];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

__global__ void privateHistogram(const unsigned char* in, int* out, int each) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int bins[256];
    for (int b = 0; b < 256; b++) bins[b] = 0;
    for (int k = 0; k < each; k++) bins[in[k * gridDim.x * blockDim.x + i]]++;
    int most = 0;
    for (int b = 0; b < 256; b++) most = max(most, bins[b]);
    out[i] = most;
}

__global__ void fenceEach(float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int k = 0; k < n; k++) {
        out[i] += 1.0f;
        __threadfence();
    }
}

__global__ void __launch_bounds__(1024, 2) spill(const float* in, float* out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v[48];
#pragma unroll
    for (int k = 0; k < 48; k++) v[k] = in[k] + i;
    for (int r = 0; r < rounds; r++) {
#pragma unroll
        for (int k = 0; k < 48; k++) v[k] = v[k] * 0.5f + v[(k + 7) % 48];
    }
    float sum = 0;
#pragma unroll
    for (int k = 0; k < 48; k++) sum += v[k];
    out[i] = sum;
}

__global__ void sumInPlace(const float* a, const float* b, float* c, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    for (int k = 0; k < n; k++) c[y * n + x] += a[y * n + k] * b[k * n + x];
}

__global__ void oneThreadScans(const float* in, float* out, int n) {
    out[0] = in[0];
    for (int i = 1; i < n; i++) out[i] = out[i - 1] + in[i];
}

__global__ void doubleSines(double* out, int terms) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double sum = 0;
    for (int k = 1; k <= terms; k++) sum += sin(i * 1e-3 * k) / pow((double)k, 1.5);
    out[i] = sum;
}

__global__ void modularPower(unsigned long long* out, unsigned long long modulus) {
    unsigned long long base = blockIdx.x * blockDim.x + threadIdx.x + 2, result = 1;
    for (unsigned long long e = modulus - 2; e > 0; e >>= 1) {
        if (e & 1) result = result * base % modulus;
        base = base * base % modulus;
    }
    out[blockIdx.x * blockDim.x + threadIdx.x] = result;
}

__global__ void sumOfDigits(long long* out, long long base) {
    long long i = blockIdx.x * blockDim.x + threadIdx.x, sum = 0;
    for (long long rest = i; rest > 0; rest /= base) sum += rest % base;
    out[i] = sum;
}

__global__ void divideZeros(const float* in, float* out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = in[i], sum = 0;
    for (int k = 1; k <= rounds; k++) sum += v / k + sqrtf(v * k);
    out[i] = sum;
}

__global__ void countBytes(const unsigned char* in, unsigned long long* out, int n) {
    __shared__ unsigned long long bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&bins[in[i]], 1ULL);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__global__ void manyWays(float* out, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float v = i;
    for (int r = 0; r < rounds; r++) {
        switch ((i + r) % 6) {
        case 0: v = __sinf(v); break;
        case 1: v = v * v + 0.1f; break;
        case 2: v = sqrtf(fabsf(v) + 1); break;
        case 3: v = 1 / (2 + v * v); break;
        case 4: v = expf(-v * v); break;
        default: v = v * 0.25f - 1;
        }
    }
    out[i] = v;
}
