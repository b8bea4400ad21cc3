#include "lab/lab.h"

#include <cmath>
#include <thread>

#include "gpu/bench.h"
#include "gpu/stopwatch.h"
#include "lab/cpu_loops.h"
#include "model/language.h"
#include "platform/platform.h"

namespace warplens {
namespace {

/// Floats may differ a little, since another launch may add them in another order.
bool agrees(Scalar type, const Bytes& got, const Bytes& wanted) {
    if (std::ranges::equal(got.as<u8>(), wanted.as<u8>())) return true;
    if (!is_float(type) || got.size() != wanted.size()) return false;
    for (u64 at = 0; at < got.size(); at += size_of(type)) {
        const double a = to_double(type, load_bits(got.data() + at, size_of(type)));
        const double b = to_double(type, load_bits(wanted.data() + at, size_of(type)));
        if (std::isnan(a) != std::isnan(b) || std::abs(a - b) > 1e-3 * std::abs(b) + 1e-6) return false;
    }
    return true;
}

/// The first launch with some arguments sets what later ones must give, unless a CPU loop does.
ResultCheck check_results(const Job& job, const std::vector<Bytes>& results, const std::string& cpu_loop,
                          Series& series) {
    if (series.expected.empty() || series.arguments != job.scene.arguments) {
        series.arguments = job.scene.arguments;
        series.expected = std::vector<Bytes>(results.size());
        Bytes looped = run_cpu_loop(cpu_loop, job);
        const std::optional<size_t> output = job.buffer_named(job.scene.output);
        series.from_cpu = output && looped.size() > 0;
        if (!series.from_cpu) {
            for (size_t index = 0; index < results.size(); ++index)
                series.expected[index] = Bytes(results[index].as<u8>());
            return ResultCheck::no_findings;
        }
        series.expected[*output] = std::move(looped);
    }
    for (size_t index = 0; index < results.size(); ++index) {
        if (!agrees(job.buffer(index).shape.type, results[index], series.expected[index])) return ResultCheck::wrong;
    }
    return series.from_cpu ? ResultCheck::matches_cpu : ResultCheck::matches_first;
}

}  // namespace

std::string timing_obstacle(const Verdict& verdict) {
    for (const Finding& finding : verdict.findings) {
        const bool harmless =
            finding.kind == FindingKind::unwritten_output || finding.kind == FindingKind::wrong_result;
        if (finding.severity == Severity::error && !harmless)
            return tr("timed code runs without guards, so mend this first: {}", id_of(finding.kind));
    }
    return verdict.gap.empty() ? "" : tr("timed code runs without guards, and {}", verdict.gap);
}

Series::Series() = default;
Series::~Series() = default;
Lab::Lab(Engine& engine) : engine_(engine) {}
Lab::~Lab() = default;

gpu::Stopwatch& Lab::stopwatch() {
    if (!stopwatch_) stopwatch_ = std::make_unique<gpu::Stopwatch>(support_ptx("stopwatch.cu"), engine_.device());
    return *stopwatch_;
}

void Lab::time_on_gpu(const Prepared& prepared, const TimingRequest& request, Series& series, Timing& timing,
                      const std::stop_token& stop) {
    constexpr u64 copied_bytes = u64{256} << 20;
    const Job& job = prepared.job;
    gpu::Stopwatch& watch = stopwatch();
    if (copy_bandwidth_ == 0) copy_bandwidth_ = watch.device_copy(copied_bytes, stop).gigabytes_per_second();
    if (!runner_) runner_ = std::make_unique<gpu::Runner>(support_code());
    if (!series.bench)
        series.bench =
            std::make_unique<gpu::Bench>(prepared.built->ptx, prepared.built->kernel->symbol, watch.stream());
    gpu::Bench& bench = *series.bench;
    const cudaFuncAttributes& kernel = bench.attributes();
    if (std::cmp_greater(job.launch().block_threads(), kernel.maxThreadsPerBlock)) {
        timing.no_gpu_time = tr("with {} registers a thread, a block has room for {} threads", kernel.numRegs,
                                kernel.maxThreadsPerBlock);
        return;
    }
    bench.set_job(job);
    if (!bench.rehearse(*runner_, prepared.built->kernel, stop)) {
        timing.no_gpu_time = tr("the optimised kernel faults in its guarded rehearsal");
        return;
    }
    GpuTimes times{
        .occupancy = gpu::occupancy_of(engine_.device(), job.launch().block_threads(), static_cast<u32>(kernel.numRegs),
                                       kernel.sharedSizeBytes + job.launch().shared_bytes),
        .copy_bandwidth = copy_bandwidth_,
        .result = check_results(job, bench.results(), request.cpu_loop, series)};
    const auto launch = [&] { bench.launch(); };
    const auto restore = [&] { bench.restore(); };
    times.kernel = watch.on_device(launch, request.cache, stop, restore);
    times.kernel.bytes = bench.bytes_moved();
    if (!request.kernel_only) {
        times.launch_call = watch.unsynchronised(launch, stop, restore);
        times.copy_out = watch.with_host([&] { bench.copy_out(); }, stop);
        times.copy_in = watch.with_host([&] { bench.copy_in(); }, stop);
        times.copy_in.bytes = bench.bytes_in();
        times.copy_out.bytes = bench.bytes_out();
    }
    timing.gpu = times;
}

Timing Lab::time(const Scene& scene, const Verdict& verdict, const TimingRequest& request,
                 const std::stop_token& stop) {
    Series series;
    return time(scene, verdict, request, series, stop);
}

Timing Lab::time(const Scene& scene, const Verdict& verdict, const TimingRequest& request, Series& series,
                 const std::stop_token& stop) {
    Timing timing{.no_gpu_time = engine_.has_gpu() ? timing_obstacle(verdict) : engine_.gpu_lack(),
                  .cache = request.cache,
                  .cores = std::max(1U, std::thread::hardware_concurrency())};
    const bool times_cpu = !request.cpu_loop.empty() && !request.kernel_only;
    if (!timing.no_gpu_time.empty() && !times_cpu) return timing;
    const auto prepared = engine_.workshop().prepare(scene, Build::optimised);
    if (timing.no_gpu_time.empty() && prepared->job.refusal) timing.no_gpu_time = prepared->job.refusal->reason;
    if (timing.no_gpu_time.empty()) {
        const auto work = [&] { time_on_gpu(*prepared, request, series, timing, stop); };
        // Hundreds of runs' worth of printf would bury a report.
        const std::string failure = engine_.with_gpu(
            [&] { prepared->built->kernel->uses("printf") ? void(platform::capture_output(work)) : work(); });
        if (!failure.empty()) {
            timing.no_gpu_time = failure;
            series.bench.reset();
        }
    }
    if (!times_cpu) return timing;
    timing.cpu = time_cpu_loop(request.cpu_loop, prepared->job, 1, stop);
    timing.cpu_all_cores = time_cpu_loop(request.cpu_loop, prepared->job, timing.cores, stop);
    return timing;
}

}  // namespace warplens
