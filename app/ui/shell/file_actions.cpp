#include "ui/shell/shell.h"

#include "base/files.h"
#include "compiler/source/includes.h"
#include "formats/exports.h"
#include "formats/lessons/lesson_library.h"
#include "formats/outputs.h"
#include "formats/pictures/image_file.h"
#include "program/sources/project_folder.h"
#include "session/document_files.h"
#include "session/program/project_document.h"

namespace warplens::ui {
namespace {

namespace fs = std::filesystem;
bool is_picture(const fs::path& file) {
    static const std::set<std::string> endings{".png",  ".jpg",  ".jpeg", ".jfif", ".gif",  ".bmp", ".webp",
                                               ".heic", ".heif", ".avif", ".tif",  ".tiff", ".svg"};
    return endings.contains(extension_of(file));
}

/// The built-in variant that is for photos.
Document open_for_photos(const Hardware& hardware) {
    for (const LessonPtr& lesson : built_in_lessons()) {
        const auto variant = std::ranges::find_if(lesson->variants, &Variant::opens_photos);
        if (variant != lesson->variants.end())
            return open_variant(lesson, variant - lesson->variants.begin(), hardware);
    }
    throw InputError(tr("no lesson takes a picture"));
}

/// Returns whether the open file has changed.
bool reload_project(Workspace& workspace) {
    Document& document = workspace.document;
    const auto project = std::make_shared<const Project>(read_project(document.project()->places));
    if (*project == *document.project()) return false;
    const std::string before = document.original().text;
    const std::string name = open_file_name(document);
    for (const Project::File& old : document.project()->files) {
        const Project::File* now = project->file(old.name);
        if (*text_of_file(document, old.name) != old.text && (now == nullptr || now->text != old.text))
            workspace.notice = {tr("{} has changed on disk, or is gone. Your edits to it are kept.", old.name)};
    }
    if (project->file(name) != nullptr) {
        document.source = open_in_project(project, name).source;
        document.opened.reset();
        return document.original().text != before;
    }
    set_source(document, workspace.editor.text);
    switch_file(document, project, project->files.front().name);
    workspace.editing().load();
    return false;
}

bool holds_lessons(const fs::path& folder) {
    return std::ranges::any_of(fs::directory_iterator(folder), [](const fs::directory_entry& it) {
        return extension_of(it.path()) == ".toml" && !is_whole_scene(it.path());
    });
}

}  // namespace

std::vector<fs::path> watched_files(const Document& document) {
    if (const Project* project = document.project(); project != nullptr && !project->root.empty()) {
        // A folder changes when it gains or loses a file.
        std::set<fs::path> places(project->places.targets.begin(), project->places.targets.end());
        for (const Project::File& file : project->files)
            places.insert({project->root / file.name, (project->root / file.name).parent_path()});
        return {places.begin(), places.end()};
    }
    const auto* user = std::get_if<UserSource>(&document.source);
    if (user == nullptr || user->folder.empty()) return {};
    std::vector<fs::path> files{document.file};
    for (const auto& [name, text] : document.original().headers) files.push_back(user->folder / name);
    return files;
}

void reload_source(Workspace& workspace) {
    if (workspace.document.project() != nullptr) {
        if (!reload_project(workspace)) return;
    } else {
        workspace.document.source = open_target(workspace.document.file.string()).source;
    }
    workspace.document.opened.reset();
    if (workspace.document.edited) {
        workspace.notice = {tr("The file has changed on disk. Your edits here are kept: Reset shows the file.")};
    } else {
        workspace.editing().load();
    }
}

void use_picture(Workspace& workspace, std::shared_ptr<const Image> picture) {
    const LessonPtr lesson = workspace.document.lesson();
    const bool takes_picture = lesson ? lesson->picture_buffer() != nullptr : workspace.takes_photo;
    if (!takes_picture) open_document(workspace, open_for_photos(workspace.document.hardware));
    set_picture(workspace.document, std::move(picture));
    workspace.views = {};
}

void open_file(Workspace& workspace, const fs::path& file) {
    if (std::error_code ignored; fs::is_directory(file, ignored)) {
        if (holds_lessons(file)) return open_lesson(workspace, add_lessons(file, view_names()).front());
        open_as_saved(workspace, open_project({{fs::absolute(file)}}, workspace.document.hardware));
    } else if (is_picture(file)) {
        auto picture = std::make_shared<const Image>(load_image(file));
        if (std::max(picture->width, picture->height) <= comfortable_picture_side) {
            use_picture(workspace, picture);
        } else {
            workspace.dialog = {.kind = DialogKind::scale, .folder = workspace.dialog.folder, .picture = picture};
        }
    } else if (file.has_extension()) {
        open_as_saved(workspace, open_target(file.string(), workspace.document.hardware));
    } else {
        throw InputError(tr("{} is not a .cu file, a .toml scene or a picture", file.filename().string()));
    }
}

void open_files(Workspace& workspace, const std::vector<fs::path>& files) {
    Project::Places places;
    for (const fs::path& file : files) {
        if (is_source_name(file)) places.targets.push_back(fs::absolute(file));
        if (is_header_name(file)) places.include_folders.push_back(fs::absolute(file).parent_path());
    }
    if (files.size() > 1 && !places.targets.empty() &&
        places.targets.size() + places.include_folders.size() == files.size())
        return open_as_saved(workspace, open_project(places, workspace.document.hardware));
    for (const fs::path& file : files) open_file(workspace, file);
}

void save_scene_as(Workspace& workspace, const Session& session, const fs::path& file) {
    Document document = as_seen(workspace);
    set_source(document, workspace.editor.text);
    // Code that does not run yet is saved all the same, with its arguments left open.
    if (const DocumentResult* shown = session.shown(); shown != nullptr && shown->document == workspace.document &&
                                                       workspace.editor.text == workspace.document.text()) {
        document = pinned(document, shown->resolved);
    }
    save_scene(file, scene_of(document));
    Document saved = workspace.document;
    saved.file = fs::absolute(file);
    // An old draft would otherwise hide the scene's code when it is next opened.
    workspace.editor.drafts.drop(saved);
    workspace.saved_to = workspace.shell.saved_file = file;
    workspace.notice = {tr("Saved {}.", file.filename().string())};
}

void save_code_as(Workspace& workspace, const fs::path& file) {
    write_output(file, Output::new_file, workspace.editor.text);
    workspace.shell.saved_file = file;
    workspace.notice = {tr("Saved {}.", file.filename().string())};
}

void export_program_as(Workspace& workspace, const Session& session, const fs::path& file) {
    const DocumentResult* shown = session.shown();
    if (shown == nullptr || shown->document != workspace.document || workspace.document.opened)
        throw InputError(tr("only a launch that runs can be exported"));
    write_output(file, Output::program, export_program(shown->bound()));
    workspace.shell.saved_file = file;
    workspace.notice = {
        tr("Exported {}, with a new main that makes this one launch. Its first lines say how to build it.",
           file.filename().string())};
}

}  // namespace warplens::ui
