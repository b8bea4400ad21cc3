#include "scene/preferences.h"

#include <algorithm>
#include <sstream>

#include "platform/platform.h"
#include "scene/toml_reader.h"
#include "system/files.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

fs::path preferences_file() {
    return platform::config_folder() / "settings.toml";
}
fs::path progress_file() {
    return platform::state_folder() / "progress.toml";
}

/// Keys that a later release has added stay as they are.
toml::table read_kept(const fs::path& file) {
    std::error_code ignored;
    if (!fs::exists(file, ignored)) return toml::table{{"format", 1}};
    toml::table table = parse_toml(file);
    if (TomlReader(table).number("format") != 1)
        TomlReader(table).fail("format", tr("is not one that this warplens reads: update it"));
    return table;
}

void write_kept(const fs::path& file, const toml::table& table) {
    std::ostringstream text;
    text << table << '\n';
    try {
        make_folder(file.parent_path());
        write_file(file, text.str(), true);
    } catch (const InputError& error) {
        throw InputError(tr("{}: XDG_CONFIG_HOME and XDG_STATE_HOME say where", error.what()));
    }
}

}  // namespace

Preferences load_preferences() {
    const toml::table document = read_kept(preferences_file());
    const TomlReader table(document);
    return {table.text("language", ""), table.choice("theme", std::array<std::string_view, 2>{"dark", "light"}, 0) == 1,
            static_cast<int>(std::clamp<i64>(table.number("zoom", 100), 50, 200))};
}

void save_preferences(const Preferences& preferences) {
    toml::table table = read_kept(preferences_file());
    table.insert_or_assign("language", preferences.language);
    table.insert_or_assign("theme", preferences.light ? "light" : "dark");
    table.insert_or_assign("zoom", preferences.zoom_percent);
    write_kept(preferences_file(), table);
}

std::set<std::string> load_progress() {
    const toml::table document = read_kept(progress_file());
    const std::vector<std::string> passed = TomlReader(document).texts("passed");
    return {passed.begin(), passed.end()};
}

void note_passed(const std::string& exercise) {
    std::set<std::string> passed = load_progress();
    if (!passed.insert(exercise).second) return;
    toml::array ids;
    for (const std::string& id : passed) ids.push_back(id);
    toml::table table = read_kept(progress_file());
    table.insert_or_assign("passed", ids);
    write_kept(progress_file(), table);
}

const std::map<std::string, std::string>& languages() {
    static const std::map<std::string, std::string> names{{"en", "English"}, {"ko", "한국어"}};
    return names;
}

std::string language_for(const std::string& chosen) {
    if (languages().contains(chosen)) return chosen;
    const std::string code = platform::locale_name().substr(0, 2);
    return languages().contains(code) ? code : "en";
}

Catalogue load_catalogue(const std::string& code) {
    const toml::table document = parse_toml(platform::data_path("assets/text/" + code + ".toml"));
    const TomlReader table(document);
    Catalogue catalogue;
    for (const std::string& english : table.keys()) catalogue[english] = table.text(english);
    return catalogue;
}

void use_language(const std::string& code) {
    // Never freed, since a worker may still be translating as the program ends.
    static auto& loaded = *new std::map<std::string, Catalogue>;
    if (code != "en" && !loaded.contains(code)) loaded[code] = load_catalogue(code);
    use_catalogue(code == "en" ? nullptr : &loaded[code]);
}

}  // namespace warplens
