#pragma once

#include "course/lesson_launch.h"
#include "program/sources/project.h"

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
    ViewOptions options;

    bool operator==(const ViewSettings&) const = default;
};

/// All that the learner has chosen for a lesson or a file. A Document works with them, and a Scene saves them.
struct Choices : Sliders {
    bool open_grid = false;  ///< Left to the program's own launch, or to a guess.
    bool open_block = false;
    std::string kernel;
    std::string reference;  ///< A function or a kernel of the learner's own code, to compare the results with.
    std::map<std::string, std::string> defines;  ///< Beyond the lesson's numbers.
    std::map<std::string, Argument> arguments;   ///< Beyond, or in place of, the lesson's buffers.
    std::set<std::string> guessed;               ///< Arguments that a saved scene keeps from an earlier guess.
    std::shared_ptr<const Image> picture;
    Schedule schedule;
    std::optional<u64> max_steps;
    ViewSettings view;  ///< How to look at it when it opens.

    bool operator==(const Choices&) const = default;
};

/// What a scene file holds. It has its own code, headers and picture, and names no other file.
/// docs/own-kernels.md has the format, and session/document_files.h turns it into a Document and back.
struct Scene : Choices {
    LessonPtr lesson;  ///< Null for the learner's own code.
    size_t variant = 0;
    Code code;
    std::shared_ptr<const Project> project;  ///< Null unless `code` is one of its files.
    std::string name_in_project;
};

void save_scene(const std::filesystem::path& file, const Scene& scene);

/// Whether this release can read the file as a scene, given the lesson that it may name.
bool is_whole_scene(const std::filesystem::path& file);

/// Throws InputError for a damaged file, or one from a newer warplens.
Scene load_scene(const std::filesystem::path& file);

}  // namespace warplens
