#pragma once

#include "formats/pictures/film.h"
#include "formats/preferences.h"
#include "ui/editor/editor.h"
#include "ui/views/parts/call_chart.h"
#include "ui/views/view_table.h"

namespace warplens::ui {

/// "c:13". Throws InputError.
Selection parse_selection(const std::string& text);
/// The element that a document opens on, or else its first thread.
Selection opening_selection(const Sliders& sliders);

enum class DialogKind : u8 { none, open, save, save_code, export_program, export_picture, export_frames, scale };

/// A picture larger than this comes with an offer to scale it down.
constexpr u32 comfortable_picture_side = 2048;

struct Dialog {
    DialogKind kind = DialogKind::none;
    std::filesystem::path folder;
    std::string name;
    std::vector<std::string> entries;
    Message message;
    std::filesystem::path replaces;  ///< The file that the learner has been warned about.
    std::shared_ptr<const Image> picture;
};

/// Where the learner is in a lesson's steps.
struct GuidedStep {
    size_t index = 0;
    bool revealed = false;
    std::string digits;  ///< Of a number that is being typed with no box in focus.
    std::string guess;   ///< In the form of LessonStep::right; empty until the learner commits to one.
};

/// At an exercise.
struct Attempt {
    size_t hints_shown = 0;
    std::optional<Grade> grade;
    Message error;
};

/// A picture, or a playback that is being written a frame at a time.
struct Export {
    std::filesystem::path path;
    bool is_playback = false;
    std::optional<Dim3> size;
    std::vector<size_t> moments;
    std::shared_ptr<Film> film;
};

/// A row of the Speed view's table.
struct KeptLaunch {
    Document document;
    bool is_large = false;
    Message label;
    Seconds time;
    model::EstimatePtr estimate;
};

/// The state of the Timing tab, the sweep panel and the Speed view.
struct TimingPanelState {
    TimingWishes wishes;
    SpeedPart speed_part = SpeedPart::all;
    bool shows_details = false;
    bool shows_history = false;
    std::optional<TimedLaunch> pinned;
    std::shared_ptr<const Sweep> pinned_sweep;
    std::vector<KeptLaunch> kept;
    double timeline_zoom = 1;
};

/// Opens that part of the Speed view, at the size that fills a GPU. With none, shows the picture.
void show_speed(TimingPanelState& timing, std::optional<SpeedPart> part);

/// Where the selected block is stopped, and what is watched there.
struct Watching {
    std::optional<StopRequest> request;  ///< Its block is filled in from the selection.
    std::vector<Watch> watches;
    bool wants_suggestions = false;   ///< They are added once the stop is there.
    std::optional<bool> shows_grids;  ///< Absent to go by the block's shape.
};

/// The array that a program's panel shows.
struct ArrayPicture {
    std::optional<u32> chosen;  ///< Absent for the latest with rows.
    SharedBytes contents;       ///< That the rest was made from.
    std::shared_ptr<render::Marks> marks;
    NonFiniteSet non_finite;
    std::shared_ptr<render::GlTexture> texture;
};

/// The state of the panel for a whole program.
struct ProgramPanelState {
    bool is_wanted = false;  ///< The learner has run this document's program.
    bool is_shown = false;
    bool has_warned = false;  ///< That a scene's host code is someone else's.
    enum class Chart : u8 { arrays, speed, time_line };
    Chart shown_chart = Chart::arrays;
    ProgramInput input;
    CallChart chart;
    ArrayPicture picture;
    Playback playback;
    size_t finding = 0;
    std::optional<size_t> chosen;  ///< The step that was clicked.
    SourceLine followed;           ///< The marked line whose file was last opened.
};

/// How a file of a project was left, for when its tab is opened again.
struct LeftFile {
    Choices choices;
    std::shared_ptr<const OpenedLaunch> opened;
    UndoHistory history;
    std::string text;  ///< That these two belong to.
};

/// What stays as it is from one lesson to the next.
struct Shell {
    Preferences preferences;
    std::set<std::string> passed;
    bool presents = false;
    bool shows_course = false;
    bool shows_menu = false;
    bool shows_keys = false;
    bool is_remote = false;  ///< The learner may sit at another machine than that of the files.
    std::optional<Export> exporting;
    std::filesystem::path saved_file;  ///< Just now, for the window to hand over.
};

/// The open document, and the state of each part of the window. The shell hands each part its own share: views and the
/// editor never see the whole.
struct Workspace {
    Document document;
    std::optional<Document> own;  ///< The learner's own file, kept while a lesson is open.
    std::filesystem::path saved_to;
    Shell shell;
    Dialog dialog;
    Notice notice;

    // The picture.
    OpenViews views;
    ColourBy colour = ColourBy::block;
    bool tint_image = false;
    bool takes_photo = false;  ///< The learner's own kernel does.
    ViewOptions options;
    Playback playback;
    Watching watching;
    Message headline;  ///< The view's last, which stays up while the next block is replayed.
    Message caption;   ///< The picture's, while presenting, for the panel that has room for it.

    // What is pointed at.
    std::optional<Selection> pointed;  ///< In the frame that is being drawn. It is `hovered` in the next.
    Selection selected;
    std::optional<Selection> hovered;
    ThreadId focused_thread = 0;
    bool reveal_selection = false;   ///< The view should zoom to the selection once the result is there.
    std::optional<Finding> finding;  ///< The one that was clicked.
    bool seek_finding = false;       ///< The time line should move to it once the replay is there.

    // The panels.
    Editor editor;
    std::map<std::string, LeftFile> left_files;
    Message input_error;             ///< About the last value that was typed in the launch panel.
    std::optional<GuidedStep> step;  ///< Absent until the learner asks for the steps.
    SliderNames sliders;
    Attempt attempt;
    Tab tab = Tab::timing;
    std::optional<TrafficKey> memory_row;  ///< The one that the Memory tab draws.
    TimingPanelState timing;
    ProgramPanelState program;

    /// Whether the Speed view stands in the picture's place.
    [[nodiscard]] bool shows_speed() const {
        return timing.wishes.speed && !timing.wishes.sweeps && !program.is_shown && !document.before_launch;
    }
    /// Whether it is about the lesson's large size, and not that of the sliders.
    [[nodiscard]] bool shows_large_size() const {
        return shows_speed() && timing.wishes.launch.large && !document.edited;
    }
    [[nodiscard]] bool shows_slider(const LessonNumber& number) const {
        return document.variant()->takes(number.name) && sliders.shows(number.name) &&
               !(number.large && shows_large_size());
    }
    Editing editing() { return {editor, document, notice}; }
};

/// Carries out on a workspace what views ask for.
class WorkspaceActions final : public Actions {
public:
    explicit WorkspaceActions(Workspace& workspace) : workspace_(workspace) {}

    void point_at(const Selection& selection) override { workspace_.pointed = selection; }
    void select(const Selection& selection) override;
    void go_to(const Finding& finding, const BoundLaunch& bound) override;
    void stop_at(Phase phase) override { workspace_.playback = {.phase = phase}; }
    void toggle_stop(int line) override;
    void toggle_watch(const Watchable& watchable) override;
    void nudge_number(const std::string& name, i64 by) override;

private:
    Workspace& workspace_;
};

/// Starts afresh on a document, as when a lesson is opened.
void open_document(Workspace& workspace, const Document& document);
/// The same, and looks at it as Document::view says.
void open_as_saved(Workspace& workspace, const Document& document);
/// The document, with the selection and the view as they are now.
Document as_seen(const Workspace& workspace);

void open_lesson(Workspace& workspace, const LessonPtr& lesson);
void choose_variant(Workspace& workspace, size_t variant);
/// Puts the next variant beside the open one, and after the last, none.
void compare_with_next(Workspace& workspace);
void select(Workspace& workspace, const Selection& selection);

/// Shows the picture, with the selected block stopped.
void stop_block(Workspace& workspace, const StopRequest& request);

/// Looks the selection up in the session's result, which must be there, and brings `detail` up to date.
Frame make_frame(Workspace& workspace, Session& session, render::Display& display, Actions& actions,
                 BlockDetail& detail);

}  // namespace warplens::ui
