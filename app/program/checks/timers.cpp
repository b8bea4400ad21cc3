// Advises on spans of the host's timers that do not measure what they seem to.
#include "program/checks/check.h"

namespace warplens {
namespace {

/// A program's readings of the clock are taken in pairs: an odd one starts a span, and the next one stops it.
class Timers final : public Check {
public:
    using Check::Check;

    void called(const CallSite& site) override {
        if (!site.function.starts_with("cuda") || std::exchange(has_started_cuda_, true)) return;
        first_call_ = site;
    }

    void launched(const CallSite& site, const std::vector<SharedFootprint>& /*footprints*/,
                  const ProgramKernel* /*printer*/) override {
        launch_ = site;
    }

    void clock_read(const CallSite& site, u64 count, bool is_launch_pending) override {
        const std::optional<CallSite> launch = std::exchange(launch_, std::nullopt);
        const std::optional<CallSite> first_call = std::exchange(first_call_, std::nullopt);
        if (count % 2 != 0 || !launch) return;
        // A timer in a helper function is known by the line that calls it.
        const SourceLine stop =
            site.called_from.line != 0 && site.called_from.file == launch->line.file && launch->called_from.line == 0
                ? site.called_from
                : site.line;
        if (is_launch_pending) {
            advise(
                "timer-before-wait", stop, launch->line,
                tr("The timer on {} stops before the launch on {} has been waited for, so it times only the queueing.",
                   log_.name_of(stop), log_.name_of(launch->line)),
                tr("Call cudaDeviceSynchronize() before reading the timer, or use CUDA events."));
        } else if (first_call) {
            advise(
                "start-up-timed", stop, first_call->line,
                tr("The span that ends on {} holds the first CUDA call, on {}. On a GPU that call starts CUDA, which "
                   "takes far longer than a small kernel. The times here leave that out.",
                   log_.name_of(stop), log_.name_of(first_call->line)),
                tr("Call cudaFree(0) before starting the timer, and time the copies and the kernel apart."));
        }
    }

private:
    void advise(std::string_view kind, SourceLine line, SourceLine other, const Message& message, const Message& fix) {
        std::vector<ProgramAdvice>& all = context_.trace.timer_advice;
        const auto is_same = [&](const ProgramAdvice& it) {
            return it.advice.kind == kind && it.advice.line == line.line;
        };
        if (std::ranges::any_of(all, is_same)) return;
        all.push_back({{.kind = kind, .line = line.line, .message = message, .fix = fix}, line.file});
        if (other.file == line.file && other.line > 0) all.back().related_lines.push_back(other.line);
    }

    bool has_started_cuda_ = false;
    std::optional<CallSite> first_call_;  ///< These two are since the clock was last read.
    std::optional<CallSite> launch_;
};

}  // namespace

extern const CheckMaker timers_check = make_check<Timers>;

}  // namespace warplens
