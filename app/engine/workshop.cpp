#include "engine/workshop.h"

#include <fmt/format.h>

#include "compile/device_code.h"
#include "compile/shared_probes.h"
#include "compile/tokens.h"
#include "engine/binding.h"
#include "model/limits.h"
#include "model/words.h"
#include "platform/platform.h"
#include "ptx/parser.h"
#include "scene/inputs.h"
#include "system/files.h"

namespace warplens {
namespace {

Compiled compile_with_probes(const Code& code) {
    Code probed = code;
    probed.text = add_shared_probes(code.text, ptx::shared_probe_prefix);
    if (probed.text != code.text) {
        try {
            return compile(probed, Build::traced);
        } catch (const InputError&) {
            return compile(
                code,
                Build::traced);  // Either a probe did not fit, or the errors should quote the learner's own lines.
        }
    }
    return compile(code, Build::traced);
}

/// The compiler saw neither the host code nor the skipped headers, so what it calls undefined may be there.
CompileError with_explanations(const CompileError& error, const DeviceCode& device) {
    std::string message = error.what();
    std::vector<Diagnostic> diagnostics = *error.diagnostics;
    for (Diagnostic& diagnostic : diagnostics) {
        const std::vector<std::string_view> parts = split(diagnostic.message, '"');
        if (parts.size() != 3 || parts[2] != " is undefined" || !device.host_names.contains(std::string(parts[1])))
            continue;
        diagnostic.message = tr(
            "{} belongs to the host: a kernel can use only what is marked __device__ or __constant__, or is a constant",
            parts[1]);
        message += tr("\nLine {}: {}.", diagnostic.line, diagnostic.message);
    }
    for (const std::string& note : device.notes) message += "\n" + note;
    return {message, diagnostics};
}

BuiltKernel build_traced(const Code& code) {
    const DeviceCode device = extract_device_code(code);
    Compiled compiled;
    try {
        compiled = compile_with_probes(device.code);
    } catch (const CompileError& error) {
        throw with_explanations(error, device);
    }
    const ptx::Module module = ptx::parse(compiled.ptx);
    BuiltKernel built{compiled.ptx,    ptx::read_debug_info(module), nullptr, device.notes, compiled.warnings,
                      device.code.text};
    const std::string symbol =
        ptx::find_kernel(module, built.debug, compiled.lowered_name.empty() ? code.kernel : compiled.lowered_name);
    built.kernel = std::make_shared<ptx::Kernel>(ptx::flatten(module, built.debug, symbol, code.file_name));
    for (const Token& token : tokenize(code.text)) {
        if (token.kind == TokenKind::word && token.text == "return") built.return_lines.insert(token.line);
    }
    return built;
}

BuiltKernel build_optimised(const Code& code, const BuiltKernel& traced) {
    BuiltKernel built{compile(extract_device_code(code).code, Build::optimised).ptx, {}, nullptr};
    built.kernel = std::make_shared<ptx::Kernel>(
        ptx::flatten(ptx::parse(built.ptx), traced.debug, traced.kernel->symbol, code.file_name));
    return built;
}

}  // namespace

std::string support_ptx(const std::string& name) {
    return compile({.file_name = name, .text = read_file(platform::data_path("kernels/support/" + name))},
                   Build::support)
        .ptx;
}

const gpu::SupportCode& support_code() {
    static const gpu::SupportCode code{support_ptx("guards.cu"), support_ptx("totals.cu")};
    return code;
}

std::shared_ptr<const BuiltKernel> Workshop::build(const Code& code, Build build) {
    return kernels_.get({code, build}, 1, [&] {
        return build == Build::traced ? build_traced(code) : build_optimised(code, *this->build(code, Build::traced));
    });
}

std::shared_ptr<const host::Reading> Workshop::read(const Code& code) {
    return readings_.get(code, 1, [&] {
        require_within_limits(code);
        return host::read_program(code);
    });
}

std::shared_ptr<const Prepared> Workshop::prepare(const Scene& scene, Build build) {
    constexpr u64 least_cost = u64{4} << 20;  // Keeps the cache short while a slider sweeps through small sizes.
    const auto inputs = [&](const BufferSpec& spec) {
        return inputs_.get(spec, std::max(spec.shape.bytes(), least_cost), [&] { return make_input(spec); });
    };
    auto prepared = std::make_shared<Prepared>();
    prepared->built = this->build(scene.code, build);
    prepared->job = bind(*prepared->built->kernel, scene, inputs, build == Build::traced);
    prepared->job.return_lines = prepared->built->return_lines;
    if (build == Build::traced) prepared->program = emulator::decode(*prepared->built->kernel, prepared->job, false);
    return prepared;
}

}  // namespace warplens
