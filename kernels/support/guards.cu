// The functions that a guarded kernel calls. app/backends/cuda/guarded_ptx.cpp puts the calls in, passing every value
// as 64 bits.
#include "support/guard_table.h"

using namespace warplens;
using u64 = unsigned long long;

namespace {

// WriteRecord::order holds 14 bits of barriers passed, 8 of __syncwarp calls since the last one, and 10 of thread.
constexpr unsigned one_warp_sync = 1U << 10;
constexpr unsigned one_barrier = 1U << 18;

__device__ unsigned id_of(const GuardThread* self) {
    return self->block_start + (self->order & rank_mask);
}

__device__ bool aborted(const GuardThread* self) {
    volatile GuardPart& part = self->table->part;
    if (self->table->part.time_limit != 0) {
        u64 now = 0;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
        if (part.started == 0) atomicCAS(&self->table->part.started, 0, now);
        if (static_cast<long long>(now - part.started) > part.time_limit) part.abort = guard_overdue;
    }
    return part.abort != 0;
}

/// The same rule as BoundLaunch::region_at.
__device__ unsigned region_at(const GuardTable& table, u64 address) {
    if (address >> 31 == 0) {
        const unsigned narrow = static_cast<unsigned>(address) >> 20;
        return narrow < table.region_count && table.regions[narrow].address == (narrow << 20 | 1U << 19) ? narrow : 0;
    }
    if (address >> 56 != 0) {
        const unsigned own = static_cast<unsigned>(address >> 40) & 0xFFFFU;
        return own < table.first_allocation && (address ^ table.regions[own].address) >> 40 == 0 ? own : 0;
    }
    unsigned low = table.first_allocation;
    unsigned high = table.region_count;
    while (low < high) {
        const unsigned middle = (low + high) / 2;
        const GuardRegion& region = table.regions[middle];
        if (address - (region.address - region.reach) < 2 * region.reach) return middle;
        if (address < region.address) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return 0;
}

__device__ void tally(const GuardThread* self, u64 site, unsigned region, bool misaligned, bool writes,
                      long long offset) {
    GuardTally& entry = self->table->tallies[(site * self->table->region_count + region) * 2 + (misaligned ? 1 : 0)];
    atomicAdd(writes ? &entry.writes : &entry.reads, 1ULL);
    const long long half = 1LL << 31;
    const u64 first =
        ~(static_cast<u64>(id_of(self)) << 32 | static_cast<u64>(min(max(offset, -half), half - 1) + half));
    if (first > *static_cast<volatile u64*>(&entry.first)) atomicMax(&entry.first, first);
}

/// Where a warp's lanes all read one element, as with __constant__ data, the highest records it for them all. A launch
/// that queues at a few records would take many times as long.
__device__ void record_read(const GuardThread* self, ReadRecord& record) {
    const unsigned lanes = __activemask();
    int are_alike = 0;
    __match_all_sync(lanes, reinterpret_cast<u64>(&record), &are_alike);
    if (are_alike != 0 && self->order % 32 != 31 - __clz(lanes)) return;
    atomicMax(&record.reader, id_of(self) + 1);
    atomicAdd(&record.count, are_alike != 0 ? __popc(lanes) : 1);
}

__device__ void record_owners(GuardThread* self, const GuardRegion& region, long long offset, u64 bytes, u64 use,
                              bool stray) {
    // Counting from the margin's start keeps the division unsigned, and within 32 bits for anything that the maps hold.
    const u64 size = region.element_bytes;
    const u64 from = static_cast<u64>(offset) + margin_before * size;
    if (from < region.map_length * size) {
        const unsigned last = static_cast<unsigned>(from + bytes - 1) / region.element_bytes;
        for (unsigned place = static_cast<unsigned>(from) / region.element_bytes;
             place <= last && place < region.map_length; ++place) {
            if (stray && place >= margin_before && (place - margin_before) * size < region.bytes) continue;
            if ((use & guard_reads) != 0) record_read(self, region.reads[place]);
            if ((use & guard_writes) != 0) {
                WriteRecord& record = region.writes[place];
                atomicMax(reinterpret_cast<u64*>(&record), static_cast<u64>(self->block_start + 1) << 32 | self->order);
                atomicAdd(&record.count, 1U);
                record.pass = self->passes[region.buffer];
            }
        }
    }
    if ((use & guard_writes) != 0) ++self->passes[region.buffer];
}

/// One lane adds for all that do the same: a whole launch queueing at one counter would take longer than all the rest.
__device__ void count_bytes(GuardRegion& region, u64 bytes, u64 use) {
    const volatile GuardRegion& so_far = region;
    if (use == guard_reads && so_far.bytes_read >= region.bytes) return;
    const unsigned alike =
        __match_any_sync(__activemask(), region.buffer << 8 | static_cast<unsigned>(bytes << 2 | use));
    const unsigned lane = ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32;
    if (lane != __ffs(alike) - 1) return;
    if ((use & guard_reads) != 0) atomicAdd(&region.bytes_read, bytes * __popc(alike));
    if ((use & guard_writes) != 0) atomicAdd(&region.bytes_written, bytes * __popc(alike));
}

}  // namespace

/// Returns 0 when the launch has been called off.
extern "C" __device__ u64 warplens_begin(GuardThread* self, GuardTable* table, char* shared, char* local) {
    const unsigned block = table->part.first_block + (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    for (unsigned axis = 0, rest = block; axis < 3; ++axis) {
        self->grid[axis] = table->grid[axis];
        self->block_index[axis] = rest % table->grid[axis];
        rest /= table->grid[axis];
    }
    self->table = table;
    self->shared = shared;
    self->local = local;
    self->steps = 0;
    self->block_start = block * blockDim.x * blockDim.y * blockDim.z;
    self->order = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    self->state = thread_ran;
    self->position[0] = 0;
    for (unsigned buffer = 0; buffer < table->buffer_count; ++buffer) self->passes[buffer] = 0;
    return aborted(self) ? 0 : 1;
}

/// Turns a made-up address (see app/core/region.h) into the real one, or into null when the access must be dropped.
extern "C" __device__ char* warplens_resolve(GuardThread* self, u64 address, u64 bytes, u64 use, u64 site) {
    const unsigned index = region_at(*self->table, address);
    GuardRegion& region = self->table->regions[index];
    const long long offset = static_cast<long long>(address - region.address);
    const bool writes = (use & guard_writes) != 0;
    const bool in_local = (region.flags & guard_in_local) != 0;
    const bool forbidden =
        (writes && (region.flags & guard_read_only) != 0) || (in_local && use == (guard_reads | guard_writes));
    const bool stray = forbidden || bytes > region.bytes || static_cast<u64>(offset) > region.bytes - bytes;
    const u64 place = region.start + static_cast<u64>(offset);
    const bool misaligned = !stray && (place & (bytes - 1)) != 0;

    self->state |= ((region.flags & guard_is_work) != 0 ? thread_worked : 0) | (stray ? thread_strayed : 0);
    if (stray || misaligned) tally(self, site, index, misaligned, writes, offset);
    if (misaligned) return nullptr;
    if (region.writes != nullptr) {
        record_owners(self, region, offset, bytes, use, stray);
    } else if (region.buffer != guard_buffers) {
        count_bytes(region, bytes, use);
    }
    if (stray) return nullptr;
    if (in_local) return self->local + place;
    return (region.flags & guard_in_shared) != 0 ? self->shared + place : reinterpret_cast<char*>(place);
}

extern "C" __device__ void warplens_stop(GuardThread* self, u64 site) {
    tally(self, site, 0, false, false, 0);
}

/// Counts a loop iteration. Returns 0 when the thread must end.
extern "C" __device__ u64 warplens_step(GuardThread* self, u64 site) {
    if (++self->steps > self->table->max_steps) {
        warplens_stop(self, site);
        self->table->part.abort = guard_stopped;
        return 0;
    }
    return self->steps % 256 == 0 && aborted(self) ? 0 : 1;
}

extern "C" __device__ void warplens_synced(GuardThread* self, u64 whole_block) {
    const unsigned order = self->order;
    if (whole_block != 0) {
        if (order < 0 - one_barrier) self->order = (order & (0 - one_barrier)) + one_barrier + (order & rank_mask);
    } else if (order % one_barrier < one_barrier - one_warp_sync) {
        self->order += one_warp_sync;
    }
}

/// The first value of a position variable is the thread's position.
extern "C" __device__ void warplens_place(GuardThread* self, u64 axis, u64 value) {
    const unsigned placed = axis == 0 ? thread_has_x : thread_has_y;
    if ((self->state & placed) == 0) self->position[axis] = static_cast<unsigned>(value);
    self->state |= placed;
}

extern "C" __device__ void warplens_end(GuardThread* self) {
    GuardTable& table = *self->table;
    if ((self->state & thread_worked) == 0) atomicAdd(&table.idle, 1ULL);
    const unsigned x = self->position[0];
    if (table.map_by_position == 0) {
        if (id_of(self) < table.map_width) table.thread_map[id_of(self)] = {x, self->state};
    } else if ((self->state & thread_has_x) != 0 && (self->state & thread_has_y) != 0) {
        const unsigned y = self->position[1];
        if (x < table.map_width && y < table.map_height)
            table.thread_map[static_cast<u64>(y) * table.map_width + x] = {id_of(self), self->state};
    }
}
