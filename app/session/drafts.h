#pragma once

#include "session/document.h"

/// Edits that have not been saved are kept in the user's state folder, one file for each lesson variant or opened file.
namespace warplens::drafts {

std::filesystem::path file_for(const Document& document);
std::optional<std::string> load(const Document& document);
/// Both throw InputError.
void save(const Document& document, const std::string& text);
void drop(const Document& document);

}  // namespace warplens::drafts
