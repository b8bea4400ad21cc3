#pragma once

#include "base/bit_set.h"
#include "launch/bound_launch.h"
#include "launch/observer.h"
#include "support/records.h"

namespace warplens {

enum class BackendKind : u8 { emulator, gpu };

/// A launch fills three maps for each buffer: its values, who wrote each element, and who read it.
/// One more, the last, has a record for each thread. kernels/support/records.h has the records.
enum class MapKind : u8 { values, writes, reads };

constexpr size_t maps_per_buffer = 3;
constexpr size_t map_index(size_t buffer, MapKind kind) {
    return buffer * maps_per_buffer + static_cast<size_t>(kind);
}
inline size_t thread_map_index(const BoundLaunch& bound) {
    return bound.buffers.size() * maps_per_buffer;
}

/// How many records a buffer's maps hold: its elements, and a margin on each side for stray accesses.
u64 map_length(const BoundLaunch& bound, const Region& buffer);
std::vector<u64> map_sizes(const BoundLaunch& bound);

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

/// Maps that stay in a GPU's own memory, so that only what a view needs has to cross to the host. For one thread.
/// What can no longer be read comes back as zeros.
class RemoteMaps {
public:
    virtual ~RemoteMaps() = default;

    /// It stays valid until the next call.
    virtual const u8* whole(size_t map) = 0;
    /// Fills `to` with items of `size` bytes, which lie `stride` bytes apart from `offset` on.
    virtual void read(size_t map, u64 offset, u64 size, u64 stride, std::span<u8> to) = 0;
};

/// Which elements of a buffer a launch read and wrote. A set that would be empty has the size 0.
struct UsedElements {
    BitSet read;
    BitSet written;
};

/// What either back end makes of a launch: the values that it leaves, and which threads touched which elements.
struct AccessMaps {
    BackendKind backend = BackendKind::emulator;
    std::vector<Bytes>
        data;  ///< By map_index. Empty when the maps stayed on the GPU: in OpenGL's buffers, or in `remote`.
    std::shared_ptr<RemoteMaps> remote;
    /// False after a sampled run, whose only maps are the values. Its totals lack `rewritten`, `passes` and the strays.
    bool has_owners = true;
    std::vector<UsedElements> used;  ///< By buffer. A GPU leaves this to `note_used_elements`.
    std::vector<BufferTotals> totals;
    u64 threads_run = 0;
    u64 threads_idle = 0;
    std::vector<BadAccesses> bad_accesses;
    std::vector<Stop> stops;

    [[nodiscard]] const Bytes& values(size_t buffer) const { return data[map_index(buffer, MapKind::values)]; }
    [[nodiscard]] const WriteRecord& write_record(size_t buffer, u64 element) const {
        return data[map_index(buffer, MapKind::writes)].as<WriteRecord>()[element + margin_before];
    }
};

/// Fills in `maps.used`, if it is empty, from the records. Those must be on the host.
void note_used_elements(const BoundLaunch& bound, AccessMaps& maps);

/// Both merge with an entry of the same cause, if there is one.
void add_bad_accesses(AccessMaps& maps, const BadAccesses& more);
void add_stop(AccessMaps& maps, const Stop& more);

}  // namespace warplens
