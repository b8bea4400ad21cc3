#pragma once

#include "program/compile/build_inputs.h"
#include "program/runtime/options.h"

/// The latest builds, on disk, one file each. Several processes may share them. The cache only saves time: where it is
/// full, read-only, damaged or someone else's, it finds and keeps nothing.
namespace warplens {

struct CompilerOutput {
    std::string binary;  ///< An executable, or an object file.
    std::string log;
    std::vector<OptimisedModule> optimised;
};

/// `key` holds all that went into the build besides its inputs on disk. Absent also when one of those has changed.
std::optional<CompilerOutput> find_build(const std::string& key);

void keep_build(const std::string& key, const CompilerOutput& output, const BuildInputs& inputs);

}  // namespace warplens
