#include "backends/own_references.h"

#include <cmath>
#include "analysis/values/own_reference_check.h"
#include "backends/binding.h"
#include "backends/emulator/emulator_backend.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// The launch's own arguments and arrays, for the code that calls its reference.
RecordedLaunch inputs_for(const BoundLaunch& bound, const KernelPtr& reference, const std::map<size_t, i64>& numbers) {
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
        if (!numbers.contains(parameter.position)) continue;
        Bytes number(argument->size());
        store_bits(number.data(), static_cast<u64>(numbers.at(parameter.position)), number.size());
        inputs.arguments[parameter.position] = std::make_shared<Bytes>(std::move(number));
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
    if (bound.spec.recorded) inputs.rules.most_shared_bytes = bound.spec.recorded->rules.most_shared_bytes;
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

/// Each order of the numbers whose names do not say which is which, as (M, N, K) and (hA, wA, wB). The first is theirs.
std::vector<std::map<size_t, i64>> orders_to_try(const BoundLaunch& bound) {
    constexpr size_t most_numbers = 4;
    const std::map<size_t, std::string>& unsure = bound.spec.own_reference.value().unsure_numbers;
    std::vector<std::pair<size_t, i64>> given;
    for (const Parameter& parameter : bound.parameters) {
        if (!unsure.contains(parameter.position) || !parameter.value || unsure.size() > most_numbers) continue;
        const auto value =
            static_cast<i64>(number_at(parameter.value->type, bound.regions[parameter.storage].contents->data()));
        given.emplace_back(parameter.position, value);
    }
    std::vector<std::map<size_t, i64>> orders;
    std::vector<std::pair<size_t, i64>> moved = given;
    do {
        std::map<size_t, i64> order;
        for (size_t index = 0; index < given.size(); ++index) order[given[index].first] = moved[index].second;
        if (std::ranges::count(orders, order) == 0) orders.push_back(order);
    } while (std::ranges::next_permutation(moved).found);
    return orders;
}

/// What keeps a reference's results from counting. Null for nothing.
const Finding* fault_in(const RunResult& reference) {
    const auto found = std::ranges::find_if(reference.report.findings, &Finding::spoils_values);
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

std::shared_ptr<const RunResult> OwnReferences::run(const BoundLaunch& bound, const Numbers& numbers,
                                                    const LaunchConfig& launch, const std::stop_token& stop) {
    // One thread does all of a function's work.
    constexpr u64 function_steps = u64{1} << 32;
    const bool is_kernel = bound.spec.own_reference.value().is_kernel;
    const auto recorded = std::make_shared<const RecordedLaunch>(inputs_for(bound, compiled(bound.spec), numbers));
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

std::shared_ptr<const RunResult> OwnReferences::best_run(const RunResult& result, const Numbers& numbers,
                                                         const std::stop_token& stop) {
    const BoundLaunch& bound = result.bound();
    std::shared_ptr<const RunResult> best;
    for (const LaunchConfig& launch :
         launches_to_try(result, bound.spec.own_reference.value(), compiled(bound.spec)->flat.dimensions_used())) {
        const std::shared_ptr<const RunResult> tried = run(bound, numbers, launch, stop);
        const bool is_sound = fault_in(*tried) == nullptr;
        if (!best || (is_sound &&
                      (fault_in(*best) != nullptr || elements_written(*tried).first > elements_written(*best).first)))
            best = tried;
        if (const auto [written, all] = elements_written(*tried); is_sound && written == all && all > 0) break;
    }
    return best;
}

void OwnReferences::compare(RunResult& result, const std::stop_token& stop) {
    const OwnReference& reference = result.bound().spec.own_reference.value();
    const CheckReport unjudged = result.report;
    const std::vector<Numbers> orders = orders_to_try(result.bound());
    CheckReport best;
    double least_wrong = HUGE_VAL;
    for (const Numbers& numbers : orders) {
        result.report = unjudged;
        const std::shared_ptr<const RunResult> run = best_run(result, numbers, stop);
        const Finding* const fault = fault_in(*run);
        if (fault == nullptr) {
            compare_with_own_reference(result, *run, [&](const BoundLaunch& launch, size_t buffer) {
                return emulator::precise_values(launch, buffer, stop);
            });
        }
        double share_wrong = 2;
        if (result.report.is_compared) {
            share_wrong =
                std::min(1.0, static_cast<double>(total_count(result.report.findings, FindingKind::wrong_result)) /
                                  static_cast<double>(elements_written(*run).first));
        } else {
            result.report.unchecked = tr("the values were not compared with {}", reference.name);
            result.report.comparison =
                fault == nullptr ? tr("{} writes nothing here, so nothing was compared.", reference.name)
                                 : tr("Nothing was compared, since {} has a fault of its own with these inputs. {}",
                                      reference.name, fault->message);
        }
        std::vector<std::string> given;
        for (const auto& [place, value] : numbers)
            given.push_back(fmt::format("{} = {}", reference.unsure_numbers.at(place), value));
        if (orders.size() > 1) result.report.comparison += " " + tr("It was given {}.", joined(given, ", "));
        if (share_wrong < least_wrong) best = std::move(result.report);
        least_wrong = std::min(least_wrong, share_wrong);
        if (least_wrong == 0) break;
    }
    result.report = std::move(best);
}

}  // namespace warplens
