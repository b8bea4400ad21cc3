#pragma once

#include <atomic>

#include "engine/emulation.h"
#include "gpu/device.h"
#include "gpu/plane_target.h"

namespace warplens {

namespace gpu {
class Runner;
}

enum class BackendChoice : u8 { automatic, gpu, emulator };

/// A launch's picture, and what is known about it so far.
struct Outcome {
    std::shared_ptr<const Prepared> prepared;
    Picture picture;
    std::vector<Finding> findings;   ///< Those that the picture itself shows, until the verdict replaces them.
    std::optional<Verdict> verdict;  ///< Absent until the emulator has checked the launch.
    std::string why_emulated;        ///< Set when there is a GPU, but this launch did not run on it.

    [[nodiscard]] const Job& job() const { return prepared->job; }
    void accept(Verdict checked) {
        findings = checked.findings;
        verdict = std::move(checked);
    }
};

/// Runs scenes on the GPU where it can, and on the emulator otherwise. `draw` serves one thread at a time.
class Engine {
public:
    /// Throws InputError when `choice` insists on a GPU that is not there.
    explicit Engine(BackendChoice choice);
    ~Engine();

    [[nodiscard]] const gpu::Device& device() const { return device_; }
    [[nodiscard]] bool has_gpu() const { return device_.usable() && !gpu_lost_; }
    /// Why has_gpu() is false.
    [[nodiscard]] std::string gpu_lack() const;
    [[nodiscard]] std::string why_emulated(const Outcome& outcome) const {
        return has_gpu() ? outcome.why_emulated : gpu_lack();
    }
    /// The share of its blocks that the emulator has done, in its latest picture or check.
    [[nodiscard]] double progress() const { return progress_; }
    Workshop& workshop() { return workshop_; }

    /// The picture, as soon as possible.
    Outcome draw(const Scene& scene, gpu::PlaneTarget* target = nullptr, const std::stop_token& stop = {});
    /// The emulator's verdict on a launch that has been drawn.
    Verdict verdict_on(const Prepared& prepared, const std::vector<Finding>& known, const std::stop_token& stop = {});
    /// The picture and the verdict.
    Outcome run(const Scene& scene, const std::stop_token& stop = {});

    /// Runs `work` while no picture is being drawn. A CUDA error comes back as its message, and empty means success.
    std::string with_gpu(const std::function<void()>& work);
    /// How many pictures and other pieces of GPU work have been started.
    [[nodiscard]] u64 runs() const { return runs_; }

private:
    Outcome run_prepared(std::shared_ptr<const Prepared> prepared, bool checked, gpu::PlaneTarget* target,
                         const std::stop_token& stop);
    std::optional<Picture> try_gpu(Outcome& outcome, gpu::PlaneTarget* target, const std::stop_token& stop);

    void note_gpu_failure();

    BackendChoice choice_;
    gpu::Device device_;
    std::atomic<bool> gpu_lost_ = false;
    std::atomic<double> progress_ = 0;
    std::atomic<u64> runs_ = 0;
    Workshop workshop_;
    std::mutex gpu_mutex_;  ///< Keeps a picture from being drawn in the middle of a measurement.
    std::unique_ptr<gpu::Runner> picture_runner_;
};

}  // namespace warplens
