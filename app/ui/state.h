#pragma once

#include <chrono>

#include "course/grading.h"
#include "engine/block_state.h"
#include "engine/tile_flow.h"
#include "lab/sweep.h"
#include "lab/timed_launch.h"
#include "scene/preferences.h"
#include "scene/scene_file.h"

namespace warplens::ui {

/// What the learner points at: an element, a thread, or both. An element's thread is looked up again after every
/// launch.
struct Pick {
    std::string array;
    std::optional<i64> element;
    std::optional<ThreadId> thread;
    bool operator==(const Pick&) const = default;
};

/// "c:13". Throws InputError.
Pick parse_pick(const std::string& text);

/// How much of the launch the picture shows.
struct Playback {
    bool steps_block = false;      ///< The time line is that of the selected block, not of the launch.
    std::optional<double> blocks;  ///< Blocks revealed so far; absent for all.
    size_t steps = 0;
    StepBy step_by = StepBy::line;
    std::optional<Phase> phase;  ///< In the tile view, the last phase shown.
    bool playing = false;
    double speed = 1;
    double owed = 0;  ///< Steps that playing has earned and not yet taken.
};

/// A view's zoom and position, in its own units. With no zoom, it fits everything.
struct Camera {
    std::optional<double> zoom;
    double x = 0;
    double y = 0;
};

/// In the order of `tab_names`.
enum class Tab : u8 { timing, findings, memory, shared, output, device };

struct Editor {
    std::string text;  ///< Ahead of the set-up's source while the learner is typing.
    std::optional<std::chrono::steady_clock::time_point> changed_at;
    std::optional<std::string> before_reset;
    std::filesystem::path draft;  ///< Tells which kernel `text` belongs to.
    int generation = 0;           ///< Rises when the text is replaced from outside, so that ImGui drops its own copy.
    bool is_open = false;
    bool wants_focus = false;
    bool shows_ptx = false;
    size_t file = 0;      ///< Which file is being read: 0 for the kernel's, and then its headers.
    int linked_line = 0;  ///< The source line whose PTX is lit.
};

enum class DialogKind : u8 { none, open, save, export_program, export_picture, export_frames, scale };

/// A picture larger than this comes with an offer to scale it down.
constexpr u32 comfortable_picture_side = 2048;

struct Dialog {
    DialogKind kind = DialogKind::none;
    std::filesystem::path folder;
    std::string name;
    std::vector<std::string> entries;
    std::string message;
    std::filesystem::path replaces;  ///< The file that the learner has been warned about.
    std::shared_ptr<const Image> picture;
};

struct Notice {
    std::string text;
    bool is_error = false;
};

struct TimingChoice {
    bool large = false;
    CacheState cache = CacheState::warm;

    bool operator==(const TimingChoice&) const = default;
};

struct Laboratory {
    TimingChoice choice;
    bool shows_history = false;
    bool shows_sweep = false;
    SweepKind kind = SweepKind::block;
    std::optional<TimedLaunch> pinned;
    std::shared_ptr<const Sweep> pinned_sweep;
};

struct GuidedStep {
    size_t index = 0;
    bool revealed = false;
};

struct Attempt {
    size_t hints_shown = 0;
    std::optional<Grade> grade;
    std::string error;
};

struct Export {
    std::filesystem::path path;
    bool is_playback = false;
    std::optional<Dim3> size;
    std::vector<size_t> moments;
    size_t done = 0;
};

/// What stays as it is from one lesson to the next.
struct Shell {
    Preferences preferences;
    std::set<std::string> passed;
    bool presents = false;
    bool takes_screen = true;
    bool shows_course = false;
    bool shows_menu = false;
    bool shows_keys = false;
    std::optional<Export> exporting;
};

/// All that the learner has chosen. Panels read and change it; nothing else keeps a copy.
struct State {
    Setup setup;
    std::optional<Setup> own;  ///< The learner's own file, kept while a lesson is open.
    Shell shell;
    ColourBy colour = ColourBy::block;
    bool tint_image = false;
    bool show_before = false;
    bool shows_image = false;
    Editor editor;
    Dialog dialog;
    Notice notice;
    std::filesystem::path saved_to;
    Pick selected;
    std::optional<Pick> hovered;
    bool reveal_selection = false;   ///< The view should zoom to the selection once the picture is there.
    std::optional<Finding> finding;  ///< The one that was clicked.
    bool seek_finding = false;       ///< The time line should move to it once the replay is there.
    Playback playback;
    Camera camera;
    Tab tab = Tab::timing;
    std::optional<std::pair<int, Traffic>> memory_row;  ///< The line and kind of traffic that the Memory tab draws.
    GuidedStep step;
    Attempt attempt;
    ThreadId focused_thread = 0;

    Laboratory lab;
    std::string input_error;  ///< About the last typed value.
};

/// Starts afresh on a set-up, as when a lesson is opened.
void open_setup(State& state, const Setup& setup);
void open_lesson(State& state, const LessonPtr& lesson);
void choose_variant(State& state, size_t variant);
void ask_for_file(State& state, DialogKind kind);
void open_scene(State& state, const SavedScene& scene);
SavedScene saved_scene(const State& state);
void select(State& state, const Pick& pick);

}  // namespace warplens::ui
