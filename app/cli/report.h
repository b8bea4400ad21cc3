#pragma once

#include "engine/engine.h"
#include "engine/plan.h"

namespace warplens::cli {

/// A checked outcome, with the times when there are any.
struct Report {
    const Outcome& outcome;
    const Plan& plan;
    ViewKind view;
    const Engine& engine;
    const Timing* timing;
    const Job& timed;
};

void print_text(const Report& report);
void print_json(const Report& contents);

}  // namespace warplens::cli
