#pragma once

#include "ui/beside.h"

/// The layout, and what surrounds the panels, each in a file of its name: the top bar, its menus, keys and dialogs.
namespace warplens::ui {

/// The last two are for files. A hand-out is a slide without its step's words, which a page gives as text.
enum class Arrangement : u8 { desk, presenting, picture_only, hand_out };

void top_bar(Workspace& workspace, const Session& session, const render::Display& display, const Rect& rect);
/// The core lessons, and then null for the learner's own kernel.
std::vector<LessonPtr> tabbed_lessons();
void open_tab(Workspace& workspace, const LessonPtr& lesson);

constexpr ImVec2 course_menu_size{1250, 780};
constexpr ImVec2 main_menu_size{360, 452 + 36};
void course_menu(Workspace& workspace, ImVec2 corner);
void main_menu(Workspace& workspace, ImVec2 corner);

void handle_keys(Workspace& workspace, Session& session);
void keys_sheet(Workspace& workspace);
void change_zoom(Preferences& preferences, int way);

void ask_for_file(Workspace& workspace, DialogKind kind);
void dialogs(Workspace& workspace, const Session& session);

// Opening, saving and exporting. Each throws InputError, and then has changed nothing.

/// A source file, a scene, a picture, or a folder of lessons or of a project.
void open_file(Workspace& workspace, const std::filesystem::path& file);
/// Several sources and headers are one project.
void open_files(Workspace& workspace, const std::vector<std::filesystem::path>& files);
void use_picture(Workspace& workspace, std::shared_ptr<const Image> picture);
void save_scene_as(Workspace& workspace, const Session& session, const std::filesystem::path& file);
/// The open file's text, with its edits.
void save_code_as(Workspace& workspace, const std::filesystem::path& file);
void export_program_as(Workspace& workspace, const Session& session, const std::filesystem::path& file);

/// The source files to watch for changes; none for a lesson or a scene.
std::vector<std::filesystem::path> watched_files(const Document& document);
void reload_source(Workspace& workspace);

}  // namespace warplens::ui
