#pragma once

#include "cli/options.h"

namespace warplens::cli {

/// Writes the files that --dump and --owners ask for. The outcome's planes must be on the host.
void write_exports(const Options& options, const Outcome& outcome);

}  // namespace warplens::cli
