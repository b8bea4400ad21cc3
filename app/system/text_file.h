#pragma once

#include <filesystem>
#include <string>

#include "model/basics.h"

namespace warplens {

/// UTF-8 with plain newlines, from UTF-8, UTF-16, CP949 or Windows-1252. Throws InputError for what is no text.
std::string decode_text(std::string bytes);

/// Throws InputError, naming the file and the cause.
std::string read_text(const std::filesystem::path& path, u64 max_bytes);

}  // namespace warplens
