// Cooperative groups, and an atomic for each warp.
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

__global__ void total(const float* v, float* result,
                      int n) {
  auto warp = cg::tiled_partition<32>(
      cg::this_thread_block());
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = i < n ? v[i] : 0.0f;
  for (int d = warp.size() / 2; d > 0; d /= 2)
    x += warp.shfl_down(x, d);
  if (warp.thread_rank() == 0)
    atomicAdd(result, x);
}
