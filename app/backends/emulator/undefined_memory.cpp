// Undefined values in memory. undefined_values.cpp has the registers.
#include "backends/emulator/undefined_values.h"
#include "platform/wide.h"

namespace warplens::emulator {
namespace {

/// For each lane, the highest of `rows` rows of 32.
WARPLENS_WIDE std::array<u16, warp_size> highest_of(const u16* first, u32 rows) {
    std::array<u16, warp_size> highest{};
    for (u32 row = 0; row < rows; ++row, first += warp_size) {
        for (u32 lane = 0; lane < warp_size; ++lane) highest[lane] = std::max(highest[lane], first[lane]);
    }
    return highest;
}

WARPLENS_WIDE Mask lanes_with(const std::array<u16, warp_size>& values, u16 wanted) {
    return lanes_that([&](u64 lane) { return values[lane] == wanted; });
}

WARPLENS_WIDE void set_rows(u16* first, u32 rows, Mask lanes, const std::array<u16, warp_size>& values) {
    std::array<u16, warp_size> chosen{};
    for (u32 lane = 0; lane < warp_size; ++lane) chosen[lane] = static_cast<u16>(0 - ((lanes >> lane) & 1U));
    for (u32 row = 0; row < rows; ++row, first += warp_size) {
#pragma GCC ivdep
        for (u32 lane = 0; lane < warp_size; ++lane)
            first[lane] = (values[lane] & chosen[lane]) | (first[lane] & ~chosen[lane]);
    }
}

/// Where lane 0's entry for a byte of local memory lies.
u64 local_row(const Region& region, u32 warp, i64 offset) {
    return (warp * region.shape.bytes() + static_cast<u64>(offset)) * warp_size;
}

}  // namespace

UndefinedValues::UndefinedValues(const Program& program, const BoundLaunch& bound, bool watches_all,
                                 IsSet set_elsewhere, const std::vector<Observer*>& observers)
    : program_(program),
      bound_(bound),
      set_elsewhere_(std::move(set_elsewhere)),
      observers_(observers),
      warps_(bound.launch().block_warps()),
      shadows_(bound.regions.size()) {
    for (u32 index = 0; index < shadows_.size(); ++index) {
        const Region& region = bound.regions[index];
        const bool is_local = region.space == Space::local;
        Shadow& shadow = shadows_[index];
        shadow.starts_unset = is_local || (watches_all && !region.is_all_set());
        shadow.holds_structs = region.holds_structs || size_of(region.shape.type) > 1;
        if (!shadow.starts_unset || region.shape.count == 0) continue;
        shadow.origins = Bytes(region.shape.bytes() * sizeof(Origin) * (is_local ? warps_.size() * warp_size : 1));
    }
    for (const Parameter& parameter : bound.parameters) {
        if (parameter.is_pointer && !parameter.value) shadows_[parameter.buffer].holds_structs = true;
    }
}

void UndefinedValues::start_block() {
    for (size_t index = 0; index < shadows_.size(); ++index) {
        Bytes& origins = shadows_[index].origins;
        if (origins.size() > 0 && bound_.regions[index].space != Space::global)
            std::memset(origins.data(), 0, origins.size());
    }
}

/// A local variable that lives in memory is known by its name.
UndefinedValues::Origin UndefinedValues::unset_memory(const Access& access, i64 offset) {
    const bool is_local = bound_.regions[access.region].space == Space::local;
    const auto variable = std::ranges::find_if(bound_.variables, [&](const Variable& it) {
        return is_local && it.region == access.region && std::cmp_equal(it.offset, offset);
    });
    if (variable == bound_.variables.end()) return origin_of({Undefined::Cause::memory, access.at.line, access.region});
    return origin_of({.line = variable->line, .variable = static_cast<u32>(variable - bound_.variables.begin())});
}

UndefinedValues::Register UndefinedValues::load(Access& access, u32 part) {
    const Shadow& shadow = shadows_[access.region];
    if (shadow.origins.size() == 0 || access.valid() == 0) return {};
    const Region& region = bound_.regions[access.region];
    const Origin* const origins = shadow.origins.as<Origin>().data();
    const u32 size = access.component_bytes;
    const auto offset_of = [&](u32 lane) { return access.offset[lane] + i64{part} * size; };
    const bool is_local = region.space == Space::local;

    // `defined` is the highest origin and `untouched` the lowest, so a value's is the highest among its bytes'.
    Register value{};
    if (is_local && access.is_uniform) {
        value.origins =
            highest_of(origins + local_row(region, access.at.warp, offset_of(first_lane(access.valid()))), size);
    } else {
        for (const u32 lane : Lanes{access.valid()}) {
            for (i64 byte = offset_of(lane); byte < offset_of(lane) + size; ++byte) {
                const Origin origin = origins[is_local ? local_row(region, access.at.warp, byte) + lane : byte];
                const bool was_set = !shadow.starts_unset || (region.set_bytes && region.set_bytes->data()[byte] != 0);
                value.origins[lane] = std::max(value.origins[lane], origin == untouched && was_set ? defined : origin);
                if (set_elsewhere_ && region.space == Space::global && set_elsewhere_(access.region, byte))
                    value.origins[lane] = defined;
                if (value.origins[lane] == defined) break;
            }
        }
    }
    value.undefined = access.valid() & ~lanes_with(value.origins, defined);
    if (value.undefined == 0) return value;

    const Mask unset = value.undefined & lanes_with(value.origins, untouched);
    if (unset == 0) return value;
    access.unset.at(part) = unset;
    const Origin origin = unset_memory(access, offset_of(first_lane(unset)));
    for (const u32 lane : Lanes{unset}) value.origins[lane] = origin;
    return value;
}

void UndefinedValues::store(const Access& access, u32 part, const Register& value) {
    Shadow& shadow = shadows_[access.region];
    const Region& region = bound_.regions[access.region];
    if ((shadow.origins.size() == 0 && value.undefined == 0) || access.valid() == 0) return;
    if (shadow.origins.size() == 0) shadow.origins = Bytes(region.shape.bytes() * sizeof(Origin));
    Origin* const origins = shadow.origins.as<Origin>().data();
    const u32 size = access.component_bytes;
    const auto offset_of = [&](u32 lane) { return access.offset[lane] + i64{part} * size; };
    const bool is_local = region.space == Space::local;

    if (region.space == Space::global && value.undefined != 0) {
        for (Observer* observer : observers_) observer->stored_undefined(access, part, value.undefined);
    }
    Origins stored;
    stored.fill(defined);
    for (const u32 lane : Lanes{value.undefined}) stored[lane] = value.origins[lane];
    if (is_local && access.is_uniform) {
        set_rows(origins + local_row(region, access.at.warp, offset_of(first_lane(access.valid()))), size,
                 access.valid(), stored);
        return;
    }
    for (const u32 lane : Lanes{access.valid()}) {
        for (i64 byte = offset_of(lane); byte < offset_of(lane) + size; ++byte)
            origins[is_local ? local_row(region, access.at.warp, byte) + lane : byte] = stored[lane];
    }
}

/// A struct that is copied whole carries its unset members along. It is an undefined result only if all of them are.
void UndefinedValues::store_result(const Warp& warp, const Op& op, const Access& access) {
    Mask& undefined = warps_[warp.index].all_pieces_undefined;
    if (op.piece == Piece::alone || op.piece == Piece::first) undefined |= access.valid();
    for (u32 part = 0; part < op.width; ++part) undefined &= undefined_in(warp, op.in[part]) | ~access.valid();

    // A large struct is copied by a loop over its bytes.
    const bool copies_bytes = access.bytes == 1 && shadows_[access.region].holds_structs;
    if ((op.piece == Piece::alone || op.piece == Piece::last) && !copies_bytes)
        use(warp, op, op.in[0], undefined & access.valid(), Use::result);
}

void UndefinedValues::update_atomically(Warp& warp, const Op& op, Access& access) {
    const Register found = load(access, 0);
    Register left = value_in(warp, op.in[op.atomic == Atomic::compare_swap ? 1 : 0], access.valid());
    if (op.atomic != Atomic::exchange) {
        left.undefined |= found.undefined;
        for (const u32 lane : Lanes{found.undefined}) left.origins[lane] = found.origins[lane];
    }
    set(warp, op.out[0], access.at.lanes, found);
    if (bound_.regions[access.region].space == Space::global) {
        report(access.at, left, Use::result);
        if (left.undefined != 0) {
            for (Observer* observer : observers_) observer->stored_undefined(access, 0, left.undefined);
        }
        left.undefined = 0;
    }
    // Lanes that update one place leave it undefined if any of them does, so those go last.
    store(access, 0, {});
    if (left.undefined == 0) return;
    Access spoiling = access;
    spoiling.at.lanes = left.undefined;
    store(spoiling, 0, left);
}

void UndefinedValues::accessed(Warp& warp, const Op& op, Access& access) {
    access.unset = {};
    if (!warp.has_undefined && shadows_[access.region].origins.size() == 0) return;
    if (access.kind == AccessKind::atomic) {
        update_atomically(warp, op, access);
    } else if (access.kind == AccessKind::write) {
        if (bound_.regions[access.region].space == Space::global) store_result(warp, op, access);
        for (u32 part = 0; part < op.width; ++part) store(access, part, value_in(warp, op.in[part], access.valid()));
    } else {
        for (u32 part = 0; part < op.width; ++part) set(warp, op.out[part], access.at.lanes, load(access, part));
    }
}

void UndefinedValues::printed(const WarpAt& at, u64 arguments, u64 bytes) {
    const u32 index = bound_.region_at(arguments);
    const Region& region = bound_.regions[index];
    if (region.space != Space::local) return;
    const auto start = static_cast<u64>(offset_in(region, arguments));
    for (u64 byte = start; byte < std::min(start + bytes, region.shape.bytes()); ++byte) {
        const u64 place = local_row(region, at.warp, static_cast<i64>(byte)) + first_lane(at.lanes);
        const Origin origin = shadows_[index].origins.as<Origin>()[place];
        if (origin == untouched || origin == defined) continue;
        for (Observer* observer : observers_) observer->used_undefined(at, origins_[origin], Use::print);
        return;
    }
}

}  // namespace warplens::emulator
