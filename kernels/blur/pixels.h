#pragma once

using u8 = unsigned char;

// Beyond the edges, the nearest pixel repeats.
__device__ u8 pixel(const u8* in, int W, int H, int x,
                    int y) {
  return in[min(max(y, 0), H - 1) * W +
            min(max(x, 0), W - 1)];
}
