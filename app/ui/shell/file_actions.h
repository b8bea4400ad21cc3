#pragma once

#include "ui/workspace.h"

/// Opening, saving and exporting. Each throws InputError, and then has changed nothing.
namespace warplens::ui {

/// A source file, a scene, a picture or a folder of lessons.
void open_file(Workspace& workspace, const std::filesystem::path& file);
void use_picture(Workspace& workspace, std::shared_ptr<const Image> picture);
void save_scene_as(Workspace& workspace, const Session& session, const std::filesystem::path& file);
void export_program_as(Workspace& workspace, const Session& session, const std::filesystem::path& file);

/// The source files to watch for changes; none for a lesson or a scene.
std::vector<std::filesystem::path> watched_files(const Document& document);
void reload_source(Workspace& workspace);

}  // namespace warplens::ui
