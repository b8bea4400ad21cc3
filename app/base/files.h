#pragma once

#include <filesystem>

#include "base/errors.h"

namespace warplens {

/// Throws InputError, naming the file and the cause.
std::string read_file(const std::filesystem::path& path, u64 max_bytes = u64{1} << 28);

/// In lower case, with its dot: ".toml".
std::string extension_of(const std::filesystem::path& path);

/// With the folders above it. Throws InputError.
void make_folder(const std::filesystem::path& folder);

/// Whether it is a device, a pipe or a name such as /dev/stdout. Writing adds to those, and replaces nothing.
bool is_stream(const std::filesystem::path& path);

/// Replaces the file in one step, so that a failure leaves the old one whole. Throws InputError.
/// With `durably`, that holds through a power cut too, at the cost of waiting for the disk.
/// For a file that the user has named, use write_output (formats/outputs.h), which looks at what is there first.
void write_file(const std::filesystem::path& path, std::string_view contents, bool durably = false);

}  // namespace warplens
