#include "ui/documents.h"

#include <fmt/format.h>

#include <cmath>

#include "engine/export_program.h"
#include "scene/drafts.h"
#include "scene/image_file.h"
#include "system/files.h"

namespace warplens::ui {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds typing_pause{130};

void load_editor(State& state) {
    state.editor.text = state.setup.text();
    state.editor.changed_at.reset();
    ++state.editor.generation;
}

bool is_picture(const fs::path& file) {
    static const std::set<std::string> endings{".png",  ".jpg",  ".jpeg", ".jfif", ".gif",  ".bmp", ".webp",
                                               ".heic", ".heif", ".avif", ".tif",  ".tiff", ".svg"};
    return endings.contains(lower_case(file.extension().string()));
}

}  // namespace

void attempt(State& state, const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        state.notice = {capitalised(error.what()) + ".", true};
    }
}

double follow_editor(State& state, bool keeps_drafts) {
    Editor& editor = state.editor;
    const fs::path draft = drafts::file_for(state.setup);
    if (std::exchange(editor.draft, draft) != draft) {
        attempt(state, [&] {
            const std::optional<std::string> unsaved = keeps_drafts ? drafts::load(state.setup) : std::nullopt;
            if (!unsaved || *unsaved == state.setup.text()) return;
            set_source(state.setup, *unsaved);
            state.notice = {tr("Your unsaved edits are back. Reset shows the original.")};
        });
        load_editor(state);
    }
    if (!editor.changed_at) return HUGE_VAL;
    const double left = std::chrono::duration<double>(*editor.changed_at + typing_pause - Clock::now()).count();
    if (left > 0) return left;
    set_source(state.setup, editor.text);
    editor.changed_at.reset();
    return 0;
}

void note_edit(State& state) {
    state.editor.changed_at = Clock::now();
    const Setup& setup = state.setup;
    // A scene of a lesson may hold other code than the lesson's own, so going back to that is an edit too.
    const bool is_original =
        state.editor.text == setup.code().code.text && (setup.file.empty() || setup.lesson->id.empty());
    attempt(state, [&] { is_original ? drafts::drop(setup) : drafts::save(setup, state.editor.text); });
}

void reset_source(State& state) {
    state.editor.before_reset = state.editor.text;
    state.setup.source.reset();
    state.notice = {};
    load_editor(state);
    note_edit(state);
}

std::vector<fs::path> watched_files(const Setup& setup) {
    if (setup.lesson->folder.empty()) return {};
    std::vector<fs::path> files{setup.file};
    for (const auto& [name, text] : setup.code().code.headers) files.push_back(setup.lesson->folder / name);
    return files;
}

void reload_source(State& state) {
    attempt(state, [&] {
        state.setup.lesson = open_target(state.setup.file.string()).setup.lesson;
        if (state.setup.source) {
            state.notice = {tr("The file has changed on disk. Your edits here are kept: Reset shows the file.")};
        } else {
            load_editor(state);
        }
    });
}

void use_picture(State& state, std::shared_ptr<const Image> picture) {
    const Lesson& lesson = *state.setup.lesson;
    if (std::ranges::none_of(lesson.buffers, [](const LessonBuffer& it) { return it.spec.fill == Fill::picture; }) &&
        !(lesson.id.empty() && state.shows_image)) {
        const LessonPtr brighten = lesson_named("brighten");
        open_setup(state, open_variant(brighten, brighten->variant_named("colour"), state.setup.hardware));
    }
    set_picture(state.setup, std::move(picture));
    state.camera = {};
}

void open_file(State& state, const fs::path& file) {
    if (std::error_code ignored; fs::is_directory(file, ignored)) {
        open_lesson(state, add_lessons(file).front());
    } else if (is_picture(file)) {
        auto picture = std::make_shared<const Image>(load_image(file));
        if (std::max(picture->width, picture->height) <= comfortable_picture_side) {
            use_picture(state, picture);
        } else {
            state.dialog = {.kind = DialogKind::scale, .picture = picture};
        }
    } else if (file.has_extension()) {
        open_scene(state, open_target(file.string(), state.setup.hardware));
    } else {
        throw InputError(tr("{} is not a .cu file, a .toml scene or a picture", file.filename().string()));
    }
}

void save_scene_as(State& state, const Session& session, const fs::path& file) {
    SavedScene scene = saved_scene(state);
    set_source(scene.setup, state.editor.text);
    // Code that does not run yet is saved all the same, with its arguments left open.
    if (const Shown* shown = session.shown();
        shown != nullptr && shown->setup == state.setup && state.editor.text == state.setup.text()) {
        scene.setup = pinned(scene.setup, shown->plan);
    }
    save_scene(file, scene);
    Setup saved = state.setup;
    saved.file = fs::absolute(file);
    drafts::drop(saved);
    state.saved_to = file;
    state.notice = {tr("Saved {}.", file.filename().string())};
}

void export_program_as(State& state, const Session& session, const fs::path& file) {
    const Shown* shown = session.shown();
    if (shown == nullptr || shown->setup != state.setup)
        throw InputError(tr("only a launch that runs can be exported"));
    std::error_code ignored;
    if (fs::equivalent(file, state.setup.file, ignored))
        throw InputError(tr("that would replace the source: choose another name"));
    write_file(file, export_program(shown->outcome.job()), true);
    state.notice = {tr("Exported {}. Its first lines say how to build it.", file.filename().string())};
}

}  // namespace warplens::ui
