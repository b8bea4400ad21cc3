#include "session/document.h"

#include "compiler/source/includes.h"
#include "core/measure.h"
#include "session/program/project_document.h"

namespace warplens {
namespace {

bool has_own_launch(const Variant& variant) {
    return variant.overrides.block || !variant.overrides.grid.empty() || !variant.overrides.numbers.empty();
}

/// False when there is no such number.
bool set_named_number(Document& document, const std::string& name, const std::string& text) {
    const LessonNumber* number = document.is_users() ? nullptr : document.lesson()->number_named(name);
    if (number != nullptr) set_number(document, *number, parse_number(*number, text));
    return number != nullptr;
}

u64 buffer_bytes(const LaunchSpec& spec) {
    u64 bytes = 0;
    for (const auto& [name, argument] : spec.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) bytes += buffer->shape.bytes();
    }
    return bytes;
}

/// Null when the block is free.
const LessonNumber* block_side_of(const Document& document) {
    if (document.is_users()) return nullptr;
    const std::vector<LessonNumber>& numbers = document.lesson()->numbers;
    const auto side = std::ranges::find_if(numbers, &LessonNumber::is_block_side);
    return side != numbers.end() && document.variant()->takes(side->name) ? &*side : nullptr;
}

}  // namespace

LessonPtr Document::lesson() const {
    return is_users() ? nullptr : std::get<LessonSource>(source).lesson;
}

const Variant* Document::variant() const {
    return lesson() ? &lesson()->variants[std::get<LessonSource>(source).variant] : nullptr;
}

bool Document::has_subject_of(const Document& other) const {
    return is_users() || other.is_users() ? source == other.source : lesson() == other.lesson();
}

const Project* Document::project() const {
    return is_users() ? std::get<UserSource>(source).project.get() : nullptr;
}

const Code& Document::original() const {
    return is_users() ? *std::get<UserSource>(source).code : variant()->code;
}

std::span<const std::string> Document::covers() const {
    if (is_users()) return {};
    return variant()->covers;
}

Document open_variant(const LessonPtr& lesson, size_t variant, const Hardware& hardware) {
    Document document{{opening_sliders(*lesson, lesson->variants.at(variant), hardware)},
                      LessonSource{lesson, variant}};
    document.hardware = hardware;
    document.view = {.colour = lesson->colour, .tint_image = lesson->tints_image, .options = lesson->options};
    return document;
}

Document open_step(const LessonPtr& lesson, const LessonStep& step, const Hardware& hardware) {
    Document document = open_variant(lesson, lesson->variant_named(step.variant), hardware);
    apply(step.overrides, hardware, document);
    return document;
}

Document open_code(Code code, const std::filesystem::path& folder, const Hardware& hardware) {
    if (!folder.empty()) gather_headers(code, folder);
    Document document{{}, UserSource{std::make_shared<const Code>(std::move(code)), folder}};
    document.hardware = hardware;
    forget_arguments(document);
    return document;
}

void switch_variant(Document& document, size_t variant) {
    const Document opening = open_variant(document.lesson(), variant, document.hardware);
    if (has_own_launch(*document.variant()) || has_own_launch(*opening.variant())) {
        document.grid = opening.grid;
        document.block = opening.block;
        document.fit = opening.fit;
        document.numbers = opening.numbers;
        document.select = opening.select;
    }
    document.edits = opening.edits;
    if (document.source != opening.source) document.edited.reset();
    document.source = opening.source;
}

Document to_compare_with(const Document& main, size_t variant) {
    Document document = main;
    document.edited.reset();
    switch_variant(document, variant);
    // A variant with a launch of its own keeps that, but not its size: the two must do the same work.
    document.numbers = main.numbers;
    if (!document.variant()->overrides.block && !main.variant()->overrides.block) document.block = main.block;
    for (const LessonNumber& number : document.lesson()->numbers)
        set_number(document, number, document.numbers.at(number.name));
    document.arguments = main.arguments;
    return document;
}

Document rival_of(const Document& main, const Rival& rival) {
    Document document = main;
    document.source = LessonSource{main.lesson(), main.lesson()->variant_named(rival.variant)};
    apply(rival.overrides, main.hardware, document);
    return document;
}

void set_source(Document& document, const std::string& text) {
    if (text != document.text()) document.opened.reset();
    document.edited = text == document.original().text ? std::nullopt : std::optional(text);
}

void set_grid(Document& document, Dim3 grid) {
    document.grid = grid;
    document.fit = Fit::off;
    document.open_grid = false;
}

void set_block(Document& document, Dim3 block) {
    document.block = block;
    document.open_block = false;
    const LessonNumber* side = block_side_of(document);
    if (side != nullptr && block == Dim3{block.x, block.x} && block.x >= side->lowest)
        document.numbers[side->name] = block.x;
}

void set_block_axis(Document& document, Dim3 block, size_t axis) {
    set_block(document, block_side_of(document) != nullptr && axis < 2 ? Dim3{block[axis], block[axis]} : block);
}

void set_number(Document& document, const LessonNumber& number, i64 value) {
    document.numbers[number.name] = value;
    for (const std::string& name : number.resets) document.arguments.erase(name);
    if (&number == block_side_of(document)) document.block = {static_cast<u32>(value), static_cast<u32>(value)};
}

void forget_arguments(Document& document) {
    document.open_grid = document.is_users();
    document.open_block = document.is_users();
    document.arguments.clear();
    document.guessed.clear();
    document.opened.reset();
    document.shared_bytes.reset();
}

void set_argument(Document& document, const std::string& name, const Argument& argument) {
    document.guessed.erase(name);
    const auto* number = std::get_if<std::string>(&argument);
    if (number == nullptr || !set_named_number(document, name, *number)) document.arguments[name] = argument;
}

void set_define(Document& document, const std::string& name, const std::string& value) {
    if (!set_named_number(document, name, value)) document.defines[name] = value;
}

void set_picture(Document& document, std::shared_ptr<const Image> picture) {
    if (std::max(picture->width, picture->height) > limits::image_side) {
        throw InputError(tr("the picture is {}x{}, and the limit is {} pixels a side. Scale it down with --image-side",
                            picture->width, picture->height, limits::image_side));
    }
    if (const LessonPtr lesson = document.lesson()) {
        const LessonBuffer* buffer = lesson->picture_buffer();
        if (buffer == nullptr) throw InputError(tr("{} takes no picture", translated(lesson->title)));
        document.numbers.at(buffer->size.at(0)) = picture->height;
        document.numbers.at(buffer->size.at(1)) = picture->width;
    }
    if (document.is_users()) {
        // What was set for another picture gives way to this one.
        std::erase_if(document.arguments, [](const auto& entry) {
            const auto* buffer = std::get_if<BufferSpec>(&entry.second);
            return buffer != nullptr ? buffer->shape.type == Scalar::u8 || buffer->shape.columns > 0
                                     : measure_named(entry.first).has_value();
        });
        std::erase_if(document.guessed, [&](const std::string& name) { return !document.arguments.contains(name); });
        document.open_grid = true;
        document.opened.reset();
    }
    document.picture = std::move(picture);
}

Code code_of(const Document& document) {
    Code code = document.original();
    code.text = document.text();
    const auto* user = std::get_if<UserSource>(&document.source);
    if (document.edited && user != nullptr && !user->folder.empty()) gather_headers(code, user->folder);
    if (document.project() != nullptr && (document.edited || !document.other_edits.empty()))
        gather_project_headers(code, document);
    return code;
}

LaunchConfig launch_of(const Document& document) {
    if (document.is_users()) return {document.grid, document.block, document.shared_bytes.value_or(0)};
    return launch_of(*document.variant(), document);
}

LaunchSpec spec_of(const Document& document) {
    LaunchSpec spec{.launch = launch_of(document)};
    if (!document.is_users()) spec = spec_of(*document.lesson(), *document.variant(), document);

    std::map<std::string, std::string> defines = spec.code.defines;
    defines.insert(document.defines.begin(), document.defines.end());
    spec.code = code_of(document);
    if (!document.kernel.empty()) spec.code.kernel = document.kernel;
    spec.code.defines = defines;
    if (spec.reference) spec.reference->defines = defines;
    if (!document.arguments.empty() || !document.defines.empty() || document.picture) spec.expected.reset();
    spec.schedule = document.schedule;
    spec.max_steps = document.max_steps;

    for (const auto& [name, argument] : document.arguments) spec.arguments[name] = argument;
    for (auto& [name, argument] : spec.arguments) {
        auto* buffer = std::get_if<BufferSpec>(&argument);
        if (buffer != nullptr && buffer->fill == Fill::picture) buffer->picture = document.picture;
    }
    return spec;
}

std::optional<Document> filling_the_gpu(const Document& document) {
    constexpr u32 blocks_an_sm = 32;
    const LessonPtr lesson = document.lesson();
    const auto grows = [&](const LessonNumber& number) {
        return number.large && document.variant()->takes(number.name);
    };
    if (!lesson || document.edited || std::ranges::none_of(lesson->numbers, grows)) return std::nullopt;

    Document large = document;
    for (const LessonNumber& number : lesson->numbers) {
        if (number.large) large.numbers[number.name] = *number.large;
    }
    large.arguments.clear();
    large.picture.reset();
    large.fit = opening_sliders(*lesson, *document.variant()).fit;
    large.grid = large.fit == Fit::off ? Dim3{blocks_an_sm * document.hardware.multiprocessors} : Dim3{};
    // Timing keeps two copies of each buffer, and the picture and other programs need room too.
    for (bool shrinks = true; shrinks && buffer_bytes(spec_of(large)) > document.hardware.free_bytes / 4;) {
        shrinks = false;
        for (const LessonNumber& number : lesson->numbers) {
            if (!number.large || large.numbers[number.name] / 2 < std::max(number.value, number.lowest)) continue;
            large.numbers[number.name] /= 2;
            shrinks = true;
        }
    }
    return large;
}

}  // namespace warplens
