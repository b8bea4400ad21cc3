#pragma once

#include "formats/scene_file.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// One of a lesson's kernels.
struct LessonSource {
    LessonPtr lesson;
    size_t variant = 0;

    bool operator==(const LessonSource&) const = default;
};

/// A kernel or a whole program of the learner's.
struct UserSource {
    std::shared_ptr<const Code> code;
    std::filesystem::path folder;  ///< Where its headers are found; empty for nowhere.

    /// Null for a file by itself. Otherwise `code` is that of one of its files, and there is no `folder`.
    std::shared_ptr<const Project> project;
    std::string name_in_project;

    bool operator==(const UserSource&) const = default;
};

/// A launch that the learner's program has made, with the data that it had then.
struct OpenedLaunch {
    ProgramLaunch launch;
    u32 number = 0;  ///< Counted from 1.
    /// It writes an array in which the program went on to miss elements.
    bool leaves_holes = false;
};

/// What is open, and all that the learner has chosen for it. The window's controls and the command line both edit
/// this, and the Pipeline runs it.
///
///     Document document = open_variant(lesson_named("vector-add"), 0);
///     set_block(document, {32});
struct Document : Choices {
    std::variant<LessonSource, UserSource> source;
    std::optional<std::string> edited;               ///< The source's text, if the learner has changed it.
    std::map<std::string, std::string> other_edits;  ///< The same for the other files of its project, by name.
    std::filesystem::path file;                      ///< The source or scene file that this was opened from.
    Hardware hardware;
    /// In place of the launch that the code's text suggests, until the code is changed.
    std::shared_ptr<const OpenedLaunch> opened;
    /// While a step's question is open, the launch is not run: its result holds the inputs and nothing else.
    bool before_launch = false;

    /// Both are null for the learner's own code.
    [[nodiscard]] LessonPtr lesson() const;
    [[nodiscard]] const Variant* variant() const;
    [[nodiscard]] bool is_users() const { return std::holds_alternative<UserSource>(source); }
    /// Whether both are of one lesson, whichever its variant, or of one file.
    [[nodiscard]] bool has_subject_of(const Document& other) const;

    /// Null unless it is a file of a project.
    [[nodiscard]] const Project* project() const;
    /// The code before any edit.
    [[nodiscard]] const Code& original() const;
    [[nodiscard]] const std::string& text() const { return edited ? *edited : original().text; }

    /// The sizes that a fitted grid covers, x first; none for the learner's own code.
    [[nodiscard]] std::span<const std::string> covers() const;
    [[nodiscard]] bool has_host_script() const { return variant() != nullptr && variant()->host; }
    [[nodiscard]] bool is_exercise() const { return lesson() && lesson()->exercise; }

    bool operator==(const Document&) const = default;
};

Document open_variant(const LessonPtr& lesson, size_t variant, const Hardware& hardware = {});
Document open_step(const LessonPtr& lesson, const LessonStep& step, const Hardware& hardware = {});
/// With the headers that it includes from `folder`. Throws InputError.
Document open_code(Code code, const std::filesystem::path& folder = {}, const Hardware& hardware = {});

/// Keeps the learner's launch, unless the old or the new variant opens with one of its own.
void switch_variant(Document& document, size_t variant);
/// Another variant of the same lesson, on the same data and as far as it can with the same launch.
Document to_compare_with(const Document& main, size_t variant);
/// The launch that a step times against `main`.
Document rival_of(const Document& main, const Rival& rival);
void set_source(Document& document, const std::string& text);
/// Also turns fitting off.
void set_grid(Document& document, Dim3 grid);
/// Where one of the lesson's numbers is the side of its block, these keep the two alike.
void set_block(Document& document, Dim3 block);
void set_block_axis(Document& document, Dim3 block, size_t axis);
void set_number(Document& document, const LessonNumber& number, i64 value);
/// Leaves the launch and the arguments to the program again.
void forget_arguments(Document& document);

/// Each sets one of the lesson's numbers if it has that name. They throw InputError.
void set_argument(Document& document, const std::string& name, const Argument& argument);
void set_define(Document& document, const std::string& name, const std::string& value);
/// The width and the height then follow the picture.
void set_picture(Document& document, std::shared_ptr<const Image> picture);

/// The edited code, with its headers as they are now. Throws InputError.
Code code_of(const Document& document);
LaunchConfig launch_of(const Document& document);
/// As far as the document says. resolve_launch fills in the rest.
LaunchSpec spec_of(const Document& document);

/// The same kernel and block at the lesson's large size, with a grid to match. Absent when the lesson names none.
/// The size is halved until it fits the GPU's free memory.
std::optional<Document> filling_the_gpu(const Document& document);

}  // namespace warplens
