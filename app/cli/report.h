#pragma once

#include "course/extras.h"
#include "lab/sweep.h"
#include "lab/timed_launch.h"

namespace warplens::cli {

/// A checked outcome, with the times when there are any.
struct Report {
    const Outcome& outcome;
    const Extras& extras;
    const Plan& plan;
    ViewKind view;
    const Engine& engine;
    const TimedLaunch* timed = nullptr;
    const Sweep* sweep = nullptr;
};

void print_text(const Report& report);
void print_json(const Report& contents);
void print_csv(const Report& report);
void print_timing(const TimedLaunch& timed);
void print_sweep(const Sweep& sweep);

}  // namespace warplens::cli
