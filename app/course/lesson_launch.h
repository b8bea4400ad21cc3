#pragma once

#include "course/lesson.h"
#include "model/gpu.h"

namespace warplens {

/// What a lesson's opening launch may depend on.
struct Hardware {
    model::GpuPtr gpu = model::find_gpu("");            ///< That times are estimated for.
    u32 multiprocessors = gpu->device.multiprocessors;  ///< Those of this machine's GPU, if it has one.
    bool has_gpu = false;
    u64 free_bytes = ~u64{0};

    void estimate_for(model::GpuPtr chosen) {
        gpu = std::move(chosen);
        if (!has_gpu) multiprocessors = gpu->device.multiprocessors;
    }
    bool operator==(const Hardware&) const = default;
};

/// Where the launch panel's sliders stand.
struct Sliders {
    Dim3 grid;  ///< Used when `fit` is off.
    Dim3 block;
    Fit fit = Fit::off;
    Numbers numbers;
    std::optional<u32> shared_bytes;  ///< In place of what the lesson or the program asks for.
    HostEdits edits;
    std::string select;  ///< The element to open on, as BUFFER:INDEX.

    bool operator==(const Sliders&) const = default;
};

/// As the variant opens.
Sliders opening_sliders(const Lesson& lesson, const Variant& variant, const Hardware& hardware = {});
void apply(const LaunchOverrides& overrides, const Hardware& hardware, Sliders& sliders);

/// The numbers, and block.x, grid.x and their kin.
Numbers with_launch(Numbers numbers, const LaunchConfig& launch);

/// Both throw InputError for sizes that cannot be used.
LaunchConfig launch_of(const Variant& variant, const Sliders& sliders);
LaunchSpec spec_of(const Lesson& lesson, const Variant& variant, const Sliders& sliders);

}  // namespace warplens
