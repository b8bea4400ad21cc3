// Gives the findings of each launch to the program, and explains a launch that CUDA refuses.
#include <regex>

#include "backends/cuda/runtime_facts.h"
#include "base/text.h"
#include "core/finding.h"
#include "program/checks/check.h"
#include "program/launches/launch_runner.h"
#include "program/memory/array_shapes.h"

namespace warplens {
namespace {

/// An index seldom takes an access further than this from the pointer that it starts from.
constexpr u64 longest_index = u64{1} << 32;

/// Turns the findings of one launch into the program's, each by its cause in the host code where it has one.
class LaunchFindings {
public:
    LaunchFindings(const KernelRun& run, CheckContext& context)
        : site_(run.site),
          kernel_(run.kernel),
          result_(run.result),
          bound_(run.result.bound()),
          memory_(context.memory),
          flow_(context.flow),
          log_(context.log) {}

    void report();

private:
    [[nodiscard]] ProgramFinding adopt(const Finding& finding) const;
    [[nodiscard]] std::optional<AllocationId> allocation_of(u32 region) const;
    /// What the program passes for a parameter.
    [[nodiscard]] std::string argument_for(const Parameter& parameter) const;
    /// Whether the kernel goes through as many elements as the allocation has bytes.
    [[nodiscard]] bool takes_bytes_for_elements(const Finding& overrun, u64 bytes, u64 element_bytes) const;
    void report_bad_pointer(const Finding& finding);
    /// All races on one array between the lanes of one warp have one cause: the warp is taken to run in step.
    [[nodiscard]] bool have_one_cause(const Finding& one, const Finding& other) const;
    void report_ordinary(const Finding& finding);

    const CallSite& site_;
    const ProgramKernel& kernel_;
    const RunResult& result_;
    const BoundLaunch& bound_;
    ProgramMemory& memory_;
    DataFlow& flow_;
    FindingLog& log_;
};

std::optional<AllocationId> LaunchFindings::allocation_of(u32 region) const {
    return region >= bound_.first_allocation ? memory_.near(bound_.regions[region].address) : std::nullopt;
}

std::string LaunchFindings::argument_for(const Parameter& parameter) const {
    const std::string member = parameter.struct_name.empty() ? "" : parameter.name.substr(parameter.name.find('.'));
    const std::string given = site_.in_library ? "" : site_.argument(parameter.position);
    return given.empty() || given == "nullptr" || given == "NULL" || given == "0" ? parameter.name : given + member;
}

ProgramFinding LaunchFindings::adopt(const Finding& finding) const {
    ProgramFinding adopted{.kind = finding.kind,
                           .severity = finding.severity,
                           .line = site_.line,
                           .related = {site_.line},
                           .message = finding.message,
                           .fix = finding.fix};
    if (kernel_.in_library) {
        const std::string& name = bound_.regions[finding.region].name;
        const bool is_overrun = finding.kind == FindingKind::out_of_bounds;
        adopted.message = tr("A library's kernel, launched for {}, goes wrong: {}.", log_.name_of(site_.line),
                             name.empty() ? title_of(finding.kind) : tr("{} in {}", title_of(finding.kind), name));
        adopted.fix = is_overrun ? tr("Check the ranges and the counts that the call is given.")
                                 : tr("Check the data and the functions that the call is given.");
        return adopted;
    }
    if (finding.line() > 0) adopted.line = {kernel_.file, finding.line()};
    for (const ThreadAtLine& culprit : finding.culprits) adopted.related.push_back({kernel_.file, culprit.line});
    return adopted;
}

void LaunchFindings::report_bad_pointer(const Finding& finding) {
    ProgramFinding found = adopt(finding);
    const auto address = static_cast<u64>(finding.element.value_or(0));
    const Message uses = tr("{} on {}", bound_.kernel_name, log_.name_of(found.line));
    const Message ends = " " + tr("The launch ends with cudaErrorIllegalAddress.");
    const std::vector<SharedBytes>& arguments = bound_.spec.recorded->arguments;

    const Parameter* nearest = nullptr;
    for (const Parameter& parameter : bound_.parameters) {
        const u64 distance = address - value_of(parameter, arguments);
        if (!parameter.is_pointer || parameter.buffer != 0 || distance >= longest_index) continue;
        if (nearest == nullptr || distance < address - value_of(*nearest, arguments)) nearest = &parameter;
    }
    found.kind = FindingKind::bad_pointer;
    found.message = tr("{} uses the address {:#x}, which is in no array.", uses, address) + ends;
    if (nearest != nullptr && value_of(*nearest, arguments) == 0) {
        found.message = tr("{} uses {}, which is a null pointer.", uses, argument_for(*nearest)) + ends;
        log_.add_null_use(std::move(found));
        return;
    }
    if (nearest != nullptr) {
        found.kind = FindingKind::host_pointer_in_kernel;
        found.message = tr("The launch on {} passes {}, which is not the device's memory, and {} uses it as {}.",
                           log_.name_of(site_.line), argument_for(*nearest), uses, nearest->name) +
                        ends;
        found.fix = tr(
            "A kernel needs memory from cudaMalloc or cudaMallocManaged: copy the data there, and pass that pointer.");
        if (nearest->type_name.ends_with('&'))
            found.fix =
                tr("{} is a reference, so the kernel is given an address of the host's. Leave out the &, and pass it "
                   "by value.",
                   nearest->name);
        if (memory_.has_variable(argument_for(*nearest))) {
            found.message = tr("The launch on {0} passes {1}, but in host code that name is not the address of the "
                               "__device__ variable {1}.",
                               log_.name_of(site_.line), argument_for(*nearest)) +
                            ends;
            found.fix =
                tr("Use the variable in the kernel by its name, or pass the address from cudaGetSymbolAddress.");
        }
        found.related.push_back(std::exchange(found.line, site_.line));
    } else if (address >= longest_index) {
        constexpr u64 longest_row = u64{1} << 24;
        for (const Allocation& holder : bound_.spec.recorded->allocations) {
            if (!holder.contents || std::ranges::none_of(holder.contents->as<u64>(),
                                                         [&](u64 word) { return address - word < longest_row; }))
                continue;
            found.kind = FindingKind::host_pointer_in_kernel;
            found.message = tr("{} follows a pointer that is stored in {}, and that points into the host's memory.",
                               uses, holder.name) +
                            ends;
            found.fix =
                tr("A copy takes pointers along, but not what they point at. Copy that to the device too, and store "
                   "the device's pointers in {}.",
                   holder.name);
            found.related.push_back(flow_.last_filled_at(memory_.near(holder.address).value()));
        }
    }
    log_.add(std::move(found));
}

bool LaunchFindings::takes_bytes_for_elements(const Finding& overrun, u64 bytes, u64 element_bytes) const {
    if (element_bytes < 2) return false;
    std::set<u64> lengths{1};  // The kernel's numbers, and their products, such as a width times a height.
    for (const Parameter& parameter : bound_.parameters) {
        if (parameter.is_pointer) continue;
        const u64 number = value_of(parameter, bound_.spec.recorded->arguments);

        for (const u64 length : std::set(lengths)) {
            if (number > 0 && number <= bytes / length && bytes % (length * number) == 0)
                lengths.insert(length * number);
        }
    }
    const u64 missing = bytes - bytes / element_bytes;
    if (lengths.contains(bytes)) return overrun.count >= missing;
    // The length is a constant, unless the kernel is told the true one.
    return overrun.count % missing == 0 && !lengths.contains(bytes / element_bytes);
}

bool LaunchFindings::have_one_cause(const Finding& one, const Finding& other) const {
    const auto is_within_warp = [&](const Finding& race) {
        const LaunchConfig& launch = bound_.launch();
        const auto warp_of = [&](const ThreadAtLine& it) {
            return std::pair(launch.block_of(it.thread), launch.rank_of(it.thread) / warp_size);
        };
        return race.kind == FindingKind::race && warp_of(race.culprits.front()) == warp_of(race.culprits.back());
    };
    return &one == &other || (one.region == other.region && is_within_warp(one) && is_within_warp(other));
}

void LaunchFindings::report_ordinary(const Finding& finding) {
    const std::optional<AllocationId> id = allocation_of(finding.region);
    const Region& region = bound_.regions[finding.region];
    ProgramFinding found = adopt(finding);
    std::set<int> other_lines;
    for (const Finding& other : result_.report.findings) {
        if (!have_one_cause(finding, other)) continue;
        if (&other < &finding) return;
        for (const ThreadAtLine& culprit : other.culprits) other_lines.insert(culprit.line);
    }
    for (const ThreadAtLine& culprit : finding.culprits) other_lines.erase(culprit.line);
    for (const int line : other_lines) found.related.push_back({kernel_.file, line});
    if (!other_lines.empty())
        found.message +=
            " " + tr("The same goes for other lines from {} to {}.", *other_lines.begin(), *other_lines.rbegin());
    if (finding.kind == FindingKind::uninitialized_read && id) {
        // A library may load more than it uses, but has no reason to read an array that is wholly unset.
        if (log_.is_explained(*id) ||
            (kernel_.in_library &&
             (region.contents || result_.maps.totals[bound_.buffer_of(finding.region).value()].writes > 0)))
            return;
        return flow_.report_unset_read(*id, finding.element.value_or(0) * region.shape.element_bytes(), found);
    }
    if (kernel_.in_library && finding.kind != FindingKind::out_of_bounds && finding.kind != FindingKind::step_limit &&
        finding.kind != FindingKind::assertion && finding.kind != FindingKind::misaligned) {
        return;
    }
    if (finding.kind == FindingKind::out_of_bounds && id) {
        if (log_.is_explained(*id)) return;
        found.related.push_back(memory_.record(*id).allocated_at);
        const AllocationRecord& record = memory_.record(*id);
        const auto parameter = std::ranges::find(bound_.parameters, finding.region, &Parameter::buffer);
        if (parameter != bound_.parameters.end() && parameter->pointee_bytes > sizeof(void*) &&
            std::regex_search(record.size_text, std::regex(R"(sizeof ?\([\w: ]{1,80}\* ?\))"))) {
            found.fix = tr("{} takes the size of a pointer, but each element has {}: leave out the *.",
                           capitalised(log_.name_of(record.allocated_at)), counted(parameter->pointee_bytes, "byte"));
        }
        const u64 size = parameter != bound_.parameters.end() ? parameter->pointee_bytes : region.shape.element_bytes();
        if (takes_bytes_for_elements(finding, record.bytes, size) &&
            flow_.explain_overrun(*id, record.bytes * size, found))
            return;
    }
    if (finding.kind == FindingKind::race && id &&
        std::ranges::count(bound_.parameters, finding.region, &Parameter::buffer) > 1)
        found.fix = tr("The launch on {} passes {} twice. Give the kernel a second array to write to.",
                       log_.name_of(site_.line), region.name);
    log_.add(std::move(found), id);
}

void LaunchFindings::report() {
    // A fault that ends the launch is the one cause: the emulator went on past it, where a GPU would not.
    if (const Finding* finding = illegal_access(result_, memory_)) {
        const std::optional<AllocationId> id = allocation_of(finding->region);
        return id ? log_.add_use_after_free(bound_.kernel_name, site_.line, *id, adopt(*finding).line)
                  : report_bad_pointer(*finding);
    }
    for (const Finding& finding : result_.report.findings) report_ordinary(finding);
    for (const auto& [line, message] : result_.report.format_warnings)
        log_.add({.kind = FindingKind::compiler_warning,
                  .severity = Severity::warning,
                  .line = {kernel_.file, line},
                  .message = message});
}

class LaunchCheck final : public Check {
public:
    using Check::Check;

    void launch_refused(const CallSite& site, const LaunchRefusal& refusal,
                        const std::vector<Allocation>& given) override {
        log_.add({.kind = FindingKind::invalid_launch,
                  .line = site.line,
                  .message = tr("CUDA refuses the launch on {}: {}. The error is {}.", log_.name_of(site.line),
                                refusal.reason, gpu::error_name(static_cast<int>(refusal.error))),
                  .fix = refusal.fix + tr(" A refused launch is silent unless the program calls cudaGetLastError().")});
        for (const Allocation& allocation : given) log_.explain(memory_.near(allocation.address).value());
    }

    void kernel_ran(const KernelRun& run) override {
        const RunResult& result = run.result;
        const auto is_fault = [&](const Finding& it) {
            return it.severity == Severity::error &&
                   (it.kind != FindingKind::uninitialized_read || it.region < result.bound().first_allocation);
        };
        const bool is_faulty = std::ranges::any_of(result.report.findings, is_fault);
        context_.unset.begin_launch(run.footprints, is_faulty || !result.report.output.empty());
        LaunchFindings(run, context_).report();
        context_.end_launch(run.footprints, is_faulty && !run.kernel.in_library);
        if (run.fault != CudaCode::success) log_.close();
    }

    void kernel_repeated(const CallSite& /*site*/, const ProgramKernel& /*kernel*/,
                         const LaunchOutcome& outcome) override {
        context_.unset.begin_launch(outcome.footprints, !outcome.output.empty());
        context_.end_launch(outcome.footprints, false);
    }

    void kernel_checked_late(const KernelRun& run) override { LaunchFindings(run, context_).report(); }
};

}  // namespace

extern const CheckMaker launch_check = make_check<LaunchCheck>;

}  // namespace warplens
