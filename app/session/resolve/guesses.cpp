#include "session/resolve/guesses.h"

#include <cmath>

#include <regex>
#include "analysis/row_length.h"
#include "compiler/source/source_terms.h"
#include "core/measure.h"

namespace warplens {
namespace {

/// 0 for a width or a count, 1 for a height, 2 for a depth.
std::optional<size_t> axis_named(const std::string& name) {
    const std::optional<Measure> measure = measure_named(name);
    if (!measure || measure == Measure::channels) return std::nullopt;
    return measure == Measure::count ? 0 : static_cast<size_t>(*measure);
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

std::map<std::string, Indexing> indexing_in(const LaunchSpec& spec, const ptx::Kernel& kernel) {
    std::map<std::string, i64> numbers;
    for (const auto& [name, argument] : spec.arguments) {
        if (const auto* text = std::get_if<std::string>(&argument))
            numbers[name] = std::strtoll(text->c_str(), nullptr, 10);
    }
    return indexing_of(kernel, spec.launch, numbers);
}

/// The axis of threads that goes along the rows of the arrays. Absent if they disagree, as in a transpose, or if a
/// thread takes several elements.
std::optional<size_t> axis_along_rows(const LaunchSpec& spec, const ptx::Kernel& kernel) {
    std::set<size_t> axes;
    bool takes_one_element = false;
    for (const auto& [name, indexing] : indexing_in(spec, kernel)) {
        const auto [x, y] = indexing.thread_strides;
        if (x == 0 || y == 0 || x == y) continue;
        axes.insert(x < y ? 0 : 1);
        const u64 size = std::ranges::find(kernel.parameters, name, &Parameter::name)->pointee_bytes;
        takes_one_element |= std::min(x, y) == size || (size == 1 && (std::min(x, y) == 3 || std::min(x, y) == 4));
    }
    const bool strides_by_grid = std::ranges::any_of(kernel.code, [](const ptx::Instruction& it) {
        return it.operands.size() == 2 && it.operands[1].name.starts_with("%nctaid");
    });
    return axes.size() == 1 && takes_one_element && !strides_by_grid ? std::optional(*axes.begin()) : std::nullopt;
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

Dim3 guess_block(const Code& code, const ptx::Kernel& kernel, bool is_large) {
    // As in the first kernels of a tutorial: add<<<1, 1>>>, and then add<<<N, 1>>>.
    if (!kernel.reads_special("%tid") && !kernel.reads_special("%laneid") && !kernel.has_atomics()) return {1};

    // A shared tile is usually as large as the block, or a halo larger, or twice as large.
    const u32 dimensions = kernel.dimensions_used();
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
    if (is_large && dimensions < 3) return dimensions == 1 ? Dim3{256} : Dim3{16, 16};
    if (dimensions == 1) return {kernel.waits_for_lanes() ? warp_size : 8};
    return dimensions == 2 ? Dim3{4, 4} : Dim3{4, 4, 2};
}

std::string guess_number(const Parameter& parameter, const LaunchConfig& launch, u32 dimensions, bool is_awkward) {
    const Scalar type = parameter.value.value_or(Shape{}).type;
    // The length of a matrix product's sums.
    const std::string name = lower_case(parameter.name);
    const bool is_inner = dimensions == 2 && (name == "k" || name.starts_with("inner") || name.starts_with("common"));
    const std::optional<size_t> axis = is_inner ? 0 : axis_named(parameter.name);
    if (is_float(type)) return "2";
    if (measure_named(parameter.name) == Measure::channels) return "3";
    if (!axis || size_of(type) < 4) return name == "k" ? "8" : "1";
    const size_t along = *axis < dimensions ? *axis : 0;
    // One less than there are threads, so that a missing guard shows.
    const u64 threads = std::min<u64>(u64{launch.grid[along]} * launch.block[along], 1U << 20);
    if (launch.threads() == 1) return "8";
    return std::to_string(is_awkward && launch.block[along] > 1 && threads > 2 ? threads - 1 : threads);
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

Dim3 guess_grid(const LaunchSpec& spec, const ptx::Kernel& kernel) {
    // Further blocks would only do the first one's work again, and race with it.
    if (!kernel.reads_special("%ctaid")) return {1};
    const u32 dimensions = kernel.dimensions_used();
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

void guess_shape(const std::string& name, BufferSpec& buffer, const LaunchSpec& spec, const ptx::Kernel& kernel) {
    if (buffer.shape.columns == 0 && buffer.skip == 0)
        buffer.shape = indexing_in(spec, kernel)[name].with_rows(buffer.shape);
}

std::vector<std::string> guess_position(const LaunchSpec& spec, const ptx::Kernel& kernel) {
    const SourceTerms source(spec.code.text);
    const auto first_made_of = [&](const std::vector<std::string_view>& parts) {
        const auto found = std::ranges::find_if(kernel.variables, [&](const Variable& variable) {
            const std::string formula = filled_text(source.value_of(variable.line, variable.name, {}));
            return std::ranges::all_of(parts,
                                       [&](std::string_view part) { return formula.find(part) != std::string::npos; });
        });
        return found == kernel.variables.end() ? "" : found->name;
    };
    const std::string x = first_made_of({"blockIdx.x", "threadIdx.x"});
    if (kernel.dimensions_used() == 1) return {x.empty() ? first_made_of({"Idx.x"}) : x};

    const std::string y = first_made_of({"blockIdx.y", "threadIdx.y"});
    if (kernel.dimensions_used() != 2 || x.empty() || y.empty()) return {};
    const std::optional<size_t> along_rows = axis_along_rows(spec, kernel);
    if (!along_rows) return {};
    return along_rows == 0 ? std::vector{x, y} : std::vector{y, x};
}

}  // namespace warplens
