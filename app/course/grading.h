#pragma once

#include "engine/engine.h"
#include "scene/setup.h"

namespace warplens {

struct Grade {
    size_t launches = 0;           ///< How many there are to pass.
    std::optional<Setup> failure;  ///< The smallest launch that fails.
    std::string launch;            ///< That launch, as code.
    std::string reason;
    std::optional<Finding> finding;

    [[nodiscard]] bool passed() const { return !failure; }
};

/// Tries an answer on the emulator, from the smallest launch up. Throws InputError for code that does not compile or
/// has other parameters, and Cancelled.
Grade grade(Engine& engine, const LessonPtr& exercise, const std::string& source, const std::stop_token& stop = {});

}  // namespace warplens
