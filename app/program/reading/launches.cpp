#include "program/reading/launches.h"

#include <algorithm>

#include "base/text.h"
#include "program/reading/walker.h"

namespace warplens::host {
namespace {

/// Arguments for a template kernel. A type is deduced from the launch's arguments where their types are known.
std::string template_arguments(const Words& header, const Words& parameters, const LaunchSite* site, bool& is_guess) {
    is_guess = site != nullptr && site->has_guessed_template;
    std::vector<std::string> arguments;
    if (site != nullptr && !site->template_arguments.empty()) arguments.push_back(site->template_arguments);
    const size_t given = arguments.empty() ? 0 : split(arguments[0], ',').size();
    const std::vector<WordSpan> declared = parts_of(WordSpan(header).subspan(2, header.size() - 3));
    const std::vector<WordSpan> formal = parts_of(parameters);
    const size_t passed = site == nullptr ? 0 : std::min(formal.size(), site->arguments.size());
    for (size_t index = given; index < declared.size(); ++index) {
        const WordSpan parameter = declared[index];
        const bool has_default = find_outside(parameter, "=") < parameter.size();
        if (parameter.empty() || has_default) break;
        const bool is_type = parameter[0] == "typename" || parameter[0] == "class";
        std::string argument;
        for (size_t place = 0; is_type && argument.empty() && place < passed; ++place) {
            const std::string& type = site->arguments[place].type;
            if (mentions(formal[place], parameter.back()) && !type.empty() && type != parameter.back() &&
                type != "auto")
                argument = type;
        }
        is_guess |= argument.empty();
        if (argument.empty()) argument = is_type ? "float" : "32";
        arguments.push_back(argument);
    }
    return "<" + joined(arguments, ", ") + ">";
}

}  // namespace

ProgramFacts read_program(const Code& program, const GuessedInputs& inputs) {
    const SourceSet sources(program);
    Walker walker(sources, program.defines, inputs);
    ProgramFacts facts{.launches = walker.run(), .inputs = walker.inputs_read()};
    for (const SourceSet::File& file : sources.files()) {
        for (const Declaration& declaration : file.declarations) {
            facts.has_device_code |= declaration.kind == Declaration::Kind::device;
            if (!declaration.is_kernel || declaration.body.data() == nullptr ||
                !file.outline.is_active(declaration.tokens[0].line))
                continue;
            const std::string bare(declaration.names[0]);
            const auto site = std::ranges::find_if(facts.launches, [&](const LaunchSite& it) {
                return it.kernel == bare || it.kernel.ends_with("::" + bare);
            });
            KernelName kernel{declaration.scope + bare};
            if (site != facts.launches.end()) site->kernel = kernel.name;
            const auto words = [&](Tokens tokens) { return words_of(tokens, file.outline, sources, program.defines); };
            const Words header = words(declaration.tokens.first(declaration.specifiers));
            if (header.size() > 3)
                kernel.guessed_arguments =
                    template_arguments(header, words(declaration.parameters),
                                       site == facts.launches.end() ? nullptr : &*site, kernel.is_guess);
            if (std::ranges::count(facts.kernels, kernel.name, &KernelName::name) == 0) facts.kernels.push_back(kernel);
        }
    }
    if (!facts.kernels.empty()) return facts;
    // A macro may define the kernels, and then only their launches name them.
    for (const LaunchSite& site : facts.launches) facts.kernels.push_back({site.kernel});
    return facts;
}

}  // namespace warplens::host
