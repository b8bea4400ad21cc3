#pragma once

#include <filesystem>
#include <set>

#include "base/message.h"

/// What is kept between runs, in the user's own folders. Loading and saving throw InputError, and change no file that
/// they cannot read.
namespace warplens {

/// A panel that the learner can resize and fold away.
struct PanelSize {
    int length = 0;  ///< In pixels before scaling; 0 leaves it to the layout.
    bool is_folded = false;

    bool operator==(const PanelSize&) const = default;
};

/// The width of the two side columns, and the height of the panels under the picture and under the code.
struct PanelSizes {
    PanelSize launch;
    PanelSize code;
    PanelSize results;
    PanelSize inspector;

    bool operator==(const PanelSizes&) const = default;
};

struct Preferences {
    std::string language;  ///< Empty to follow the locale.
    bool light = false;
    int zoom_percent = 100;
    PanelSizes panels;
    bool has_begun_steps = false;  ///< Of any lesson.

    bool operator==(const Preferences&) const = default;
};

Preferences load_preferences();
void save_preferences(const Preferences& preferences);

/// The ids of the exercises that have been passed.
std::set<std::string> load_progress();
void note_passed(const std::string& exercise);

}  // namespace warplens
