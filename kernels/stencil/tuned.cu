// No tile: the cache shares the halo. Each thread
// reads in fours, and makes four sums.
__global__ void stencil(const int* in, int* out,
                        int n) {
  const int PAD = (RADIUS + 3) / 4 * 4;
  int i = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= PAD && i + 4 + PAD <= n) {
    __align__(16) int w[4 + 2 * PAD];
    for (int k = 0; k < 4 + 2 * PAD; k += 4)
      *(int4*)(w + k) = *(int4*)(in + i - PAD + k);
    int s[4] = {};
    for (int j = 0; j < 4; j++)
      for (int k = -RADIUS; k <= RADIUS; k++)
        s[j] += w[PAD + j + k];
    *(int4*)(out + i) =
        make_int4(s[0], s[1], s[2], s[3]);
  } else {  // Near the ends, one at a time.
    for (int j = i; j < min(i + 4, n); j++) {
      int sum = 0;
      for (int k = j - RADIUS; k <= j + RADIUS; k++)
        sum += k >= 0 && k < n ? in[k] : 0;
      out[j] = sum;
    }
  }
}
