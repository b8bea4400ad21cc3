#pragma once

#include "ui/workspace.h"

namespace warplens::ui {

/// What surrounds the panels, each in a file of its name: the top bar, its menus, the keys and the dialogs.

void top_bar(Workspace& workspace, const Session& session, const render::Display& display, const Rect& rect);
/// The core lessons, and then null for the learner's own kernel.
std::vector<LessonPtr> tabbed_lessons();
void open_tab(Workspace& workspace, const LessonPtr& lesson);

void course_menu(Workspace& workspace, ImVec2 corner);
void main_menu(Workspace& workspace, ImVec2 corner);

void handle_keys(Workspace& workspace, Session& session);
void keys_sheet(Workspace& workspace);
void change_zoom(Preferences& preferences, int way);

void ask_for_file(Workspace& workspace, DialogKind kind);
void dialogs(Workspace& workspace, const Session& session);

}  // namespace warplens::ui
