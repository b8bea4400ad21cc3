#pragma once

// Beyond its edges, a matrix counts as zeros.
__device__ float element(const float* m, int n,
                         int row, int column) {
  return row < n && column < n ? m[row * n + column]
                               : 0;
}
