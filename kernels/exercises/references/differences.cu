__global__ void differences(const int* in, int* out,
                            int n) {
  for (int k = threadIdx.x; k < n; k += warpSize)
    out[k] = k == 0 ? in[0] : in[k] - in[k - 1];
}
