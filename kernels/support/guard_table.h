// What the host tells the guards about a launch, and what they count.
#pragma once

#include "support/records.h"

namespace warplens {

/// A thread counts its stores for this many buffers. Any more share those counts.
constexpr unsigned guard_buffers = 32;

/// How an access uses memory.
constexpr unsigned guard_reads = 1;
constexpr unsigned guard_writes = 2;

/// Where a region really is, and what may be done to it.
constexpr unsigned guard_in_shared = 1;
constexpr unsigned guard_in_local = 2;
constexpr unsigned guard_read_only = 4;
constexpr unsigned guard_is_work = 8;  ///< Touching it keeps a thread from counting as idle.

struct GuardRegion {
    unsigned long long address;  ///< The made-up one, with its reach. See app/core/region.h.
    unsigned long long reach;
    unsigned long long start;  ///< A device address, or an offset into shared or local memory.
    unsigned long long bytes;
    WriteRecord* writes;  ///< Null for a region without maps.
    ReadRecord* reads;
    unsigned long long map_length;
    unsigned long long bytes_read;  ///< Counted only for a buffer without maps, and only up to about its size.
    unsigned long long bytes_written;
    unsigned element_bytes;
    unsigned flags;
    unsigned buffer;  ///< guard_buffers for a region that is no buffer.
};

/// Bad accesses, or stopped threads, at one site.
struct GuardTally {
    unsigned long long reads;
    unsigned long long writes;
    unsigned long long first;  ///< The complement of (thread << 32 | offset + 2^31), so that the highest is the first.
};

/// Why a launch has been called off.
constexpr unsigned guard_stopped = 1;  ///< The host cancels it, or a thread hits the step limit.
constexpr unsigned guard_overdue = 2;

/// Under a watchdog a launch is made in parts, each with some of the grid's blocks. Otherwise it is one part.
struct GuardPart {
    unsigned first_block;
    long long time_limit;        ///< In nanoseconds, or 0 for none.
    unsigned long long started;  ///< The GPU's clock, as the first block saw it.
    unsigned abort;
};

struct GuardTable {
    GuardRegion* regions;
    GuardTally* tallies;  ///< By site, then region, then out of bounds or misaligned.
    ThreadRecord* thread_map;
    unsigned long long max_steps;
    unsigned long long idle;
    unsigned region_count;
    unsigned first_allocation;  ///< The regions from here on are allocations.
    unsigned buffer_count;
    unsigned map_width;
    unsigned map_height;
    unsigned map_by_position;
    unsigned grid[3];  ///< The whole launch's.
    GuardPart part;
};

/// The state of one thread, in its local memory.
struct GuardThread {
    GuardTable* table;
    char* shared;
    char* local;
    unsigned long long steps;
    unsigned block_start;
    unsigned order;
    unsigned state;
    unsigned block_index[3];  ///< What the kernel is given for blockIdx and gridDim.
    unsigned grid[3];
    unsigned position[2];
    unsigned passes[guard_buffers];
};

}  // namespace warplens
