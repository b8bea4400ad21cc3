#include "session/resolve/guesses.h"

#include <cmath>

#include <regex>
#include "compiler/source/source_terms.h"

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

/// The launch's positive whole numbers, widths first.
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

/// The largest number that is named for each axis, or 0.
std::array<u64, 3> extent_named(const LaunchSpec& spec, u32 dimensions) {
    std::array<u64, 3> extent{};
    for (const auto& [axis, size] : sizes_in(spec)) {
        if (axis && *axis < dimensions) extent.at(*axis) = std::max(extent.at(*axis), size);
    }
    return extent;
}

/// The value of `width` in the first `name[row * width + column]`, if that is one of the launch's numbers; otherwise 0.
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

/// Whether the code indexes with `row * width + column`, in any order, and never scales the column. A transpose scales
/// both, and so does a kernel whose threads take several pixels each.
bool indexes_by(const std::string& column, const std::string& row, const std::string& source) {
    constexpr size_t longest_name = 80;  // std::regex needs stack for each letter.
    if (std::max(column.size(), row.size()) > longest_name) return false;
    std::string code;
    for (const Token& token : tokenize(source)) code += token.is_code() ? std::string(token.text) + " " : "";
    // Members such as blockIdx.x are not the variables of those names.
    code = std::regex_replace(code, std::regex(R"( \. )"), ".");
    const auto has = [&](const std::string& pattern) { return std::regex_search(code, std::regex(pattern)); };
    const std::string width = fmt::format(R"([\w.]{{1,{}}})", longest_name);
    const std::string rows = fmt::format(R"(({0} \* {1}|{1} \* {0}))", row, width);
    const std::string flat = fmt::format(R"(({0} \+ {1}|{1} \+ {0}))", rows, column);
    return has(R"([=\[] )" + flat + R"( [;\]])") && !has(fmt::format(R"( {0} (\*|< ?<|/) |\* {0} )", column)) &&
           !has("gridDim");
}

/// As in `__shared__ float tile[2 * N]`.
bool has_two_halves(const std::string& name, const std::string& source) {
    for (const std::string_view line : split(source, '\n')) {
        std::string text(line);
        std::erase(text, ' ');
        const size_t start = text.find(name + "[");
        if (text.find("__shared__") == std::string::npos || start == std::string::npos) continue;
        const std::string size = text.substr(start + name.size(), text.find(']', start) - start - name.size());
        return size.find('+') == std::string::npos && (size.starts_with("[2*") || size.ends_with("*2"));
    }
    return false;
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

Dim3 guess_block(const Code& code, const ptx::Kernel& kernel) {
    // A shared tile is usually as large as the block, or a halo larger, or twice as large.
    const u32 dimensions = dimensions_used(kernel);
    for (const Region& region : kernel.regions) {
        const Shape& shape = region.shape;
        if (region.space != Space::shared || !region.is_array || shape.count < 8) continue;
        const auto side = static_cast<u32>(std::bit_floor(std::min<u64>(shape.rows(), 32)));
        const auto square = static_cast<u32>(std::min<u64>(side, std::bit_floor(shape.columns)));
        if (dimensions == 2 && shape.columns > 0) return {square, square};
        const bool has_two_rows = shape.columns > 0 && shape.rows() == 2;
        if (dimensions == 1 && shape.columns > 0 && !has_two_rows) return {side};
        const u64 threads = has_two_rows || has_two_halves(region.name, code.text) ? shape.count / 2 : shape.count;
        if (dimensions == 1) return {static_cast<u32>(std::bit_floor(std::min<u64>(threads, max_block_threads)))};
    }
    if (dimensions == 1) return {kernel.waits_for_lanes() ? warp_size : 8};
    return dimensions == 2 ? Dim3{4, 4} : Dim3{4, 4, 2};
}

std::string guess_number(const Parameter& parameter, const LaunchConfig& launch, u32 dimensions) {
    const Scalar type = parameter.value.value_or(Shape{}).type;
    // The length of a matrix product's sums.
    const std::string name = lower_case(parameter.name);
    const bool is_inner = dimensions == 2 && (name == "k" || name.starts_with("inner") || name.starts_with("common"));
    const std::optional<size_t> axis = is_inner ? 0 : axis_named(parameter.name);
    if (is_float(type)) return "2";
    if (!axis || size_of(type) < 4) return name == "k" ? "8" : "1";
    const size_t along = *axis < dimensions ? *axis : 0;
    // One less than there are threads, so that a missing guard shows.
    const u64 threads = std::min<u64>(u64{launch.grid[along]} * launch.block[along], 1U << 20);
    return std::to_string(launch.block[along] > 1 && threads > 2 ? threads - 1 : threads);
}

std::optional<u64> elements_named(const LaunchSpec& spec, u32 dimensions) {
    const std::array<u64, 3> extent = extent_named(spec, dimensions);
    if (extent[0] == 0) return std::nullopt;
    double count = 1;
    for (size_t axis = 0; axis < dimensions; ++axis)
        count *= static_cast<double>(extent.at(axis) > 0 ? extent.at(axis) : extent[0]);
    return static_cast<u64>(std::min(count, 1e18));
}

std::vector<u64> likely_sizes(const LaunchSpec& spec) {
    constexpr u64 largest = u64{1} << 30;
    std::set<u64> sizes{1};
    for (int factors = 0; factors < 3; ++factors) {
        for (const u64 size : std::set(sizes)) {
            for (const auto& [axis, number] : sizes_in(spec)) sizes.insert(std::min(size * number, largest));
        }
    }
    return {sizes.begin(), sizes.end()};
}

Dim3 guess_grid(const LaunchSpec& spec, u32 dimensions) {
    std::array<u64, 3> extent = extent_named(spec, dimensions);
    // A number too large to be a side counts all the elements.
    constexpr double most_elements = 1 << 26;
    if (dimensions > 1 && extent[1] == 0 && std::pow(extent[0], dimensions) > most_elements)
        extent[0] = static_cast<u64>(std::ceil(std::pow(extent[0], 1.0 / dimensions)));
    for (const auto& [name, argument] : spec.arguments) {
        const auto* buffer = std::get_if<BufferSpec>(&argument);
        if (buffer == nullptr || extent[0] > 0) continue;
        const Shape& shape = buffer->shape;
        const u64 width = shape.columns > 0 ? shape.columns : static_cast<u64>(std::sqrt(shape.count));
        extent[0] = dimensions == 1 ? shape.count : width;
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
    // Where their names do not tell, the width is the number that the launch's own is nearest to.
    const i64 across = i64{spec.launch.grid.x} * spec.launch.block.x;
    std::ranges::stable_sort(sizes, {}, [&](const auto& size) {
        return std::pair(size.first.value_or(3), size.first ? 0 : std::abs(static_cast<i64>(size.second) - across));
    });
    const u64 side = static_cast<u64>(std::llround(std::sqrt(shape.count)));
    if (dimensions > 1)
        sizes.insert(sizes.end(), {{{}, u64{spec.launch.grid.x} * spec.launch.block.x},
                                   {{}, u64{spec.launch.grid.y} * spec.launch.block.y},
                                   {{}, side}});
    // The first width and height, perhaps with a pixel's channels, that multiply up to the buffer's size.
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

std::vector<std::string> guess_position(const Code& code, const ptx::Kernel& kernel) {
    const SourceTerms source(code.text);
    const auto first_made_of = [&](const std::vector<std::string_view>& parts) {
        const auto found = std::ranges::find_if(kernel.variables, [&](const Variable& variable) {
            const std::string formula = filled_text(source.value_of(variable.line, variable.name, {}));
            return std::ranges::all_of(parts,
                                       [&](std::string_view part) { return formula.find(part) != std::string::npos; });
        });
        return found == kernel.variables.end() ? "" : found->name;
    };
    const std::string x = first_made_of({"blockIdx.x", "threadIdx.x"});
    if (dimensions_used(kernel) == 1) return {x.empty() ? first_made_of({"Idx.x"}) : x};

    const std::string y = first_made_of({"blockIdx.y", "threadIdx.y"});
    if (dimensions_used(kernel) != 2 || x.empty() || y.empty()) return {};
    if (indexes_by(x, y, code.text)) return {x, y};
    if (indexes_by(y, x, code.text)) return {y, x};
    return {};
}

}  // namespace warplens
