#pragma once

#include <filesystem>

#include "base/errors.h"

namespace warplens {

/// With \n for every kind of line end, and without a byte-order mark or DOS's end-of-file mark.
std::string with_plain_newlines(std::string_view text);

/// UTF-8 with plain newlines, from bytes in any encoding that uchardet knows. Throws InputError for what is no text.
std::string decode_text(const std::string& bytes);

/// Throws InputError, naming the file and the cause.
std::string read_text(const std::filesystem::path& path, u64 max_bytes);

}  // namespace warplens
