#include "program/libraries/operands.h"

#include "program/libraries/routines.h"

namespace warplens {
namespace {

using protocol::Holder;
using protocol::Layout;
using protocol::Operand;

/// From an operand's first element to one past its last.
i64 span_of(const Operand& operand) {
    return (operand.columns - 1) * std::abs(operand.lead) + operand.rows;
}

/// Calls `visit` with each stretch that has no gap: its offset in the array, its offset when packed, and its bytes.
template <class Visit>
void for_stretches(const PlacedOperand& operand, u64 offset, Visit visit) {
    const Operand& given = operand.given;
    const u64 size = operand.element_bytes();
    if (given.lead == given.rows) return visit(offset, u64{0}, operand.count() * size);
    for (i64 column = 0; column < given.columns; ++column) {
        const i64 packed = given.lead < 0 ? given.columns - 1 - column : column;
        visit(offset + column * std::abs(given.lead) * size, packed * given.rows * size, given.rows * size);
    }
}

Runs in_order(Runs stretches) {
    std::ranges::sort(stretches);
    return united(stretches, {});
}

}  // namespace

u64 PlacedOperand::element_bytes() const {
    if (given.element == Element::half) return 2;
    return given.element == Element::single || given.element == Element::bits32 ? 4 : 8;
}

bool is_well_formed(const LibraryCall& call) {
    const auto fits_int = [](i64 number) { return number == static_cast<i32>(number); };
    const auto is_sound = [&](const Operand& it) {
        constexpr i64 longest = i64{1} << 40;
        const bool is_long_vector = it.rows == 1 && it.lead == 1 && it.columns > 0 && it.columns < longest;
        return it.layout <= Layout::vector && it.element <= Element::bits64 && it.holder <= Holder::host &&
               fits_int(it.rows) && fits_int(it.lead) && (fits_int(it.columns) || is_long_vector) &&
               (it.layout == Layout::matrix || it.rows == 1) && (it.holder != Holder::host || it.lead == it.rows);
    };
    const auto is_scalar = [](const Operand& it) { return it.rows == 1 && it.columns == 1; };
    const auto is_like_c = [&](const Operand& it) {
        return rows_of(it) == rows_of(call.c) && columns_of(it) == columns_of(call.c);
    };
    // The host's buffer is a result, or the numbers that are copied to the device.
    const auto has_room = [&](const Operand& it) {
        return it.holder != Holder::host || is_scalar(it) ||
               (call.routine == Routine::copy && call.c.holder == Holder::device && call.c.lead == 1);
    };
    const auto [a, b, c] = std::tie(call.a, call.b, call.c);
    if (!std::ranges::all_of(std::array{a, b, c, call.alpha.on_device, call.beta.on_device}, is_sound) ||
        !is_scalar(call.alpha.on_device) || !is_scalar(call.beta.on_device) || !fits_int(call.batches) ||
        !std::ranges::all_of(std::array{a, b, c}, has_room))
        return false;
    switch (call.routine) {
    case Routine::product:
        return rows_of(a) == rows_of(c) && columns_of(b) == columns_of(c) && columns_of(a) == rows_of(b);
    case Routine::sum: return is_like_c(a) && (is_like_c(b) || b.layout == Layout::absent);
    case Routine::copy:
    case Routine::swap: return is_like_c(a) && a.element == c.element;
    default: return call.routine <= Routine::smallest && is_scalar(c);
    }
}

LibraryOperands::LibraryOperands(const LibraryCall& call, ProgramMemory& memory, Host& host)
    : routine(call.routine), batches(std::max<i64>(call.batches, 0)), memory_(memory), host_(host) {
    alpha = value_of(call.alpha);
    beta = value_of(call.beta);
    // BLAS does not look at what a factor of 0 multiplies, so that may be unset or null.
    const bool is_product = routine == Routine::product;
    a = place(call.a, batches, alpha != 0, routine == Routine::swap);
    b = place(call.b, batches, is_product ? alpha != 0 : beta != 0, false);
    c = place(call.c, batches, routine == Routine::swap || (is_product && beta != 0), true);
    if (call.batches < 0) c.fault = OperandFault::negative_size;
}

double LibraryOperands::value_of(const protocol::Factor& factor) {
    if (factor.on_device.layout == Layout::absent) return factor.value;
    const PlacedOperand placed = place(factor.on_device, 1, true, false);
    others.push_back(placed);
    return placed.fault ? 1 : number_in(gather(placed, 0), placed.given.element);
}

PlacedOperand LibraryOperands::place(const Operand& given, u64 count, bool is_read, bool is_written) {
    PlacedOperand operand{given};
    if (given.layout == Layout::vector) operand.given.columns = std::max<i64>(given.columns, 0);
    if (given.layout == Layout::matrix && given.lead < std::max<i64>(given.rows, 1))
        operand.fault = OperandFault::short_lead;
    if (given.rows < 0 || operand.given.columns < 0) operand.fault = OperandFault::negative_size;
    if (operand.fault || given.layout == Layout::absent || operand.count() * count == 0) return operand;
    operand.is_read = is_read;
    operand.is_written = is_written;
    if (operand.is_on_host() || (!is_read && !is_written)) return operand;

    Bytes pointers;
    if (given.holder == Holder::pointer_list) {
        others.push_back(
            place({Layout::vector, given.start, Element::bits64, given.argument, 1, static_cast<i64>(count)}, 1, true,
                  false));
        if (others.back().fault) return operand;
        pointers = gather(others.back(), 0);
    }
    for (u64 batch = 0; batch < count && !operand.fault; ++batch)
        place_matrix(operand, pointers.size() > 0 ? pointers.as<u64>()[batch]
                                                  : given.start + batch * given.stride * operand.element_bytes());
    if (operand.fault) operand.matrices.clear();
    return operand;
}

void LibraryOperands::place_matrix(PlacedOperand& operand, u64 start) {
    start = memory_.device_address(start);
    // A stride that is far too long can lead anywhere, and the batch's first matrix shows which array was meant.
    const bool is_strided = operand.given.holder == Holder::device && !operand.matrices.empty();
    const std::optional<AllocationId> id = is_strided ? operand.matrices.front().allocation : memory_.near(start);
    operand.faulty_array = id;
    if (!id || memory_[*id].is_freed) {
        operand.fault = id ? OperandFault::freed : OperandFault::not_on_device;
        return;
    }
    const auto size = static_cast<i64>(operand.element_bytes());
    const auto offset = static_cast<i64>(start - memory_[*id].address);
    const auto bytes = static_cast<i64>(memory_.record(*id).bytes);
    if (offset < 0 || offset > bytes || span_of(operand.given) > (bytes - offset) / size) {
        operand.fault = OperandFault::outside;
        operand.wanted_elements = offset < 0 ? 0 : offset / size + span_of(operand.given);
        return;
    }
    memory_.take_from_host(*id);
    operand.matrices.push_back({*id, static_cast<u64>(offset)});
}

std::vector<const PlacedOperand*> LibraryOperands::all() const {
    std::vector operands{&a, &b, &c};
    for (const PlacedOperand& other : others) operands.push_back(&other);
    return operands;
}

const PlacedOperand* LibraryOperands::first_faulty() const {
    const PlacedOperand* first = nullptr;
    for (const PlacedOperand* operand : all()) {
        if (operand->fault && (first == nullptr || operand->fault < first->fault)) first = operand;
    }
    return first;
}

std::vector<SharedFootprint> LibraryOperands::footprints() const {
    std::map<AllocationId, Footprint> by_allocation;
    for (const PlacedOperand* operand : all()) {
        for (const PlacedOperand::Matrix& matrix : operand->matrices) {
            Footprint& footprint = by_allocation[matrix.allocation];
            for_stretches(*operand, matrix.offset, [&](u64 offset, u64 /*packed*/, u64 bytes) {
                if (operand->is_read) footprint.read.emplace_back(offset, offset + bytes);
                if (operand->is_written) footprint.written.emplace_back(offset, offset + bytes);
            });
        }
    }
    std::vector<SharedFootprint> footprints;
    footprints.reserve(by_allocation.size());
    for (auto& [id, found] : by_allocation) {
        const bool writes = !found.written.empty();
        footprints.push_back(std::make_shared<Footprint>(
            Footprint{id, in_order(std::move(found.read)), in_order(std::move(found.written)), writes}));
    }
    return footprints;
}

Bytes LibraryOperands::gather(const PlacedOperand& operand, u64 batch) const {
    Bytes elements(operand.count() * operand.element_bytes());
    if (!operand.is_read) return elements;
    if (operand.is_on_host()) {
        host_.read(operand.given.start, elements.as<u8>());
        return elements;
    }
    const PlacedOperand::Matrix& matrix = operand.matrices.at(batch);
    for_stretches(operand, matrix.offset, [&](u64 offset, u64 packed, u64 bytes) {
        memory_[matrix.allocation].read(offset, elements.as<u8>().subspan(packed, bytes));
    });
    return elements;
}

void LibraryOperands::scatter(const PlacedOperand& operand, u64 batch, Bytes elements) const {
    if (!operand.is_written) return;
    if (operand.is_on_host()) return host_.write(operand.given.start, elements.as<u8>(), {});
    const PlacedOperand::Matrix& matrix = operand.matrices.at(batch);
    for_stretches(operand, matrix.offset, [&](u64 offset, u64 packed, u64 bytes) {
        memory_[matrix.allocation].write(offset, elements.as<u8>().subspan(packed, bytes));
    });
}

}  // namespace warplens
