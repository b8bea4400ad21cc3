// Rows do not matter here, so each thread takes a
// run of 16 pixels. __vaddus4 adds four bytes at
// once, and stops each at 255.
__global__ void brighten(unsigned char* img, int W,
                         int H, int amount) {
  int t = blockIdx.x * blockDim.x + threadIdx.x;
  int i = 16 * t;
  unsigned by = min(amount, 255) * 0x01010101u;
  if (i + 16 <= W * H) {
    uint4 p = *(uint4*)(img + i);
    *(uint4*)(img + i) = make_uint4(
        __vaddus4(p.x, by), __vaddus4(p.y, by),
        __vaddus4(p.z, by), __vaddus4(p.w, by));
  } else {
    for (int k = i; k < W * H; k++)
      img[k] = min(img[k] + amount, 255);
  }
}
