#include <cstdio>
#include <mma.h>
using namespace nvcuda::wmma;
template <int M, int N, class Left, class Top, class Sum>
__global__ void product(const half* a, const half* b, float* c, layout_t layout) {
    __shared__ __align__(32) Sum tile[32 * 32];
    for (int i = threadIdx.x; i < 32 * 32; i += 32) tile[i] = float(i % 3);
    __syncwarp();
    fragment<matrix_a, M, N, 16, half, Left> left;
    fragment<matrix_b, M, N, 16, half, Top> top;
    fragment<accumulator, M, N, 16, Sum> sums;
    load_matrix_sync(left, a, 40);
    load_matrix_sync(top, b, 48);
    load_matrix_sync(sums, tile, 32, layout);
    mma_sync(sums, left, top, sums);
    store_matrix_sync(tile, sums, 32, layout);
    __syncwarp();
    for (int i = threadIdx.x; i < 32 * 32; i += 32) c[i] = tile[i];
}
template <int M, int N, class Left, class Top, class Sum> void show(half* a, half* b, float* c, layout_t layout) {
    product<M, N, Left, Top, Sum><<<1, 32>>>(a, b, c, layout);
    cudaDeviceSynchronize();
    double sum = 0;
    for (int i = 0; i < 32 * 32; i++) sum += (i + 1) * c[i];
    printf("%.0f\n", sum);
}
__global__ void layouts(const half* places, float* held) {
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, row_major> top;
    fragment<accumulator, 16, 16, 16, half> sums;
    load_matrix_sync(left, places, 16);
    load_matrix_sync(top, places, 16);
    load_matrix_sync(sums, places, 16, mem_row_major);
    for (int i = 0; i < 8 && threadIdx.x == 6; i++) held[i] = left.x[i], held[8 + i] = top.x[i], held[16 + i] = sums.x[i];
}
int main() {
    half *a, *b;
    float* c;
    cudaMallocManaged(&a, 1600 * sizeof(half));
    cudaMallocManaged(&b, 1600 * sizeof(half));
    cudaMallocManaged(&c, 32 * 32 * sizeof(float));
    for (int i = 0; i < 1600; i++) a[i] = float(i * i % 11 - 5), b[i] = float(i % 7 - 3);
    show<16, 16, row_major, row_major, float>(a, b, c, mem_row_major);
    show<16, 16, col_major, col_major, half>(a, b, c, mem_col_major);
    show<32, 8, row_major, col_major, half>(a, b, c, mem_row_major);
    show<32, 8, col_major, row_major, float>(a, b, c, mem_col_major);
    show<8, 32, row_major, row_major, float>(a, b, c, mem_row_major);
    show<8, 32, col_major, col_major, half>(a, b, c, mem_col_major);
    for (int i = 0; i < 256; i++) a[i] = float(i);
    layouts<<<1, 32>>>(a, c);
    cudaDeviceSynchronize();
    for (int i = 0; i < 24; i++) printf("%g%c", c[i], i % 8 == 7 ? '\n' : ' ');
    cudaFree(a);
    cudaFree(b);
    cudaFree(c);
}
