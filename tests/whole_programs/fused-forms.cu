#include <cstdio>
#include <cstring>
struct Vec { float x, y; };
__device__ float square(float v) { return v * v; }
__device__ float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
constexpr int forms = 14, n = 256;
// Each form has inputs of its own, so that no product is shared.
__global__ void k(const float* in, float* out) {
    int i = threadIdx.x, form = 0;
#define FORM(...) { const float* p = in + (form * n + i) * 4; float a = p[0], b = p[1], c = p[2], d = p[3], r; (void)d; __VA_ARGS__; out[form++ * n + i] = r; }
    FORM(r = a * b + c)
    FORM(r = c - a * b)
    FORM(r = a * b - c)
    FORM(r = a * b + c * d)
    FORM(r = a * b - c * d)
    FORM(r = -(a * b) + c)
    FORM(float t = a * b; r = t + c)
    FORM(r = square(a) + c)
    FORM(r = dot({a, b}, {c, d}))
    FORM(r = a * b + sqrtf(c))
    FORM(r = __fadd_rn(__fmul_rn(a, b), c))
    FORM(r = c; for (int j = 0; j < 3; j++) r += p[j] * p[j + 1])
    FORM(r = a * b * c + d)
    FORM(r = (float)(1e8 * ((double)a / 3 * b - c)))
}
float in[forms * n * 4], out[forms * n];
int main() {
    unsigned seed = 1;
    for (float& v : in) v = ((seed = seed * 1664525 + 1013904223) >> 8) / 16777216.f + 0.5f;
    float *d_in, *d_out;
    cudaMalloc(&d_in, sizeof in);
    cudaMalloc(&d_out, sizeof out);
    cudaMemcpy(d_in, in, sizeof in, cudaMemcpyHostToDevice);
    k<<<1, n>>>(d_in, d_out);
    cudaMemcpy(out, d_out, sizeof out, cudaMemcpyDeviceToHost);
    for (int form = 0; form < forms; form++) {
        unsigned hash = 0, bits;
        for (int i = 0; i < n; i++) hash = hash * 31 + (memcpy(&bits, &out[form * n + i], 4), bits);
        printf("%08x ", hash);
    }
    printf("\n");
    cudaFree(d_in);
    cudaFree(d_out);
}
