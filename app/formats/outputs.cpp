#include "formats/outputs.h"

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text_file.h"
#include "formats/exports.h"
#include "formats/page.h"
#include "formats/scene_file.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

bool file_starts_with(const fs::path& file, std::string_view start) {
    std::string found(start.size(), '\0');
    std::ifstream(file, std::ios::binary).read(found.data(), static_cast<std::streamsize>(found.size()));
    return found == start;
}

/// Whether it is a JSON object with that key, and of no later format than ours.
bool is_json_with(const fs::path& file, const char* key) {
    const auto json = nlohmann::json::parse(read_file(file), nullptr, false);
    return json.is_object() && json.contains(key) && (!json.contains("format") || json["format"] == 1);
}

bool is_of_kind(const fs::path& file, Output kind) try {
    switch (kind) {
    case Output::scene: return is_whole_scene(file);
    case Output::program: return is_unedited_export(read_text(file, u64{1} << 28));
    case Output::picture: return file_starts_with(file, "\x89PNG\r\n");
    case Output::animation: return file_starts_with(file, "GIF8");
    case Output::page: return html::is_unedited_page(read_file(file));
    case Output::array: return file_starts_with(file, "\x93NUMPY");
    case Output::report: return is_json_with(file, "launch_count");
    case Output::transcript: return is_json_with(file, "input_frame");
    case Output::recordings: return is_json_with(file, "timings");
    case Output::gpu_model: return is_json_with(file, "dram_latencies");
    case Output::grades: return with_plain_newlines(read_file(file)).starts_with(fmt::format("{}\n", grades_header));
    case Output::new_file: break;
    }
    return false;
} catch (const InputError&) {
    return false;
}

Message why_not_replaced(Output kind) {
    switch (kind) {
    case Output::scene: return tr("it is no scene, or one that is damaged or from a newer warplens");
    case Output::program: return tr("it holds code that is no export, or an export that may have been edited");
    case Output::picture: return tr("it is no PNG picture");
    case Output::animation: return tr("it is no GIF");
    case Output::page: return tr("it is no page that warplens wrote, or one that may have been edited");
    case Output::array: return tr("it is no NumPy array");
    case Output::report: return tr("it is no report of `warplens exec`");
    case Output::transcript: return tr("it is no transcript of the window");
    case Output::recordings: return tr("it holds no recorded times");
    case Output::gpu_model: return tr("it holds no figures of a GPU");
    case Output::grades: return tr("it is no table of grades, or its columns have been changed");
    case Output::new_file: break;
    }
    return tr("another file has that name");
}

}  // namespace

void require_replaceable(const fs::path& file, Output kind) {
    std::error_code ignored;
    if (is_stream(file) || !fs::is_regular_file(file, ignored) || fs::is_empty(file, ignored) || is_of_kind(file, kind))
        return;
    throw InputError(
        tr("cannot write {}: {}", file.string(),
           tr("{}, so it is left alone. Choose another name, or delete it first", why_not_replaced(kind))));
}

void write_output(const fs::path& file, Output kind, std::string_view contents) {
    require_replaceable(file, kind);
    // These hold the learner's own work.
    write_file(file, contents, kind == Output::scene || kind == Output::program);
}

}  // namespace warplens
