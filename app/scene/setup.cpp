#include "scene/setup.h"

#include <fmt/format.h>

#include <algorithm>

#include "compile/includes.h"
#include "model/language.h"
#include "scene/specs.h"

namespace warplens {
namespace {

u32 to_u32(i64 value) {
    return static_cast<u32>(std::clamp<i64>(value, 0, 0xFFFFFFFF));
}

void apply(Setup& setup, const Settings& settings) {
    for (const auto& [name, value] : settings.numbers) setup.numbers[name] = value;
    if (settings.block) setup.block = *settings.block;
    if (settings.fit) setup.fit = *settings.fit;
    if (!settings.select.empty()) setup.select = settings.select;
    if (settings.edits != HostEdits{}) setup.edits = settings.edits;
    for (size_t axis = 0; axis < settings.grid.size(); ++axis) {
        setup.grid[axis] = to_u32(evaluate(settings.grid[axis], {{"SMs", setup.hardware.multiprocessors}}));
    }
}

bool has_own_launch(const Variant& variant) {
    return variant.settings.block || !variant.settings.grid.empty() || !variant.settings.numbers.empty();
}

/// False when the lesson has no such number.
bool set_number(Setup& setup, const std::string& name, const std::string& text) {
    if (!setup.numbers.contains(name)) return false;
    const i64 value = sign_extend(parse_value(Scalar::i32, text), 4);
    const i64 lowest = std::ranges::find(setup.lesson->numbers, name, &LessonNumber::name)->lowest;
    if (value < lowest) throw InputError(tr("{} must be at least {}", name, lowest));
    setup.numbers[name] = value;
    return true;
}

}  // namespace

Setup open_variant(const LessonPtr& lesson, size_t variant, Hardware hardware) {
    Setup setup{.lesson = lesson, .variant = variant, .hardware = hardware};
    setup.open_grid = setup.open_block = lesson->id.empty();
    for (const LessonNumber& number : lesson->numbers)
        setup.numbers[number.name] = hardware.has_gpu ? number.on_gpu.value_or(number.value) : number.value;
    apply(setup, lesson->settings);
    apply(setup, setup.code().settings);
    return setup;
}

Setup open_preset(const LessonPtr& lesson, const Preset& preset, Hardware hardware) {
    Setup setup = open_variant(lesson, lesson->variant_named(preset.variant), hardware);
    apply(setup, preset.settings);
    return setup;
}

void switch_variant(Setup& setup, size_t variant) {
    const Setup opening = open_variant(setup.lesson, variant, setup.hardware);
    if (has_own_launch(setup.code()) || has_own_launch(opening.code())) {
        setup.grid = opening.grid;
        setup.block = opening.block;
        setup.fit = opening.fit;
        setup.numbers = opening.numbers;
        setup.select = opening.select;
    }
    setup.edits = opening.edits;
    if (std::exchange(setup.variant, variant) != variant) setup.source.reset();
}

void set_source(Setup& setup, const std::string& text) {
    setup.source = text == setup.code().code.text ? std::nullopt : std::optional(text);
}

void set_grid(Setup& setup, Dim3 grid) {
    setup.grid = grid;
    setup.fit = Fit::off;
    setup.open_grid = false;
}

void set_block(Setup& setup, Dim3 block) {
    setup.block = block;
    setup.open_block = false;
}

void forget_arguments(Setup& setup) {
    setup.open_grid = setup.open_block = setup.lesson->id.empty();
    setup.arguments.clear();
    setup.guessed.clear();
    setup.shared_bytes.reset();
}

Code code_of(const Setup& setup) {
    Code code = setup.code().code;
    code.text = setup.text();
    if (setup.source && !setup.lesson->folder.empty()) gather_headers(code, setup.lesson->folder);
    return code;
}

void set_argument(Setup& setup, const std::string& name, const Argument& argument) {
    setup.guessed.erase(name);
    const auto* number = std::get_if<std::string>(&argument);
    if (number == nullptr || !set_number(setup, name, *number)) setup.arguments[name] = argument;
}

void set_define(Setup& setup, const std::string& name, const std::string& value) {
    if (!set_number(setup, name, value)) setup.defines[name] = value;
}

void set_picture(Setup& setup, std::shared_ptr<const Image> picture) {
    const auto& buffers = setup.lesson->buffers;
    const auto buffer =
        std::ranges::find_if(buffers, [](const LessonBuffer& it) { return it.spec.fill == Fill::picture; });
    if (std::max(picture->width, picture->height) > limits::image_side) {
        throw InputError(tr("the picture is {}x{}, and the limit is {} pixels a side. Scale it down with --image-side",
                            picture->width, picture->height, limits::image_side));
    }
    if (setup.lesson->id.empty()) {
        setup.picture = std::move(picture);
        return;
    }
    if (buffer == buffers.end()) throw InputError(tr("{} takes no picture", translated(setup.lesson->title)));
    setup.numbers.at(buffer->size.at(0)) = picture->height;
    setup.numbers.at(buffer->size.at(1)) = picture->width;
    setup.picture = std::move(picture);
}

Numbers with_launch(Numbers numbers, const Launch& launch) {
    for (size_t axis = 0; axis < 3; ++axis) {
        const char letter = std::string_view("xyz")[axis];
        numbers[fmt::format("block.{}", letter)] = launch.block[axis];
        numbers[fmt::format("grid.{}", letter)] = launch.grid[axis];
    }
    return numbers;
}

Launch launch_of(const Setup& setup) {
    Launch launch{setup.fit == Fit::off ? setup.grid : Dim3{}, setup.block};
    const std::vector<std::string>& covers = setup.code().covers;
    for (size_t axis = 0; setup.fit != Fit::off && axis < covers.size(); ++axis) {
        const i64 threads = std::max(setup.block[axis], 1U);
        launch.grid[axis] =
            to_u32((evaluate(covers[axis], setup.numbers) + (setup.fit == Fit::round_up ? threads - 1 : 0)) / threads);
    }

    const std::string& shared = setup.code().shared_bytes;
    launch.shared_bytes =
        setup.shared_bytes.value_or(shared.empty() ? 0 : to_u32(evaluate(shared, with_launch(setup.numbers, launch))));
    return launch;
}

Scene scene_of(const Setup& setup) {
    const Lesson& lesson = *setup.lesson;
    Scene scene{.code = code_of(setup),
                .launch = launch_of(setup),
                .arguments = setup.arguments,
                .schedule = setup.schedule,
                .max_steps = setup.max_steps,
                .position = lesson.position,
                .output = setup.code().output,
                .sparse_output = lesson.sparse_output,
                .reference = setup.code().reference};
    scene.code.kernel = setup.kernel;
    scene.code.defines = setup.defines;
    for (const LessonNumber& number : lesson.numbers) {
        if (!setup.code().takes(number.name)) continue;
        const std::string value = std::to_string(setup.numbers.at(number.name));
        if (number.is_define) {
            scene.code.defines[number.name] = value;
        } else {
            scene.arguments.try_emplace(number.name, value);
        }
    }
    if (scene.reference) scene.reference->defines = scene.code.defines;
    const Numbers names = with_launch(setup.numbers, scene.launch);
    for (const LessonBuffer& buffer : lesson.buffers) {
        if (!setup.code().takes(buffer.name)) continue;
        BufferSpec spec = buffer.spec;
        spec.shape.channels = setup.code().channels;
        set_extent(spec.shape, buffer.size.size() == 2 ? evaluate(buffer.size[0], names) : 0,
                   evaluate(buffer.size.back(), names));
        scene.arguments.try_emplace(buffer.name, spec);
    }
    for (auto& [name, argument] : scene.arguments) {
        auto* buffer = std::get_if<BufferSpec>(&argument);
        if (buffer != nullptr && buffer->fill == Fill::picture) buffer->picture = setup.picture;
    }
    return scene;
}

std::optional<Setup> filling_the_gpu(const Setup& setup) {
    constexpr u32 blocks_an_sm = 32;
    const auto& numbers = setup.lesson->numbers;
    if (setup.source ||
        std::ranges::none_of(numbers, [](const LessonNumber& number) { return number.large.has_value(); }))
        return std::nullopt;
    Setup large = setup;
    for (const LessonNumber& number : numbers)
        large.numbers[number.name] = number.large.value_or(setup.numbers.at(number.name));
    large.arguments.clear();
    large.picture.reset();
    large.fit = open_variant(setup.lesson, setup.variant).fit;
    large.grid = large.fit == Fit::off ? Dim3{blocks_an_sm * setup.hardware.multiprocessors} : Dim3{};
    return large;
}

}  // namespace warplens
