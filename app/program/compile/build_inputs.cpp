#include "program/compile/build_inputs.h"

#include "base/files.h"
#include "platform/process.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

constexpr const char* folder_state = "folder";

std::string state_of(const fs::path& place) try {
    std::error_code ignored;
    const fs::file_status status = fs::status(place, ignored);
    if (fs::is_directory(status)) return folder_state;
    return fs::is_regular_file(status) ? quick_digest(read_file(place)) : "";
} catch (const InputError&) {
    return "unreadable";
}

}  // namespace

std::string quick_digest(std::string_view bytes) {
    return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

void BuildInputs::note(const fs::path& place) {
    if (!states.contains(place)) states[place] = state_of(place);
}

void BuildInputs::note(const fs::path& file, std::string_view bytes) {
    states.try_emplace(file, quick_digest(bytes));
}

void BuildInputs::note_rivals(const fs::path& header, const fs::path& folder) {
    // The #include named some tail of the path. One missing folder stands for all that it could hold.
    const fs::path parts = header.lexically_normal().relative_path();
    for (auto tail = parts.begin(); tail != parts.end(); ++tail) {
        fs::path place = folder;
        for (auto part = tail; part != parts.end(); ++part) {
            place /= *part;
            const bool is_last = std::next(part) == parts.end();
            if (std::error_code ignored; !is_last && fs::is_regular_file(place, ignored)) break;
            note(place);
            if (states.at(place) != folder_state) break;
        }
    }
}

bool BuildInputs::are_current() const {
    return std::ranges::all_of(states, [](const auto& entry) { return state_of(entry.first) == entry.second; });
}

bool BuildInputs::were_saved_since(std::chrono::system_clock::time_point then) const {
    return std::ranges::any_of(states, [&](const auto& entry) {
        return entry.second != folder_state && platform::has_changed_since(entry.first, then);
    });
}

}  // namespace warplens
