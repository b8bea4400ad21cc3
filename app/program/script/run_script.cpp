#include "program/script/run_script.h"

#include "program/runtime/runtime_model.h"
#include "program/script/real_calls.h"

namespace warplens {

ProgramTrace run_host_script(Launcher& launcher, const HostScript& script, const LaunchSpec& spec,
                             const std::stop_token& stop) {
    ProgramTrace trace = model_calls(launcher, read_host_script(script, *launcher.bind(spec)), spec, stop);
    if (!launcher.has_gpu()) trace.why_not_real = launcher.gpu_lack();
    if (trace.is_real()) {
        const LaunchPtr optimised = launcher.bind(spec, Build::optimised);
        const Message failure = launcher.with_gpu([&] { trace = with_real_calls(trace, *optimised); });
        trace.why_not_real = failure;
    }
    trace.origin = trace.is_real() ? tr("Real CUDA calls on the {}", launcher.device().name)
                                   : tr("A model, not real calls: {}", trace.why_not_real);
    return trace;
}

}  // namespace warplens
