#include "where.h"

// Each block works for 20 microseconds, and notes
// where and when it did.
__global__ void visit(long* sm, long* began,
                      long* ended) {
  if (threadIdx.x == 0) {
    long start = nanoseconds();
    while (nanoseconds() - start < 20000) {
    }
    sm[blockIdx.x] = sm_id();
    began[blockIdx.x] = start;
    ended[blockIdx.x] = nanoseconds();
  }
  __syncthreads();
}
