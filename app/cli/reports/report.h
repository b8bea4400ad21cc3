#pragma once

#include "cli/options.h"
#include "timing/sweep.h"

namespace warplens::cli {

/// Runs and checks what the options name, and writes their dumps. A launch that takes long says how far it has got, on
/// standard error.
DocumentResult run_with_progress(Pipeline& pipeline, const Options& options);

/// Writes the files that --dump and --owners ask for. The result's maps must be on the host.
void write_dumps(const Options& options, const RunResult& result);

/// A checked result, with the times when there are any.
struct Report {
    const DocumentResult& result;
    const Launcher& launcher;
    const TimedLaunch* timed = nullptr;
    const Sweep* sweep = nullptr;
    std::vector<model::Advice> advice;
};

/// As text, JSON or CSV. Returns the exit status.
int print_report(const Options& options, const Report& report);

void print_text(const Report& contents);
void print_json(const Report& contents);
void print_csv(const Report& report);
void print_timing(const TimedLaunch& timed, const std::vector<model::Advice>& advice);
void print_sweep(const Sweep& sweep);

}  // namespace warplens::cli
