#include "formats/preferences.h"

#include <algorithm>
#include <sstream>

#include "base/files.h"
#include "formats/toml/toml_reader.h"
#include "platform/paths.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// By whether it is the light one.
constexpr EnumNames<bool, 2> theme_names{{{false, "dark"}, {true, "light"}}};

constexpr EnumNames<PanelSize PanelSizes::*, 4> panel_names{{{&PanelSizes::launch, "launch"},
                                                             {&PanelSizes::code, "code"},
                                                             {&PanelSizes::results, "results"},
                                                             {&PanelSizes::inspector, "inspector"}}};

PanelSizes read_panels(const TomlReader& table) {
    constexpr i64 longest = 8192;
    PanelSizes panels;
    for (const auto& [panel, name] : panel_names) {
        const TomlReader entry = table.table(name);
        panels.*panel = {static_cast<int>(std::clamp<i64>(entry.number("size", 0), 0, longest)), entry.flag("folded")};
    }
    return panels;
}

toml::table panels_table(const PanelSizes& panels) {
    toml::table table;
    for (const auto& [panel, name] : panel_names) {
        const PanelSize& size = panels.*panel;
        if (size != PanelSize{}) table.insert(name, toml::table{{"size", size.length}, {"folded", size.is_folded}});
    }
    return table;
}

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
        throw InputError(tr("{}: XDG_CONFIG_HOME and XDG_STATE_HOME say where", message_of(error)));
    }
}

}  // namespace

Preferences load_preferences() {
    const toml::table document = read_kept(preferences_file());
    const TomlReader table(document);
    return {table.text("language", ""), table.choice("theme", theme_names),
            static_cast<int>(std::clamp<i64>(table.number("zoom", 100), 50, 200)), read_panels(table.table("panels")),
            table.flag("begun_steps")};
}

void save_preferences(const Preferences& preferences) {
    toml::table table = read_kept(preferences_file());
    table.insert_or_assign("language", preferences.language);
    table.insert_or_assign("theme", name_in(theme_names, preferences.light));
    table.insert_or_assign("zoom", preferences.zoom_percent);
    if (preferences.has_begun_steps) table.insert_or_assign("begun_steps", true);
    table.erase("panels");
    if (preferences.panels != PanelSizes{}) table.insert("panels", panels_table(preferences.panels));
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

}  // namespace warplens
