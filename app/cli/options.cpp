#include "cli/options.h"

#include <fmt/format.h>

#include "scene/image_file.h"
#include "scene/specs.h"

namespace warplens::cli {
namespace {

template <class Apply>
void if_given(std::string_view option, const std::string& value, Apply apply) {
    try {
        if (!value.empty()) apply();
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", option, value, error.what()));
    }
}

}  // namespace

SweepKind sweep_of(const Options& options) {
    return static_cast<SweepKind>(std::ranges::find(sweep_names, options.sweep) - sweep_names.begin());
}

SavedScene scene_of(const Options& options, const Engine& engine) {
    const Hardware hardware = engine.has_gpu() ? Hardware{engine.device().multiprocessors, true} : Hardware{};
    SavedScene scene = open_target(options.target.empty() ? built_in_lessons().front()->id : options.target, hardware);
    Setup& setup = scene.setup;
    const LessonPtr lesson = setup.lesson;
    if (!options.variant.empty()) setup = open_variant(lesson, lesson->variant_named(options.variant), hardware);
    if (!options.preset.empty()) setup = open_preset(lesson, lesson->preset_named(options.preset), hardware);
    if (!options.variant.empty()) setup.variant = lesson->variant_named(options.variant);
    if (!options.kernel.empty()) setup.kernel = options.kernel;
    if (options.max_steps) setup.max_steps = options.max_steps;
    if (!options.select.empty()) setup.select = options.select;
    if (!options.select.empty()) scene.view.thread.reset();
    if (!options.image.empty()) {
        Image image = load_image(options.image);
        set_picture(setup, std::make_shared<Image>(options.image_side > 0 ? scaled_down(image, options.image_side)
                                                                          : std::move(image)));
    }
    if_given("--block", options.block, [&] { set_block(setup, parse_dimensions(options.block)); });
    if_given("--grid", options.grid, [&] { set_grid(setup, parse_dimensions(options.grid)); });
    if_given("--shared", options.shared,
             [&] { setup.shared_bytes = static_cast<u32>(parse_value(Scalar::u32, options.shared)); });
    if_given("--order", options.order, [&] { setup.schedule = {parse_order(options.order), options.seed}; });
    if (!(options.left_out.empty() && options.reversed.empty()) && !setup.code().host)
        throw InputError(tr("--leave-out and --reverse are for lessons with a host program"));
    setup.edits.left_out.insert(options.left_out.begin(), options.left_out.end());
    setup.edits.reversed.insert(options.reversed.begin(), options.reversed.end());
    for (const std::string& define : options.defines) {
        if_given("--define", define, [&] {
            const auto [name, value] = parse_assignment(define.find('=') == std::string::npos ? define + "=1" : define);
            set_define(setup, name, value);
        });
    }
    for (const std::string& argument : options.arguments) {
        if_given("--arg", argument, [&] {
            const auto [name, spec] = parse_assignment(argument);
            set_argument(setup, name, parse_argument(spec));
        });
    }
    return scene;
}

}  // namespace warplens::cli
