#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace warplens {

/// The places on disk that decide what a build makes, each with what it held. A place where the compiler would look and
/// find nothing counts too, since a header that is put there later hides another.
struct BuildInputs {
    /// By path: a digest of the file's bytes, a word for a folder, or nothing.
    std::map<std::string, std::string> states;

    /// Each keeps the state in which a place was first seen.
    void note(const std::filesystem::path& place);
    void note(const std::filesystem::path& file, std::string_view bytes);
    /// Notes every place in `folder` at which an #include could find another file in place of `header`.
    void note_rivals(const std::filesystem::path& header, const std::filesystem::path& folder);

    /// Whether each place still holds the same.
    [[nodiscard]] bool are_current() const;
    /// Whether some file has been saved since then, even if it holds the same again.
    [[nodiscard]] bool were_saved_since(std::chrono::system_clock::time_point then) const;
};

/// Several times as fast as `digest`, but may differ from one release to the next.
std::string quick_digest(std::string_view bytes);

}  // namespace warplens
