#include "session/resolve/refine_guesses.h"
#include "core/finding.h"
#include "session/resolve/guesses.h"

namespace warplens {
namespace {

/// The errors, and the warnings that other values might not give. To write nothing at all counts as one.
u64 faults_in(const RunResult& trial) {
    return static_cast<u64>(std::ranges::none_of(trial.maps.totals, &BufferTotals::writes) &&
                            trial.report.output.empty()) +
           std::ranges::count_if(trial.report.findings, [](const Finding& it) {
               return (it.severity == Severity::error && it.kind != FindingKind::unwritten_output) ||
                      is_about_values(it.kind);
           });
}

/// Grows guessed buffers for the next trial, which then shows how far the kernel reaches. Returns whether any grew.
bool grow_to_fit(LaunchSpec& spec, const std::set<std::string>& sizes, const RunResult& trial) {
    constexpr u64 largest_guess = u64{1} << 24;
    bool grown = false;
    for (const BadAccesses& bad : trial.maps.bad_accesses) {
        const Region& region = trial.bound().regions[bad.region];
        if (bad.misaligned || bad.offset < 0 || !region.is_buffer || !sizes.contains(region.name)) continue;
        Shape& shape = std::get<BufferSpec>(spec.arguments.at(region.name)).shape;
        const u64 needed =
            std::max<u64>(static_cast<u64>(bad.offset) / shape.element_bytes() + 1, region.shape.count * 2);
        if (needed > largest_guess || needed <= shape.count) continue;
        shape.count = needed;
        shape.columns = 0;
        grown = true;
    }
    return grown;
}

/// No fill can stand in for pointers, so a kernel that follows one out of a guessed buffer cannot be run truthfully.
void refuse_guessed_pointers(const RunResult& trial, const std::set<std::string>& fills) {
    const auto wild = std::ranges::find(trial.maps.bad_accesses, 0U, &BadAccesses::region);
    if (wild == trial.maps.bad_accesses.end()) return;
    for (const Parameter& parameter : trial.bound().parameters) {
        if (parameter.value || !fills.contains(parameter.name)) continue;
        throw InputError(
            tr("line {}: {} holds pointers, which only the host code can set. Run the whole program, with `warplens "
               "exec` or Run program",
               wild->line, parameter.name));
    }
}

/// A kernel that goes far past a guessed size shows that the array has another shape. One that goes a little past it,
/// or no further than its spare threads take it, has an overrun, which the guess must not cover.
u64 second_guess(u64 first, u64 reach, const LaunchSpec& spec) {
    const std::vector<u64> likely = likely_sizes(spec);
    if (std::ranges::binary_search(likely, reach)) return reach;
    const bool has_numbers = likely.size() > 1;
    if (2 * reach < 3 * first || (has_numbers && reach <= spec.launch.threads() + 1)) return first;
    // The nearest likely size, with up to four values an element.
    u64 nearest = 0;
    const auto distance = [&](u64 size) { return std::max(size, reach) - std::min(size, reach); };
    for (const u64 channels : {1, 2, 3, 4}) {
        for (const u64 size : likely) {
            if (distance(size * channels) < distance(nearest)) nearest = size * channels;
        }
    }
    return has_numbers && 4 * distance(nearest) <= reach ? nearest : 0;
}

}  // namespace

RunResult try_launch(LaunchSpec spec, Launcher& launcher, const std::stop_token& stop) {
    constexpr u64 threads_tried = 16384;
    constexpr u64 steps_tried = 100'000;
    spec.max_steps = steps_tried / spec.launch.block_warps();
    spec.reference.reset();
    spec.expected.reset();
    const u64 blocks = threads_tried / warp_size / spec.launch.block_warps();
    return launcher.run(spec, {.goal = Goal::checks, .first_blocks = blocks, .stop = stop});
}

u64 reach_of(const std::string& name, const RunResult& trial) {
    const size_t buffer = trial.bound().require_buffer(name);
    u64 reach = 1;
    for (const BitSet* used : {&trial.maps.used[buffer].read, &trial.maps.used[buffer].written})
        used->for_runs([&](u64 /*first*/, u64 end) { reach = std::max(reach, end); });
    return reach;
}

void refine_guesses(LaunchSpec& spec, const std::set<std::string>& sizes, const std::set<std::string>& fills,
                    Launcher& launcher, const std::stop_token& stop) {
    if ((sizes.empty() && fills.empty()) || launcher.bind(spec)->refusal) return;
    const LaunchSpec first_guess = spec;
    RunResult trial = try_launch(spec, launcher, stop);
    refuse_guessed_pointers(trial, fills);
    constexpr int most_growth = 12;
    for (int round = 0; round < most_growth && grow_to_fit(spec, sizes, trial); ++round)
        trial = try_launch(spec, launcher, stop);
    const LaunchSpec grown = spec;
    for (const std::string& name : sizes) {
        auto& buffer = std::get<BufferSpec>(spec.arguments.at(name));
        const auto& first = std::get<BufferSpec>(first_guess.arguments.at(name));
        if (buffer == first) continue;
        const u64 reach = reach_of(name, trial);
        const u64 count = second_guess(first.shape.count, reach, spec);
        // A sample of the blocks may not reach as far as all of them do.
        if (count > 0 || trial.maps.threads_run == spec.launch.threads())
            buffer.shape.count = count > 0 ? count : reach;
        if (count == first.shape.count) buffer = first;
        guess_shape(name, buffer, spec, trial.bound().kernel->flat);
    }
    if (spec != grown) trial = try_launch(spec, launcher, stop);

    // Guessed data may be used as indices or as text, so these fills are tried until one causes no error.
    struct Pattern {
        double start, step;
        u64 period;
    };
    u64 fewest = faults_in(trial);
    LaunchSpec candidate = spec;
    for (const Pattern pattern :
         {Pattern{0, 1, 10}, {1, 1, 9}, {0, 1, 2}, {0, 1, 0}, {'a', 1, 26}, {'A', 1, 26}, {1, 0, 0}, {0, 0, 0}}) {
        if (fewest == 0 || fills.empty()) return;
        for (const std::string& name : fills) {
            auto& buffer = std::get<BufferSpec>(candidate.arguments.at(name));
            buffer = {.shape = buffer.shape,
                      .fill = Fill::sequence,
                      .start = pattern.start,
                      .step = pattern.step,
                      .period = pattern.period,
                      .skip = buffer.skip};
        }
        const u64 faults = faults_in(try_launch(candidate, launcher, stop));
        if (faults < fewest) spec = candidate;
        fewest = std::min(fewest, faults);
    }
}

}  // namespace warplens
