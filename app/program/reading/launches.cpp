#include "program/reading/launches.h"

#include <algorithm>

#include "base/text.h"
#include "program/reading/walker.h"

namespace warplens::host {
namespace {

/// Arguments for a template kernel. A type is deduced from the launch's arguments where that is evident.
std::string template_arguments(const Words& header, const Words& parameters, const LaunchSite* site) {
    std::vector<std::string> arguments;
    if (site != nullptr && !site->template_arguments.empty()) arguments.push_back(site->template_arguments);
    const size_t given = arguments.empty() ? 0 : split(arguments[0], ',').size();
    const std::vector<Phrase> declared = parts_of(Phrase(header).subspan(2, header.size() - 3));
    const std::vector<Phrase> formal = parts_of(parameters);
    for (size_t index = given; index < declared.size() &&
                               find_outside(declared[index], "=") == declared[index].size() && !declared[index].empty();
         ++index) {
        const bool is_type = declared[index][0] == "typename" || declared[index][0] == "class";
        std::string argument = is_type ? "float" : "32";
        for (size_t place = std::min(formal.size(), site == nullptr ? 0 : site->arguments.size());
             is_type && place-- > 0;) {
            const std::string& type = site->arguments[place].type;
            const bool is_own = std::ranges::count(formal[place], declared[index].back()) > 0;
            if (is_own && !type.empty() && type != declared[index].back() && type != "auto") argument = type;
        }
        arguments.push_back(argument);
    }
    return "<" + joined(arguments, ", ") + ">";
}

}  // namespace

ProgramFacts read_program(const Code& program) {
    const SourceSet sources(program);
    ProgramFacts reading{.launches = Walker(sources, program.defines).run()};
    for (const SourceSet::File& file : sources.files()) {
        for (const Declaration& declaration : file.declarations) {
            reading.has_device_code |= declaration.kind == Declaration::Kind::device;
            if (!declaration.is_kernel || declaration.body.data() == nullptr ||
                !file.outline.is_active(declaration.tokens[0].line))
                continue;
            const std::string bare(declaration.names[0]);
            const auto site = std::ranges::find_if(reading.launches, [&](const LaunchSite& it) {
                return it.kernel == bare || it.kernel.ends_with("::" + bare);
            });
            KernelName kernel{declaration.scope + bare};
            if (site != reading.launches.end()) site->kernel = kernel.name;
            const auto words = [&](Tokens tokens) { return words_of(tokens, file.outline, sources, program.defines); };
            const Words header = words(declaration.tokens.first(declaration.specifiers));
            if (header.size() > 3)
                kernel.guessed_arguments = template_arguments(header, words(declaration.parameters),
                                                              site == reading.launches.end() ? nullptr : &*site);
            if (std::ranges::count(reading.kernels, kernel.name, &KernelName::name) == 0)
                reading.kernels.push_back(kernel);
        }
    }
    // A macro may define the kernels, and then only their launches name them.
    for (const LaunchSite& site : reading.kernels.empty() ? reading.launches : std::vector<LaunchSite>{})
        reading.kernels.push_back({site.kernel});
    return reading;
}

}  // namespace warplens::host
