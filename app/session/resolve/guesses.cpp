#include "session/resolve/guesses.h"

#include <algorithm>
#include <cmath>

#include "compiler/source/source_terms.h"
#include "core/limits.h"

namespace warplens {
namespace {

/// The axis that a name suggests: 0 for a width, 1 for a height, 2 for a depth.
std::optional<size_t> axis_named(std::string name) {
    name = lower_case(name.substr(name.find_last_of('.') + 1));
    const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
    if (name == "w" || name == "nx" || has("width") || has("col")) return 0;
    if (name == "h" || name == "ny" || name == "m" || has("height") || has("row")) return 1;
    if (name == "nz" || has("depth")) return 2;
    if (name == "n" || has("size") || has("count") || has("len") || has("num") || has("dim") || has("elem")) return 0;
    return std::nullopt;
}

/// The scene's positive whole numbers, widths first.
std::vector<std::pair<std::optional<size_t>, u64>> sizes_in(const LaunchSpec& spec) {
    std::vector<std::pair<std::optional<size_t>, u64>> sizes;
    for (const auto& [name, argument] : spec.arguments) {
        const auto* text = std::get_if<std::string>(&argument);
        if (text == nullptr || text->empty() || text->size() > 9 ||
            text->find_first_not_of("0123456789") != std::string::npos)
            continue;
        if (const u64 size = std::stoull(*text); size > 1) sizes.emplace_back(axis_named(name), size);
    }
    std::ranges::stable_sort(sizes, {}, [](const auto& size) { return size.first.value_or(3); });
    return sizes;
}

/// The value of `width` in the first `name[row * width + column]`, if that is one of the scene's numbers; otherwise 0.
u64 row_length_in_source(const std::string& name, const LaunchSpec& spec) {
    std::string text = spec.code.text;
    std::erase(text, ' ');
    for (size_t at = text.find(name + "["); at != std::string::npos; at = text.find(name + "[", at + 1)) {
        const std::string index = text.substr(at + name.size(), text.find(']', at) - at - name.size());
        const bool is_whole_name =
            at == 0 || (std::isalnum(static_cast<unsigned char>(text[at - 1])) == 0 && text[at - 1] != '_');
        for (const auto& [number, argument] : spec.arguments) {
            const auto* value = std::get_if<std::string>(&argument);
            const bool multiplies = index.find("*" + number + "+") != std::string::npos ||
                                    index.starts_with("[" + number + "*") || index.ends_with("*" + number);
            if (is_whole_name && multiplies && value != nullptr && index.find('+') != std::string::npos)
                return std::strtoull(value->c_str(), nullptr, 10);
        }
    }
    return 0;
}

struct Trial {
    u64 errors = 0;
    RunResult result;
};

Trial try_spec(LaunchSpec spec, Launcher& launcher, const std::stop_token& stop) {
    constexpr u64 threads_tried = 16384;
    constexpr u64 steps_tried = 100'000;
    spec.max_steps = steps_tried / spec.launch.block_warps();
    spec.reference.reset();
    const u64 blocks = threads_tried / warp_size / spec.launch.block_warps();
    Trial trial{.result = launcher.check(launcher.bind(spec), {stop}, blocks)};
    for (const Finding& finding : trial.result.report.findings)
        trial.errors += finding.severity == Severity::error && finding.kind != FindingKind::unwritten_output ? 1 : 0;
    return trial;
}

/// Grows guessed buffers to hold the accesses that ran past their ends. Returns whether any grew.
bool grow_to_fit(LaunchSpec& spec, const std::set<std::string>& sizes, const Trial& trial) {
    constexpr u64 largest_guess = u64{1} << 24;
    bool grown = false;
    for (const BadAccesses& bad : trial.result.maps.bad_accesses) {
        const Region& region = trial.result.bound().regions[bad.region];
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
void refuse_guessed_pointers(const Trial& trial, const std::set<std::string>& fills) {
    const auto wild = std::ranges::find(trial.result.maps.bad_accesses, 0U, &BadAccesses::region);
    for (const Parameter& parameter : trial.result.bound().parameters) {
        if (wild == trial.result.maps.bad_accesses.end() || parameter.value || !fills.contains(parameter.name))
            continue;
        throw InputError("line " + std::to_string(wild->line) + ": " + parameter.name +
                         " holds pointers, and warplens does not support pointers stored in a buffer");
    }
}

/// Cuts a grown buffer back to the last element that the trial touched.
void trim(LaunchSpec& spec, const std::string& name, const Trial& trial) {
    const size_t buffer = trial.result.bound().require_buffer(name);
    const auto reads =
        trial.result.maps.data[map_index(buffer, MapKind::reads)].as<ReadRecord>().subspan(margin_before);
    u64& count = std::get<BufferSpec>(spec.arguments.at(name)).shape.count;
    while (count > 1 && reads[count - 1].count == 0 && trial.result.maps.write_record(buffer, count - 1).count == 0)
        --count;
}

}  // namespace

u32 dimensions_used(const ptx::Kernel& kernel) {
    u32 dimensions = 1;
    for (const ptx::Instruction& instruction : kernel.code) {
        for (const ptx::Operand& operand : instruction.operands) {
            const bool is_index = operand.name.starts_with("%tid.") || operand.name.starts_with("%ctaid.");
            if (is_index && instruction.in_source)
                dimensions = std::max(dimensions, static_cast<u32>(operand.name.back() - 'x' + 1));
        }
    }
    return dimensions;
}

Dim3 guess_block(const ptx::Kernel& kernel) {
    // A shared tile is usually as large as the block, or a halo larger.
    const u32 dimensions = dimensions_used(kernel);
    for (const Region& region : kernel.regions) {
        const Shape& shape = region.shape;
        if (region.space != Space::shared || !region.is_array || shape.count < 8) continue;
        const auto side = static_cast<u32>(std::bit_floor(std::min<u64>(shape.rows(), 32)));
        if (dimensions == 2 && shape.columns > 0) return {side, side};
        if (dimensions == 1 && shape.columns > 0) return {side};
        if (dimensions == 1) return {static_cast<u32>(std::bit_floor(std::min<u64>(shape.count, 1024)))};
    }
    if (dimensions == 1) return {kernel.waits_for_lanes() ? warp_size : 8};
    return dimensions == 2 ? Dim3{4, 4} : Dim3{4, 4, 2};
}

std::string guess_number(const Parameter& parameter, const LaunchConfig& launch, u32 dimensions) {
    const Scalar type = parameter.value.value_or(Shape{}).type;
    const std::optional<size_t> axis = axis_named(parameter.name);
    if (is_float(type)) return "2";
    if (!axis || size_of(type) < 4) return parameter.name == "k" || parameter.name == "K" ? "8" : "1";
    const size_t along = *axis < dimensions ? *axis : 0;
    return std::to_string(std::min<u64>(u64{launch.grid[along]} * launch.block[along], 1U << 20));
}

Dim3 guess_grid(const LaunchSpec& spec, u32 dimensions) {
    std::array<u64, 3> extent{};
    for (const auto& [axis, size] : sizes_in(spec)) {
        if (axis && *axis < dimensions) extent.at(*axis) = std::max(extent.at(*axis), size);
    }
    for (const auto& [name, argument] : spec.arguments) {
        const auto* buffer = std::get_if<BufferSpec>(&argument);
        if (buffer == nullptr || extent[0] > 0) continue;
        const Shape& shape = buffer->shape;
        extent[0] = dimensions == 1 ? shape.count
                                    : (shape.columns > 0 ? shape.columns : static_cast<u64>(std::sqrt(shape.count)));
        if (dimensions > 1 && extent[0] > 0) extent[1] = shape.count / extent[0];
    }
    Dim3 grid;
    for (size_t axis = 0; axis < dimensions; ++axis) {
        const u64 size = extent.at(axis) > 0 ? extent.at(axis) : extent[0];
        grid[axis] = size == 0 ? 3 : static_cast<u32>(divide_up(size, std::max(spec.launch.block[axis], 1U)));
    }
    return grid;
}

void guess_shape(const std::string& name, BufferSpec& buffer, const LaunchSpec& spec, u32 dimensions) {
    Shape& shape = buffer.shape;
    if (shape.columns > 0 || buffer.skip > 0) return;
    auto sizes = sizes_in(spec);
    if (const u64 width = row_length_in_source(name, spec);
        width > 1 && shape.count > width && shape.count % width == 0 && shape.type != Scalar::u8) {
        shape.columns = width;
        return;
    }
    const u64 side = static_cast<u64>(std::llround(std::sqrt(shape.count)));
    if (dimensions > 1)
        sizes.insert(sizes.end(), {{{}, u64{spec.launch.grid.x} * spec.launch.block.x},
                                   {{}, u64{spec.launch.grid.y} * spec.launch.block.y},
                                   {{}, side}});
    for (const u32 channels : {1U, 3U, 4U}) {
        for (const auto& [width_axis, width] : sizes) {
            for (const auto& [height_axis, height] : sizes) {
                const bool plausible = dimensions > 1 || (width_axis == 0 && height_axis == 1);
                if (!plausible || width < 2 || width * height * channels != shape.count ||
                    (channels > 1 && (shape.type != Scalar::u8 || shape.channels > 1)))
                    continue;
                shape = {shape.type, shape.channels * channels, width * height, width};
                return;
            }
        }
    }
}

void refine_guesses(LaunchSpec& spec, const std::set<std::string>& sizes, const std::set<std::string>& fills,
                    Launcher& launcher, const std::stop_token& stop) {
    if ((sizes.empty() && fills.empty()) || launcher.bind(spec)->refusal) return;
    const LaunchSpec first_guess = spec;
    Trial trial = try_spec(spec, launcher, stop);
    refuse_guessed_pointers(trial, fills);
    constexpr int most_growth = 12;
    for (int round = 0; round < most_growth && grow_to_fit(spec, sizes, trial); ++round)
        trial = try_spec(spec, launcher, stop);
    for (const std::string& name : sizes) {
        if (spec.arguments.at(name) == first_guess.arguments.at(name)) continue;
        if (trial.result.maps.threads_run == spec.launch.threads()) trim(spec, name, trial);
        guess_shape(name, std::get<BufferSpec>(spec.arguments.at(name)), spec, spec.launch.block.rank());
    }

    // Guessed data may be used as indices, so these shrink towards values that fit any array, and then try all
    // different.
    struct Pattern {
        double start, step;
        u64 period;
    };
    u64 fewest = trial.errors;
    LaunchSpec candidate = spec;
    for (const Pattern pattern :
         {Pattern{0, 1, 10}, {0, 1, 2}, {0, 1, 0}, {'a', 1, 26}, {'A', 1, 26}, {1, 0, 0}, {0, 0, 0}}) {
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
        const u64 errors = try_spec(candidate, launcher, stop).errors;
        if (errors < fewest) spec = candidate;
        fewest = std::min(fewest, errors);
    }
}

std::string guess_position(const Code& code, const ptx::Kernel& kernel) {
    const SourceTerms source(code.text);
    std::string found;
    for (const Variable& variable : kernel.variables) {
        const std::string formula = filled_text(source.value_of(variable.line, variable.name, {}));
        if (formula.find("blockIdx.x") != std::string::npos && formula.find("threadIdx.x") != std::string::npos)
            return variable.name;
        if (found.empty() && formula.find("Idx.x") != std::string::npos) found = variable.name;
    }
    return found;
}

}  // namespace warplens
