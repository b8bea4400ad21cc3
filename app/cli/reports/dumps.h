#pragma once

#include "cli/options.h"

namespace warplens::cli {

/// Writes the files that --dump and --owners ask for. The result's maps must be on the host.
void write_dumps(const Options& options, const RunResult& result);

}  // namespace warplens::cli
