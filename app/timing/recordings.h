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
    /// Absent too when the request is for another GPU.
    [[nodiscard]] std::optional<Timing> find(const LaunchSpec& spec, const TimingRequest& request) const;
    void add(const LaunchSpec& spec, const TimingRequest& request, const Timing& timing);
};

/// Throws InputError.
Recordings load_recordings(const std::filesystem::path& file);
void save_recordings(const std::filesystem::path& file, const Recordings& recordings);

/// assets/recordings.json. Empty when that is missing.
const Recordings& shipped_recordings();

}  // namespace warplens
