__global__ void label(int* out, int W, int H, int D) {
  for (int k = threadIdx.x; k < W * H * D;
       k += warpSize)
    out[k] =
        k / (W * H) * 100 + k / W % H * 10 + k % W;
}
