#include "formats/source_file.h"

#include <nlohmann/json.hpp>
#include <regex>

#include "base/files.h"
#include "base/text.h"
#include "base/text_file.h"
#include "compiler/source/includes.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

std::string text_of(const Json& source) {
    return with_plain_newlines(source.is_array() ? joined(source.get<std::vector<std::string>>(), "")
                                                 : source.get<std::string>());
}

/// The file that a cell writes with %%writefile; empty for any other cell.
fs::path file_written_by(const std::string& cell) {
    static const std::regex magic(R"(%%(?:write)?file\s+(?:-a\s+)?["']?([^"'\s]+)["']?)");
    const std::string first_line(trimmed(split(trimmed(cell), '\n').at(0)).substr(0, 256));
    std::smatch match;
    return std::regex_match(first_line, match, magic) ? fs::path(match.str(1)).filename() : fs::path();
}

Code program_in(const Json& notebook, const fs::path& path) {
    Code code;
    std::vector<std::string> programs;
    size_t number = 0;
    for (const Json& cell : notebook.at("cells")) {
        ++number;
        const std::string text = cell.at("cell_type") == "code" ? text_of(cell.at("source")) : "";
        if (trimmed(text).empty()) continue;
        const fs::path file = file_written_by(text);
        const bool is_cuda = trimmed(text).starts_with("%%cu") || text.find("__global__") != std::string::npos;
        const bool appends = !file.empty() && split(trimmed(text), '\n').at(0).find(" -a ") != std::string_view::npos;
        if (appends && (file == code.file_name || code.headers.contains(file.string()))) {
            (file == code.file_name ? code.text : code.headers[file.string()]) += "\n" + text;
        } else if (is_cuda && file.empty() &&
                   (text.find("\"\"\"") < text.find("__global__") || text.find("'''") < text.find("__global__"))) {
            throw InputError(
                tr("cell {} has its CUDA code in a Python string. Paste that code, or save it as a .cu file", number));
        } else if (is_header_name(file)) {
            code.headers[file.string()] = text;
        } else if (extension_of(file) == ".cu" || (file.empty() && is_cuda)) {
            programs.push_back(std::to_string(number));
            code.file_name = file.empty() ? decode_name(path.stem()) + ".cu" : file.string();
            code.text = text;
        }
    }
    if (programs.empty()) throw InputError(tr("no cell of this notebook holds a CUDA program"));
    if (programs.size() > 1)
        throw InputError(
            tr("the cells {} each hold a CUDA program. Paste one, or save it as a .cu file", listed(programs)));
    return code;
}

}  // namespace

Code read_source(const fs::path& path) {
    if (extension_of(path) != ".ipynb")
        return {.file_name = decode_name(path.filename()), .text = read_text(path, limits::source_bytes)};

    constexpr u64 largest_notebook = u64{256} << 20;  // Its cells' output may hold pictures.
    const std::string text = read_text(path, largest_notebook);
    try {
        return program_in(Json::parse(text), path);
    } catch (const Json::exception& error) {
        throw InputError(tr("cannot read {}: {}", path.string(), tr("the notebook is damaged ({})", error.what())));
    } catch (const InputError& error) {
        throw InputError(tr("cannot read {}: {}", path.string(), error.message));
    }
}

Code read_source_and_headers(const std::filesystem::path& path) {
    Code code = read_source(path);
    gather_headers(code, std::filesystem::absolute(path).parent_path());
    return code;
}

}  // namespace warplens
