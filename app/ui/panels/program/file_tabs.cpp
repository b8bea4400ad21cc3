// A tab for each file of a project, or for a kernel's file and its headers.
#include "session/program/project_document.h"
#include "ui/panels/panels.h"

namespace warplens::ui {
namespace {

constexpr float file_tab_size = 15;
constexpr float file_tab_height = 32;
constexpr float file_tab_padding = 12;
constexpr size_t most_tab_rows = 2;

/// A file's folder is named only where another file has the same name. A star marks edits.
Labels labels_for(const Workspace& workspace, const std::vector<std::string>& names) {
    const Document& document = workspace.document;
    const auto short_name = [](const std::string& name) { return name.substr(name.rfind('/') + 1); };
    Labels labels;
    for (const std::string& name : names) {
        const bool is_edited = name == open_file_name(document) ? workspace.editor.text != document.original().text
                                                                : document.other_edits.contains(name);
        labels.push_back((std::ranges::count(names, short_name(name), short_name) > 1 ? name : short_name(name)) +
                         (is_edited ? "*" : ""));
    }
    return labels;
}

bool has_finding(const ProgramRun* run, const std::string& name) {
    return run != nullptr && std::ranges::any_of(run->trace.findings, [&](const ProgramFinding& it) {
               return it.line.line > 0 && run->file_names.at(it.line.file) == name;
           });
}

}  // namespace

std::string shown_file(const Workspace& workspace) {
    const std::vector<std::string> names = file_names(workspace.document);
    const size_t header = workspace.editor.is_open ? 0 : workspace.editor.file;
    return header > 0 && header < names.size() ? names[header] : open_file_name(workspace.document);
}

void show_file(Workspace& workspace, const std::string& name) {
    Document& document = workspace.document;
    const std::vector<std::string> names = file_names(document);
    const auto place = std::ranges::find(names, name);
    if (place == names.end() || name == shown_file(workspace)) return;
    if (document.project() == nullptr) {
        workspace.editor.file = place - names.begin();
        workspace.editor.is_open = false;
        return;
    }
    set_source(document, workspace.editor.text);
    workspace.left_files[open_file_name(document)] = {document, document.opened, workspace.editor.history,
                                                      document.text()};
    switch_file(document, std::get<UserSource>(document.source).project, name);
    workspace.editing().load();
    workspace.editor.draft = workspace.editor.drafts.of(document, name);
    workspace.editor.before_reset.reset();
    if (auto left = workspace.left_files.extract(name)) {
        static_cast<Choices&>(document) = left.mapped().choices;
        if (left.mapped().text == document.text()) {
            document.opened = left.mapped().opened;
            workspace.editor.history = std::move(left.mapped().history);
        }
    }
    workspace.views = {};
    workspace.options = {};
    workspace.headline = {};
    workspace.playback = {};
    workspace.watching = {};
    select(workspace, {.thread = 0});
}

void file_tabs(Workspace& workspace, const ProgramRun* run, Rect& area) {
    const std::vector<std::string> names = file_names(workspace.document);
    if (names.size() < 2) return;
    const Labels labels = labels_for(workspace, names);
    const auto shown = static_cast<size_t>(std::ranges::find(names, shown_file(workspace)) - names.begin());

    std::vector<Rect> places;
    Rect rest = area;
    Rect row = rest.cut_top(px(file_tab_height), px(4));
    size_t rows = 1;
    for (const std::string& label : labels) {
        const float width = std::min(text_size(label, {file_tab_size}).x + px(2 * file_tab_padding), area.width());
        if (width > row.width()) {
            row = rest.cut_top(px(file_tab_height), px(4));
            ++rows;
        }
        places.push_back(row.cut_left(width, px(4)));
    }
    std::optional<size_t> clicked;
    if (rows > most_tab_rows) {
        clicked = dropdown("file", area.cut_top(px(file_tab_height), px(4)), labels, shown);
    } else {
        area = rest;
        for (size_t index = 0; index < names.size(); ++index) {
            const Contact contact = touch("file " + names[index], places[index]);
            fill(places[index], index == shown ? colour::accent : contact.hovered ? colour::empty : colour::panel, 6);
            const ImU32 ink = has_finding(run, names[index]) ? colour::fault : colour::text;
            fitted_text(places[index].centre(), labels[index], {file_tab_size, index == shown ? colour::ink : ink},
                        places[index].width(), Align::centre);
            if (contact.clicked) clicked = index;
        }
    }
    if (clicked) show_file(workspace, names[*clicked]);
}

}  // namespace warplens::ui
