#pragma once

#include <filesystem>

#include "launch/launch_spec.h"

namespace warplens {

/// A source file's name and text. Of a Jupyter notebook: the program in its cells, with the headers that they write.
/// Throws InputError.
Code read_source(const std::filesystem::path& path);
/// The same, with the headers that it includes from its folder.
Code read_source_and_headers(const std::filesystem::path& path);

}  // namespace warplens
