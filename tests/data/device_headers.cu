// Uses each kind of header that an installed warplens must compile without a CUDA Toolkit, and prints what they give.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/std/cstdint>
#include <type_traits>

namespace cg = cooperative_groups;

__global__ void k(int* out) {
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<8> tile = cg::tiled_partition<8>(block);
    const int rank = block.thread_rank();
    const int sum = cg::reduce(tile, rank, cg::plus<int>());
    const int most = cg::reduce(tile, rank * 5 % 7, cg::greater<int>());
    printf("tile %d/%d: %d %d %d %d %d %x\n", int(tile.meta_group_rank()), int(tile.meta_group_size()), sum, most,
           tile.shfl_down(rank, 3), tile.shfl_up(rank, 2), tile.shfl_xor(rank, 5), tile.ballot(rank % 3 == 0));
    const cg::thread_group four = cg::tiled_partition(block, 4);
    four.sync();
    printf("four %d/%d\n", int(four.thread_rank()), int(four.size()));
    if (rank % 3 == 1) {
        const cg::coalesced_group some = cg::coalesced_threads();
        printf("some %d/%d: %d %d %x %d\n", int(some.thread_rank()), int(some.size()), some.shfl(rank, 2),
               cg::reduce(some, rank, cg::plus<int>()), some.ballot(rank % 2), some.any(rank == 4));
    }
    cg::sync(block);

    __shared__ cub::BlockReduce<int, 64>::TempStorage storage;
    const int total = cub::BlockReduce<int, 64>(storage).Sum(rank);
    if (rank == 0) printf("total %d, half %f\n", total, __half2float(__hadd(__float2half(1.5F), __float2half(2))));
    cuda::atomic_ref<int, cuda::thread_scope_device>(*out).fetch_add(1);
}
