#include "session/program/project_document.h"

#include "compiler/source/includes.h"

namespace warplens {

namespace fs = std::filesystem;

Document open_project(const Project::Places& places, const Hardware& hardware) {
    const auto project = std::make_shared<const Project>(read_project(places));
    const auto with_kernel = std::ranges::find_if(project->files, [](const Project::File& it) {
        return it.is_source && it.text.find("__global__") != std::string::npos;
    });
    Document document =
        open_in_project(project, (with_kernel == project->files.end() ? project->files.front() : *with_kernel).name);
    document.file = places.targets.front();
    document.hardware = hardware;
    return document;
}

Document open_in_project(std::shared_ptr<const Project> project, const std::string& name) {
    Code code{.file_name = fs::path(name).filename(), .text = project->file(name)->text};
    Document document = open_code(code);
    auto& source = std::get<UserSource>(document.source);
    source.project = std::move(project);
    source.name_in_project = name;
    gather_project_headers(code, document);
    source.code = std::make_shared<const Code>(std::move(code));
    return document;
}

void switch_file(Document& document, std::shared_ptr<const Project> project, const std::string& name) {
    Document other = open_in_project(std::move(project), name);
    other.other_edits = document.other_edits;
    if (document.edited) other.other_edits[open_file_name(document)] = *document.edited;
    if (const auto own = other.other_edits.extract(name)) set_source(other, own.mapped());
    other.file = document.file;
    other.hardware = document.hardware;
    other.defines = document.defines;
    other.max_steps = document.max_steps;
    document = std::move(other);
}

std::vector<std::string> file_names(const Document& document) {
    std::vector<std::string> names;
    if (const Project* project = document.project()) {
        for (const Project::File& file : project->files) names.push_back(file.name);
        return names;
    }
    names.push_back(document.original().file_name);
    for (const auto& [name, text] : document.original().headers) names.push_back(name);
    return names;
}

const std::string& open_file_name(const Document& document) {
    return document.project() != nullptr ? std::get<UserSource>(document.source).name_in_project
                                         : document.original().file_name;
}

const std::string* text_of_file(const Document& document, const std::string& name) {
    if (name == open_file_name(document)) return &document.text();
    const Project* project = document.project();
    const auto& texts = project != nullptr ? document.other_edits : document.original().headers;
    if (const auto found = texts.find(name); found != texts.end()) return &found->second;
    const Project::File* file = project != nullptr ? project->file(name) : nullptr;
    return file != nullptr ? &file->text : nullptr;
}

Project with_edits(const Document& document) {
    Project project = *document.project();
    for (Project::File& file : project.files) file.text = *text_of_file(document, file.name);
    return project;
}

void gather_project_headers(Code& code, const Document& document) {
    code.headers.clear();
    gather_headers(code, [&](const std::string& included) {
        const Project::File* header = document.project()->header_for(included, open_file_name(document));
        // Beyond the limit, a kernel alone does without. The whole program still gets them all.
        return header != nullptr && code.headers.size() < limits::headers
                   ? std::optional(*text_of_file(document, header->name))
                   : std::nullopt;
    });
}

}  // namespace warplens
