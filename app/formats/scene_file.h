#pragma once

#include "course/lesson.h"

namespace warplens {

/// A view's zoom and position, in its own units. With no zoom, it fits everything.
struct Camera {
    std::optional<double> zoom;
    double x = 0;
    double y = 0;

    bool operator==(const Camera&) const = default;
};

/// How the picture was being looked at.
struct ViewSettings {
    ColourBy colour = ColourBy::block;
    bool tint_image = false;
    bool show_before = false;
    std::optional<ThreadId> thread;  ///< The selected thread.
    Camera camera;

    bool operator==(const ViewSettings&) const = default;
};

/// What a scene file holds. It has its own code, headers and picture, and names no other file.
/// docs/own-kernels.md has the format, and session/document_files.h turns it into a Document and back.
struct Scene {
    LessonPtr lesson;  ///< Null for the learner's own code.
    size_t variant = 0;
    Code code;

    std::optional<Dim3> grid;  ///< Absent when it is left to the program.
    std::optional<Dim3> block;
    Fit fit = Fit::off;
    std::optional<u32> shared_bytes;
    Schedule schedule;
    std::optional<u64> max_steps;
    HostEdits edits;

    Numbers numbers;
    std::map<std::string, Argument> arguments;
    std::set<std::string> guessed;
    std::shared_ptr<const Image> picture;

    std::string select;  ///< The selected element, as BUFFER:INDEX.
    ViewSettings view;
};

void save_scene(const std::filesystem::path& file, const Scene& scene);

/// Throws InputError for a damaged file, or one from a newer warplens.
Scene load_scene(const std::filesystem::path& file);

}  // namespace warplens
