// Four elements a thread, in 16-byte accesses.
__global__ void add(const int* a, const int* b,
                    int* c, int n) {
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i + 4 <= n) {
    int4 x = *(const int4*)(a + i);
    int4 y = *(const int4*)(b + i);
    *(int4*)(c + i) = make_int4(x.x + y.x, x.y + y.y,
                                x.z + y.z, x.w + y.w);
  } else {
    for (int k = i; k < n; k++)
      c[k] = a[k] + b[k];
  }
}
