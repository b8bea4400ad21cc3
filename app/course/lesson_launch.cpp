#include "course/lesson_launch.h"

#include "core/inputs/notation.h"

namespace warplens {
namespace {

u32 to_u32(i64 value) {
    return static_cast<u32>(std::clamp<i64>(value, 0, UINT32_MAX));
}

/// Null when the exercise has none for this launch.
std::shared_ptr<const ExpectedValues> known_values(const Exercise& exercise, const Numbers& numbers,
                                                   const LaunchConfig& launch) {
    const auto known = std::ranges::find_if(exercise.results, [&](const KnownResult& it) {
        return it.numbers == numbers && it.grid.value_or(launch.grid) == launch.grid &&
               it.block.value_or(launch.block) == launch.block;
    });
    return known == exercise.results.end() ? nullptr : known->values;
}

}  // namespace

void apply(const LaunchOverrides& overrides, const Hardware& hardware, Sliders& sliders) {
    for (const auto& [name, value] : overrides.numbers) sliders.numbers[name] = value;
    if (overrides.block) sliders.block = *overrides.block;
    if (overrides.fit) sliders.fit = *overrides.fit;
    if (!overrides.select.empty()) sliders.select = overrides.select;
    if (overrides.edits != HostEdits{}) sliders.edits = overrides.edits;
    for (size_t axis = 0; axis < overrides.grid.size(); ++axis)
        sliders.grid[axis] = to_u32(evaluate(overrides.grid[axis], {{"SMs", hardware.multiprocessors}}));
}

Sliders opening_sliders(const Lesson& lesson, const Variant& variant, const Hardware& hardware) {
    Sliders sliders;
    for (const LessonNumber& number : lesson.numbers)
        sliders.numbers[number.name] = hardware.has_gpu ? number.on_gpu.value_or(number.value) : number.value;
    apply(lesson.overrides, hardware, sliders);
    apply(variant.overrides, hardware, sliders);
    return sliders;
}

Numbers with_launch(Numbers numbers, const LaunchConfig& launch) {
    for (size_t axis = 0; axis < 3; ++axis) {
        const char letter = std::string_view("xyz")[axis];
        numbers[fmt::format("block.{}", letter)] = launch.block[axis];
        numbers[fmt::format("grid.{}", letter)] = launch.grid[axis];
    }
    return numbers;
}

LaunchConfig launch_of(const Variant& variant, const Sliders& sliders) {
    LaunchConfig launch{sliders.grid, sliders.block};
    if (sliders.fit != Fit::off) {
        launch.grid = {};
        for (size_t axis = 0; axis < variant.covers.size(); ++axis) {
            const i64 threads = std::max(sliders.block[axis], 1U);
            const i64 spare = sliders.fit == Fit::round_up ? threads - 1 : 0;
            launch.grid[axis] = to_u32((evaluate(variant.covers[axis], sliders.numbers) + spare) / threads);
        }
    }
    if (!variant.shared_bytes.empty())
        launch.shared_bytes = to_u32(evaluate(variant.shared_bytes, with_launch(sliders.numbers, launch)));
    launch.shared_bytes = sliders.shared_bytes.value_or(launch.shared_bytes);
    return launch;
}

LaunchSpec spec_of(const Lesson& lesson, const Variant& variant, const Sliders& sliders) {
    LaunchSpec spec{.code = variant.code,
                    .launch = launch_of(variant, sliders),
                    .position = lesson.position,
                    .output = variant.output,
                    .sparse_output = lesson.sparse_output,
                    .reference = variant.reference};
    for (const LessonNumber& number : lesson.numbers) {
        if (!variant.takes(number.name)) continue;
        const std::string value = std::to_string(sliders.numbers.at(number.name));
        if (number.is_define) {
            spec.code.defines[number.name] = value;
        } else {
            spec.arguments[number.name] = value;
        }
    }
    if (spec.reference) spec.reference->defines = spec.code.defines;
    if (lesson.exercise) {
        spec.tolerance = lesson.exercise->tolerance;
        spec.expected = known_values(*lesson.exercise, sliders.numbers, spec.launch);
    }

    const Numbers names = with_launch(sliders.numbers, spec.launch);
    for (const LessonBuffer& buffer : lesson.buffers) {
        if (!variant.takes(buffer.name)) continue;
        BufferSpec sized = buffer.spec;
        sized.shape.channels = variant.channels;
        if (!buffer.start.empty()) sized.start = static_cast<double>(evaluate(buffer.start, names));
        const i64 rows = buffer.size.size() == 2 ? evaluate(buffer.size[0], names) : 0;
        set_extent(sized.shape, rows, evaluate(buffer.size.back(), names));
        spec.arguments.try_emplace(buffer.name, sized);
    }
    return spec;
}

}  // namespace warplens
