// Doubles, padded rows, moving pointers, and a sum
// for each round.
template <int S>
__global__ void mm(const double* x, const double* y,
                   double* z, int N) {
  __shared__ double xs[S][S + 1], ys[S][S + 1];
  int c = threadIdx.x, r = threadIdx.y;
  x += blockIdx.y * S * N;
  y += blockIdx.x * S;
  double total = 0;
  for (int left = N; left > 0; left -= S) {
    __syncthreads();
    xs[r][c] = x[r * N + c];
    ys[c][r] = y[r * N + c];
    __syncthreads();
    double part = 0;
    for (int k = 0; k < S; k++)
      part += xs[r][k] * ys[c][k];
    total += part;
    x += S;
    y += S * N;
  }
  z[(blockIdx.y * S + r) * N + blockIdx.x * S + c] =
      total;
}

int main() {
  double *x, *y, *z;
  cudaMalloc(&x, 256 * 8);
  cudaMalloc(&y, 256 * 8);
  cudaMalloc(&z, 256 * 8);
  cudaMemset(x, 0, 256 * 8);
  cudaMemset(y, 0, 256 * 8);
  mm<4><<<dim3(4, 4), dim3(4, 4)>>>(x, y, z, 16);
}
