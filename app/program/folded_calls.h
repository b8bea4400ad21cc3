#pragma once

#include "program/runtime/program_trace.h"

namespace warplens {

/// A ProgramTrace as a table: a call for each place in the code, however often it ran, against the arrays.
struct FoldedCalls {
    struct Call {
        std::vector<size_t> steps;  ///< In rising order.
        int last_line = 0;          ///< Neighbouring allocations, or frees, are one call here.
    };
    /// One array, or all that a loop has allocated under one name.
    struct Row {
        std::string name;
        bool is_host = false;
        u32 arrays = 0;
    };

    explicit FoldedCalls(const ProgramTrace& trace);

    /// The latest of a call's steps among the first `done`.
    [[nodiscard]] std::optional<size_t> step_of(size_t call, size_t done) const;

    std::vector<Call> calls;
    std::vector<Row> rows;     ///< The host's come first.
    std::vector<u32> row_of;   ///< By array.
    std::vector<u32> call_of;  ///< By step.
    std::vector<u32>
        produced_by;  ///< By step: which launch, counted by call from 1, made the data that it writes. 0 for none.
};

/// "0 1 2 … 255", in at most so many letters. A value that nothing has set is "?".
std::string format_sample(const ValueSample& sample, Scalar type, size_t letters);

}  // namespace warplens
