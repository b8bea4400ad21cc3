#include "where.h"

// Each block works for 20 microseconds.
__global__ void visit(long* sm, long* began,
                      long* ended) {
  int b = blockIdx.x;
  if (threadIdx.x == 0)
    work_and_note(sm[b], began[b], ended[b]);
  __syncthreads();
}
