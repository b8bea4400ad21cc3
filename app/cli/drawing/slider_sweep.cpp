#include "cli/drawing/slider_sweep.h"

#include <cmath>

#include "core/inputs/notation.h"

namespace warplens::cli {
namespace {

constexpr i64 most_stops = 32;

struct Slider {
    std::optional<std::pair<i64, i64>> usual_range;
    std::function<void(Document&, i64)> set;
};

/// From a quarter of its value to four times that.
std::pair<i64, i64> range_around(i64 value, i64 lowest, i64 highest) {
    if (value <= 0 || highest - lowest < most_stops) return {lowest, highest};
    return {std::max(lowest, value / 4), std::min(highest, value * 4)};
}

Slider slider_named(const std::string& name, const DocumentResult& shown) {
    const LaunchConfig launch = shown.bound().launch();
    const auto with_x = [](Dim3 size, i64 x) {
        if (x < 1) throw InputError(tr("a launch needs at least one block, of at least one thread"));
        return Dim3{static_cast<u32>(x), size.y, size.z};
    };
    if (name == "block") {
        return {range_around(launch.block.x, 1, std::max(1U, 1024 / std::max(1U, launch.block.y * launch.block.z))),
                [=](Document& document, i64 x) { set_block_axis(document, with_x(launch.block, x), 0); }};
    }
    if (name == "grid") {
        return {range_around(launch.grid.x, 1, INT32_MAX),
                [=](Document& document, i64 x) { set_grid(document, with_x(launch.grid, x)); }};
    }
    const LessonPtr lesson = shown.document.lesson();
    const LessonNumber* const number = lesson ? lesson->number_named(name) : nullptr;
    const auto argument = shown.resolved.spec.arguments.find(name);
    const bool is_number =
        argument != shown.resolved.spec.arguments.end() && std::holds_alternative<std::string>(argument->second);
    if (number == nullptr && !is_number)
        throw InputError(tr("there is no such slider. Name block, grid or one of the kernel's numbers"));
    return {
        number != nullptr
            ? std::optional(range_around(shown.document.numbers.at(name), number->lowest, number->highest))
            : std::nullopt,
        [=](Document& document, i64 value) { set_argument(document, name, parse_argument(std::to_string(value))); }};
}

std::pair<i64, i64> parse_range(const std::string& text) {
    const size_t dots = text.find("..");
    if (dots == std::string::npos) throw InputError(tr("give its range, as in n=8..64"));
    const auto number = [](const std::string& digits) { return static_cast<i32>(parse_value(Scalar::i32, digits)); };
    return {number(text.substr(0, dots)), number(text.substr(dots + 2))};
}

/// Every value of a short range. A long one grows by a steady factor, as the sliders do, unless it passes 0.
std::vector<i64> stops_between(i64 from, i64 to) {
    const i64 steps = std::min(std::abs(to - from), most_stops - 1);
    const bool is_geometric = steps < std::abs(to - from) && from > 0 && to > 0;
    const auto first = static_cast<double>(from);
    const auto last = static_cast<double>(to);
    std::vector<i64> stops{from};
    for (i64 step = 1; step <= steps; ++step) {
        const double share = static_cast<double>(step) / static_cast<double>(steps);
        const i64 stop =
            std::llround(is_geometric ? first * std::pow(last / first, share) : std::lerp(first, last, share));
        if (stop != stops.back()) stops.push_back(stop);
    }
    return stops;
}

}  // namespace

std::vector<Document> slider_sweep(const std::string& request, const DocumentResult& shown) try {
    const size_t equals = request.find('=');
    const Slider slider = slider_named(request.substr(0, equals), shown);
    const auto [from, to] = equals == std::string::npos && slider.usual_range ? *slider.usual_range
                                                                              : parse_range(request.substr(equals + 1));
    std::vector<Document> documents;
    for (const i64 stop : stops_between(from, to)) slider.set(documents.emplace_back(shown.document), stop);
    return documents;
} catch (const InputError& error) {
    throw InputError(fmt::format("--slider {}: {}", request, error.message));
}

}  // namespace warplens::cli
