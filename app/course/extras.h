#pragma once

#include "course/host_run.h"
#include "course/landings.h"

namespace warplens {

/// What some lessons run besides their kernel's launch.
struct Extras {
    std::optional<HostRun> host;
    std::optional<Landings> landings;
};

Extras run_extras(Lab& lab, const Setup& setup, const Scene& scene, const std::stop_token& stop = {});

/// The sentence above the picture.
std::string summarise(const Outcome& outcome, const Extras& extras, ViewKind view);

/// The kinds of finding and of host problem, as a lesson's `expects` names them.
std::set<std::string> kinds_found(const Outcome& outcome, const Extras& extras);

/// Runs every variant and step of a lesson, and describes each that fails or does not give what it expects.
std::vector<std::string> verify_lesson(Lab& lab, const LessonPtr& lesson);

}  // namespace warplens
