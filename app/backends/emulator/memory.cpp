#include "backends/emulator/memory.h"

#include <cmath>

#include "backends/emulator/decode/half.h"
#include "backends/emulator/decode/lanes.h"

namespace warplens::emulator {
namespace {

float without_subnormal(float value) {
    return std::fpclassify(value) == FP_SUBNORMAL ? std::copysign(0.0F, value) : value;
}

u64 atomic_result(const Op& op, u64 old, u64 b, u64 c) {
    const u32 size = size_of(op.type);
    b = bits_of(integer_type(size, false), static_cast<i64>(b));
    const bool b_is_less = is_signed(op.type) ? sign_extend(b, size) < sign_extend(old, size) : b < old;
    switch (op.atomic) {
    case Atomic::add:
        if (op.type == Scalar::f32) {
            return to_bits(
                without_subnormal(without_subnormal(from_bits<float>(old)) + without_subnormal(from_bits<float>(b))));
        }
        return op.type == Scalar::f64 ? to_bits(from_bits<double>(old) + from_bits<double>(b)) : old + b;
    case Atomic::add_halves: return add_halves(old, b);
    case Atomic::minimum: return b_is_less ? b : old;
    case Atomic::maximum: return b_is_less ? old : b;
    case Atomic::increment: return old >= b ? 0 : old + 1;
    case Atomic::decrement: return old == 0 || old > b ? b : old - 1;
    case Atomic::bit_and: return old & b;
    case Atomic::bit_or: return old | b;
    case Atomic::bit_xor: return old ^ b;
    case Atomic::exchange: return b;
    case Atomic::compare_swap: return old == b ? c : old;
    }
    return old;
}

/// One component of a vector access, for the valid lanes. `Size` is fixed so that the copies compile to single moves.
template <u32 Size>
void transfer(const Op& op, u32 part, Row* registers, u8* lane_zero, u64 stride, Access& access) {
    const u32 skip = part * Size;
    const auto place = [&](u32 lane) { return lane_zero + lane * stride + access.offset[lane] + skip; };
    const Row& in = registers[op.in[part]];
    Row& out = registers[op.out[part]];
    const Lanes lanes{access.valid()};
    if (access.kind == AccessKind::write) {
        for (const u32 lane : lanes) {
            store_bits(place(lane), in[lane], Size);
            store_bits(&access.data[lane][skip], in[lane], Size);
        }
        return;
    }
    const bool extends = is_signed(op.type);
    for (const u32 lane : lanes) {
        const u64 found = load_bits(place(lane), Size);
        u64 left = found;
        if (access.kind == AccessKind::atomic) {
            left = atomic_result(op, found, in[lane], registers[op.in[1]][lane]);
            store_bits(place(lane), left, Size);
            access.changed |= load_bits(place(lane), Size) != found;
        }
        store_bits(&access.data[lane][skip], left, Size);
        out[lane] = extends ? static_cast<u64>(sign_extend(found, Size)) : found;
    }
}

/// The same for a plain load or store whose data nobody asks about.
template <class T>
void move_values(const Op& op, u32 part, Row* registers, u8* lane_zero, u64 stride, const Access& access) {
    const bool stores = access.kind == AccessKind::write;
    u64* const row = registers[stores ? op.in[part] : op.out[part]].data();
    u8* const start = lane_zero + part * sizeof(T);
    const auto move = [&](u64 lane, u8* place) {
        T value = static_cast<T>(row[lane]);
        if (stores) {
            std::memcpy(place, &value, sizeof value);
        } else {
            std::memcpy(&value, place, sizeof value);
            row[lane] = static_cast<u64>(value);  // NOLINT(bugprone-signed-char-misuse): the sign must spread.
        }
    };
    constexpr u32 lanes_in_few_runs = 28;
    if (stride == 0 && op.width == 1 && lane_count(access.follows) >= lanes_in_few_runs) {
        for_each_run(access.valid(), access.follows, [&](u64 lane, auto count) {
            u8* const first = start + access.offset[lane];
#pragma GCC ivdep
            for (u64 index = 0; index < count; ++index) move(lane + index, first + index * sizeof(T));
        });
    } else if (access.valid() == all_lanes) {
        for (u64 lane = 0; lane < warp_size; ++lane) move(lane, start + lane * stride + access.offset[lane]);
    } else {
        for (const u32 lane : Lanes{access.valid()}) move(lane, start + lane * stride + access.offset[lane]);
    }
}

WARPLENS_WIDE void move_component(const Op& op, u32 part, Row* registers, u8* lane_zero, u64 stride,
                                  const Access& access) {
    switch (op.type) {
    case Scalar::u8: move_values<u8>(op, part, registers, lane_zero, stride, access); break;
    case Scalar::i8: move_values<i8>(op, part, registers, lane_zero, stride, access); break;
    case Scalar::u16: move_values<u16>(op, part, registers, lane_zero, stride, access); break;
    case Scalar::i16: move_values<i16>(op, part, registers, lane_zero, stride, access); break;
    case Scalar::i32: move_values<i32>(op, part, registers, lane_zero, stride, access); break;
    case Scalar::u32:
    case Scalar::f32: move_values<u32>(op, part, registers, lane_zero, stride, access); break;
    default: move_values<u64>(op, part, registers, lane_zero, stride, access); break;
    }
}

/// Sets the offsets of all lanes from the address `origin`, and how they lie. Returns whether those of `lanes` are all
/// aligned, and at most `last`.
WARPLENS_WIDE bool set_offsets(const Row& pointers, u64 origin, Mask lanes, u64 last, u64 arena_offset,
                               Access& access) {
    const u64 first = pointers[first_lane(lanes)];
    const u64 bytes = access.bytes;
    u64 wrong = 0;
    u64 scattered = 0;
#pragma GCC ivdep
    for (u64 lane = 0; lane < warp_size; ++lane) {
        const u64 offset = pointers[lane] - origin;
        const u64 active = 0 - ((u64{lanes} >> lane) & 1U);
        access.offset[lane] = static_cast<i64>(offset);
        // Without branches: the top bit is set by an offset below 0 or past `last`, the low bits by misalignment.
        wrong |= (((offset | (last - offset)) >> 63) | ((offset + arena_offset) & (bytes - 1))) & active;
        scattered |= (pointers[lane] ^ first) & active;
    }
    // The register file ends with a spare row, so the last lane's neighbour can be read.
    const u64* const next = pointers.data() + 1;
    access.follows = lanes_that([&](u64 lane) { return next[lane] == pointers[lane] + bytes; }) << 1;
    access.is_uniform = scattered == 0;
    return wrong == 0;
}

}  // namespace

std::vector<Bytes> initial_memory(const BoundLaunch& bound) {
    std::vector<Bytes> memory;
    for (const Region& region : bound.regions) {
        const bool per_block = region.space == Space::shared || region.space == Space::local;
        memory.push_back(region.contents ? Bytes(region.contents->as<u8>())
                                         : Bytes(per_block ? 0 : region.shape.bytes()));
    }
    return memory;
}

Memory::Memory(const BoundLaunch& bound, std::vector<Bytes>& global)
    : bound_(bound), shared_(bound.shared_bytes), local_(bound.local_bytes * bound.launch().block_warps() * warp_size) {
    for (size_t index = 0; index < bound.regions.size(); ++index) {
        const Region& region = bound.regions[index];
        Place place{.start = global[index].data(),
                    .bytes = region.shape.bytes(),
                    .address = region.address,
                    .arena_offset = region.arena_offset,
                    .writable = region.space != Space::constant && region.space != Space::parameter};
        if (region.space == Space::shared) place.start = shared_.data() + region.arena_offset;
        if (region.space == Space::local) {
            place.start = local_.data() + region.arena_offset;
            place.thread_stride = bound.local_bytes;
        }
        places_.push_back(place);
    }
}

// A real block finds whatever the last one left. Zeros make a block's replay alone match its run in the launch.
void Memory::start_block() {
    std::memset(shared_.data(), 0, shared_.size());
    std::memset(local_.data(), 0, local_.size());
}

void Memory::locate(const Op& op, const Row* registers, const WarpAt& lanes, Access& access) const {
    const Row& pointers = registers[op.address];
    const auto address_of = [&](u32 lane) { return pointers[lane] + static_cast<u64>(op.offset); };
    const u32 region = bound_.region_at(address_of(first_lane(lanes.lanes)));
    const Place& place = places_[region];
    const u32 size = size_of(op.type);
    const u32 bytes = size * op.width;
    const bool forbidden = bytes > place.bytes || (writes(op.access) && !place.writable) ||
                           (op.access == AccessKind::atomic && place.thread_stride != 0);
    access.at = lanes;
    access.kind = op.access;
    access.region = region;
    access.bytes = bytes;
    access.component_bytes = size;
    access.is_block_scope = op.is_block_scope;
    access.result_used = op.result_used;
    access.changed = op.access == AccessKind::write;
    access.stray = access.misaligned = 0;
    const bool all_valid = set_offsets(pointers, place.address - static_cast<u64>(op.offset), lanes.lanes,
                                       place.bytes - bytes, place.arena_offset, access);
    if (all_valid && !forbidden) return;

    // Some lane is at fault or in another region, so each is looked at by itself.
    access.at.lanes = 0;
    for (const u32 lane : Lanes{lanes.lanes}) {
        const u64 address = address_of(lane);
        if (bound_.region_at(address) != region) continue;
        access.at.lanes |= lane_bit(lane);
        const auto offset = static_cast<i64>(address - place.address);
        access.offset[lane] = offset;
        if (forbidden || static_cast<u64>(offset) > place.bytes - bytes) {
            access.stray |= lane_bit(lane);
        } else if (((static_cast<u64>(offset) + place.arena_offset) & (bytes - 1)) != 0) {
            access.misaligned |= lane_bit(lane);
        }
    }
}

void Memory::perform(const Op& op, Row* registers, Access& access, bool keeps_data) {
    const Place& place = places_[access.region];
    u8* const lane_zero = place.start + u64{access.at.warp} * warp_size * place.thread_stride;
    for (u32 part = 0; part < op.width; ++part) {
        for (const u32 lane : Lanes{access.stray | access.misaligned}) {
            registers[op.out[part]][lane] = 0;
            access.data[lane] = {};
        }
        if (!keeps_data && access.kind != AccessKind::atomic) {
            move_component(op, part, registers, lane_zero, place.thread_stride, access);
            continue;
        }
        switch (access.component_bytes) {
        case 1: transfer<1>(op, part, registers, lane_zero, place.thread_stride, access); break;
        case 2: transfer<2>(op, part, registers, lane_zero, place.thread_stride, access); break;
        case 4: transfer<4>(op, part, registers, lane_zero, place.thread_stride, access); break;
        default: transfer<8>(op, part, registers, lane_zero, place.thread_stride, access); break;
        }
    }
}

const u8* Memory::find(u64 address, u64 bytes, u32 rank) const {
    const Place& place = places_[bound_.region_at(address)];
    const u64 offset = address - place.address;
    if (bytes > place.bytes || offset > place.bytes - bytes) return nullptr;
    return place.start + rank * place.thread_stride + offset;
}

std::string Memory::string_at(u64 address, u32 rank) const {
    constexpr size_t longest = 4096;
    std::string text;
    while (text.size() < longest) {
        const u8* letter = find(address + text.size(), 1, rank);
        if (letter == nullptr || *letter == 0) break;
        text += static_cast<char>(*letter);
    }
    return text;
}

}  // namespace warplens::emulator
