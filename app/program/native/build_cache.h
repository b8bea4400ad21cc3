#pragma once

#include "program/native/build.h"

/// The latest compiled programs, on disk. Several processes may share them.
namespace warplens {

/// Absent also when one of the headers that it was built from has changed.
std::optional<BuiltProgram> find_build(const std::string& key);

/// Returns the copy in the cache. Throws InputError.
BuiltProgram keep_build(const std::string& key, const BuiltProgram& built,
                        const std::set<std::filesystem::path>& headers);

}  // namespace warplens
