// Explains a call of cuBLAS or cuRAND whose operands do not fit their arrays, or hold no values.
#include "base/text.h"
#include "core/finding.h"
#include "program/checks/check.h"
#include "program/libraries/operands.h"

namespace warplens {
namespace {

Message advice_on_lead(const CallSite& site, const protocol::Operand& given) {
    return tr(
        "cuBLAS stores a matrix column by column, so the number that follows {} is the length of a column: here {}. "
        "For a product of arrays that hold rows, the second matrix comes first, n before m, and that number is each "
        "one's row length.",
        site.name(given.argument, "the matrix"), grouped(given.rows));
}

class LibraryCheck final : public Check {
public:
    using Check::Check;

    void library_called(const CallSite& site, const LibraryOperands& operands,
                        const std::vector<SharedFootprint>& footprints) override {
        const PlacedOperand* faulty = operands.first_faulty();
        if (faulty != nullptr) report(site, *faulty);
        context_.unset.begin_launch(footprints, faulty != nullptr || operands.c.is_on_host());
        for (const SharedFootprint& footprint : footprints) {
            if (faulty == nullptr) report_unset(site, *footprint);
        }
        context_.end_launch(footprints, faulty != nullptr);
        if (faulty == nullptr) return;
        // A matrix that is refused for its sizes has not been looked for.
        if (const auto output = memory_.near(operands.c.given.start)) log_.explain(*output);
        if (faulty->fault == OperandFault::not_on_device || faulty->fault == OperandFault::freed) log_.close();
    }

private:
    [[nodiscard]] Message call_at(const CallSite& site) const {
        return tr("{} on {}", site.function, log_.name_of(site.line));
    }

    [[nodiscard]] Message describe(const CallSite& site, const PlacedOperand& operand) const {
        const protocol::Operand& given = operand.given;
        const std::string name = site.name(given.argument, "an array");
        if (given.layout == protocol::Layout::matrix)
            return tr("{} takes {} as {} rows by {} columns, with a leading dimension of {}.", call_at(site), name,
                      given.rows, given.columns, given.lead);
        if (given.lead == 1) return tr("{} uses {} of {}.", call_at(site), counted(given.columns, "element"), name);
        return tr("{} uses {} of {}, with an increment of {}.", call_at(site), counted(given.columns, "element"), name,
                  given.lead);
    }

    void report(const CallSite& site, const PlacedOperand& operand) {
        ProgramFinding finding{.kind = FindingKind::failed_call, .line = site.line, .message = describe(site, operand)};
        const Message refused = " " + tr("It fails with CUBLAS_STATUS_INVALID_VALUE, and does nothing.");
        switch (operand.fault.value()) {
        case OperandFault::negative_size:
            finding.message = tr("{} is given a negative size.", call_at(site)) + refused;
            finding.fix = tr("Check the call's arguments.");
            break;
        case OperandFault::short_lead:
            finding.message += refused;
            finding.fix = advice_on_lead(site, operand.given);
            break;
        case OperandFault::not_on_device:
            finding.kind = operand.given.start == 0 ? FindingKind::bad_pointer : FindingKind::host_pointer_in_kernel;
            finding.message = tr("{} is given {}, which does not lead to the device's memory.", call_at(site),
                                 site.name(operand.given.argument, "an array"));
            finding.fix =
                tr("The library runs kernels, so its arrays must come from cudaMalloc. So must a batch's "
                   "list of pointers, and alpha and beta under CUBLAS_POINTER_MODE_DEVICE.");
            break;
        case OperandFault::freed:
            return log_.add_use_after_free(site.function, site.line, operand.faulty_array.value());
        case OperandFault::outside: return report_overrun(site, std::move(finding), operand);
        }
        log_.add(std::move(finding));
    }

    void report_overrun(const CallSite& site, ProgramFinding finding, const PlacedOperand& operand) {
        const AllocationId id = operand.faulty_array.value();
        const protocol::Operand& given = operand.given;
        const std::string& name = memory_[id].name;
        finding.kind = FindingKind::out_of_bounds;
        finding.related = {memory_.record(id).allocated_at};
        finding.message += " " + (operand.wanted_elements > 0
                                      ? tr("That needs {}, and {} has {}.", counted(operand.wanted_elements, "element"),
                                           name, grouped(memory_.record(id).bytes / operand.element_bytes()))
                                      : tr("That starts before the first element of {}.", name));
        finding.fix = tr("Check the call's sizes against the size of {}.", name);
        if (given.stride != 0) finding.fix = tr("Check the sizes, the stride and the number of matrices in the batch.");
        if (given.layout == protocol::Layout::matrix && given.lead > given.rows)
            finding.fix = advice_on_lead(site, given);
        const u64 wanted_bytes = operand.wanted_elements * operand.element_bytes();
        if (!log_.is_explained(id) && !context_.flow.explain_overrun(id, wanted_bytes, finding))
            log_.add(std::move(finding), id);
    }

    void report_unset(const CallSite& site, const Footprint& footprint) {
        const Allocation& array = memory_[footprint.allocation];
        if (array.is_all_set() || log_.is_explained(footprint.allocation)) return;
        for (const auto& [first, end] : footprint.read) {
            const std::vector<u8> set = array.set_in(first, end - first);
            if (set.empty()) continue;
            const u64 offset = first + (std::ranges::find(set, 0) - set.begin());
            return context_.flow.report_unset_read(
                footprint.allocation, offset,
                {.kind = FindingKind::uninitialized_read,
                 .line = site.line,
                 .message = tr("{} reads {}[{}], which nothing has set.", call_at(site), array.name,
                               offset / array.shape.element_bytes()),
                 .fix = tr("Set all of {} before the call. The output is read too, unless beta is 0.", array.name)});
        }
    }
};

}  // namespace

extern const CheckMaker library_check = make_check<LibraryCheck>;

}  // namespace warplens
