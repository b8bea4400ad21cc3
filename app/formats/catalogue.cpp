#include "formats/catalogue.h"

#include "formats/toml/toml_reader.h"
#include "platform/paths.h"

namespace warplens {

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
