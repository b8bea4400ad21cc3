#pragma once

#include "course/lesson_launch.h"
#include "course/speed_demands.h"

namespace warplens {

struct Grade {
    size_t launches = 0;             ///< How many there are to pass.
    std::optional<Sliders> failure;  ///< The smallest launch that fails.
    std::string launch;              ///< That launch, as code.
    Message reason;
    std::optional<Finding> finding;
    std::optional<CostlyAccess> costliest;  ///< Where it fails a demand on speed.
    std::string_view
        kind;           ///< The finding's id, or the demand that is not met: "traffic", "sharing" or "input-changed".
    Message unchecked;  ///< What of the answer was not looked at, in whole sentences.

    /// Of the answer, that is to blame; 0 for none.
    [[nodiscard]] int line() const {
        if (costliest) return costliest->key.first;
        return finding ? finding->line() : 0;
    }
    [[nodiscard]] bool passed() const { return !failure; }
};

/// Every size with every block and grid.
std::vector<Sliders> launches_to_pass(const Lesson& exercise);

/// What every answer must do besides its task, in words.
Message demands_of(const Lesson& exercise);

/// Tries an answer on the emulator, from the smallest launch up. Throws CompileError, InputError for code that
/// has other parameters, and Cancelled. Errors name the answer's own file.
Grade grade(Launcher& launcher, const LessonPtr& exercise, const Code& answer, const std::stop_token& stop = {});
/// For an answer that has no file of its own.
Grade grade(Launcher& launcher, const LessonPtr& exercise, const std::string& source, const std::stop_token& stop = {});

}  // namespace warplens
