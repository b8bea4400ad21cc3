#pragma once

#include <filesystem>

#include "base/errors.h"

namespace warplens {

/// With \n for every kind of line end, and without a byte-order mark or DOS's end-of-file mark.
std::string with_plain_newlines(std::string_view text);

/// UTF-8 with plain newlines, from bytes in any encoding that uchardet knows. Throws InputError for what is no text.
std::string decode_text(const std::string& bytes);

/// A name or a path as UTF-8. An archive that was made on Windows leaves its names in that machine's encoding, which a
/// few letters are too short to tell. Their bytes are then spelled out, as in %B0%FA.cu.
std::string decode_name(const std::filesystem::path& name);

/// Throws InputError, naming the file and the cause.
std::string read_text(const std::filesystem::path& path, u64 max_bytes);

}  // namespace warplens
