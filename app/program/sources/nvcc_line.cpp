#include "program/sources/nvcc_line.h"

#include <regex>

#include "base/errors.h"
#include "base/text.h"

namespace warplens {
namespace {

enum class Effect : u8 {
    none,
    replaced,
    passed_on,
    optimisation,
    standard,
    fusing,
    host_compiler,
    library,
    library_folder,
    streams,
    linking,
    refused
};

struct NvccOption {
    std::regex name;
    bool takes_value = false;
    Effect effect = Effect::none;
};

const NvccOption* option_named(const std::string& name) {
    const auto named = [](const char* names) { return std::regex(fmt::format("--?({})", names)); };
    static const std::vector<NvccOption> options{
        {named("g|G|debug|device-debug|lineinfo|generate-line-info|w|disable-warnings|m64|v|verbose|run|keep|pg|"
               "pthread|res-usage|resource-usage|dlto|Wno-deprecated-\\w.*|Wreorder")},
        {named("o|output-file|cudart|x|t|threads|Xptxas|ptxas-options|Xlinker|linker-options|Xcudafe|Werror|"
               "diag-suppress"),
         true},
        {named("arch|gpu-architecture|code|gpu-code|gencode|generate-code|ccbin|compiler-bindir"), true,
         Effect::replaced},
        {named("use_fast_math|expt-relaxed-constexpr|expt-extended-lambda|extended-lambda|allow-unsupported-compiler|"
               "restrict"),
         false, Effect::passed_on},
        {named("ftz|prec-div|prec-sqrt|maxrregcount|U"), true, Effect::passed_on},
        {named("O|optimize"), true, Effect::optimisation},
        {named("std"), true, Effect::standard},
        {named("fmad"), true, Effect::fusing},
        {named("Xcompiler|compiler-options"), true, Effect::host_compiler},
        {named("l|library"), true, Effect::library},
        {named("L|library-path"), true, Effect::library_folder},
        {named("rdc|relocatable-device-code"), true, Effect::linking},
        {named("default-stream"), true, Effect::streams},
        {named("c|compile|dc|dlink|ptx|cubin|fatbin|shared|lib|E|M"), false, Effect::refused}};
    const auto found =
        std::ranges::find_if(options, [&](const NvccOption& it) { return std::regex_match(name, it.name); });
    return found == options.end() ? nullptr : &*found;
}

/// As a name and a value, from `-std=c++17`, or from `-O3` and `-lm`.
std::pair<std::string, std::optional<std::string>> parts_of_option(const std::string& word) {
    const size_t equals = word.find('=');
    const std::string name = word.substr(0, std::min<size_t>(equals, 100));
    if (option_named(name) == nullptr && word.size() > 2 &&
        std::string_view("OlLU").find(word[1]) != std::string_view::npos)
        return {word.substr(0, 2), word.substr(2)};
    return {name, equals == std::string::npos ? std::nullopt : std::optional(word.substr(equals + 1))};
}

void apply_host_options(std::string options, ProgramSource& source) {
    static const std::regex harmless(
        "-(W|g|march|mtune|mavx|msse|mfma|m64|fPIC|fpic|pthread|pedantic|rdynamic|funroll|ftree-vec|std=|O0).*|/.*");
    std::ranges::replace(options, ' ', ',');
    for (const std::string_view part : split(options, ',')) {
        const std::string option = abridged(std::string(part), 200);
        if (option.empty() || std::regex_match(option, harmless)) continue;
        if (option.starts_with("-O")) {
            source.optimises_host = true;
        } else if (option == "-fopenmp" || option == "-fpermissive" || option == "-fno-strict-aliasing") {
            source.flags.push_back("-Xcompiler=" + option);
        } else {
            throw InputError(tr("warplens does not support the option {}", "-Xcompiler " + option));
        }
    }
}

}  // namespace

bool is_replaced_option(const std::string& name) {
    const NvccOption* const option = option_named(abridged(name));
    return option != nullptr && option->effect == Effect::replaced;
}

std::vector<std::string> take_nvcc_options(std::vector<std::string>& words,
                                           const std::function<bool(const std::string&)>& takes_own_value) {
    std::vector<std::string> options;
    std::vector<std::string> others;
    for (size_t at = 0; at < words.size(); ++at) {
        auto [name, value] = parts_of_option(words[at]);
        const NvccOption* option = words[at].starts_with('-') ? option_named(name) : nullptr;
        if (option == nullptr) {
            if (words[at] != "nvcc") others.push_back(words[at]);
            if (takes_own_value(words[at]) && at + 1 < words.size()) others.push_back(words[++at]);
            continue;
        }
        if (option->takes_value && !value && at + 1 == words.size()) throw InputError(tr("{} needs a value", name));
        if (option->takes_value && !value) value = words[++at];
        if (option->effect == Effect::refused)
            throw InputError(tr("warplens does not support the option {}", name + (value ? " " + *value : "")));
        options.push_back(name + (value ? "=" + *value : ""));
    }
    words = std::move(others);
    return options;
}

void apply_nvcc_options(const std::vector<std::string>& options, ProgramSource& source) {
    // warplens stands in for CUDA's libraries, or refuses their calls by name.
    static const std::regex of_cuda("(cu|nv|npp|nccl).{0,40}");
    for (const std::string& option : options) {
        const auto [name, given] = parts_of_option(option);
        const std::string value = given.value_or("");
        switch (option_named(name)->effect) {
        case Effect::passed_on: source.flags.push_back(option); break;
        case Effect::optimisation: source.optimises_host = value != "0"; break;
        case Effect::standard:
            // warplens's own headers need C++17, which takes the code of the earlier ones.
            if (value.starts_with("c++2")) source.flags.push_back(option);
            break;
        case Effect::fusing:
        case Effect::linking:
            if (value != "true" && value != "false") throw InputError(tr("{} takes true or false", name));
            (option_named(name)->effect == Effect::fusing ? source.fuses_products : source.links_device_code) =
                value == "true";
            break;
        case Effect::streams: source.has_stream_per_thread = value == "per-thread"; break;
        case Effect::host_compiler: apply_host_options(value, source); break;
        case Effect::library:
            for (const std::string_view library : split(value, ',')) {
                if (!std::regex_match(std::string(library), of_cuda))
                    source.libraries.push_back("-l" + std::string(library));
            }
            break;
        case Effect::library_folder:
            source.libraries.push_back("-L" + std::filesystem::absolute(value.empty() ? "." : value).string());
            break;
        default: break;
        }
    }
}

}  // namespace warplens
