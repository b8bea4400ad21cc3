__global__ void add(const int* a, const int* b,
                    int* c, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int threads = gridDim.x * blockDim.x;
  int chunk = (n + threads - 1) / threads;
  int end = min(id * chunk + chunk, n);
  for (int i = id * chunk; i < end; i++)
    c[i] = a[i] + b[i];
}
