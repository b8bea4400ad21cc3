#pragma once

#include <set>

#include "scene/lesson.h"

namespace warplens {

/// What a lesson's opening launch may depend on.
struct Hardware {
    u32 multiprocessors = 132;  ///< With no GPU, as many as an H100 or H200 has.
    bool has_gpu = false;

    bool operator==(const Hardware&) const = default;
};

/// A lesson, and what the learner has chosen in it. The sliders and the command line both edit this.
struct Setup {
    LessonPtr lesson;
    size_t variant = 0;
    std::optional<std::string> source;  ///< The variant's code as edited.
    std::filesystem::path file;         ///< The source or scene file that this was opened from.
    bool open_grid = false;             ///< Left to the program's own launch, or to a guess.
    bool open_block = false;
    std::set<std::string> guessed;  ///< Arguments that a saved scene keeps from an earlier guess.
    Dim3 grid;                      ///< Used when `fit` is off.
    Dim3 block;
    Fit fit = Fit::off;
    Numbers numbers;
    std::optional<u32> shared_bytes;
    std::string kernel;
    std::map<std::string, std::string> defines;  ///< Beyond the lesson's numbers.
    std::map<std::string, Argument> arguments;   ///< Beyond, or in place of, the lesson's buffers.
    std::shared_ptr<const Image> picture;
    Schedule schedule;
    std::optional<u64> max_steps;
    Hardware hardware;
    HostEdits edits;
    std::string select;  ///< The element to open on, as BUFFER:INDEX.

    [[nodiscard]] const Variant& code() const { return lesson->variants[variant]; }
    [[nodiscard]] ViewKind view() const { return code().view; }
    [[nodiscard]] const std::string& text() const { return source ? *source : code().code.text; }
    bool operator==(const Setup&) const = default;
};

Setup open_variant(const LessonPtr& lesson, size_t variant, Hardware hardware = {});
Setup open_preset(const LessonPtr& lesson, const Preset& preset, Hardware hardware = {});

/// Keeps the learner's launch, unless the old or the new variant opens with one of its own.
void switch_variant(Setup& setup, size_t variant);

void set_source(Setup& setup, const std::string& text);
/// Also turns fitting off.
void set_grid(Setup& setup, Dim3 grid);
void set_block(Setup& setup, Dim3 block);
/// Leaves the launch and the arguments to the program again.
void forget_arguments(Setup& setup);

/// Each sets one of the lesson's numbers if it has that name. They throw InputError.
void set_argument(Setup& setup, const std::string& name, const Argument& argument);
void set_define(Setup& setup, const std::string& name, const std::string& value);
/// Also sets the lesson's width and height to the picture's.
void set_picture(Setup& setup, std::shared_ptr<const Image> picture);

/// The edited code, with its headers as they are now. Throws InputError.
Code code_of(const Setup& setup);
Launch launch_of(const Setup& setup);
/// The numbers, and block.x, grid.x and their kin.
Numbers with_launch(Numbers numbers, const Launch& launch);
Scene scene_of(const Setup& setup);

/// The same kernel and block at the lesson's large size, with a grid to match. Absent when the lesson names none.
std::optional<Setup> filling_the_gpu(const Setup& setup);

}  // namespace warplens
