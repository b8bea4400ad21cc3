#include "model/estimator.h"

#include "model/advice.h"

namespace warplens::model {
namespace {

void add_copies(const BoundLaunch& bound, Estimate& estimate) {
    const Gpu& gpu = *estimate.gpu;
    const auto add = [&](Copy& copy, u64 bytes, bool to_host) {
        copy.bytes += bytes;
        copy.seconds += gpu.seconds_to_copy(bytes, to_host, false);
    };
    for (const u32 buffer : bound.buffers) {
        const Region& region = bound.regions[buffer];
        if (region.contents) add(estimate.copy_in, region.shape.bytes(), false);
        if (region.may_be_written && region.space == Space::global) add(estimate.copy_out, region.shape.bytes(), true);
    }
}

}  // namespace

Estimate estimate_launch(Launcher& launcher, const LaunchSpec& spec, const Question& question,
                         const std::stop_token& stop) {
    const Gpu& gpu = *question.gpu;
    const LaunchPtr bound = launcher.bind(spec, Build::optimised);
    if (bound->kernel->flat.uses_tensor_cores) throw InputError(tr("the model has no tensor cores"));
    const RegisterUse registers =
        launcher.kernels().registers(*bound->kernel, gpu.device.major * 10 + gpu.device.minor);
    const MachineCode code = machine_code_of(bound->kernel->flat, registers, gpu);
    const LaunchModel model(*bound, code, question.gpu, question.is_cold, stop);
    Estimate estimate = model.estimate();
    add_copies(*bound, estimate);
    if (question.wants_advice) estimate.advice = advice_on_code(model, estimate);
    return estimate;
}

}  // namespace warplens::model
