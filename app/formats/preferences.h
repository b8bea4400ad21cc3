#pragma once

#include <filesystem>
#include <set>

#include "base/message.h"

/// What is kept between runs, in the user's own folders. Loading and saving throw InputError, and change no file that
/// they cannot read.
namespace warplens {

struct Preferences {
    std::string language;  ///< Empty to follow the locale.
    bool light = false;
    int zoom_percent = 100;

    bool operator==(const Preferences&) const = default;
};

Preferences load_preferences();
void save_preferences(const Preferences& preferences);

/// The ids of the exercises that have been passed.
std::set<std::string> load_progress();
void note_passed(const std::string& exercise);

}  // namespace warplens
