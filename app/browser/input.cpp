#include "browser/input.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/enum_names.h"
#include "base/files.h"
#include "base/text.h"
#include "platform/private_files.h"

namespace warplens::browser {
namespace {

namespace fs = std::filesystem;
using Kind = Input::Kind;

constexpr size_t longest_name = 1024;
constexpr size_t longest_typed = 4096;

constexpr EnumNames<Kind, 9> kind_names{{{Kind::size, "size"},
                                         {Kind::move, "move"},
                                         {Kind::buttons, "buttons"},
                                         {Kind::wheel, "wheel"},
                                         {Kind::leave, "leave"},
                                         {Kind::key, "key"},
                                         {Kind::text, "text"},
                                         {Kind::paste, "paste"},
                                         {Kind::drop, "drop"}}};

InputError unreadable() {
    return InputError(tr("the tab has sent a message that warplens cannot read"));
}

Input event_of(Kind kind, const nlohmann::json& object) {
    const auto number = [&](const char* key, float least, float most) {
        return static_cast<float>(std::clamp<double>(object.value(key, 0.0), least, most));
    };
    const auto text = [&](const char* key, size_t longest) {
        std::string value = object.value(key, "");
        if (value.size() > longest) throw unreadable();
        return value;
    };
    const float least = kind == Kind::size ? least_side : -most_side;
    return {.kind = kind,
            .number = static_cast<u64>(std::clamp(object.value("number", 0.0), 0.0, 1e15)),
            .modifiers = {object.value("control", false), object.value("shift", false), object.value("alt", false)},
            .x = number("x", least, most_side),
            .y = number("y", least, most_side),
            .density = number("density", 0.25F, 8),
            .buttons = static_cast<int>(number("buttons", 0, 7)),
            .code = text("code", longest_name),
            .key = text("key", longest_name),
            .is_repeat = object.value("repeat", false),
            .is_copying = object.value("copying", false),
            .text = text("text", kind == Kind::paste ? longest_message : longest_typed)};
}

}  // namespace

Message drop_too_large() {
    return tr("a drop may have at most {} and {}", counted(most_dropped_files, "file"),
              format_bytes(most_dropped_bytes));
}

std::optional<Input> InputReader::read(const std::string& message, bool is_binary) {
    try {
        if (!is_binary) return read_object(message);
        add_bytes(message);
        return std::nullopt;
    } catch (const InputError&) {
        files_.clear();
        throw;
    }
}

std::optional<Input> InputReader::read_object(const std::string& message) try {
    // Messages are flat, and nesting would only cost memory.
    const auto object = nlohmann::json::parse(message, [](int depth, auto /*event*/, const auto& /*value*/) {
        if (depth > 1) throw unreadable();
        return true;
    });
    const std::string type = object.value("type", "");
    if (type == "drawn") {
        ++drawn_;
        return std::nullopt;
    }
    if (type == "file") {
        begin_file(object.value("name", ""));
        return std::nullopt;
    }
    const std::optional<Kind> kind = value_in(kind_names, type);
    if (!kind) throw unreadable();
    Input input = event_of(*kind, object);
    if (kind == Kind::drop) input.files = store_files();
    return input;
} catch (const nlohmann::json::exception&) {
    throw unreadable();
}

void InputReader::begin_file(const std::string& name) {
    const auto leaves_folder = [](std::string_view part) { return among(part, {"", ".", ".."}); };
    if (name.empty() || name.size() > longest_name || name.find('\0') != std::string::npos ||
        std::ranges::any_of(split(name, '/'), leaves_folder))
        throw InputError(tr("a dropped file cannot be named '{}'", abridged(name)));
    if (files_.empty()) bytes_ = 0;
    if (files_.size() == most_dropped_files) throw InputError(drop_too_large());
    files_.push_back({name});
}

void InputReader::add_bytes(const std::string& bytes) {
    if (files_.empty()) throw unreadable();
    bytes_ += bytes.size();
    if (bytes_ > most_dropped_bytes) throw InputError(drop_too_large());
    files_.back().bytes += bytes;
}

std::vector<fs::path> InputReader::store_files() {
    const std::vector<File> files = std::exchange(files_, {});
    if (files.empty()) return {};
    std::string contents;
    for (const File& file : files) contents += file.name.string() + digest(file.bytes);
    if (!platform::make_private_folder(drops_))
        throw InputError(tr("dropped files cannot be kept in {}", drops_.string()));
    // An earlier drop of the same files may have been saved over, or changed by its program.
    const auto holds_other_work = [&](const fs::path& folder) {
        return std::ranges::any_of(files, [&](const File& file) {
            std::error_code ignored;
            return fs::exists(folder / file.name, ignored) && read_file(folder / file.name) != file.bytes;
        });
    };
    fs::path folder = drops_ / digest(contents);
    for (int copy = 2; holds_other_work(folder); ++copy) folder = drops_ / fmt::format("{}-{}", digest(contents), copy);
    std::set<fs::path> outermost;
    for (const File& file : files) {
        make_folder((folder / file.name).parent_path());
        write_file(folder / file.name, file.bytes);
        outermost.insert(folder / *file.name.begin());
    }
    return {outermost.begin(), outermost.end()};
}

}  // namespace warplens::browser
