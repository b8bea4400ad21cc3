#include "session/resolve/resolved_launch.h"

#include <ranges>

#include "core/inputs/notation.h"
#include "session/resolve/program_facts.h"
#include "session/resolve/refine_guesses.h"
#include "session/resolve/resolver.h"

namespace warplens {
namespace {

/// Two of the numbers that a program reads may have to agree, as the inner sizes of a matrix product do. So where the
/// guesses cause an overrun, each is tried equal to an earlier one. And a textbook's first tiled kernel is meant for
/// sizes that its tile divides.
ResolvedLaunch resolve_with_agreeing_inputs(const Document& document, Launcher& launcher, Strictness strictness,
                                            const std::stop_token& stop) {
    const auto resolve = [&](const host::GuessedInputs& inputs) {
        return resolve_with(inputs, document, launcher, strictness, stop);
    };
    const auto overruns = [&](const LaunchSpec& spec) {
        return !launcher.bind(spec)->refusal && !try_launch(spec, launcher, stop).maps.bad_accesses.empty();
    };
    ResolvedLaunch first = resolve(host::awkward_inputs);
    const size_t count = std::min(facts_of(spec_of(document).code)->inputs, host::awkward_inputs.size());
    const auto is_guessed_number = [&](const auto& entry) {
        return entry.second == Origin::guess &&
               std::holds_alternative<std::string>(first.spec.arguments.at(entry.first));
    };
    const std::vector<Region>& regions = launcher.kernels().get(first.spec.code, Build::traced)->flat.regions;
    const bool has_tiles = std::ranges::count(regions, Space::shared, &Region::space) > 0 &&
                           std::ranges::any_of(first.origins, is_guessed_number);
    if ((count < 2 && !has_tiles) || !overruns(first.spec)) return first;
    if (has_tiles) {
        if (ResolvedLaunch whole = resolve(whole_inputs); !overruns(whole.spec)) {
            whole.notes.push_back(
                tr("The guessed sizes fill whole blocks, since the kernel goes out of bounds with others."));
            return whole;
        }
    }
    for (size_t distance = 1; distance < count; ++distance) {
        for (size_t later = distance; later < count; ++later) {
            // A kernel that is given a width and a height, and no more, has swapped them.
            const Argument number = std::to_string(host::awkward_inputs.at(later));
            if (count < 4 && std::ranges::count(first.spec.arguments | std::views::values, number) > 0) continue;
            host::GuessedInputs inputs = host::awkward_inputs;
            inputs.at(later) = inputs.at(later - distance);
            if (ResolvedLaunch other = resolve(inputs); !overruns(other.spec)) return other;
        }
    }
    return first;
}

void choose_reference(ResolvedLaunch& resolved, const Document& document, Launcher& launcher, Strictness strictness) {
    Code code = spec_of(document).code;
    code.kernel = resolved.spec.code.kernel;
    resolved.references = references_in(code);
    if (document.reference.empty()) return;
    try {
        LaunchSpec compared = resolved.spec;
        set_own_reference(compared, code, document.reference);
        launcher.own_references().compiled(compared);
        resolved.spec = std::move(compared);
    } catch (const InputError& error) {
        if (strictness == Strictness::strict) throw;
        resolved.why_not_compared = error.message;
    }
}

/// The grid and the block are the program's, until their sliders are moved. A grid that is left open keeps its threads.
ResolvedLaunch resolve_opened(const Document& document) {
    const ProgramLaunch& launch = document.opened->launch;
    LaunchSpec spec{.code = code_of(document),
                    .launch = launch.config,
                    .schedule = document.schedule,
                    .max_steps = document.max_steps,
                    .recorded = launch.recorded};
    spec.code.kernel = launch.kernel;
    spec.code.text = launch.kernel_file == 0 ? document.text() : launch.recorded->kernel->device_text;
    if (!document.open_grid) spec.launch.grid = document.grid;
    if (!document.open_block) spec.launch.block = document.block;
    for (size_t axis = 0; axis < 3 && document.open_grid && spec.launch.block[axis] > 0; ++axis)
        spec.launch.grid[axis] = static_cast<u32>(
            divide_up(u64{launch.config.grid[axis]} * launch.config.block[axis], spec.launch.block[axis]));
    return {.spec = spec,
            .launch_origin = document.open_grid && document.open_block ? Origin::program : Origin::given,
            .notes = {tr("This is launch {} of the program's run, with the data that it had then.",
                         document.opened->number)}};
}

}  // namespace

ResolvedLaunch resolve_launch(const Document& document, Launcher& launcher, Strictness strictness,
                              const std::stop_token& stop) {
    if (!document.is_users() && !document.edited)
        return {.spec = spec_of(document), .cpu_loop = document.lesson()->cpu_loop};
    ResolvedLaunch resolved =
        document.opened ? resolve_opened(document) : resolve_with_agreeing_inputs(document, launcher, strictness, stop);
    if (document.is_users()) choose_reference(resolved, document, launcher, strictness);
    return resolved;
}

std::vector<std::string> describe_origins(const ResolvedLaunch& resolved) {
    constexpr EnumNames<Origin, 4> openings{
        {{Origin::photo, phrase("From the photo")},
         {Origin::program, phrase("From the program")},
         {Origin::guessed_fill, phrase("Sized by the program, with a guessed fill")},
         {Origin::guess, phrase("Guessed")}}};
    std::vector<std::string> sentences;
    for (const auto& [origin, opening] : openings) {
        std::vector<std::string> parts;
        if (resolved.launch_origin == origin) parts.push_back(tr("the launch"));
        for (const auto& [name, from] : resolved.origins) {
            if (from == origin)
                parts.push_back(name + "=" + abridged(format_argument(resolved.spec.arguments.at(name))));
        }
        if (!parts.empty()) sentences.push_back(fmt::format("{}: {}.", translated(opening), joined(parts, "; ")));
    }
    return sentences;
}

Document pinned(Document document, const ResolvedLaunch& resolved) {
    std::erase_if(document.arguments,
                  [&](const auto& entry) { return !resolved.spec.arguments.contains(entry.first); });
    for (const auto& [name, origin] : resolved.origins) {
        if (origin != Origin::given || document.is_users()) document.arguments[name] = resolved.spec.arguments.at(name);
        if (origin >= Origin::guessed_fill) document.guessed.insert(name);
    }
    if (!document.is_users()) return document;
    set_grid(document, resolved.spec.launch.grid);
    set_block(document, resolved.spec.launch.block);
    document.shared_bytes = resolved.spec.launch.shared_bytes;
    document.kernel = resolved.spec.code.kernel;
    return document;
}

}  // namespace warplens
