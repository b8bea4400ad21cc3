#include "backends/launcher.h"

#include "analysis/checks/gpu_safety.h"
#include "analysis/checks/map_findings.h"
#include "analysis/maps/alike_blocks.h"
#include "analysis/values/reference_check.h"
#include "backends/binding.h"
#include "backends/emulator/emulator_backend.h"
#include "core/inputs/inputs.h"

namespace warplens {
namespace {

/// A buffer that the reference did not change is not stored.
Bytes stored_values(const BoundLaunch& bound, const std::string& buffer) {
    const std::optional<size_t> index = bound.buffer_named(buffer);
    if (!index) return {};
    const Region& region = bound.buffer(*index);
    const auto stored = bound.spec.expected->find(buffer);
    if (stored == bound.spec.expected->end()) return region.contents ? Bytes(region.contents->as<u8>()) : Bytes();
    const std::string& values = stored->second;
    if (values.size() != region.shape.bytes())
        throw InputError(tr("the exercise's expected values do not fit {}: hand it out again", buffer));
    return Bytes(std::span(reinterpret_cast<const u8*>(values.data()), values.size()));
}

}  // namespace

bool follows_launch(const Code& reference) {
    return reference.text.find("WARPLENS_THREADS") != std::string::npos ||
           reference.text.find("WARPLENS_BLOCKS") != std::string::npos;
}

Launcher::Launcher(BackendChoice choice) : choice_(choice) {
    if (choice == BackendChoice::emulator) {
        device_.lack = tr("--backend emulator was given");
        return;
    }
    device_ = gpu::find_device();
    if (choice == BackendChoice::gpu && !device_.usable())
        throw InputError(tr("there is no usable GPU: {}. {}", device_.lack, device_.remedy));
}

Message Launcher::gpu_lack() const {
    return gpu_lost_ ? tr("the CUDA context was lost") : device_.lack;
}

LaunchPtr Launcher::bind(const LaunchSpec& spec, Build build) {
    DeviceMemory memory;
    return bind(spec, memory, build);
}

LaunchPtr Launcher::bind(const LaunchSpec& spec, DeviceMemory& memory, Build build) {
    constexpr u64 least_cost = u64{4} << 20;  // Keeps the cache short while a slider sweeps through small sizes.
    const auto inputs = [&](const BufferSpec& buffer) {
        return inputs_.get(buffer, std::max(buffer.shape.bytes(), least_cost), [&] { return make_input(buffer); });
    };
    const bool is_traced = build == Build::traced;
    KernelPtr kernel = spec.recorded ? spec.recorded->kernel : kernels_.get(spec.code, build);
    if (spec.recorded && !is_traced) kernel = kernels_.optimised(kernel);
    auto launch = std::make_shared<const BoundLaunch>(bind_launch(kernel, spec, memory, inputs, has_gpu()));

    // What the emulator lacks is refused on a GPU too: it could not be checked, and the guards would not cover it.
    if (is_traced) {
        vetted_.get(kernel, 1, [&] {
            emulator::require_known_instructions(*launch);
            return true;
        });
    }
    return launch;
}

RunResult Launcher::run(const LaunchPtr& launch, const RunControl& control) {
    const BoundLaunch& bound = *launch;
    if (control.progress != nullptr) control.progress->start();
    ++runs_;
    if (control.goal == Goal::checks) return check(launch, control);

    // The emulator goes first where it is needed anyway, and where the kernel could hang a GPU.
    RunResult result{launch};
    const bool may_hang = has_gpu() && bound.kernel->flat.waits_for_lanes();
    const bool can_be_drawn = has_gpu() ? bound.fits_maps() : bound.fits_emulator();
    if (may_hang || control.goal != Goal::maps || !can_be_drawn) result = check(launch, control);
    if (may_hang) {
        result.why_emulated = why_not_guarded(result.report);
        result.report.block_runs = alike_blocks(result);
    }
    if (has_gpu() && bound.spec.schedule.order != WarpOrder::in_order)
        result.why_emulated = tr("only the emulator can choose the warp order");

    if (has_gpu() && !can_be_drawn) result.why_emulated = tr("its arrays are too large to record on the GPU");

    const bool wants_gpu = has_gpu() && result.why_emulated.empty();
    const bool ran_on_gpu = wants_gpu && !bound.refusal && run_on_gpu(result, control);
    const bool lacks_picture = control.goal == Goal::maps && is_drawn_ && bound.fits_emulator() && result.report.sample;
    if (!ran_on_gpu && (!result.report.is_checked || lacks_picture))
        result.maps = emulator::EmulatorBackend().run(bound, control);
    if (wants_gpu && bound.refusal) result.maps.backend = BackendKind::gpu;  // Nothing ran, so nothing was emulated.
    if (!result.report.is_checked) result.report.findings = findings_of(bound, result.maps);
    return result;
}

bool Launcher::run_on_gpu(RunResult& result, const RunControl& control) {
    const auto lock = gpu_mutex_.acquire(control.stop);
    try {
        if (!gpu_) gpu_ = gpu::make_backend(device_);
        result.maps = gpu_->run(result.bound(), control);
        return true;
    } catch (const GpuError& error) {
        if (choice_ == BackendChoice::gpu) throw;
        gpu_.reset();
        gpu_lost_ = gpu::is_context_lost();
        result.why_emulated = error.message;
        return false;
    }
}

RunResult Launcher::check(const LaunchPtr& launch, RunControl control) {
    control.is_drawn = is_drawn_;
    RunResult result = emulator::check(launch, control);
    const BoundLaunch& bound = *launch;
    if (!bound.spec.knows_right_values() || bound.refusal || !result.maps.stops.empty()) return result;

    if (bound.spec.own_reference) {
        own_references_.compare(result, control.stop);
    } else if (const Bytes expected = reference_values(bound, bound.spec.output, control.stop); expected.size() > 0) {
        compare_with_reference(result, expected);
    }
    return result;
}

void Launcher::observe(const BoundLaunch& bound, Observer& observer, const std::stop_token& stop) {
    emulator::observe(bound, observer, stop);
}

Bytes Launcher::reference_values(const BoundLaunch& bound, const std::string& buffer, const std::stop_token& stop) {
    if (bound.spec.expected) return stored_values(bound, buffer);

    // A reference kernel does all the work as one warp, so it must be told of the launch that it stands for.
    Code code = bound.spec.reference.value();
    if (follows_launch(code)) {
        code.defines["WARPLENS_THREADS"] = std::to_string(bound.launch().block.count());
        code.defines["WARPLENS_BLOCKS"] = std::to_string(bound.launch().grid.count());
    }
    const LaunchPtr reference =
        bind({.code = code, .launch = {.block = {warp_size}}, .arguments = bound.spec.arguments, .max_steps = ~u64{0}});
    const std::optional<size_t> index = reference->buffer_named(buffer);
    return index ? emulator::final_values(*reference, *index, stop) : Bytes();
}

Message Launcher::with_gpu(const std::function<void()>& work, const std::stop_token& stop) {
    const auto lock = gpu_mutex_.acquire(stop);
    ++runs_;
    try {
        work();
        return {};
    } catch (const GpuError& error) {
        gpu_lost_ = gpu::is_context_lost();
        return error.message;
    }
}

}  // namespace warplens
