// The shortcut for the loads and stores of blocks that get no checks. memory.cpp has the general way.
#include "backends/emulator/memory.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

/// Loads as much of a run as makes whole vectors, and returns how many values that is. The compiler would not vectorise
/// a loop that lies so deep among branches.
template <class T, u32 Width>
u64 load_vectors(const u8* values, const AddressPattern::Run& run, u64* lanes) {
    // NOLINTBEGIN(modernize-use-using): an alias of a template's type cannot have the attribute.
    typedef T Narrow __attribute__((vector_size(Width * sizeof(T))));
    typedef u64 Wide __attribute__((vector_size(Width * sizeof(u64))));
    // NOLINTEND(modernize-use-using)
    const u64 count = run.count / Width * Width;
    if (run.is_one_value) {
        T value{};
        std::memcpy(&value, values, sizeof value);
        const Wide wide = __builtin_convertvector(Narrow{} + value, Wide);
        for (u64 done = 0; done < count; done += Width) std::memcpy(lanes + done, &wide, sizeof wide);
        return count;
    }
    for (u64 done = 0; done < count; done += Width) {
        Narrow narrow;
        std::memcpy(&narrow, values + done * sizeof(T), sizeof narrow);
        const Wide wide = __builtin_convertvector(narrow, Wide);
        std::memcpy(lanes + done, &wide, sizeof wide);
    }
    return count;
}

/// `first` is where the first active lane's value lies. Each thread's local memory is `stride` bytes after the last's.
template <class T, bool Stores>
void move_runs(const AddressPattern& pattern, u8* first, u64 stride, u64* row) {
    const auto move = [&](u64 lane, u8* place) {
        T value = static_cast<T>(row[lane]);
        if constexpr (Stores) {
            std::memcpy(place, &value, sizeof value);
        } else {
            std::memcpy(&value, place, sizeof value);
            row[lane] = static_cast<u64>(value);  // NOLINT(bugprone-signed-char-misuse): the sign must spread.
        }
    };
    const auto place_of = [&](u64 lane) { return first + lane * stride + static_cast<i64>(pattern.distances[lane]); };
    constexpr u32 few_runs = 4;
    if (stride != 0 || pattern.run_count > few_runs) {
        if (pattern.lanes == all_lanes) {
            for (u64 lane = 0; lane < warp_size; ++lane) move(lane, place_of(lane));
        } else {
            for (const u32 lane : Lanes{pattern.lanes}) move(lane, place_of(lane));
        }
        return;
    }
    for (const AddressPattern::Run& run : std::span(pattern.runs).first(pattern.run_count)) {
        u8* const values = place_of(run.lane);
        u64 done = 0;
        if constexpr (!Stores) done = load_vectors<T, 4>(values, run, row + run.lane);
        for (; done < run.count; ++done) move(run.lane + done, values + (run.is_one_value ? 0 : done * sizeof(T)));
    }
}

template <bool Stores>
void move_runs_of(Scalar type, const AddressPattern& pattern, u8* first, u64 stride, u64* row) {
    switch (type) {
    case Scalar::u8: move_runs<u8, Stores>(pattern, first, stride, row); break;
    case Scalar::i8: move_runs<i8, Stores>(pattern, first, stride, row); break;
    case Scalar::u16: move_runs<u16, Stores>(pattern, first, stride, row); break;
    case Scalar::i16: move_runs<i16, Stores>(pattern, first, stride, row); break;
    case Scalar::i32: move_runs<i32, Stores>(pattern, first, stride, row); break;
    case Scalar::u32:
    case Scalar::f32: move_runs<u32, Stores>(pattern, first, stride, row); break;
    default: move_runs<u64, Stores>(pattern, first, stride, row); break;
    }
}

/// Whether the lanes' addresses lie in the pattern, from the first active lane's `pointer`.
bool lies_in(const AddressPattern& pattern, const Op& op, const Row& addresses, u64 pointer) {
    const u64* const row = addresses.data();
    const auto from_index = [row, sign_bit = u64{op.sign_bit}, shift = op.index_shift.value_or(0)](u64 lane) {
        return lower_half(row[lane], sign_bit) << shift;
    };
    return op.index_shift ? pattern.describes(from_index, pointer)
                          : pattern.describes([row](u64 lane) { return row[lane]; }, pointer);
}

/// A loop down a column takes strides that are too long for the processor to foresee.
void fetch_ahead(std::span<const u8> array, u64 offset, u64& last_offset) {
    constexpr u64 rounds_ahead = 4;
    const u64 ahead = offset + rounds_ahead * (offset - std::exchange(last_offset, offset));
    if (ahead < array.size()) __builtin_prefetch(&array[ahead]);
}

template <class T>
void load_halves(const AddressPattern& pattern, const u8* array, u64 offset, u64* row, BitSet* elements) {
    constexpr u32 half = warp_size / 2;
    // As wide as the next op reads them, since a load that spans two recent stores has to wait for both.
    constexpr u32 width = 8;
#pragma GCC unroll 2
    for (u32 lane = 0; lane < warp_size; lane += half) {
        const u64 start = offset + pattern.distances[lane];
        if (AddressPattern::joins_half(pattern.repeats, lane)) {
            load_vectors<T, width>(array + start, {lane, half, true}, row + lane);
            if (elements != nullptr) elements->insert(start / sizeof(T), 1);
        } else {
            load_vectors<T, width>(array + start, {lane, half, false}, row + lane);
            if (elements != nullptr) elements->insert(start / sizeof(T), half);
        }
    }
}

/// `reads` says where the first active lane starts, and how it goes on.
void record_runs(const AddressPattern& pattern, u32 region, MapRecorder::Reads reads, MapRecorder& maps) {
    const ThreadId lane_zero = reads.first_thread;
    const u64 first_element = reads.first_element;
    for (const AddressPattern::Run& run : std::span(pattern.runs).first(pattern.run_count)) {
        reads.first_thread = lane_zero + run.lane;
        reads.threads = run.count;
        reads.is_one_element = run.is_one_value;
        reads.first_element =
            first_element + (static_cast<i64>(pattern.distances[run.lane]) >> std::countr_zero(pattern.bytes));
        maps.record(region, reads);
    }
}

}  // namespace

WARPLENS_WIDE bool Memory::try_moving_runs(const Op& op, Recent& recent, Row* registers, u32 warp,
                                           UsageRecorder& usage) {
    auto& [pattern, region, last_offset] = recent;
    const Place& place = places_[region];
    const u64 pointer = pointer_in(op, registers[op.address][first_lane(pattern.lanes)]);
    const u64 offset = pointer + static_cast<u64>(op.offset) - place.address;
    const bool stores = op.access == AccessKind::write;
    if ((stores ? !place.writable : op.access != AccessKind::read) ||
        !pattern.fits(offset, place.bytes, place.arena_offset))
        return false;
    const std::optional<UsageRecorder::PlainUse> use =
        usage.begin_plain_use(region, warp, pattern.lanes, pattern.bytes, stores);
    if (pattern.run_count == 0) pattern.find_runs();
    fetch_ahead({place.start, place.bytes}, offset, last_offset);
    if (!use || (pattern.lanes != 1 && !lies_in(pattern, op, registers[op.address], pointer))) return false;

    u8* const first = place.start + u64{warp} * warp_size * place.thread_stride + offset;
    if (stores) {
        move_runs_of<true>(op.type, pattern, first, place.thread_stride, registers[op.in[0]].data());
    } else {
        move_runs_of<false>(op.type, pattern, first, place.thread_stride, registers[op.out[0]].data());
    }
    *use->count += lane_count(pattern.lanes);
    if (use->elements == nullptr) return true;
    for (const AddressPattern::Run& run : std::span(pattern.runs).first(pattern.run_count))
        use->elements->insert((offset + pattern.distances[run.lane]) >> std::countr_zero(pattern.bytes),
                              run.is_one_value ? 1 : run.count);
    return true;
}

WARPLENS_WIDE bool Memory::try_loading_halves(const Op& op, Recent& recent, Row* registers, u32 warp,
                                              UsageRecorder& usage) {
    auto& [pattern, region, last_offset] = recent;
    const Place& place = places_[region];
    const u64 pointer = pointer_in(op, registers[op.address][0]);
    const u64 offset = pointer + static_cast<u64>(op.offset) - place.address;
    if (!pattern.fits(offset, place.bytes, place.arena_offset) || !lies_in(pattern, op, registers[op.address], pointer))
        return false;
    const std::optional<UsageRecorder::PlainUse> use =
        usage.begin_plain_use(region, warp, all_lanes, sizeof(u32), false);
    if (!use) return false;

    fetch_ahead({place.start, place.bytes}, offset, last_offset);
    u64* const row = registers[op.out[0]].data();
    if (op.type == Scalar::i32) {
        load_halves<i32>(pattern, place.start, offset, row, use->elements);
    } else {
        load_halves<u32>(pattern, place.start, offset, row, use->elements);
    }
    *use->count += warp_size;
    return true;
}

WARPLENS_WIDE void Memory::watch_stride(const Op& op, const Row* registers, Mask lanes, StridedLoad& load) {
    const u64 pointer = pointer_in(op, registers[op.address][first_lane(lanes)]);
    load.stride = static_cast<i64>(pointer - std::exchange(load.pointer, pointer));
    load.is_regular = load.is_regular && load.pattern.lanes == lanes && load.pattern.bytes == size_of(op.type) &&
                      lies_in(load.pattern, op, registers[op.address], pointer);
}

bool Memory::allows_rounds(const Op& op, const StridedLoad& load, u64 rounds, u32 warp, UsageRecorder& usage) const {
    const Place& place = places_[load.region];
    const AddressPattern& pattern = load.pattern;
    const auto is_sound = [&](u64 round) {
        const u64 pointer = load.pointer + round * static_cast<u64>(load.stride);
        // An index that would wrap round in its 32 bits leads elsewhere.
        const auto is_index = [&](i64 distance) {
            const u64 lanes_own = pointer + static_cast<u64>(distance);
            return pointer_in(op, lanes_own >> op.index_shift.value_or(0)) == lanes_own;
        };
        return is_index(pattern.lowest) && is_index(pattern.highest) &&
               pattern.fits(pointer + static_cast<u64>(op.offset) - place.address, place.bytes, place.arena_offset);
    };
    return load.is_regular && place.thread_stride == 0 && is_sound(0) && is_sound(1) && is_sound(rounds) &&
           usage.begin_plain_use(load.region, warp, pattern.lanes, pattern.bytes, false).has_value();
}

void Memory::begin_rounds(const Op& op, StridedLoad& load, u64 rounds, u32 warp, UsageRecorder& usage) const {
    const Place& place = places_[load.region];
    AddressPattern& pattern = load.pattern;
    if (pattern.run_count == 0) pattern.find_runs();
    const u64 offset = load.pointer + static_cast<u64>(load.stride + op.offset) - place.address;
    load.next = place.start + offset;

    const auto use = usage.begin_plain_use(load.region, warp, pattern.lanes, pattern.bytes, false).value();
    *use.count += rounds * lane_count(pattern.lanes);
    if (use.elements == nullptr) return;
    const i64 step = load.stride / pattern.bytes;
    for (const AddressPattern::Run& run : std::span(pattern.runs).first(pattern.run_count)) {
        const u64 first = (offset + pattern.distances[run.lane]) / pattern.bytes;
        const u64 count = run.is_one_value ? 1 : run.count;
        if (step >= 0 && std::cmp_less_equal(step, count)) {
            use.elements->insert(first, (rounds - 1) * step + count);
            continue;
        }
        for (u64 round = 0; round < rounds; ++round) use.elements->insert(first + round * step, count);
    }
}

void Memory::record_load(u32 site, ThreadId lane_zero, MapRecorder& maps) {
    auto& [pattern, region, offset] = recent_[site % recent_sites];
    if (pattern.run_count == 0) pattern.find_runs();
    record_runs(pattern, region,
                {.first_thread = lane_zero, .first_element = offset >> std::countr_zero(pattern.bytes)}, maps);
}

void Memory::record_rounds(const StridedLoad& load, u64 rounds, ThreadId lane_zero, MapRecorder& maps) const {
    const u32 bytes = load.pattern.bytes;
    record_runs(load.pattern, load.region,
                {.first_thread = lane_zero,
                 .first_element = static_cast<u64>(load.next - start_of(load.region)) / bytes,
                 .rounds = rounds,
                 .step = load.stride / bytes},
                maps);
}

WARPLENS_WIDE void Memory::load_next(const Op& op, StridedLoad& load, Row* registers) {
    constexpr i64 rounds_ahead = 8;
    u8* const first = load.next;
    // As numbers, since these may lie outside the array.
    const auto ahead = [&](i64 rounds) {
        return std::bit_cast<u8*>(std::bit_cast<u64>(first) + static_cast<u64>(rounds * load.stride));
    };
    load.next = ahead(1);
    __builtin_prefetch(ahead(rounds_ahead));
    u64* const row = registers[op.out[0]].data();
    if (load.pattern.is_two_halves && op.type != Scalar::i32) {
        load_halves<u32>(load.pattern, first, 0, row, nullptr);
    } else {
        move_runs_of<false>(op.type, load.pattern, first, 0, row);
    }
}

}  // namespace warplens::emulator
