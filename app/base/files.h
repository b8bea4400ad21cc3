#pragma once

#include <filesystem>

#include "base/errors.h"

namespace warplens {

/// Throws InputError, naming the file and the cause.
std::string read_file(const std::filesystem::path& path, u64 max_bytes = u64{1} << 28);

/// With the folders above it. Throws InputError.
void make_folder(const std::filesystem::path& folder);

/// Replaces the file in one step, so that a failure leaves the old one whole. Throws InputError.
/// With `durably`, that holds through a power cut too, at the cost of waiting for the disk.
void write_file(const std::filesystem::path& path, std::string_view contents, bool durably = false);

}  // namespace warplens
