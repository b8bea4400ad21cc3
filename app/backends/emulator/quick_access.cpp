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

}  // namespace warplens::emulator
