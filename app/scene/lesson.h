#pragma once

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "model/scene.h"
#include "scene/expression.h"

namespace warplens {

enum class ViewKind : u8 {
    arrays,
    hops,
    image,
    tile,
    memories,
    timeline,
    sms,
    warps,
    requests,
    halo,
    bins,
    tree,
    slices,
    camera
};
enum class ColourBy : u8 { block, warp, thread, pass };
enum class Fit : u8 { off, round_up, round_down };
enum class StepRole : u8 { predict, break_it, mend_it };

/// As files spell them.
constexpr std::array<std::string_view, 14> view_names{"arrays",   "hops", "image",  "tile",     "memories",
                                                      "timeline", "sms",  "warps",  "requests", "halo",
                                                      "bins",     "tree", "slices", "camera"};
constexpr std::array<std::string_view, 4> colour_names{"block", "warp", "thread", "pass"};
constexpr std::array<std::string_view, 3> fit_names{"off", "round-up", "round-down"};
constexpr std::array<std::string_view, 3> role_names{"predict", "break", "mend"};
constexpr std::array<std::string_view, 6> tab_names{"timing", "findings", "memory", "shared", "output", "device"};
constexpr std::array<std::string_view, 4> sweep_names{"block", "shape", "grid", "n"};
constexpr std::array<std::string_view, 5> host_problem_names{"cuda-error", "garbage", "stale", "leak", "crash"};

/// A slider: a kernel argument, or a #define.
struct LessonNumber {
    std::string name;
    std::string label;
    i64 value = 0;
    i64 lowest = 0;
    i64 highest = 0;
    std::optional<i64> large;   ///< Its value at the size that fills a GPU.
    std::optional<i64> on_gpu;  ///< Its opening value where there is a GPU.
    bool is_define = false;
};

struct LessonBuffer {
    std::string name;
    std::vector<std::string> size;  ///< Expressions: the count, or rows and columns.
    BufferSpec spec;
};

/// The learner's changes to a host program, by line.
struct HostEdits {
    std::set<int> left_out;
    std::set<int> reversed;

    bool operator==(const HostEdits&) const = default;
};

/// What a variant or a preset changes in the lesson's opening state.
struct Settings {
    std::vector<std::string> grid;  ///< Expressions, which may use SMs.
    std::optional<Dim3> block;
    std::optional<Fit> fit;
    Numbers numbers;
    HostEdits edits;
    std::string select;                ///< BUFFER:INDEX
    std::vector<std::string> expects;  ///< The kinds of finding that it gives, and of problem in its host program.
};

struct Variant {
    std::string id;
    std::string label;
    Code code;
    std::optional<Code> reference;
    std::optional<Code> host;         ///< A host program that launches the kernel.
    std::vector<std::string> covers;  ///< The numbers that a fitted grid covers, x first.
    std::vector<std::string> omits;   ///< The lesson's numbers and buffers that this kernel does not take.
    std::string shared_bytes;         ///< An expression.
    std::string output;
    u32 channels = 1;
    ViewKind view = ViewKind::arrays;
    bool is_recorded = true;  ///< False when it is wrong or hopelessly slow at large sizes.
    bool varies = false;      ///< Its values or owners depend on the hardware.
    Settings settings;

    [[nodiscard]] bool takes(const std::string& name) const { return std::ranges::count(omits, name) == 0; }
};

/// A guided step: a question for the learner, and the launch that answers it.
struct Preset {
    std::string id;
    StepRole role = StepRole::predict;
    std::string question;
    std::string answer;
    std::string variant;
    Settings settings;
    std::optional<size_t> tab;    ///< Into `tab_names`: what to open with the answer.
    std::optional<size_t> sweep;  ///< Into `sweep_names`.
    std::optional<ColourBy> colour;
    bool large = false;  ///< Time it at the size that fills the GPU.
};

/// The learner completes the lesson's one kernel, which is then tried at every size with every block and grid.
struct Exercise {
    std::string task;
    std::vector<std::string> hints;
    std::vector<Numbers> sizes;
    std::vector<Dim3> blocks;
    std::vector<Dim3> grids;  ///< Empty when the grid is fitted.
    /// An expression: how many global reads the launch may make in all. It keeps a tile from being skipped.
    std::string most_reads;
    std::string most_writes;
};

struct Lesson {
    std::string id;  ///< Empty for a file of the learner's.
    std::string title;
    std::string about;
    bool is_core = false;  ///< Has a tab of its own.
    ColourBy colour = ColourBy::block;
    bool sparse_output = false;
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
    std::optional<Exercise> exercise;

    /// Both throw InputError, listing what there is.
    [[nodiscard]] size_t variant_named(const std::string& name) const;
    [[nodiscard]] const Preset& preset_named(const std::string& name) const;
};

using LessonPtr = std::shared_ptr<const Lesson>;

/// Kernel files are named relative to `kernels`. Throws InputError with the file and line.
Lesson load_lesson(const std::filesystem::path& file, const std::filesystem::path& kernels);

/// Each in the order of their file names.
const std::vector<LessonPtr>& built_in_lessons();
const std::vector<LessonPtr>& built_in_exercises();
/// The built-in lessons, the built-in exercises, and then those of the folders that have been added.
const std::vector<LessonPtr>& all_lessons();

/// Loads a lecturer's lessons and exercises, whose kernels lie beside them, in place of any that came from that folder
/// before. Throws InputError and adds none if one has a mistake. For the main thread only.
std::vector<LessonPtr> add_lessons(const std::filesystem::path& folder);

/// Throws InputError, listing what there is.
LessonPtr lesson_named(const std::string& id);

/// The learner's code as a lesson with one variant, and with the headers that it includes from `folder`.
LessonPtr own_lesson(Code code, const std::filesystem::path& folder);
/// What "Your kernel" starts from.
LessonPtr template_lesson();

}  // namespace warplens
