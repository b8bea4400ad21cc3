#pragma once

#include "scene/setup.h"

namespace warplens {

/// How the picture was being looked at.
struct ViewSettings {
    ColourBy colour = ColourBy::block;
    bool tint_image = false;
    bool show_before = false;
    std::optional<ThreadId> thread;  ///< The selected thread. Setup::select has the selected element.
    std::optional<double> zoom;
    double x = 0;
    double y = 0;
    bool operator==(const ViewSettings&) const = default;
};

struct SavedScene {
    Setup setup;
    ViewSettings view;
};

/// A scene holds its code, headers and picture, and names no other file. docs/own-kernels.md has the format.
void save_scene(const std::filesystem::path& file, const SavedScene& scene);
/// Throws InputError for a damaged file, or one from a newer warplens.
SavedScene load_scene(const std::filesystem::path& file);

/// A lesson id, a CUDA source file or a scene file. Throws InputError.
SavedScene open_target(const std::string& target, Hardware hardware = {});

}  // namespace warplens
