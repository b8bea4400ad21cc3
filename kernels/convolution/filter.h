#pragma once

using u8 = unsigned char;
constexpr int SIDE = 2 * RADIUS + 1;

struct Filter {
  int at[SIDE][SIDE];
};

// FILTER is 0 to blur, 1 to sharpen, 2 for edges.
constexpr Filter chosen_filter() {
  Filter made{};
  for (int v = 0; v < SIDE; v++)
    for (int u = 0; u < SIDE; u++)
      made.at[v][u] = FILTER == 0 ? 1 : -1;
  // The weights add up to 1 to sharpen, and to 0 for
  // edges.
  if (FILTER > 0)
    made.at[RADIUS][RADIUS] =
        SIDE * SIDE - (FILTER - 1);
  return made;
}

__constant__ Filter filter = chosen_filter();

// Weights that add up to more than 0 give a mean.
__device__ u8 to_pixel(int sum, int weights) {
  int value = weights > 0 ? sum / weights : abs(sum);
  return min(max(value, 0), 255);
}

// Beyond the edges, the nearest pixel repeats.
__device__ u8 nearest(const u8* in, int W, int H,
                      int x, int y) {
  return in[min(max(y, 0), H - 1) * W +
            min(max(x, 0), W - 1)];
}
