#pragma once

#include "session/pipeline.h"

namespace warplens::cli {

/// The documents that a slider passes through. `request` is NAME or NAME=FROM..TO, and `shown` the result to start
/// from. Throws InputError.
std::vector<Document> slider_sweep(const std::string& request, const DocumentResult& shown);

}  // namespace warplens::cli
