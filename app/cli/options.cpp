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

Setup setup_of(const Options& options, const Engine& engine) {
    const LessonPtr lesson = options.target.empty() ? built_in_lessons().front() : open_target(options.target);
    const u32 multiprocessors = engine.has_gpu() ? engine.device().multiprocessors : assumed_multiprocessors;
    Setup setup = options.preset.empty()
                      ? open_variant(lesson, options.variant.empty() ? 0 : lesson->variant_named(options.variant),
                                     multiprocessors)
                      : open_preset(lesson, lesson->preset_named(options.preset), multiprocessors);
    if (!options.variant.empty()) setup.variant = lesson->variant_named(options.variant);
    if (!options.kernel.empty()) setup.kernel = options.kernel;
    if (options.max_steps) setup.max_steps = options.max_steps;
    if (!options.select.empty()) setup.select = options.select;
    if (!options.image.empty()) set_picture(setup, std::make_shared<Image>(load_image(options.image)));
    if_given("--block", options.block, [&] { setup.block = parse_dimensions(options.block); });
    if_given("--grid", options.grid, [&] {
        setup.grid = parse_dimensions(options.grid);
        setup.fit = Fit::off;
    });
    if_given("--shared", options.shared,
             [&] { setup.shared_bytes = static_cast<u32>(parse_value(Scalar::u32, options.shared)); });
    if_given("--order", options.order, [&] { setup.schedule = {parse_order(options.order), options.seed}; });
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
    return setup;
}

}  // namespace warplens::cli
