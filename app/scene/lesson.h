#pragma once

#include <array>
#include <filesystem>

#include "model/scene.h"
#include "scene/expression.h"

namespace warplens {

enum class ViewKind : u8 { arrays, hops, image, tile };
enum class ColourBy : u8 { block, warp, thread, pass };
enum class Fit : u8 { off, round_up, round_down };

/// As files spell them.
constexpr std::array<std::string_view, 4> view_names{"arrays", "hops", "image", "tile"};
constexpr std::array<std::string_view, 4> colour_names{"block", "warp", "thread", "pass"};
constexpr std::array<std::string_view, 3> fit_names{"off", "round-up", "round-down"};

/// A slider: a kernel argument, or a #define.
struct LessonNumber {
    std::string name;
    std::string label;
    i64 value = 0;
    i64 lowest = 0;
    i64 highest = 0;
    std::optional<i64> large;  ///< Its value at the size that fills a GPU.
    bool is_define = false;
};

struct LessonBuffer {
    std::string name;
    std::vector<std::string> size;  ///< Expressions: the count, or rows and columns.
    BufferSpec spec;
};

/// What a variant or a preset changes in the lesson's opening state.
struct Settings {
    std::vector<std::string> grid;  ///< Expressions, which may use SMs.
    std::optional<Dim3> block;
    std::optional<Fit> fit;
    Numbers numbers;
    std::string select;                ///< BUFFER:INDEX
    std::vector<std::string> expects;  ///< The kinds of finding that it gives.
};

struct Variant {
    std::string id;
    std::string label;
    Code code;
    std::optional<Code> reference;
    std::vector<std::string> covers;  ///< The numbers that a fitted grid covers, x first.
    std::string shared_bytes;         ///< An expression.
    u32 channels = 1;
    ViewKind view = ViewKind::arrays;
    bool is_recorded = true;  ///< False when it is wrong or hopelessly slow at large sizes.
    Settings settings;
};

/// A question for the learner, and the launch that answers it.
struct Preset {
    std::string id;
    std::string question;
    std::string answer;
    std::string variant;
    Settings settings;
};

struct Lesson {
    std::string id;  ///< Empty for a file of the learner's.
    std::string title;
    std::string about;
    ColourBy colour = ColourBy::block;
    std::string output;
    std::string operation;  ///< The sign drawn between the inputs.
    std::string cpu_loop;
    std::vector<std::string> position;
    std::vector<std::string> compare;  ///< Two variants whose global reads the tile view sets side by side.
    std::filesystem::path folder;      ///< Where a file of the learner's may find its headers; empty for nowhere.
    Settings settings;
    std::vector<LessonNumber> numbers;
    std::vector<LessonBuffer> buffers;
    std::vector<Variant> variants;
    std::vector<Preset> presets;

    /// Both throw InputError, listing what there is.
    [[nodiscard]] size_t variant_named(const std::string& name) const;
    [[nodiscard]] const Preset& preset_named(const std::string& name) const;
};

using LessonPtr = std::shared_ptr<const Lesson>;

/// Kernel files are named relative to `kernels`. Throws InputError with the file and line.
Lesson load_lesson(const std::filesystem::path& file, const std::filesystem::path& kernels);

/// In the order of their file names.
const std::vector<LessonPtr>& built_in_lessons();

/// Throws InputError, listing what there is.
LessonPtr lesson_named(const std::string& id);

/// The learner's code as a lesson with one variant, and with the headers that it includes from `folder`.
LessonPtr own_lesson(Code code, const std::filesystem::path& folder);
/// What "Your kernel" starts from.
LessonPtr template_lesson();

}  // namespace warplens
