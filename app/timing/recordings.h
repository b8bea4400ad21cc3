#pragma once

#include "timing/profiler.h"

namespace warplens {

/// Times from a real GPU, for machines without one. Each belongs to one code, launch and set of arguments.
struct Recordings {
    gpu::Device device;
    std::string date;
    std::map<std::string, Timing> timings;  ///< By fingerprint.

    /// "recorded on an NVIDIA H200, 2026-12-25".
    [[nodiscard]] Message label() const;
    [[nodiscard]] std::optional<Timing> find(const LaunchSpec& spec, const TimingRequest& request) const;
    void add(const LaunchSpec& spec, const TimingRequest& request, const Timing& timing);
};

/// Throws InputError.
Recordings load_recordings(const std::filesystem::path& file);
void save_recordings(const std::filesystem::path& file, const Recordings& recordings);

/// assets/recordings.json. Empty when that is missing.
const Recordings& shipped_recordings();

/// One of two kernels, or host programs, whose times are compared.
struct ComparedTime {
    Message label;
    std::optional<double> seconds;  ///< Absent when it could not be timed.
    Message origin;                 ///< Where the time comes from, or why there is none.
};

/// One launch's times here, and with no GPU those that were recorded for that very launch.
struct TimedLaunch {
    LaunchSpec spec;
    std::string line;  ///< "add<<<3, 8>>>(a, b, c, 21)".
    Timing timing;
    std::optional<GpuTimes> recorded;
    Message origin;                      ///< Of the GPU's times: this GPU's name, or where and when they were recorded.
    std::vector<ComparedTime> compared;  ///< This launch's and another variant's, where a step asks for that.

    [[nodiscard]] const std::optional<GpuTimes>& gpu() const { return timing.gpu ? timing.gpu : recorded; }
};

/// `report` is the one on the launch as it was checked, and `spec` is that launch or a larger one.
TimedLaunch time_launch(Profiler& profiler, const LaunchSpec& spec, const CheckReport& report,
                        const TimingRequest& request, const std::stop_token& stop = {});

}  // namespace warplens
