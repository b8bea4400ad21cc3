#pragma once

#include <filesystem>

#include "lab/lab.h"

namespace warplens {

/// Times from a real GPU, for machines without one. Each belongs to one code, launch and set of arguments.
struct Recordings {
    gpu::Device device;
    std::string date;
    std::map<std::string, Timing> timings;  ///< By fingerprint.

    /// "recorded on an NVIDIA H200, 2026-12-25".
    [[nodiscard]] std::string label() const;
    [[nodiscard]] std::optional<Timing> find(const Scene& scene, const TimingRequest& request) const;
    void add(const Scene& scene, const TimingRequest& request, const Timing& timing);
};

/// Throws InputError.
Recordings load_recordings(const std::filesystem::path& file);
void save_recordings(const std::filesystem::path& file, const Recordings& recordings);

/// assets/recordings.json. Empty when that is missing.
const Recordings& shipped_recordings();

/// Times every sound variant and step of the built-in lessons, and where a lesson has a large size, that and its
/// sweeps. `report` hears what is timed next, and what there is so far. Throws InputError when there is no GPU.
Recordings record_lessons(Lab& lab, const std::function<void(const std::string&, const Recordings&)>& report);

}  // namespace warplens
