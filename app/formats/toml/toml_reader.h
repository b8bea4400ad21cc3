#pragma once

#include "formats/toml/toml.h"

#include <filesystem>
#include <set>

#include "base/enum_names.h"
#include "base/text.h"

namespace warplens {

/// An error that names its file and line already.
struct PlacedError : InputError {
    using InputError::InputError;
};

/// Throws InputError with the file and line.
toml::table parse_toml(const std::filesystem::path& file);

/// Typed access to one table. A key that is missing or has the wrong type throws InputError with its file and line.
class TomlReader {
public:
    explicit TomlReader(const toml::table& table) : table_(&table) {}

    [[nodiscard]] bool has(std::string_view key) const { return table_->contains(key); }
    [[nodiscard]] bool is_text(std::string_view key) const { return (*table_)[key].is_string(); }
    [[nodiscard]] std::vector<std::string> keys() const;
    /// Refuses any other key, which is usually a slip in one of these.
    void allow_only(const std::vector<std::string_view>& known) const;
    /// Runs `read` if the key is there, and blames the key for whatever that refuses.
    void blame(std::string_view key, const std::function<void()>& read) const;
    /// A list of line numbers.
    [[nodiscard]] std::set<int> lines(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key, const std::string& fallback) const {
        return has(key) ? text(key) : fallback;
    }
    [[nodiscard]] i64 number(std::string_view key) const;
    [[nodiscard]] i64 number(std::string_view key, i64 fallback) const { return has(key) ? number(key) : fallback; }
    [[nodiscard]] double real(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    /// A list of strings or whole numbers, as text. Empty when the key is missing.
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    /// An empty table when the key is missing.
    [[nodiscard]] TomlReader table(std::string_view key) const;
    [[nodiscard]] std::vector<TomlReader> tables(std::string_view key) const;
    /// The value that the key's text names; the first when the key is missing.
    template <class Enum, size_t Count>
    [[nodiscard]] Enum choice(std::string_view key, const EnumNames<Enum, Count>& names) const {
        if (!has(key)) return names[0].value;
        if (const std::optional<Enum> value = value_in(names, text(key))) return *value;
        fail(key, tr("must be one of {}", listed(all_names(names))));
    }

    [[noreturn]] void fail(std::string_view key, const Message& problem) const;

private:
    const toml::table* table_;
};

}  // namespace warplens
