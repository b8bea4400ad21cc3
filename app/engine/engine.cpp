#include "engine/engine.h"

#include <fmt/format.h>

#include "analysis/picture_findings.h"
#include "gpu/runner.h"
#include "model/limits.h"
#include "model/words.h"

namespace warplens {
namespace {

/// Why a kernel whose lanes wait for each other must stay off the GPU. Empty when it may run there.
std::string hang_risk(const Verdict& verdict) {
    for (const Finding& finding : verdict.findings) {
        const bool blocks = finding.kind == FindingKind::barrier_divergence || finding.kind == FindingKind::step_limit;
        if (blocks && finding.severity == Severity::error) return tr("its warp-level calls could hang the GPU");
    }
    return "";
}

}  // namespace

Engine::Engine(BackendChoice choice) : choice_(choice) {
    if (choice == BackendChoice::emulator) {
        device_.lack = phrase("--backend emulator was given");
        return;
    }
    device_ = gpu::find_device();
    if (choice == BackendChoice::gpu && !device_.usable()) {
        throw InputError(tr("there is no usable GPU: {}. {}", device_.lack, device_.remedy));
    }
}

Engine::~Engine() = default;

std::string Engine::gpu_lack() const {
    return gpu_lost_ ? tr("the CUDA context was lost") : std::string(translated(device_.lack));
}

// Running out of memory passes. An error that outlives a synchronisation has cost the context.
void Engine::note_gpu_failure() {
    gpu_lost_ = cudaDeviceSynchronize() != cudaSuccess;
}

std::optional<Picture> Engine::try_gpu(Outcome& outcome, gpu::PlaneTarget* target, const std::stop_token& stop) {
    try {
        const std::scoped_lock lock(gpu_mutex_);
        if (!picture_runner_) picture_runner_ = std::make_unique<gpu::Runner>(support_code());
        return picture_runner_->run(outcome.prepared->built->kernel, outcome.job(), target, stop);
    } catch (const gpu::CudaError& error) {
        if (choice_ == BackendChoice::gpu) throw;
        picture_runner_.reset();
        note_gpu_failure();
        outcome.why_emulated = error.what();
        return std::nullopt;
    }
}

Outcome Engine::run_prepared(std::shared_ptr<const Prepared> prepared, bool checked, gpu::PlaneTarget* target,
                             const std::stop_token& stop) {
    Outcome outcome{.prepared = std::move(prepared)};
    const Job& job = outcome.job();
    progress_ = 0;
    ++runs_;
    const bool may_hang = has_gpu() && outcome.prepared->built->kernel->waits_for_lanes();
    if (may_hang || (checked && (!has_gpu() || fits_emulator(job)))) {
        Checked result = check(workshop_, *outcome.prepared, {stop, &progress_});
        outcome.picture = std::move(result.picture);
        if (may_hang) outcome.why_emulated = hang_risk(result.verdict);
        outcome.accept(std::move(result.verdict));
    }
    if (has_gpu() && job.scene.schedule.order != WarpOrder::in_order)
        outcome.why_emulated = tr("only the emulator can choose the warp order");

    const bool wants_gpu = has_gpu() && outcome.why_emulated.empty();
    if (auto picture = wants_gpu && !job.refusal ? try_gpu(outcome, target, stop) : std::nullopt) {
        outcome.picture = std::move(*picture);
    } else if (!outcome.verdict) {
        outcome.picture = emulate(*outcome.prepared, {stop, &progress_});
    }
    if (wants_gpu && job.refusal) outcome.picture.backend = Backend::gpu;  // Nothing ran, so nothing was emulated.
    if (!outcome.verdict) outcome.findings = findings_of(job, outcome.picture);
    if (checked && !outcome.verdict) outcome.accept(verdict_on(*outcome.prepared, outcome.findings, stop));
    return outcome;
}

Outcome Engine::draw(const Scene& scene, gpu::PlaneTarget* target, const std::stop_token& stop) {
    return run_prepared(workshop_.prepare(scene), false, target, stop);
}

Outcome Engine::run(const Scene& scene, const std::stop_token& stop) {
    return run_prepared(workshop_.prepare(scene), true, nullptr, stop);
}

Verdict Engine::verdict_on(const Prepared& prepared, const std::vector<Finding>& known, const std::stop_token& stop) {
    if (fits_emulator(prepared.job)) return check(workshop_, prepared, {stop, &progress_}).verdict;
    return {.findings = known,
            .gap = tr("races, uninitialised reads, barriers and results go unchecked above {} threads",
                      grouped(limits::emulated_threads))};
}

std::string Engine::with_gpu(const std::function<void()>& work) {
    const std::scoped_lock lock(gpu_mutex_);
    ++runs_;
    try {
        work();
        return "";
    } catch (const gpu::CudaError& error) {
        note_gpu_failure();
        return error.what();
    }
}

}  // namespace warplens
