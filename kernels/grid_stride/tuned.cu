// Each pass takes four elements at once.
__global__ void add(const int* a, const int* b,
                    int* c, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n / 4; i += stride) {
    int4 x = ((const int4*)a)[i];
    int4 y = ((const int4*)b)[i];
    ((int4*)c)[i] = make_int4(x.x + y.x, x.y + y.y,
                              x.z + y.z, x.w + y.w);
  }
  for (int k = n - n % 4 + first; k < n; k += stride)
    c[k] = a[k] + b[k];
}
