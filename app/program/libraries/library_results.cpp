#include "program/libraries/library_results.h"

#include "program/libraries/routines.h"

namespace warplens {
namespace {

std::vector<double> numbers_of(const LibraryOperands& call) {
    std::vector numbers{static_cast<double>(call.routine), call.alpha, call.beta};
    const auto add = [&](auto... more) { (numbers.push_back(static_cast<double>(more)), ...); };
    for (const PlacedOperand* operand : {&call.a, &call.b, &call.c}) {
        const protocol::Operand& given = operand->given;
        add(given.element, given.rows, given.columns, given.lead, given.is_transposed, operand->matrices.size());
        for (const PlacedOperand::Matrix& matrix : operand->matrices) add(matrix.allocation, matrix.offset);
    }
    return numbers;
}

}  // namespace

void LibraryResults::compute_unless_repeated(const LibraryOperands& call,
                                             const std::vector<SharedFootprint>& footprints, ProgramMemory& memory,
                                             const std::stop_token& stop) {
    constexpr double worth_keeping = 1e8;
    const auto feeds_itself = [](const SharedFootprint& it) { return first_shared(it->read, it->written).has_value(); };
    if (operations_in(call) < worth_keeping || call.a.is_on_host() || call.c.is_on_host() ||
        std::ranges::any_of(footprints, feeds_itself))
        return compute(call, stop);

    const auto contents = [&] {
        std::vector<SharedBytes> all;
        all.reserve(footprints.size());
        for (const SharedFootprint& footprint : footprints) all.push_back(memory[footprint->allocation].contents);
        return all;
    };
    if (numbers_ == numbers_of(call) && contents_ == contents()) return;
    contents_.clear();
    compute(call, stop);
    numbers_ = numbers_of(call);
    contents_ = contents();
}

}  // namespace warplens
