#pragma once

#include <map>
#include <vector>

#include "model/event.h"
#include "model/finding.h"
#include "model/job.h"
#include "support/records.h"

namespace warplens {

enum class Backend : u8 { emulator, gpu };

/// A picture is a list of planes: three for each buffer, then the thread map.
enum class Plane : u8 { values, writes, reads };

constexpr size_t planes_per_buffer = 3;
constexpr size_t plane_index(size_t buffer, Plane plane) {
    return buffer * planes_per_buffer + static_cast<size_t>(plane);
}
inline size_t thread_plane(const Job& job) {
    return job.buffers.size() * planes_per_buffer;
}

/// How many records a buffer's maps hold: its elements, and a margin on each side for stray accesses.
u64 map_length(const Job& job, const Region& buffer);
std::vector<u64> plane_sizes(const Job& job);

inline std::optional<ThreadId> writer_of(const WriteRecord& record) {
    if (record.block_start == 0) return std::nullopt;
    return record.block_start - 1 + (record.order & rank_mask);
}

inline std::optional<ThreadId> reader_of(const ReadRecord& record) {
    return record.reader == 0 ? std::nullopt : std::optional(record.reader - 1);
}

/// The bad accesses of one line to one region, with the lowest thread's as the example.
struct BadAccesses {
    bool misaligned = false;
    u32 region = 0;
    int line = 0;
    u32 bytes = 0;
    u64 reads = 0;
    u64 writes = 0;
    ThreadId thread = 0;
    i64 offset = 0;
};

/// Threads that ended early for one cause at one line.
struct Stop {
    StopCause cause = StopCause::trap;
    int line = 0;
    ThreadId thread = 0;
    u64 count = 0;
    std::string detail;
};

/// What either back end makes of a launch.
struct Picture {
    Backend backend = Backend::emulator;
    std::vector<Bytes> planes;  ///< Empty when they stayed on the GPU, in OpenGL's buffers.
    std::vector<BufferTotals> totals;
    u64 threads_run = 0;
    u64 threads_idle = 0;
    std::vector<BadAccesses> bad_accesses;
    std::vector<Stop> stops;

    [[nodiscard]] const WriteRecord& write_record(size_t buffer, u64 element) const {
        return planes[plane_index(buffer, Plane::writes)].as<WriteRecord>()[element + margin_before];
    }
};

/// Both merge with an entry of the same cause, if there is one.
void add_bad_accesses(Picture& picture, const BadAccesses& more);
void add_stop(Picture& picture, const Stop& more);

enum class Traffic : u8 { global_load, global_store, shared_load, shared_store };

constexpr bool is_global(Traffic kind) {
    return kind == Traffic::global_load || kind == Traffic::global_store;
}
inline std::string_view name_of(Traffic kind) {
    return translated(
        std::array{phrase("global load"), phrase("global store"), phrase("shared load"), phrase("shared store")}.at(
            static_cast<size_t>(kind)));
}

constexpr u32 sector_bytes = 32;

struct TrafficCount {
    u64 requests = 0;
    u64 transactions = 0;  ///< 32-byte sectors in global memory, wavefronts in shared memory.
    u64 bytes_used = 0;

    /// Of the bytes that global memory moved.
    [[nodiscard]] double share_used() const {
        return static_cast<double>(bytes_used) / static_cast<double>(transactions * sector_bytes);
    }

    TrafficCount& operator+=(const TrafficCount& other) {
        requests += other.requests;
        transactions += other.transactions;
        bytes_used += other.bytes_used;
        return *this;
    }
};

struct PrintedText {
    ThreadId thread = 0;
    std::string text;
};

/// What only the emulator's checked run can tell.
struct Verdict {
    std::vector<Finding> findings;
    std::string gap;  ///< What was left unchecked, and why. Empty when the check is complete.
    std::map<std::pair<int, Traffic>, TrafficCount> traffic;  ///< By source line.
    std::vector<PrintedText> output;
    bool output_truncated = false;
    bool blocks_interact = false;  ///< Some block reads what another wrote, so it cannot be replayed alone.
};

}  // namespace warplens
