#pragma once

#include "ui/session.h"
#include "ui/state.h"

/// Opening, saving, and keeping edits safe. What goes wrong becomes State::notice, and changes nothing else.
namespace warplens::ui {

/// Loads the editor when another kernel is opened, with its unsaved edits if `keeps_drafts`, and hands what was typed
/// to the set-up after a pause. Returns the seconds until it wants calling again.
double follow_editor(State& state, bool keeps_drafts);
/// Call when Editor::text has changed.
void note_edit(State& state);
void reset_source(State& state);

/// The source files to watch for changes; none for a lesson or a scene.
std::vector<std::filesystem::path> watched_files(const Setup& setup);
void reload_source(State& state);

/// A source file, a scene or a picture. These throw InputError.
void open_file(State& state, const std::filesystem::path& file);
void use_picture(State& state, std::shared_ptr<const Image> picture);
void save_scene_as(State& state, const Session& session, const std::filesystem::path& file);
void export_program_as(State& state, const Session& session, const std::filesystem::path& file);

/// Runs `action`, and turns its refusal into a notice.
void attempt(State& state, const std::function<void()>& action);

}  // namespace warplens::ui
