// Finds output that never appears.
#include "core/finding.h"
#include "program/checks/check.h"

namespace warplens {
namespace {

class LostOutput final : public Check {
public:
    using Check::Check;

    void launched(const CallSite& site, const std::vector<SharedFootprint>& /*footprints*/,
                  const ProgramKernel* printer) override {
        if (printer == nullptr) return;
        const ProgramKernel& kernel = *printer;
        const ptx::Kernel& code = kernel.code->flat;
        const auto print = std::ranges::find(code.code, "printf", &ptx::Instruction::opcode);
        lost_output_ = {
            .kind = FindingKind::lost_output,
            .line = site.line,
            .related = {{kernel.file, print->line}},
            .message = tr("{} on {} prints, but the program ends without waiting for it, so its output never appears.",
                          kernel.short_name(), log_.name_of(site.line)),
            .fix = tr("Call cudaDeviceSynchronize() before main returns."),
            .step = log_.step()};
    }

    void output_flushed() override { lost_output_.reset(); }

    void host_lost_output() override {
        log_.add({.kind = FindingKind::lost_output,
                  .message = tr("Some of what the program wrote never reached its file."),
                  .fix = tr("Free some space, or use another disk") + "."});
    }

    void finished(std::optional<int> exit_status) override {
        if (exit_status && lost_output_) log_.add(*lost_output_);
    }

private:
    std::optional<ProgramFinding> lost_output_;  ///< If the program were to end now.
};

}  // namespace

extern const CheckMaker lost_output_check = make_check<LostOutput>;

}  // namespace warplens
