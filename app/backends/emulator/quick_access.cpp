// The shortcut for the loads and stores of blocks that get no checks. memory.cpp has the general way.
#include "backends/emulator/memory.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

/// Loads as much of a run as makes whole vectors, and returns how many values that is. The compiler would not vectorise
/// a loop that lies so deep among branches.
template <class T>
u64 load_in_fours(const u8* values, const AddressPattern::Run& run, u64* lanes) {
    // NOLINTBEGIN(modernize-use-using): an alias of a template's type cannot have the attribute.
    typedef T Narrow __attribute__((vector_size(4 * sizeof(T))));
    typedef u64 Wide __attribute__((vector_size(4 * sizeof(u64))));
    // NOLINTEND(modernize-use-using)
    const u64 count = run.count & ~3U;
    if (run.is_one_value) {
        T value{};
        std::memcpy(&value, values, sizeof value);
        const Wide wide = __builtin_convertvector(Narrow{} + value, Wide);
        for (u64 done = 0; done < count; done += 4) std::memcpy(lanes + done, &wide, sizeof wide);
        return count;
    }
    for (u64 done = 0; done < count; done += 4) {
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
        if constexpr (!Stores) done = load_in_fours<T>(values, run, row + run.lane);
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

/// `array` is where the region's bytes lie, for the warp's first lane.
bool repeat_access(const Op& op, const AddressPattern& pattern, Row* registers, u64 pointer, u8* array, u64 offset,
                   u64 stride, UsageRecorder::PlainUse use) {
    const u64* const row = registers[op.address].data();
    const auto from_index = [row, sign_bit = u64{op.sign_bit}, shift = op.index_shift.value_or(0)](u64 lane) {
        return lower_half(row[lane], sign_bit) << shift;
    };
    if (op.index_shift ? !pattern.describes(from_index, pointer)
                       : !pattern.describes([row](u64 lane) { return row[lane]; }, pointer))
        return false;
    if (op.access == AccessKind::write) {
        move_runs_of<true>(op.type, pattern, array + offset, stride, registers[op.in[0]].data());
    } else {
        move_runs_of<false>(op.type, pattern, array + offset, stride, registers[op.out[0]].data());
    }
    *use.count += lane_count(pattern.lanes);
    if (use.elements == nullptr) return true;
    for (const AddressPattern::Run& run : std::span(pattern.runs).first(pattern.run_count))
        use.elements->insert((offset + pattern.distances[run.lane]) >> std::countr_zero(pattern.bytes),
                             run.is_one_value ? 1 : run.count);
    return true;
}

}  // namespace

WARPLENS_WIDE bool Memory::try_quickly(const Op& op, u32 site, Row* registers, u32 warp, Mask lanes,
                                       UsageRecorder& usage) {
    auto& [pattern, region, last_offset] = recent_[site % recent_sites];
    const Place& place = places_[region];
    const u64 pointer = pointer_in(op, registers[op.address][first_lane(lanes)]);
    const u64 offset = pointer + static_cast<u64>(op.offset) - place.address;
    const bool stores = op.access == AccessKind::write;
    if (pattern.lanes != lanes || op.width != 1 || pattern.bytes != size_of(op.type) || op.polls ||
        (stores ? !place.writable : op.access != AccessKind::read) ||
        !pattern.fits(offset, place.bytes, place.arena_offset))
        return false;
    const std::optional<UsageRecorder::PlainUse> use =
        usage.begin_plain_use(region, warp, lanes, pattern.bytes, stores);
    if (pattern.run_count == 0) pattern.find_runs();
    // A loop down a column takes strides that are too long for the processor to foresee.
    constexpr u64 rounds_ahead = 4;
    const u64 ahead = offset + rounds_ahead * (offset - std::exchange(last_offset, offset));
    if (ahead < place.bytes) __builtin_prefetch(place.start + ahead);
    return use &&
           repeat_access(op, pattern, registers, pointer, place.start + u64{warp} * warp_size * place.thread_stride,
                         offset, place.thread_stride, *use);
}

}  // namespace warplens::emulator
