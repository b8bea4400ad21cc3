#pragma once

#include "scene/setup.h"

/// Edits that have not been saved are kept in the user's state folder, one file for each lesson variant or opened file.
namespace warplens::drafts {

std::filesystem::path file_for(const Setup& setup);
std::optional<std::string> load(const Setup& setup);
/// Both throw InputError.
void save(const Setup& setup, const std::string& text);
void drop(const Setup& setup);

}  // namespace warplens::drafts
