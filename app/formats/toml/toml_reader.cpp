#include "formats/toml/toml_reader.h"

#include <algorithm>

#include "base/text_file.h"
#include "core/scalar.h"

namespace warplens {
namespace {

/// Where the string that starts at `at` ends, one past its closing quotes.
size_t end_of_string(std::string_view text, size_t at) {
    const char quote = text[at];
    const bool is_long = text.substr(at, 3) == std::string(3, quote);
    const std::string closing(is_long ? 3 : 1, quote);
    at += closing.size();
    while (at < text.size() && !text.substr(at).starts_with(closing)) at += quote == '"' && text[at] == '\\' ? 2 : 1;
    // A long string's text may itself end in quotes.
    return std::min(is_long ? text.find_first_not_of(quote, at) : at + 1, text.size());
}

/// toml++ bounds the nesting of values, but not that of keys such as a.b.c, and it needs stack for each level.
void require_shallow_keys(std::string_view text, const std::filesystem::path& file) {
    constexpr int most_parts = 16;
    int parts = 1;
    for (size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (letter == '\n' || letter == '=' || letter == ',') parts = 1;
        if (letter == '.' && ++parts > most_parts)
            throw InputError(tr("{}, line {}: {}", file.string(), std::ranges::count(text.substr(0, at), '\n') + 1,
                                tr("a key is nested more than {} deep", most_parts)));
        if (letter == '"' || letter == '\'') {
            at = end_of_string(text, at);
        } else {
            at = letter == '#' ? text.find('\n', at) : at + 1;
        }
    }
}

}  // namespace

toml::table parse_toml(const std::filesystem::path& file) {
    const std::string text = read_text(file, u64{1} << 28);
    require_shallow_keys(text, file);
    try {
        return toml::parse(text, file.string());
    } catch (const toml::parse_error& error) {
        throw InputError(tr("{}, line {}: {}", file.string(), error.source().begin.line, error.description()));
    }
}

void TomlReader::fail(std::string_view key, const Message& problem) const {
    const toml::source_region& where = has(key) ? table_->get(key)->source() : table_->source();
    throw PlacedError(tr("{}, line {}: '{}' {}", where.path ? *where.path : "", where.begin.line, key,
                         has(key) ? problem : tr("is missing")));
}

void TomlReader::allow_only(const std::vector<std::string_view>& known) const {
    for (const std::string& key : keys()) {
        if (std::ranges::count(known, key) == 0)
            fail(key, tr("is unknown here. The keys are {}", listed({known.begin(), known.end()})));
    }
}

void TomlReader::blame(std::string_view key, const std::function<void()>& read) const {
    try {
        if (has(key)) read();
    } catch (const PlacedError&) {
        throw;
    } catch (const InputError& error) {
        fail(key, tr("cannot be used: {}", message_of(error)));
    }
}

std::set<int> TomlReader::lines(std::string_view key) const {
    std::set<int> numbers;
    blame(key, [&] {
        for (const std::string& text : texts(key)) numbers.insert(static_cast<int>(parse_value(Scalar::u16, text)));
    });
    return numbers;
}

std::vector<std::string> TomlReader::keys() const {
    std::vector<std::string> keys;
    for (const auto& [key, value] : *table_) keys.emplace_back(key.str());
    return keys;
}

std::string TomlReader::text(std::string_view key) const {
    if (const auto value = (*table_)[key].value_exact<std::string>()) return *value;
    fail(key, tr("must be text in quotes"));
}

i64 TomlReader::number(std::string_view key) const {
    if (const auto value = (*table_)[key].value_exact<i64>()) return *value;
    fail(key, tr("must be a whole number"));
}

double TomlReader::real(std::string_view key) const {
    if (const auto value = (*table_)[key].value<double>(); value && std::abs(*value) < 1e15) return *value;
    fail(key, tr("must be a number"));
}

bool TomlReader::flag(std::string_view key) const {
    if (const auto value = (*table_)[key].value_exact<bool>()) return *value;
    if (has(key)) fail(key, tr("must be true or false"));
    return false;
}

std::vector<std::string> TomlReader::texts(std::string_view key) const {
    if (!has(key)) return {};
    const toml::array* array = (*table_)[key].as_array();
    if (array == nullptr) fail(key, tr("must be a list"));
    std::vector<std::string> items;
    for (const toml::node& item : *array) {
        if (!item.is_string() && !item.is_integer()) fail(key, tr("must hold only text and whole numbers"));
        items.push_back(item.is_string() ? item.as_string()->get() : std::to_string(item.as_integer()->get()));
    }
    return items;
}

TomlReader TomlReader::table(std::string_view key) const {
    static const toml::table empty;
    if (const toml::table* table = (*table_)[key].as_table()) return TomlReader(*table);
    if (has(key)) fail(key, tr("must be a table"));
    return TomlReader(empty);
}

std::vector<TomlReader> TomlReader::tables(std::string_view key) const {
    if (!has(key)) return {};
    if (!(*table_)[key].is_array_of_tables()) fail(key, tr("must be written as [[{}]] tables", key));
    std::vector<TomlReader> readers;
    for (const toml::node& item : *(*table_)[key].as_array()) readers.emplace_back(*item.as_table());
    return readers;
}

}  // namespace warplens
