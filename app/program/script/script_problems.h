#pragma once

#include "program/runtime/program_trace.h"

namespace warplens {

/// What a learner sees go wrong at one step of a script.
struct Symptom {
    std::string_view id;  ///< As in HostProblem.
    int line = 0;
    size_t step = 0;
    Message message;
};

/// Whether the first `bytes` bytes of an array hold the results of the latest launch, after these steps.
bool holds_latest_results(const std::vector<HostStep>& steps, const std::string& array, u64 bytes);

/// The first symptom of each id. The finding that caused it, if there is one, explains it in a whole program's words.
std::vector<HostProblem> problems_of(const std::vector<Symptom>& symptoms, std::vector<ProgramFinding> findings);

}  // namespace warplens
