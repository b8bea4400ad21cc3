#include "compiler/nvcc_refusals.h"

namespace warplens {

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

}  // namespace warplens
