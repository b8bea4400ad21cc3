#pragma once

#include "launch/run_result.h"

namespace warplens {

/// The buffer that the views are about: the lesson's output, or else the last one written.
std::optional<size_t> main_buffer(const RunResult& result);

/// How a view wants its launch summed up.
struct SummaryStyle {
    bool counts_pixels = false;
    Message when_covered;           ///< Said of an output that is written exactly once, in place of just that.
    bool has_guessed_size = false;  ///< Of the main buffer.
};

/// What happened, in one sentence.
Message summarise(const RunResult& result, const SummaryStyle& style = {});

/// "each thread takes up to 3 elements". Empty when no thread writes more than one of the main buffer.
Message describe_passes(const RunResult& result);

}  // namespace warplens
