#pragma once

#include "session/document.h"

/// A Document shows one file of a project at a time, which is edited, and has its kernel run alone, like any other.
namespace warplens {

/// Opens the first source with a kernel, or else the first. Throws InputError.
Document open_project(const Project::Places& places, const Hardware& hardware = {});
/// The project must have that file.
Document open_in_project(std::shared_ptr<const Project> project, const std::string& name);
/// Goes to another file, and keeps every file's edits. `project` may be a later state of the document's own.
void switch_file(Document& document, std::shared_ptr<const Project> project, const std::string& name);

/// The names of a document's files: those of its project, or else its own and then its headers'.
std::vector<std::string> file_names(const Document& document);
/// Of the file that is being edited.
const std::string& open_file_name(const Document& document);
/// With its edits. Null if the document has no such file.
const std::string* text_of_file(const Document& document, const std::string& name);

Project with_edits(const Document& document);
void gather_project_headers(Code& code, const Document& document);

}  // namespace warplens
