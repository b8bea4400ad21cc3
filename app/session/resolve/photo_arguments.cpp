#include "session/resolve/photo_arguments.h"

#include <cmath>

#include "core/measure.h"
#include "session/resolve/refine_guesses.h"

namespace warplens {
namespace {

std::optional<Measure> measure_of(const Parameter& parameter) {
    const bool is_whole_number = !parameter.is_pointer && parameter.value && !is_float(parameter.value->type);
    // A maskWidth or a blurSize measures something else.
    const std::string name = lower_case(parameter.name);
    const auto mentions = [&](std::string_view word) { return name.find(word) != std::string::npos; };
    constexpr std::array others{"mask", "filter", "kernel", "blur", "tile", "block", "window", "bin", "pad"};
    return is_whole_number && std::ranges::none_of(others, mentions) ? measure_named(parameter.name) : std::nullopt;
}

bool has_measure(const std::vector<Parameter>& parameters, Measure measure) {
    return std::ranges::count(parameters, measure, measure_of) > 0;
}

}  // namespace

bool takes_photo(const std::vector<Parameter>& parameters) {
    return !arrays_for_photo(parameters).empty();
}

std::map<std::string, std::string> numbers_of_photo(const std::vector<Parameter>& parameters, const Image& photo) {
    std::map<std::string, std::string> numbers;
    for (const Parameter& parameter : parameters) {
        std::optional<Measure> measure = measure_of(parameter);
        // Beside a width, a count is of something else. Beside a height alone, as n beside m, it is the width.
        if (measure == Measure::count && has_measure(parameters, Measure::width)) measure.reset();
        if (measure == Measure::count && has_measure(parameters, Measure::height)) measure = Measure::width;
        if (measure == Measure::width) numbers[parameter.name] = std::to_string(photo.width);
        if (measure == Measure::height) numbers[parameter.name] = std::to_string(photo.height);
        if (measure == Measure::count) numbers[parameter.name] = std::to_string(u64{photo.width} * photo.height);
        if (measure == Measure::channels) numbers[parameter.name] = "3";
    }
    return numbers;
}

std::set<std::string> arrays_for_photo(const std::vector<Parameter>& parameters) {
    const bool has_sides = has_measure(parameters, Measure::height) &&
                           (has_measure(parameters, Measure::width) || has_measure(parameters, Measure::count));
    std::set<std::string> names;
    for (const Parameter& parameter : parameters) {
        if (!parameter.is_pointer || !parameter.value) continue;
        if (parameter.value->type == Scalar::u8 || (parameter.value->type == Scalar::f32 && has_sides))
            names.insert(parameter.name);
    }
    return names;
}

std::map<std::string, u32> learn_channels(LaunchSpec spec, const std::set<std::string>& arrays, const Image& photo,
                                          Launcher& launcher, const std::stop_token& stop) {
    const u64 pixels = u64{photo.width} * photo.height;
    for (const std::string& name : arrays) {
        auto& buffer = std::get<BufferSpec>(spec.arguments.at(name));
        buffer = {.shape = {buffer.shape.type, 1, 4 * pixels}, .fill = Fill::sequence};
    }
    std::map<std::string, u32> channels;
    if (launcher.bind(spec)->refusal) return channels;
    const RunResult trial = try_launch(spec, launcher, stop);
    for (const std::string& name : arrays) {
        // A kernel may stop short of the border, or go a little past it.
        const i64 values = std::llround(static_cast<double>(reach_of(name, trial)) / static_cast<double>(pixels));
        if (values == 1 || values == 3 || values == 4) channels[name] = static_cast<u32>(values);
    }
    return channels;
}

}  // namespace warplens
