#include "compiler/kernel_cache.h"

#include <regex>
#include "base/files.h"
#include "compiler/nvcc_refusals.h"
#include "compiler/ptx/parser.h"
#include "compiler/source/device_code.h"
#include "compiler/source/shared_probes.h"
#include "compiler/source/source_set.h"
#include "compiler/source/tokens.h"
#include "compiler/source/unset_probes.h"
#include "platform/paths.h"

namespace warplens {
namespace {

/// Absent when the probes change nothing, or one does not fit.
std::optional<Compiled> compile_probed(Code& code, Code probed) try {
    if (probed == code) return std::nullopt;
    Compiled compiled = compile(probed, Build::traced);
    code = std::move(probed);
    return compiled;
} catch (const CompileError&) {
    return std::nullopt;
}

Compiled compile_with_probes(Code code) {
    Code probed = code;
    probed.text = add_shared_probes(code.text, ptx::shared_probe_prefix);
    for (auto& [name, header] : probed.headers) header = add_shared_probes(header, ptx::shared_probe_prefix);
    std::optional<Compiled> first = compile_probed(code, probed);
    // Errors quote the learner's own lines, with no probe in them.
    Compiled compiled = first ? std::move(*first) : compile(code, Build::traced);
    probed = code;
    probed.text = add_unset_probes(code.text, compiled.warnings);
    if (std::optional<Compiled> second = compile_probed(code, probed)) compiled.ptx = std::move(second->ptx);
    return compiled;
}

/// NVRTC's own words for these would not tell a learner what is wrong.
void refuse_by_name(const CompileError& error, const Code& program) {
    const std::vector<Token> tokens = tokenize(program.text);
    const auto line_has = [&](int line, std::string_view word) {
        return std::ranges::any_of(tokens,
                                   [&](const Token& it) { return it.line == line && it.text.starts_with(word); });
    };
    for (const Diagnostic& diagnostic : *error.diagnostics) {
        const std::string words = diagnostic.message;
        Message feature;
        if (words.starts_with("device-side kernel launch")) feature = tr("launches from the device");
        if (line_has(diagnostic.line, "tex1D") || line_has(diagnostic.line, "tex2D") ||
            line_has(diagnostic.line, "tex3D")) {
            if (std::regex_search(program.text, std::regex(R"(\btexture\s{0,4}<)")))
                feature = tr("texture references, which CUDA 12 removed. Use a texture object, in a whole program");
        }
        if (feature.empty()) continue;
        throw CompileError(tr("line {}: warplens does not support {}", diagnostic.line, feature),
                           {{diagnostic.line, true, tr("warplens does not support {}", feature)}});
    }
}

Message with_notes(Message message, const DeviceCode& device) {
    for (const Message& note : device.notes) message += "\n" + note;
    return message;
}

/// The compiler saw neither the host code nor the skipped headers, so what it calls undefined may be there.
CompileError with_explanations(const CompileError& error, const DeviceCode& device) {
    Message message = error.message;
    std::vector<Diagnostic> diagnostics = with_refused_calls(*error.diagnostics, device);
    for (Diagnostic& diagnostic : diagnostics) {
        const std::string words = diagnostic.message;
        const std::vector<std::string_view> parts = split(words, '"');
        if (parts.size() != 3 || parts[2] != " is undefined" || !device.host_names.contains(std::string(parts[1])))
            continue;
        diagnostic.message = tr(
            "{} belongs to the host: a kernel can use only what is marked __device__ or __constant__, or is a constant",
            parts[1]);
        message += tr("\nLine {}: {}.", diagnostic.line, diagnostic.message);
    }
    return {with_notes(message, device), diagnostics};
}

/// Lines count in the program's own file, so a kernel that lies in a header is charged to the line that includes it.
void charge_to_include(CompiledKernel& built, const Code& code) {
    std::vector<ptx::Instruction>& instructions = built.flat.code;
    if (code.headers.empty() || std::ranges::any_of(instructions, &ptx::Instruction::in_source)) return;
    const std::string name = built.flat.name.substr(0, built.flat.name.find('<'));
    const SourceSet sources(code);
    int line = 0;
    for (const Directive& directive : sources.files().back().outline.directives()) {
        const auto header = code.headers.find(directive.name == "include" ? included_name(directive) : "");
        if (header != code.headers.end() && (line == 0 || header->second.find(name) != std::string::npos))
            line = directive.line;
    }
    for (ptx::Instruction& instruction : instructions) instruction.line = line;
    built.notes.push_back(
        tr("{} lies in a header, so findings name line {}, which includes it. `warplens exec` names its own lines.",
           name, line));
}

CompiledKernel build_traced(const Code& code) {
    const DeviceCode device = extract_device_code(code);
    Compiled compiled;
    try {
        compiled = compile_with_probes(device.code);
    } catch (const CompileError& error) {
        refuse_by_name(error, code);
        throw with_explanations(error, device);
    }
    const ptx::Module module = parse_with_heap(compiled.ptx);
    const auto debug = std::make_shared<const ptx::DebugInfo>(ptx::read_debug_info(module));
    CompiledKernel built{.ptx = compiled.ptx,
                         .notes = device.notes,
                         .warnings = with_refused_calls(compiled.warnings, device),
                         .device_text = device.code.text};
    std::string symbol;
    try {
        symbol = ptx::find_kernel(module, *debug, compiled.lowered_name.empty() ? code.kernel : compiled.lowered_name);
    } catch (const InputError& error) {
        throw InputError(with_notes(error.message, device));  // The kernel may be in a header that was skipped.
    }
    built.flat = ptx::flatten(module, *debug, symbol, code.file_name);
    std::ranges::copy(host_constants_read(built.flat, device), std::back_inserter(built.warnings));
    built.return_lines = return_lines_of(code.text);
    charge_to_include(built, code);
    built.source = std::make_shared<KernelSource>(code, symbol, code.file_name, debug);
    return built;
}

/// One compile gives all of a file's kernels, apart from the instances of templates, which must be asked for.
Code whole_file(Code code) {
    if (code.kernel.find('<') == std::string::npos) code.kernel.clear();
    return code;
}

InputError lost_kernel(const KernelSource& source) {
    return InputError{tr("{} cannot be compiled apart from its program", source.debug->name_of(source.symbol))};
}

}  // namespace

ptx::Module parse_with_heap(const std::string& ptx) {
    static const std::string heap = read_file(platform::data_path("kernels/support/heap.ptx"));
    return ptx::parse(ptx + "\n" + heap);
}

std::set<int> return_lines_of(std::string_view source) {
    std::set<int> lines;
    for (const Token& token : tokenize(source)) {
        if (token.kind == TokenKind::word && token.text == "return") lines.insert(token.line);
    }
    return lines;
}

std::string support_ptx(const std::string& name) {
    return compile({.file_name = name, .text = read_file(platform::data_path("kernels/support/" + name))},
                   Build::support)
        .ptx;
}

KernelPtr KernelCache::get(const Code& code, Build build) {
    const KernelPtr traced = kernels_.get(code, 1, [&] { return build_traced(code); });
    return build == Build::traced ? traced : optimised(traced);
}

KernelPtr KernelCache::optimised(const KernelPtr& traced) try {
    if (!traced->source) throw InputError(tr("a library's kernels are not estimated"));
    return optimised_.get(traced, 1, [&] {
        const KernelSource& source = *traced->source;
        const Code code = whole_file(source.code);
        CompiledKernel built{source.optimised_ptx ? *source.optimised_ptx : *optimised_ptx_.get(code, 1, [&] {
            return compile(extract_device_code(code).code, Build::optimised).ptx;
        })};
        const ptx::Module module = parse_with_heap(built.ptx);
        if (!module.functions.contains(source.symbol)) throw lost_kernel(source);
        built.flat = ptx::flatten(module, *source.debug, source.symbol, source.file_name, source.placement);
        built.source = traced->source;
        return built;
    });
} catch (const CompileError&) {
    throw lost_kernel(*traced->source);
}

RegisterUse KernelCache::registers(const CompiledKernel& optimised, int capability) {
    if (const std::optional<RegisterUse>& known = optimised.source->registers) return *known;
    const Code code = whole_file(optimised.source->code);
    const auto counts = registers_.get({code, capability}, 1,
                                       [&] { return count_registers(extract_device_code(code).code, capability); });
    const auto found = counts->find(optimised.flat.symbol);
    if (found == counts->end()) throw lost_kernel(*optimised.source);
    return found->second;
}

}  // namespace warplens
