#include "compiler/nvcc_refusals.h"

#include <regex>

#include "compiler/source/includes.h"

namespace warplens {
namespace {

/// Names that nvcc does not declare by itself.
struct StandardHeader {
    const char* name;
    const char* declares;
    const char* comes_with;  ///< The standard headers that may declare them. C++'s own have no dot.
};

constexpr std::array standard_headers{
    StandardHeader{"cstdio", "printf", R"(stdio\.h|malloc\.h|[^.]+)"},
    StandardHeader{"cassert", "assert", R"(assert\.h|cassert)"},
    StandardHeader{"cfloat", "(FLT|DBL)_(MAX|MIN|EPSILON)", R"(float\.h|cfloat)"},
    StandardHeader{"cstdint", R"(uint(8|16|32|64)_t|u?intptr_t|SIZE_MAX|U?INT(8|16|32|64)_(MAX|MIN))",
                   R"(stdint\.h|inttypes\.h|unistd\.h|cuda\.h|cuda_gl_interop\.h|sys/.+|[^.]+)"},
};

}  // namespace

std::vector<Diagnostic> with_refused_calls(const std::vector<Diagnostic>& warnings, const DeviceCode& device) {
    std::vector<Diagnostic> kept;
    for (Diagnostic warning : warnings) {
        const std::string words = warning.message;
        const auto says = [&](std::string_view reason) { return words.find(reason) != std::string::npos; };
        if (says("warplens: constexpr")) {
            const auto holds = [&](const auto& lines) {
                return lines.first <= warning.line && warning.line <= lines.second;
            };
            if (std::ranges::none_of(device.function_lines, holds)) continue;
            warning.message = tr(
                "nvcc refuses this call of a constexpr host function. Use a __device__ function, such as min, fmaxf or "
                "sqrtf, or a macro such as FLT_MAX; or compile with --expt-relaxed-constexpr");
        } else if (says("warplens: mixed")) {
            warning.message = tr(
                "nvcc refuses this call, which mixes an integer with a float. Give both one type, as in fmax(x, 0.0f)");
        } else if (says("warplens: long")) {
            warning.message =
                tr("nvcc has no such atomic: on Linux, uint64_t and size_t are unsigned long. Use unsigned long long");
        }
        if (kept.empty() || kept.back().line != warning.line || kept.back().message != warning.message)
            kept.push_back(warning);
    }
    return kept;
}

std::vector<Diagnostic> host_constants_read(const ptx::Kernel& kernel, const DeviceCode& device) {
    std::vector<Diagnostic> warnings;
    for (const Region& region : kernel.regions) {
        const auto constant = device.host_constants.find(region.name);
        if (region.symbol.empty() || constant == device.host_constants.end()) continue;
        warnings.push_back({constant->second, false,
                            tr("nvcc refuses a kernel that reads {}, which lies in the host's memory. Declare it "
                               "__constant__",
                               region.name)});
    }
    return warnings;
}

std::vector<Diagnostic> missing_includes(const Code& program, const DeviceCode& device) {
    if (!device.host_names.contains("main")) return {};
    const SourceSet sources(program);
    std::vector<std::string> included;
    std::set<std::string_view> declared;
    for (const SourceSet::File& file : sources.files()) {
        for (const Declaration& declaration : file.declarations)
            declared.insert(declaration.names.begin(), declaration.names.end());
        for (const Directive& directive : file.outline.directives()) {
            if (directive.name != "include") continue;
            const std::string name = included_name(directive);
            const IncludeKind kind = kind_of_include(name, program);
            if (kind == IncludeKind::own) continue;
            // Any other library's header may include anything.
            if (kind != IncludeKind::standard || name.starts_with("cub/")) return {};
            included.push_back(name);
        }
    }

    std::vector<Diagnostic> warnings;
    const Outline device_code(device.code.text);
    for (const StandardHeader& header : standard_headers) {
        const std::regex comes_with(header.comes_with);
        const std::regex declares(header.declares);
        if (std::ranges::any_of(included, [&](const std::string& name) { return std::regex_match(name, comes_with); }))
            continue;
        const auto use = std::ranges::find_if(device_code.code(), [&](const Token& token) {
            return token.kind == TokenKind::word && std::regex_match(token.text.begin(), token.text.end(), declares) &&
                   !declared.contains(token.text) && !sources.macros().contains(token.text);
        });
        if (use != device_code.code().end())
            warnings.push_back(
                {use->line, false, tr("nvcc knows {} only after #include <{}>", use->text, header.name)});
    }
    return warnings;
}

}  // namespace warplens
