#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "model/language.h"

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

/// The languages, by code and by their own name for themselves.
const std::map<std::string, std::string>& languages();
/// The code of the first of `chosen` and the locale that names a language of ours; "en" when neither does.
std::string language_for(const std::string& chosen);
void use_language(const std::string& code);
Catalogue load_catalogue(const std::string& code);

}  // namespace warplens
