#include "backends/own_references.h"

#include "analysis/values/own_reference_check.h"
#include "backends/binding.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// The launch's own arguments and arrays, for the code that calls its reference.
RecordedLaunch inputs_for(const BoundLaunch& bound, const KernelPtr& reference) {
    const size_t count = bound.parameters.empty() ? 0 : bound.parameters.back().position + 1;
    RecordedLaunch inputs{reference, std::vector<SharedBytes>(2 * count)};
    for (const Parameter& parameter : bound.parameters) {
        const SharedBytes& argument = inputs.arguments[parameter.position] = bound.regions[parameter.storage].contents;
        Bytes length(sizeof(u64));
        if (const Region& array = bound.regions[parameter.buffer]; parameter.is_pointer && parameter.buffer != 0)
            store_bits(
                length.data(),
                array.address + array.shape.bytes() - load_bits(argument->data() + parameter.offset, sizeof(u64)),
                sizeof(u64));
        inputs.arguments[count + parameter.position] = std::make_shared<Bytes>(std::move(length));
    }
    for (const Region& region : std::span(bound.regions).subspan(bound.first_allocation)) {
        inputs.allocations.push_back({.name = region.name,
                                      .shape = region.shape,
                                      .contents = region.contents,
                                      .set_bytes = region.set_bytes,
                                      .space = region.space,
                                      .is_internal = !region.is_buffer,
                                      .holds_structs = region.holds_structs,
                                      .address = region.address,
                                      .reach = region.reach});
    }
    if (bound.spec.recorded) inputs.most_shared_bytes = bound.spec.recorded->most_shared_bytes;
    return inputs;
}

/// The reference has __constant__ and __device__ variables of its own, which get the launch's values.
void copy_variables(const BoundLaunch& from, BoundLaunch& to) {
    for (u32 index = 0; index < to.first_allocation; ++index) {
        Region& variable = to.regions[index];
        const auto same = std::ranges::find(from.regions, variable.name, &Region::name);
        if (!variable.is_buffer) continue;
        if (same != from.regions.end() && same->contents && same->shape.bytes() == variable.shape.bytes())
            variable.contents = same->contents;
        to.buffers.push_back(index);
    }
}

/// A kernel may be written for one size of block, and nothing says how many blocks it wants. So these are tried.
std::vector<LaunchConfig> launches_to_try(const RunResult& result, const OwnReference& reference, u32 dimensions) {
    if (!reference.is_kernel) return {LaunchConfig{}};
    const BoundLaunch& bound = result.bound();
    Shape largest;
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        if (result.maps.totals[buffer].writes > 0 && bound.buffer(buffer).shape.count > largest.count)
            largest = bound.buffer(buffer).shape;
    }
    const auto covering = [&](LaunchConfig launch) {
        const u64 side =
            dimensions == 1 || largest.columns == 0 ? largest.count : std::max(largest.columns, largest.rows());
        const auto blocks = [&](u32 threads) {
            return static_cast<u32>(divide_up(std::max<u64>(side, 1), std::max(threads, 1U)));
        };
        launch.grid = {blocks(launch.block.x), dimensions > 1 && largest.columns > 0 ? blocks(launch.block.y) : 1};
        return launch;
    };
    std::vector<LaunchConfig> launches;
    if (reference.launch) launches = {*reference.launch, covering(*reference.launch)};
    launches.insert(launches.end(), {bound.launch(), covering({.block = dimensions == 1 ? Dim3{256} : Dim3{16, 16},
                                                               .shared_bytes = bound.launch().shared_bytes})});
    return launches;
}

/// What keeps a reference's results from counting. Null for nothing.
const Finding* fault_in(const RunResult& reference) {
    const auto found = std::ranges::find_if(reference.report.findings, [](const Finding& it) {
        return it.severity == Severity::error && it.kind != FindingKind::unwritten_output && !is_about_values(it.kind);
    });
    return found == reference.report.findings.end() ? nullptr : &*found;
}

/// The elements that it writes, and those of the arrays that it writes in.
std::pair<u64, u64> elements_written(const RunResult& reference) {
    std::pair<u64, u64> elements;
    for (size_t buffer = 0; buffer < reference.maps.totals.size(); ++buffer) {
        elements.first += reference.maps.totals[buffer].written;
        if (reference.maps.totals[buffer].written > 0) elements.second += reference.bound().buffer(buffer).shape.count;
    }
    return elements;
}

}  // namespace

KernelPtr OwnReferences::compiled(const LaunchSpec& spec) try {
    return kernels_.get(spec.reference.value(), Build::traced);
} catch (const CompileError& error) {
    const auto first = std::ranges::find_if(*error.diagnostics, &Diagnostic::is_error);
    if (first == error.diagnostics->end()) throw;
    const Message place = first->line > 0 && first->line < std::ranges::count(spec.reference.value().text, '\n')
                              ? tr("line {}", first->line) + ": "
                              : Message();
    throw InputError(tr("{} cannot run in the emulator, which has only the part of C++ that kernels have: {}",
                        spec.own_reference.value().name, place + first->message));
}

std::shared_ptr<const RunResult> OwnReferences::run(const BoundLaunch& bound, const LaunchConfig& launch,
                                                    const std::stop_token& stop) {
    // One thread does all of a function's work.
    constexpr u64 function_steps = u64{1} << 32;
    const bool is_kernel = bound.spec.own_reference.value().is_kernel;
    const auto recorded = std::make_shared<const RecordedLaunch>(inputs_for(bound, compiled(bound.spec)));
    Inputs inputs{recorded->kernel, {}, {}, launch};
    for (const SharedBytes& argument : recorded->arguments)
        std::ranges::copy(argument->as<u8>(), std::back_inserter(std::get<1>(inputs)));
    for (const u32 region : bound.buffers)
        std::get<2>(inputs).emplace_back(bound.regions[region].contents, bound.regions[region].shape);
    return results_.get(inputs, 1, [&] {
        DeviceMemory unused;
        const LaunchSpec spec{
            .launch = launch, .max_steps = is_kernel ? bound.spec.max_steps : function_steps, .recorded = recorded};
        BoundLaunch reference = bind_launch(recorded->kernel, spec, unused, {}, false);
        copy_variables(bound, reference);
        return emulator::check(
            std::make_shared<BoundLaunch>(std::move(reference)),
            {.coverage = is_kernel ? Coverage::sample : Coverage::none, .stop = stop, .is_drawn = false});
    });
}

void OwnReferences::compare(RunResult& result, const std::stop_token& stop) {
    const BoundLaunch& bound = result.bound();
    const OwnReference& reference = bound.spec.own_reference.value();
    std::shared_ptr<const RunResult> best;
    for (const LaunchConfig& launch :
         launches_to_try(result, reference, compiled(bound.spec)->flat.dimensions_used())) {
        const std::shared_ptr<const RunResult> tried = run(bound, launch, stop);
        const bool is_sound = fault_in(*tried) == nullptr;
        if (!best || (is_sound &&
                      (fault_in(*best) != nullptr || elements_written(*tried).first > elements_written(*best).first)))
            best = tried;
        if (const auto [written, all] = elements_written(*tried); is_sound && written == all && all > 0) break;
    }
    if (const Finding* fault = fault_in(*best)) {
        result.report.comparison = tr("Nothing was compared, since {} has a fault of its own with these inputs. {}",
                                      reference.name, fault->message);
        result.report.unchecked = tr("the values were not compared with {}", reference.name);
        return;
    }
    compare_with_own_reference(result, *best, [&](const BoundLaunch& launch, size_t buffer) {
        return emulator::precise_values(launch, buffer, stop);
    });
}

}  // namespace warplens
