#pragma once

#include "program/memory/program_memory.h"
#include "stand_in/library_call.h"

namespace warplens {

using protocol::Element;
using protocol::LibraryCall;
using protocol::Routine;

/// What keeps cuBLAS from using an operand. It refuses the first two, and does not notice the others.
enum class OperandFault : u8 { negative_size, short_lead, not_on_device, freed, outside };

/// An operand of a library's call, found in the program's memory.
struct PlacedOperand {
    /// One matrix of a batch.
    struct Matrix {
        AllocationId allocation = 0;
        u64 offset = 0;
    };

    protocol::Operand given;
    bool is_read = false;
    bool is_written = false;
    std::vector<Matrix> matrices;  ///< Empty on the host, for one that is not used, and after a fault.
    std::optional<OperandFault> fault;
    std::optional<AllocationId> faulty_array;
    i64 wanted_elements = 0;  ///< From the start of that array to the operand's end. Not above 0 if it starts before.

    [[nodiscard]] u64 element_bytes() const;
    [[nodiscard]] u64 count() const { return static_cast<u64>(given.rows * given.columns); }
    [[nodiscard]] bool is_on_host() const { return given.holder == protocol::Holder::host; }
};

/// A call of cuBLAS or cuRAND, with each operand found and its extent checked.
class LibraryOperands {
public:
    /// `call` has passed `is_well_formed`.
    LibraryOperands(const LibraryCall& call, ProgramMemory& memory, Host& host);

    [[nodiscard]] const PlacedOperand* first_faulty() const;
    /// One for each allocation, in rising order of them.
    [[nodiscard]] std::vector<SharedFootprint> footprints() const;

    /// The elements of one matrix of the batch, column by column with no gaps. Zeros for an operand that is not read.
    [[nodiscard]] Bytes gather(const PlacedOperand& operand, u64 batch) const;
    void scatter(const PlacedOperand& operand, u64 batch, Bytes elements) const;

    Routine routine;
    u64 batches;
    double alpha = 1;
    double beta = 1;
    PlacedOperand a;
    PlacedOperand b;
    PlacedOperand c;
    std::vector<PlacedOperand> others;  ///< Factors on the device, and lists of pointers.

private:
    [[nodiscard]] std::vector<const PlacedOperand*> all() const;
    PlacedOperand place(const protocol::Operand& given, u64 count, bool is_read, bool is_written);
    void place_matrix(PlacedOperand& operand, u64 start);
    double value_of(const protocol::Factor& factor);

    ProgramMemory& memory_;
    Host& host_;
};

/// Whether the stand-in could have sent it: the operands fit the routine and each other.
bool is_well_formed(const LibraryCall& call);

/// As the routine sees it.
constexpr i64 rows_of(const protocol::Operand& operand) {
    return operand.is_transposed != 0 ? operand.columns : operand.rows;
}
constexpr i64 columns_of(const protocol::Operand& operand) {
    return operand.is_transposed != 0 ? operand.rows : operand.columns;
}

}  // namespace warplens
