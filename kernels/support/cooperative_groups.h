// Stands in for <cooperative_groups.h> and <cooperative_groups/reduce.h> where no CUDA Toolkit is installed: NVIDIA's
// licence does not let those two be handed on. It has the groups that lie within one block.
#pragma once

namespace cooperative_groups {

/// What any group can do. Its threads are a whole block, or some lanes of one warp.
class thread_group {
public:
    __device__ unsigned thread_rank() const { return lanes_ == 0 ? rank_in_block() : __popc(lanes_ & below(lane())); }
    __device__ unsigned num_threads() const { return lanes_ == 0 ? block_size() : __popc(lanes_); }
    __device__ unsigned size() const { return num_threads(); }
    __device__ void sync() const {
        if (lanes_ == 0) {
            __syncthreads();
        } else {
            __syncwarp(lanes_);
        }
    }

protected:
    __device__ explicit thread_group(unsigned lanes) : lanes_(lanes) {}

    __device__ static unsigned block_size() { return blockDim.x * blockDim.y * blockDim.z; }
    __device__ static unsigned rank_in_block() {
        return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    }
    __device__ static unsigned lane() { return rank_in_block() % 32; }
    __device__ static unsigned below(unsigned lane) { return static_cast<unsigned>((1ULL << lane) - 1); }
    /// The lanes of the run of `width` that this thread lies in.
    __device__ static unsigned tile_lanes(unsigned width) { return below(width) << (lane() / width * width); }

    friend __device__ thread_group tiled_partition(const thread_group& parent, unsigned width);

    unsigned lanes_;  ///< 0 for the whole block.
};

class thread_block : public thread_group {
public:
    __device__ thread_block() : thread_group(0) {}
    __device__ static void sync() { __syncthreads(); }
    __device__ static dim3 group_index() { return blockIdx; }
    __device__ static dim3 thread_index() { return threadIdx; }
    __device__ static dim3 dim_threads() { return blockDim; }
    __device__ static dim3 group_dim() { return blockDim; }
};

/// Some lanes of one warp. Ranks count only the members.
class coalesced_group : public thread_group {
public:
    __device__ explicit coalesced_group(unsigned lanes) : thread_group(lanes) {}

    template <class T>
    __device__ T shfl(T value, unsigned rank) const {
        unsigned rest = lanes_;
        for (unsigned skipped = 0; skipped < rank % size(); ++skipped) rest &= rest - 1;
        return __shfl_sync(lanes_, value, __ffs(rest) - 1);
    }
    template <class T>
    __device__ T shfl_down(T value, unsigned by) const {
        return shfl(value, thread_rank() + by < size() ? thread_rank() + by : thread_rank());
    }
    template <class T>
    __device__ T shfl_up(T value, unsigned by) const {
        return shfl(value, thread_rank() >= by ? thread_rank() - by : thread_rank());
    }
    __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
    __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }
    __device__ unsigned ballot(int predicate) const {
        const unsigned by_lane = __ballot_sync(lanes_, predicate);
        unsigned by_rank = 0;
        for (unsigned rest = lanes_, rank = 0; rest != 0; rest &= rest - 1, ++rank)
            by_rank |= (by_lane >> (__ffs(rest) - 1) & 1) << rank;
        return by_rank;
    }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public coalesced_group {
    static_assert(Size <= 32 && (Size & (Size - 1)) == 0,
                  "without a CUDA Toolkit, a tile has 1, 2, 4, 8, 16 or 32 threads");

public:
    __device__ explicit thread_block_tile(const thread_group& parent)
        : coalesced_group(tile_lanes(Size)),
          rank_(parent.thread_rank() / Size),
          tiles_((parent.size() + Size - 1) / Size) {}

    __device__ static constexpr unsigned num_threads() { return Size; }
    __device__ static constexpr unsigned size() { return Size; }
    __device__ unsigned meta_group_rank() const { return rank_; }
    __device__ unsigned meta_group_size() const { return tiles_; }
    template <class T>
    __device__ T shfl(T value, int rank) const {
        return __shfl_sync(lanes_, value, rank, Size);
    }
    template <class T>
    __device__ T shfl_down(T value, unsigned by) const {
        return __shfl_down_sync(lanes_, value, by, Size);
    }
    template <class T>
    __device__ T shfl_up(T value, unsigned by) const {
        return __shfl_up_sync(lanes_, value, by, Size);
    }
    template <class T>
    __device__ T shfl_xor(T value, unsigned bits) const {
        return __shfl_xor_sync(lanes_, value, bits, Size);
    }

private:
    unsigned rank_;
    unsigned tiles_;
};

__device__ inline thread_block this_thread_block() {
    return {};
}

__device__ inline coalesced_group coalesced_threads() {
    return coalesced_group(__activemask());
}

template <unsigned Size>
__device__ thread_block_tile<Size> tiled_partition(const thread_group& parent) {
    return thread_block_tile<Size>(parent);
}

__device__ inline thread_group tiled_partition(const thread_group&, unsigned width) {
    return thread_group(thread_group::tile_lanes(width));
}

template <class Group>
__device__ void sync(const Group& group) {
    group.sync();
}

template <class T>
struct plus {
    __device__ T operator()(T one, T other) const { return one + other; }
};

template <class T>
struct less {
    __device__ T operator()(T one, T other) const { return other < one ? other : one; }
};

template <class T>
struct greater {
    __device__ T operator()(T one, T other) const { return one < other ? other : one; }
};

/// Every thread of the group gets the result.
template <class Group, class T, class Operation>
__device__ T reduce(const Group& group, T value, Operation operation) {
    for (unsigned distance = 16; distance > 0; distance /= 2) {
        if (distance >= group.size()) continue;
        const T other = group.shfl_down(value, distance);
        if (group.thread_rank() + distance < group.size()) value = operation(value, other);
    }
    return group.shfl(value, 0);
}

}  // namespace cooperative_groups
