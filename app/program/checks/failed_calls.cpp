// Finds a failed call that the program did not notice, or that it gave up on.
#include <csignal>

#include "backends/cuda/runtime_facts.h"
#include "base/text.h"
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

class FailedCalls final : public Check {
public:
    using Check::Check;

    void call_failed(const CallSite& site, CudaCode error) override {
        constexpr size_t most_failures = 64;
        if (failures_.size() < most_failures) failures_.push_back({site, error, log_.step(), site.is_checked});
    }

    void error_fetched(CudaCode error) override {
        for (Failure& failure : failures_) failure.is_seen |= failure.error == error;
    }

    void host_crashed(const HostAccess& /*access*/, int signal, u64 /*stack_pointer*/) override {
        // A program that has been told of an error often gives up by abort(), which needs no finding of its own.
        if (signal != SIGABRT || failures_.empty()) return;
        report_failures(128 + signal);
        log_.close();
    }

    void finished(std::optional<int> exit_status) override { report_failures(exit_status.value_or(0)); }

private:
    struct Failure {
        CallSite site;
        CudaCode error = CudaCode::success;
        std::optional<size_t> step;
        bool is_seen = false;
    };

    void report_failures(int exit_status) {
        const auto unseen = std::ranges::find(failures_, false, &Failure::is_seen);
        if (failures_.empty() || (unseen == failures_.end() && exit_status == 0)) return;
        const Failure failure = unseen != failures_.end() ? *unseen : failures_.back();
        failures_.clear();

        const int code = static_cast<int>(failure.error);
        const Message fails = tr("{} on {} fails with {} ({})", failure.site.function, log_.name_of(failure.site.line),
                                 gpu::error_name(code), gpu::error_text(code));
        ProgramFinding finding{.kind = FindingKind::failed_call,
                               .line = failure.site.line,
                               .message = fails + ".",
                               .fix = tr("Check the call's arguments."),
                               .step = failure.step};
        if (!failure.is_seen) {
            finding.kind = FindingKind::unchecked_error;
            finding.message = tr("{}, and nobody looks.", fails);
            finding.fix = tr("Check the call's arguments, and compare what each CUDA call returns with cudaSuccess.");
        }
        if (failure.error == CudaCode::memory_allocation) {
            finding.fix = tr("The device has {}. Check the size, which may have overflowed an int.",
                             format_bytes(context_.device_bytes));
        } else if (failure.error == CudaCode::initialization_error) {
            finding.fix = tr("A process that is forked after the first CUDA call cannot use CUDA. Call fork() first.");
        } else if (const std::optional<Message> fix = missing_address_fix(failure.site)) {
            finding.fix = *fix;
        }
        // The null pointer that a failed allocation leaves is the cause of all that follows.
        finding.causes_later_ones = failure.site.allocates() && !failure.is_seen;
        // A fault on the device closes the log, and may be what follows from this.
        context_.trace.findings.push_back(std::move(finding));
    }

    std::vector<Failure> failures_;
};

}  // namespace

extern const CheckMaker failed_calls_check = make_check<FailedCalls>;

}  // namespace warplens
