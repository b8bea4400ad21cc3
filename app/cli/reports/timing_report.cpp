#include "analysis/summary.h"
#include "cli/print.h"
#include "cli/reports/report.h"
#include "model/wording.h"
#include "timing/explain.h"

namespace warplens::cli {
namespace {

void print_time(const Message& label, const Measurement& time) {
    print_out(
        "  {:<16} {:>9}  {:>8.1f} GB/s  ({})\n", label, format_seconds(time.median), time.gigabytes_per_second(),
        tr("middle half {} to {}, {}", format_seconds(time.low), format_seconds(time.high), counted(time.runs, "run")) +
            (time.is_reliable() ? "" : ", " + tr("unsteady")));
}

void print_gpu(const GpuTimes& times, const Timing& timing) {
    print_time(tr("Copy in"), times.copy_in);
    print_time(tr("Kernel"), times.kernel);
    print_time(tr("Copy out"), times.copy_out);
    for (const std::string& fact : facts_of(times, timing)) print_out("  {}\n", fact);
}

void print_row(const Sweep& sweep, const SweepPoint& point) {
    print_out("  {:<28}", name_of(sweep, point));
    if (!point.counts()) {
        print_out(" {}\n", explain(point));
        return;
    }
    const auto seconds = [](const std::optional<Measurement>& time) {
        return time ? format_seconds(time->median) : "";
    };
    const double rate = point.gigabytes_per_second();
    print_out("{:>10}{:>9.0f}{:>12.0f}%", point.time().text(), sweep.is_estimated ? model::two_digits(rate) : rate,
              100 * rate / point.copy_bandwidth());
    if (sweep.kind == SweepKind::size) {
        print_out("{:>13}{:>11}{:>11}\n", point.with_copies().text(), seconds(point.timing.cpu),
                  seconds(point.timing.cpu_all_cores));
    } else {
        print_out("{:>10.0f}%  {}\n", 100 * point.occupancy().share(), explain(point));
    }
}

/// Beside a measurement it gives only the reasons.
void print_estimate(const model::Estimate& estimate, bool is_alone) {
    const auto row = [](const Message& label, double seconds) {
        print_out("  {:<20} {:>9}\n", label, model::time_text(seconds, true));
    };
    print_out("\n{}:\n", capitalised(model::origin_of(*estimate.gpu)));
    if (is_alone && estimate.copy_in.bytes > 0) row(tr("Copy in"), estimate.copy_in.seconds);
    row(tr("Kernel"), estimate.seconds);
    if (is_alone && estimate.copy_out.bytes > 0) row(tr("Copy out"), estimate.copy_out.seconds);
    print_out("  {}\n", model::explain(estimate));
    if (is_alone) print_out("  {}\n", joined(facts_of(estimate.occupancy), " "));
    print_out("\n{}:\n", tr("The time that each limit would take alone"));
    for (const auto& [limit, id] : model::limit_ids) {
        if (estimate.seconds_of(limit) >= estimate.seconds / 20)
            row(model::title_of(limit), estimate.seconds_of(limit));
    }
    std::vector<std::string> lines;
    for (const auto& [line, share] : estimate.lines) {
        if (share >= 0.05) lines.push_back(tr("line {} {:.0f}%", line, 100 * share));
    }
    if (!lines.empty()) print_out("{}: {}\n", tr("Share of the time"), joined(lines, ", "));
}

void print_csv_row(const LaunchConfig& launch, const Timing& timing, u64 elements, const std::string& device,
                   bool recorded, bool counts = true) {
    const auto milliseconds = [](const std::optional<Measurement>& time) {
        return time && time->runs > 0 ? fmt::format("{:.5g}", time->median * 1e3) : "";
    };
    print_out("{},{},{},{},{},{},{},", launch.grid.x, launch.grid.y, launch.grid.z, launch.block.x, launch.block.y,
              launch.block.z, elements);
    if (const std::optional<GpuTimes>& gpu = timing.gpu) {
        print_out("{},{:.5g},{:.5g},{:.5g},{:.3f},{},{},{},{},{},{:.3f},{},{},", milliseconds(gpu->kernel),
                  gpu->kernel.low * 1e3, gpu->kernel.high * 1e3, gpu->kernel.gigabytes_per_second(),
                  gpu->share_of_copy(), milliseconds(gpu->copy_in), milliseconds(gpu->copy_out),
                  milliseconds(gpu->launch_call), gpu->occupancy.registers, gpu->occupancy.shared_bytes,
                  gpu->occupancy.share(), name_in(gpu::limit_names, gpu->occupancy.limit),
                  name_in(result_names, gpu->result));
    } else {
        print_out(",,,,,,,,,,,,,");
    }
    std::string reason = timing.no_gpu_time;
    std::ranges::replace(reason, '"', '\'');
    print_out("{},{},{},\"{}\",{},\"{}\",", milliseconds(timing.cpu), milliseconds(timing.cpu_all_cores),
              name_in(cache_names, timing.cache), device, recorded, reason);
    if (timing.estimate && counts) {
        print_out("{:g},{},\"{}\"\n", model::two_digits(timing.estimate->seconds * 1e3),
                  name_in(model::limit_ids, timing.estimate->limit), timing.estimate->gpu->device.name);
    } else {
        print_out(",,\n");
    }
}

}  // namespace

void print_timing(const TimedLaunch& timed, const std::vector<model::Advice>& advice) {
    const Timing& timing = timed.timing;
    print_out("\n{}\n", tr("Times of {}:", timed.line));
    if (timing.gpu) print_gpu(*timing.gpu, timing);
    if (!timing.gpu) print_out("  {}\n", tr("No GPU timed it: {}.", timing.no_gpu_time));
    if (timing.cpu) print_time(tr("CPU loop"), *timing.cpu);
    if (timing.cpu_all_cores) print_time(tr("On {}", counted(timing.cores, "core")), *timing.cpu_all_cores);
    if (timed.recorded) {
        print_out("\n{}:\n", capitalised(timed.origin));
        print_gpu(*timed.recorded, timing);
    }
    if (timing.estimate) print_estimate(*timing.estimate, !timed.gpu());
    if (!timing.estimate) print_out("  {}\n", tr("There is no estimate: {}.", timing.no_estimate));
    for (const model::Advice& item : advice)
        print_out("\n{}\n  {}\n  {}\n", tr("Advice: {} (then {})", item.title, model::time_text(item.seconds, true)),
                  item.message, item.fix);
}

void print_sweep(const Sweep& sweep) {
    print_out("\n{} · {} · {}\n", sweep.title, describe(sweep.request.cache), sweep.origin());
    print_out("  {:<28}{:>10}{:>9}{:>13}", "", tr("Kernel"), "GB/s", tr("of a copy"));
    if (sweep.kind == SweepKind::size) {
        print_out("{:>13}{:>11}{:>11}\n", tr("With copies"), counted(1, "core"),
                  counted(sweep.points.front().timing.cores, "core"));
    } else {
        print_out("{:>11}\n", tr("occupancy"));
    }
    for (const SweepPoint& point : sweep.points) print_row(sweep, point);
    print_out("{}\n", conclusion(sweep));
}

void print_csv(const Report& report) {
    print_out(
        "grid_x,grid_y,grid_z,block_x,block_y,block_z,elements,kernel_ms,kernel_low_ms,kernel_high_ms,gb_per_s,share_"
        "of_copy,copy_in_ms,copy_out_ms,"
        "host_timer_ms,registers,shared_bytes,occupancy,occupancy_limit,result,cpu_ms,cpu_all_cores_ms,cache,device,"
        "recorded,no_gpu_time,estimated_ms,estimated_limit,estimated_for\n");
    if (const Sweep* sweep = report.sweep) {
        for (const SweepPoint& point : sweep->points)
            print_csv_row(point.spec.launch, point.timing, elements_of(point.spec), sweep->device,
                          !sweep->recorded_on.empty(), point.counts());
    } else {
        print_csv_row(report.timed->spec.launch, report.timed->timing, elements_of(report.timed->spec),
                      report.launcher.device().name, false);
    }
}

}  // namespace warplens::cli
