#pragma once

#include <filesystem>

#include "program/script/host_script.h"
#include "timing/block_schedule.h"

namespace warplens {

enum class ColourBy : u8 { block, warp, thread, pass, reads, value };
constexpr EnumNames<ColourBy, 6> colour_names{{{ColourBy::block, "block"},
                                               {ColourBy::warp, "warp"},
                                               {ColourBy::thread, "thread"},
                                               {ColourBy::pass, "pass"},
                                               {ColourBy::reads, "reads"},
                                               {ColourBy::value, "value"}}};

/// What stands in the cells of an image or a matrix.
enum class CellLabel : u8 { value, thread, position, index };
constexpr EnumNames<CellLabel, 4> cell_label_names{{{CellLabel::value, "value"},
                                                    {CellLabel::thread, "thread"},
                                                    {CellLabel::position, "xy"},
                                                    {CellLabel::index, "index"}}};

/// The choices that the picture itself offers.
struct ViewOptions {
    CellLabel cells = CellLabel::value;
    bool shows_memory = false;  ///< Under an image or a matrix, its rows end to end.
    bool whole_array = false;   ///< A long array as one map, and not in levels.
    std::string view;           ///< The id of the view that a step has chosen, or the learner for their own kernel.
    std::string beside;         ///< The id of another of the lesson's variants, to show side by side with this one.

    bool operator==(const ViewOptions&) const = default;
};

/// Whether the grid follows the size of the data.
enum class Fit : u8 { off, round_up, round_down };
constexpr EnumNames<Fit, 3> fit_names{
    {{Fit::off, "off"}, {Fit::round_up, "round-up"}, {Fit::round_down, "round-down"}}};

enum class StepRole : u8 { predict, break_it, mend_it };
constexpr EnumNames<StepRole, 3> role_names{
    {{StepRole::predict, "predict"}, {StepRole::break_it, "break"}, {StepRole::mend_it, "mend"}}};

/// The tabs of the window's results panel.
enum class Tab : u8 { timing, findings, memory, shared, output, device };
constexpr EnumNames<Tab, 6> tab_names{{{Tab::timing, "timing"},
                                       {Tab::findings, "findings"},
                                       {Tab::memory, "memory"},
                                       {Tab::shared, "shared"},
                                       {Tab::output, "output"},
                                       {Tab::device, "device"}}};

/// What the Speed view shows.
enum class SpeedPart : u8 { all, sm, roofline };
constexpr EnumNames<SpeedPart, 3> speed_part_names{
    {{SpeedPart::all, "all"}, {SpeedPart::sm, "sm"}, {SpeedPart::roofline, "roofline"}}};

/// The sliders to show: "grid", "block", and names of the lesson's numbers. With none, all are shown.
struct SliderNames {
    std::vector<std::string> names;

    [[nodiscard]] bool shows(std::string_view name) const {
        return names.empty() || std::ranges::count(names, name) > 0;
    }
};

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
    bool is_block_side = false;        ///< The block is a square of this side.
    std::vector<std::string> choices;  ///< A name for each value from `lowest` on, offered in place of a slider.
    std::vector<std::string> resets;   ///< The arguments that lose the learner's values when this changes.
};

struct LessonBuffer {
    std::string name;
    std::vector<std::string> size;  ///< Expressions: the count, or rows and columns.
    BufferSpec spec;
    std::string start;  ///< An expression, for the first value of a sequence.
};

/// What a variant or a step changes in the lesson's opening state.
struct LaunchOverrides {
    std::vector<std::string> grid;  ///< Expressions, which may use SMs.
    std::optional<Dim3> block;
    std::optional<Fit> fit;
    Numbers numbers;
    HostEdits edits;
    std::string select;                ///< BUFFER:INDEX
    std::vector<std::string> expects;  ///< The kinds of finding that it gives, and of problem in its host program.

    bool operator==(const LaunchOverrides&) const = default;
};

/// A launch whose time stands beside a step's own: the step's launch, with this variant and these changes.
struct Rival {
    std::string variant;
    LaunchOverrides overrides;

    bool operator==(const Rival&) const = default;
};

/// The numbers that dragging and the wheel change in a view with a camera.
struct CameraNumbers {
    std::string yaw;
    std::string pitch;
    std::string range;
};

/// One of a lesson's kernels. docs/lessons.md explains each part.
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
    std::string group;  ///< Variants that do different work are of different groups.
    u32 channels = 1;
    std::string view;                 ///< An id from ui/views/view_table.cpp; empty to follow the output's shape.
    std::string depth;                ///< An expression: the slices of a volume.
    std::string kernel_microseconds;  ///< An expression: what the model of a host program adds to each launch.
    std::optional<CameraNumbers> camera;
    std::optional<ScheduleBuffers> schedule;
    bool opens_photos = false;  ///< A photo that is dropped on a lesson which takes none opens here.
    bool is_recorded = true;    ///< False when it is wrong or hopelessly slow at large sizes.
    bool varies = false;        ///< Its values or owners depend on the hardware.
    LaunchOverrides overrides;

    [[nodiscard]] bool takes(const std::string& name) const { return std::ranges::count(omits, name) == 0; }
    /// Whether the two make sense side by side.
    [[nodiscard]] bool compares_with(const Variant& other) const {
        return !host && !other.host && group == other.group && output == other.output && channels == other.channels;
    }
};

/// How the learner answers a question: in their own words, with a number, from a list, or by a click in the picture.
enum class GuessKind : u8 { words, number, choice, element };

/// A guided step: a question for the learner, and the launch that answers it.
struct LessonStep {
    std::string id;
    StepRole role = StepRole::predict;
    std::string question;
    std::string answer;
    std::string variant;
    LaunchOverrides overrides;
    std::optional<Tab> tab;  ///< What to open with the answer.
    std::optional<SweepKind> sweep;
    std::optional<ColourBy> colour;
    bool large = false;  ///< Time it at the size that fills the GPU.
    std::vector<Rival> against;
    std::optional<SpeedPart> speed;  ///< The answer opens the Speed view, at the size that fills the GPU.
    SliderNames sliders;
    ViewOptions options;

    GuessKind guess = GuessKind::words;
    std::vector<std::string> choices;
    std::string right;                ///< The right number, choice or BUFFER:INDEX.
    std::vector<std::string> hidden;  ///< Pieces of its code that would give the answer away.
};

/// What an exercise's reference gave for some numbers.
struct KnownResult {
    Numbers numbers;
    /// Both are absent when the result is the same for every launch.
    std::optional<Dim3> grid;
    std::optional<Dim3> block;
    std::shared_ptr<const ExpectedValues> values;
};

/// The learner completes the lesson's one kernel, which is then tried at every size with every block and grid.
struct Exercise {
    std::string follows;  ///< The id of the lesson that prepares for it.
    std::string task;
    std::vector<std::string> hints;
    std::vector<Numbers> sizes;
    std::vector<Dim3> blocks;
    std::vector<Dim3> grids;  ///< Empty when the grid is fitted.
    /// An expression: how many global reads the launch may make in all. It keeps a tile from being skipped.
    std::string most_reads;
    std::string most_writes;
    std::string most_sectors;          ///< Of global memory, in all of the launch's loads and stores.
    std::string most_wavefronts;       ///< Of shared memory, likewise.
    std::string most_atomics;          ///< Atomic updates of global memory.
    std::optional<double> tolerance;   ///< See LaunchSpec::tolerance.
    std::vector<KnownResult> results;  ///< In place of a reference kernel.
};

struct Lesson {
    std::string id;
    std::string title;
    std::string about;
    bool is_core = false;  ///< Has a tab of its own.
    ColourBy colour = ColourBy::block;
    bool tints_image = false;
    ViewOptions options;
    std::optional<SpeedPart> speed;  ///< It opens in the Speed view.
    SliderNames sliders;
    bool sparse_output = false;
    std::string operation;  ///< The sign drawn between the inputs.
    std::string cpu_loop;
    std::vector<std::string> position;
    std::vector<std::string> compare;  ///< Two variants whose global reads the tile view sets side by side.

    LaunchOverrides overrides;
    std::vector<LessonNumber> numbers;
    std::vector<LessonBuffer> buffers;
    std::vector<Variant> variants;
    std::vector<LessonStep> steps;
    std::optional<Exercise> exercise;
    std::filesystem::path file;

    /// Null when there is none of that name.
    [[nodiscard]] const LessonNumber* number_named(std::string_view name) const;
    /// The buffer that holds a photo; null when there is none.
    [[nodiscard]] const LessonBuffer* picture_buffer() const;

    /// Both throw InputError, listing what there is.
    [[nodiscard]] size_t variant_named(const std::string& name) const;
    [[nodiscard]] const LessonStep& step_named(const std::string& name) const;
};

using LessonPtr = std::shared_ptr<const Lesson>;

/// A value for that number, as the learner typed it. Throws InputError.
i64 parse_number(const LessonNumber& number, std::string_view text);

}  // namespace warplens
