#include "timing/profiler.h"

#include <cmath>
#include <thread>

#include "analysis/checks/gpu_safety.h"
#include "platform/cores.h"
#include "timing/cpu/cpu_loops.h"
#include "timing/gpu/stopwatch.h"
#include "timing/gpu/unguarded_kernel.h"

namespace warplens {
namespace {

/// The first launch with some arguments sets what later ones must give, unless a CPU loop does. A result for
/// each block, as of a scan, cannot be held against another launch's.
ResultCheck check_results(const BoundLaunch& bound, const std::vector<Bytes>& results, const std::string& cpu_loop,
                          TimingSeries& series) {
    const bool differs_by_launch = bound.spec.reference && follows_launch(*bound.spec.reference);
    if (series.expected.empty() || series.arguments != bound.spec.arguments || differs_by_launch) {
        series.arguments = bound.spec.arguments;
        series.expected = std::vector<Bytes>(results.size());
        Bytes looped = run_cpu_loop(cpu_loop, bound);
        const std::optional<size_t> output = bound.buffer_named(bound.spec.output);
        series.from_cpu = output && looped.size() > 0;
        if (!series.from_cpu) {
            for (size_t index = 0; index < results.size(); ++index)
                series.expected[index] = Bytes(results[index].as<u8>());
            return ResultCheck::no_findings;
        }
        series.expected[*output] = std::move(looped);
    }
    for (size_t index = 0; index < results.size(); ++index) {
        if (!agrees(bound.buffer(index).shape.type, results[index], series.expected[index])) return ResultCheck::wrong;
    }
    return series.from_cpu ? ResultCheck::matches_cpu : ResultCheck::matches_first;
}

}  // namespace

bool agrees(Scalar type, const Bytes& got, const Bytes& wanted) {
    if (std::ranges::equal(got.as<u8>(), wanted.as<u8>())) return true;
    if (!is_float(type) || got.size() != wanted.size()) return false;
    for (u64 at = 0; at < got.size(); at += size_of(type)) {
        const double a = number_at(type, got.data() + at);
        const double b = number_at(type, wanted.data() + at);
        if (std::isnan(a) != std::isnan(b) || (std::isinf(b) && a != b) || std::abs(a - b) > 1e-3 * std::abs(b) + 1e-6)
            return false;
    }
    return true;
}

TimingSeries::TimingSeries() = default;
TimingSeries::~TimingSeries() = default;
Profiler::Profiler(Launcher& launcher) : launcher_(launcher) {}
Profiler::~Profiler() = default;

gpu::Stopwatch& Profiler::stopwatch() {
    if (!stopwatch_) stopwatch_ = std::make_unique<gpu::Stopwatch>(support_ptx("stopwatch.cu"), launcher_.device());
    return *stopwatch_;
}

Message Profiler::prepare(const BoundLaunch& bound, TimingSeries& series, const std::stop_token& stop) {
    const gpu::Device& device = launcher_.device();
    if (!guarded_) guarded_ = std::make_unique<gpu::CudaBackend>(device);
    if (std::exchange(series.compiled, bound.kernel) != bound.kernel || !series.kernel)
        series.kernel = std::make_unique<gpu::UnguardedKernel>(device, bound.kernel->ptx, bound.kernel->flat.symbol,
                                                               stopwatch().stream());
    gpu::UnguardedKernel& kernel = *series.kernel;
    const gpu::KernelAttributes& attributes = kernel.attributes();
    if (bound.launch().block_threads() > attributes.most_block_threads) {
        return tr("with {} registers a thread, a block has room for {} threads", attributes.registers,
                  attributes.most_block_threads);
    }
    kernel.set_launch(bound);
    const gpu::GuardedTrial& trial = kernel.try_guarded(*guarded_, stop);
    if (!trial.clean) {
        return tr("the optimised kernel faults when it is first tried under guards");
    }
    // A timed launch cannot be split. It is quicker than the guarded one, but nothing says by how much.
    if (device.watchdog_seconds > 0 && trial.seconds > device.watchdog_seconds / 2) {
        return tr("this GPU drives a display, whose watchdog might end so long a launch. Try a smaller size");
    }
    return {};
}

void Profiler::time_on_gpu(const BoundLaunch& bound, const TimingRequest& request, TimingSeries& series, Timing& timing,
                           const std::stop_token& stop) {
    const gpu::Device& device = launcher_.device();
    const u64 copied_bytes = std::min(u64{256} << 20, device.free_bytes / 8);

    gpu::Stopwatch& watch = stopwatch();
    if (copy_bandwidth_ == 0) copy_bandwidth_ = watch.device_copy(copied_bytes, stop).gigabytes_per_second();
    timing.no_gpu_time = prepare(bound, series, stop);
    if (!timing.no_gpu_time.empty()) return;
    gpu::UnguardedKernel& kernel = *series.kernel;
    const gpu::KernelAttributes& attributes = kernel.attributes();
    GpuTimes times{.occupancy = gpu::occupancy_of(device, bound.launch().block_threads(), attributes.registers,
                                                  attributes.static_shared_bytes + bound.launch().shared_bytes),
                   .copy_bandwidth = copy_bandwidth_,
                   .result = check_results(bound, kernel.results(), request.cpu_loop, series)};
    const auto launch = [&] { kernel.launch(); };
    const auto restore = [&] { kernel.restore(); };
    times.kernel = watch.on_device(launch, request.cache, stop, restore);
    times.kernel.bytes = kernel.bytes_moved();
    if (!request.kernel_only) {
        times.launch_call = watch.unsynchronised(launch, stop, restore);
        times.copy_out = watch.with_host([&] { kernel.copy_out(); }, stop);
        times.copy_in = watch.with_host([&] { kernel.copy_in(); }, stop);
        times.copy_in.bytes = kernel.bytes_in();
        times.copy_out.bytes = kernel.bytes_out();
    }
    timing.gpu = times;
}

Timing Profiler::estimate(const LaunchSpec& spec, const TimingRequest& request, bool wants_advice,
                          const std::stop_token& stop) {
    Timing timing{.no_gpu_time = launcher_.has_gpu() ? Message() : launcher_.gpu_lack(),
                  .cache = request.cache,
                  .cores = platform::usable_cores()};
    if (!request.gpu) return timing;
    const model::Question question{request.gpu, request.cache == CacheState::cold, wants_advice};
    // The key of a program's launch keeps all its data alive.
    const u64 cost = spec.recorded ? estimates_kept / 2 : 1;
    try {
        timing.estimate = estimates_.get({spec, question}, cost,
                                         [&] { return model::estimate_launch(launcher_, spec, question, stop); });
    } catch (const InputError& error) {
        timing.no_estimate = error.message;
    }
    return timing;
}

Timing Profiler::time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request,
                      const std::stop_token& stop) {
    TimingSeries series;
    return time(spec, report, request, series, stop);
}

Timing Profiler::time(const LaunchSpec& spec, const CheckReport& report, const TimingRequest& request,
                      TimingSeries& series, const std::stop_token& stop) {
    Timing timing{.no_gpu_time = launcher_.has_gpu() ? why_not_unguarded(report) : launcher_.gpu_lack(),
                  .cache = request.cache,
                  .cores = platform::usable_cores()};
    if (spec.recorded && timing.no_gpu_time.empty())
        timing.no_gpu_time = tr("a launch of a whole program is not timed");
    const LaunchPtr optimised = timing.no_gpu_time.empty() ? launcher_.bind(spec, Build::optimised) : nullptr;
    if (optimised && optimised->refusal) timing.no_gpu_time = optimised->refusal->reason;
    if (timing.no_gpu_time.empty()) {
        const auto work = [&] { time_on_gpu(*optimised, request, series, timing, stop); };
        // Hundreds of runs' worth of printf would bury a report.
        const auto quiet_work = [&] { platform::capture_output(work); };
        const Message failure = optimised->kernel->flat.uses("printf") ? launcher_.with_gpu(quiet_work, stop)
                                                                       : launcher_.with_gpu(work, stop);
        if (!failure.empty()) {
            timing.no_gpu_time = failure;
            series.kernel.reset();
        }
    }
    if (!request.cpu_loop.empty() && !request.kernel_only) time_on_cpu(spec, request, timing, stop);
    return timing;
}

void Profiler::time_on_cpu(const LaunchSpec& spec, const TimingRequest& request, Timing& timing,
                           const std::stop_token& stop) {
    const LaunchPtr bound = launcher_.bind(spec);
    timing.cpu = time_cpu_loop(request.cpu_loop, *bound, 1, stop);
    timing.cpu_all_cores = time_cpu_loop(request.cpu_loop, *bound, timing.cores, stop);
    if (timing.cpu && timing.cpu_all_cores && waited_for_cores(*timing.cpu_all_cores, *timing.cpu))
        timing.cpu_all_cores->was_disturbed = true;
}

}  // namespace warplens
