// The shortcut for the loads and stores of blocks that get no checks. memory.cpp has the general way.
#include "backends/emulator/memory.h"
#include "base/lane_runs.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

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
    for (const AddressPattern::Run run : std::span(pattern.runs).first(pattern.run_count)) {
        u8* const values = place_of(run.lane);
        with_usual_count(run.count, [&](auto count) {
            if (run.is_one_value && Stores) {
                move(run.lane + count - 1, values);
            } else if (run.is_one_value) {
                move(run.lane, values);
                std::fill_n(row + run.lane, u64{count}, u64{row[run.lane]});
            } else {
#pragma GCC ivdep
                for (u64 index = 0; index < count; ++index) move(run.lane + index, values + index * sizeof(T));
            }
        });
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
WARPLENS_WIDE bool repeat_access(const Op& op, const AddressPattern& pattern, Row* registers, u64 pointer, u8* array,
                                 u64 offset, u64 stride, UsageRecorder::PlainUse use) {
    if (!pattern.describes(registers[op.address], pointer)) return false;
    if (op.access == AccessKind::write) {
        move_runs_of<true>(op.type, pattern, array + offset, stride, registers[op.in[0]].data());
    } else {
        move_runs_of<false>(op.type, pattern, array + offset, stride, registers[op.out[0]].data());
    }
    if (use.elements == nullptr) return true;
    *use.count += lane_count(pattern.lanes);
    for (const AddressPattern::Run run : std::span(pattern.runs).first(pattern.run_count))
        use.elements->insert((offset + pattern.distances[run.lane]) >> std::countr_zero(pattern.bytes),
                             run.is_one_value ? 1 : run.count);
    return true;
}

}  // namespace

bool Memory::try_quickly(const Op& op, u32 site, Row* registers, u32 warp, Mask lanes, UsageRecorder& usage) {
    auto& [pattern, region] = recent_[site % recent_sites];
    const Place& place = places_[region];
    const u64 pointer = registers[op.address][first_lane(lanes)];
    const u64 offset = pointer + static_cast<u64>(op.offset) - place.address;
    const bool stores = op.access == AccessKind::write;
    if (pattern.lanes != lanes || op.width != 1 || pattern.bytes != size_of(op.type) || op.polls ||
        (stores ? !place.writable : op.access != AccessKind::read) ||
        !pattern.fits(offset, place.bytes, place.arena_offset))
        return false;
    const std::optional<UsageRecorder::PlainUse> use =
        usage.begin_plain_use(region, warp, lanes, pattern.bytes, stores);
    if (pattern.run_count == 0) pattern.find_runs();
    return use &&
           repeat_access(op, pattern, registers, pointer, place.start + u64{warp} * warp_size * place.thread_stride,
                         offset, place.thread_stride, *use);
}

}  // namespace warplens::emulator
