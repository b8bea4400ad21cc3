#include "cli/options.h"

#include "base/files.h"
#include "core/inputs/notation.h"
#include "formats/lessons/lesson_library.h"
#include "formats/pictures/image_file.h"
#include "program/sources/project_folder.h"
#include "session/document_files.h"
#include "session/program/project_document.h"

namespace warplens::cli {
namespace {

template <class Apply>
void if_given(std::string_view option, const std::string& value, Apply apply) {
    try {
        if (!value.empty()) apply();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", option, value, message_of(error)));
    }
}

/// With both a step and a variant, the step's launch runs the variant's kernel.
Document open_variant_or_step(const Options& options, const Document& target) {
    const LessonPtr lesson = target.lesson();
    if (!lesson) {
        const bool is_variant = !options.variant.empty();
        throw InputError(tr("there is no {} '{}'. {}", is_variant ? "variant" : "preset",
                            is_variant ? options.variant : options.step, tr("Only lessons have them")));
    }
    const size_t variant = options.variant.empty() ? 0 : lesson->variant_named(options.variant);
    Document document = options.step.empty() ? open_variant(lesson, variant, target.hardware)
                                             : open_step(lesson, lesson->step_named(options.step), target.hardware);
    if (!options.variant.empty()) document.source = LessonSource{lesson, variant};
    document.view = target.view;
    return document;
}

Document open_targets(const Options& options, const Hardware& hardware) {
    if (options.files.empty() && options.include_folders.empty())
        return open_target(options.target.empty() ? built_in_lessons().front()->id : options.target, hardware);
    std::vector<std::string> targets = options.files;
    targets.insert(targets.begin(), options.target.empty() ? "." : options.target);
    Project::Places places;
    for (const std::string& target : targets) {
        if (!is_source_name(target) && !std::filesystem::is_directory(target))
            throw InputError(tr("{} is no source file and no folder, so it cannot be a part of a project", target));
        places.targets.push_back(std::filesystem::absolute(target));
    }
    for (const std::string& folder : options.include_folders)
        places.include_folders.push_back(std::filesystem::absolute(folder));
    return open_project(places, hardware);
}

}  // namespace

Document document_of(const Options& options, const Hardware& hardware) {
    Document document = open_targets(options, hardware);
    if (!options.variant.empty() || !options.step.empty()) document = open_variant_or_step(options, document);
    if (!options.kernel.empty()) document.kernel = options.kernel;
    if (!options.reference.empty() && !document.is_users())
        throw InputError(tr("--reference is for your own code: a lesson has its own reference"));
    if (!options.reference.empty()) document.reference = options.reference;
    if (options.max_steps) document.max_steps = options.max_steps;
    if (!options.select.empty()) document.select = options.select;
    if (!options.select.empty()) document.view.thread.reset();
    if (!options.image.empty()) {
        Image image = load_image(options.image);
        set_picture(document, std::make_shared<Image>(options.image_side > 0 ? scaled_down(image, options.image_side)
                                                                             : std::move(image)));
    }
    if_given("--block", options.block, [&] { set_block(document, parse_dimensions(options.block)); });
    if_given("--grid", options.grid, [&] { set_grid(document, parse_dimensions(options.grid)); });
    if_given("--shared", options.shared,
             [&] { document.shared_bytes = static_cast<u32>(parse_value(Scalar::u32, options.shared)); });
    if_given("--order", options.order, [&] { document.schedule.order = parse_order(options.order); });
    if (options.seed) document.schedule.seed = *options.seed;
    if (!(options.left_out.empty() && options.reversed.empty()) && !document.has_host_script())
        throw InputError(tr("--leave-out and --reverse are for lessons with a host program"));
    document.edits.left_out.insert(options.left_out.begin(), options.left_out.end());
    document.edits.reversed.insert(options.reversed.begin(), options.reversed.end());
    for (const std::string& define : options.defines) {
        if_given("--define", define, [&] {
            const auto [name, value] = parse_define(define);
            set_define(document, name, value);
        });
    }
    for (const std::string& argument : options.arguments) {
        if_given("--arg", argument, [&] {
            const auto [name, notation] = parse_assignment(argument);
            set_argument(document, name, parse_argument(notation));
        });
    }
    // A number that is the block's side sets the block too, unless that was given.
    if (!options.block.empty()) document.block = parse_dimensions(options.block);
    return document;
}

std::pair<std::string, std::string> parse_define(const std::string& text) {
    return parse_assignment(text.find('=') == std::string::npos ? text + "=1" : text);
}

void check_outputs(const Options& options, std::optional<Output> kind) {
    namespace fs = std::filesystem;
    std::vector<std::pair<fs::path, Output>> outputs{{options.transcript, Output::transcript},
                                                     {options.page, Output::page}};
    if (kind) outputs.emplace_back(options.output, *kind);
    for (const auto* requests : {&options.dumps, &options.owners}) {
        for (const std::string& request : *requests)
            outputs.emplace_back(request.substr(request.find('=') + 1), Output::array);
    }
    std::vector<std::string> inputs = options.files;
    inputs.insert(inputs.end(), {options.target, options.image, options.answer});

    std::set<fs::path> taken;
    std::error_code ignored;
    for (const auto& [file, output] : outputs) {
        if (file.empty() || is_stream(file)) continue;
        const auto is_output = [&](const fs::path& input) { return fs::equivalent(input, file, ignored); };
        // A scene may be saved over the one that was opened.
        if (output != Output::scene && std::ranges::any_of(inputs, is_output))
            throw InputError(
                tr("cannot write {}: {}", file.string(), tr("that would replace the source: choose another name")));
        if (!taken.insert(fs::weakly_canonical(fs::absolute(file), ignored)).second)
            throw InputError(
                tr("cannot write {}: {}", file.string(), tr("two options name it. Give each its own file")));
        require_replaceable(file, output);
        if (output != Output::grades && !fs::is_directory(fs::absolute(file).parent_path(), ignored))
            throw InputError(tr("cannot write {}: {}", file.string(), tr("its folder does not exist")));
    }
}

}  // namespace warplens::cli
