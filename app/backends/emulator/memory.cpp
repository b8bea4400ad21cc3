#include "backends/emulator/memory.h"

#include "backends/emulator/decode/atomics.h"

namespace warplens::emulator {
namespace {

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
        store_bits(&access.data[lane][skip], found, Size);
        out[lane] = extends ? static_cast<u64>(sign_extend(found, Size)) : found;
    }
}

WARPLENS_WIDE void update_atomically(const Op& op, Row* registers, u8* array, Access& access) {
    const u32 size = access.bytes;
    const u64* const first_operands = registers[op.in[0]].data();
    const u64* const second_operands = registers[op.in[1]].data();
    u64* const results = registers[op.out[0]].data();
    const u32 spare_bits = is_signed(op.type) ? 64 - 8 * size : 0;
    u64 changes = 0;
    with_atomic(op, [&](auto update) {
        for (const u32 lane : Lanes{access.valid()}) {
            u8* const place = array + access.offset[lane];
            const u64 found = update(place, first_operands[lane], second_operands[lane]);
            const u64 left = size == 4 ? load_bits(place, 4) : load_bits(place, size);
            changes |= left ^ found;
            store_bits(access.data[lane].data(), left, sizeof left);
            results[lane] = static_cast<u64>(static_cast<i64>(found << spare_bits) >> spare_bits);
        }
    });
    access.changed = changes != 0;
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
    } else if (stride == 0 && !stores && lane_count(access.repeats) >= lanes_in_few_runs) {
        for_each_run(access.valid(), access.repeats, [&](u64 lane, auto count) {
            move(lane, start + access.offset[lane]);
            std::fill_n(row + lane, u64{count}, u64{row[lane]});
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

/// Sets the offsets of all lanes from the address `origin`. Returns whether they lie as in the pattern.
WARPLENS_WIDE bool set_offsets(const Row& pointers, u64 first, u64 origin, const AddressPattern& pattern,
                               Access& access) {
#pragma GCC ivdep
    for (u64 lane = 0; lane < warp_size; ++lane) access.offset[lane] = static_cast<i64>(pointers[lane] - origin);
    return pattern.describes([&](u64 lane) { return pointers[lane]; }, first);
}

/// Fills in the rest of a pattern whose lanes and bytes are set.
WARPLENS_WIDE void learn(AddressPattern& pattern, const Row& pointers, u64 first) {
    const u64 lanes = pattern.lanes;
    i64 lowest = 0;
    i64 highest = 0;
    u64 all_bits = 0;
#pragma GCC ivdep
    for (u64 lane = 0; lane < warp_size; ++lane) {
        const u64 distance = (pointers[lane] - first) & (0 - ((lanes >> lane) & 1U));
        pattern.distances[lane] = distance;
        lowest = std::min(lowest, static_cast<i64>(distance));
        highest = std::max(highest, static_cast<i64>(distance));
        all_bits |= distance;
    }
    pattern.lowest = lowest;
    pattern.highest = highest;
    pattern.all_bits = all_bits;
    pattern.run_count = 0;
    std::array<u64, warp_size> steps{};
    for (u64 lane = 1; lane < warp_size; ++lane) steps[lane] = pointers[lane] - pointers[lane - 1];
    const u64 bytes = pattern.bytes;
    pattern.follows = lanes_that([&](u64 lane) { return steps[lane] == bytes; });
    pattern.repeats = lanes_that([&](u64 lane) { return steps[lane] == 0; }) & ~1U;
    pattern.find_halves();
}

}  // namespace

std::vector<Bytes> initial_memory(const BoundLaunch& bound, bool shares_inputs) {
    std::vector<Bytes> memory;
    for (const Region& region : bound.regions) {
        const bool per_block = region.space == Space::shared || region.space == Space::local;
        if (!region.contents) {
            memory.emplace_back(per_block ? 0 : region.shape.bytes());
        } else if (shares_inputs && (region.space != Space::global || !region.may_be_written)) {
            memory.push_back(Bytes::sharing(region.contents));
        } else {
            memory.emplace_back(region.contents->as<u8>());
        }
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

void Memory::locate(const Op& op, const Row* registers, const WarpAt& lanes, Access& access) {
    for (u32 lane = 0; op.index_shift && lane < warp_size; ++lane)
        worked_out_[lane] = pointer_in(op, registers[op.address][lane]);
    const Row& pointers = op.index_shift ? worked_out_ : registers[op.address];
    const u64 pointer = pointers[first_lane(lanes.lanes)];
    const u64 address = pointer + static_cast<u64>(op.offset);
    AddressPattern& pattern = recent_[access.site % recent_sites].pattern;
    u32& region = recent_[access.site % recent_sites].region;
    if (address - places_[region].address >= places_[region].bytes) region = bound_.region_at(address);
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
    access.starts_heap_block = op.starts_heap_block;
    access.extern_array = op.extern_array;
    access.changed = op.access == AccessKind::write;
    access.stray = access.misaligned = 0;
    access.polls = op.polls;

    const bool lies_alike =
        set_offsets(pointers, pointer, place.address - static_cast<u64>(op.offset), pattern, access);
    if (!lies_alike || pattern.lanes != lanes.lanes || pattern.bytes != bytes) {
        pattern.lanes = lanes.lanes;
        pattern.bytes = bytes;
        pattern.number = ++patterns_seen_;
        learn(pattern, pointers, pointer);
    }
    access.pattern = pattern.number;
    access.follows = pattern.follows;
    access.repeats = pattern.repeats;
    access.is_uniform = pattern.all_bits == 0;

    if (forbidden || !pattern.fits(address - place.address, place.bytes, place.arena_offset))
        locate_faults(op, pointers, forbidden, access);
}

/// Some lane is at fault or in another region, so each is looked at by itself.
void Memory::locate_faults(const Op& op, const Row& pointers, bool forbidden, Access& access) const {
    const Place& place = places_[access.region];
    const u32 bytes = access.bytes;
    for (const u32 lane : Lanes{std::exchange(access.at.lanes, 0)}) {
        const u64 address = pointers[lane] + static_cast<u64>(op.offset);
        if (bound_.region_at(address) != access.region) continue;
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
        if (access.kind == AccessKind::atomic) {
            update_atomically(op, registers, place.start, access);
            return;
        }
        if (!keeps_data) {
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
