#include <fmt/format.h>

#include <future>

#include "cli/commands.h"
#include "cli/exports.h"
#include "cli/report.h"
#include "engine/export_program.h"
#include "model/words.h"
#include "system/files.h"

namespace warplens::cli {
namespace {

/// A launch that takes long says how far it has got, on standard error.
Outcome run_with_progress(Engine& engine, const Scene& scene) {
    std::future<Outcome> outcome = std::async(std::launch::async, [&] { return engine.run(scene); });
    bool reported = false;
    while (outcome.wait_for(std::chrono::seconds(3)) == std::future_status::timeout) {
        fmt::print(stderr, "\rChecking {}: {:.0f}% of the blocks are done. Ctrl+C cancels.", chevrons(scene.launch),
                   100 * engine.progress());
        reported = true;
    }
    if (reported) fmt::print(stderr, "\n");
    return outcome.get();
}

int report(const Options& options, bool timed) {
    Engine engine(options.backend);
    const Setup setup = scene_of(options, engine).setup;
    const Plan plan = make_plan(setup, engine.workshop(), Strictness::strict);
    const Outcome outcome = run_with_progress(engine, plan.scene);
    write_exports(options, outcome);

    std::optional<Timing> timing;
    std::shared_ptr<const Prepared> measured = outcome.prepared;
    if (options.large) {
        const std::optional<Setup> large = filling_the_gpu(setup);
        if (!large) throw InputError("--large is for lessons. For a file, give larger buffers with --arg");
        measured = engine.workshop().prepare(scene_of(*large));
    }
    if (timed) timing = engine.time(measured->job.scene, outcome.verdict.value(), plan.cpu_loop);
    (options.json ? print_json : print_text)(
        {outcome, plan, setup.lesson->view, engine, timing ? &*timing : nullptr, measured->job});
    return has_error(outcome.findings) ? exit_finding : exit_clean;
}

}  // namespace

int run_command(const Options& options) {
    return report(options, false);
}

int time_command(const Options& options) {
    return report(options, true);
}

int export_command(const Options& options) {
    Engine engine(BackendChoice::emulator);
    const SavedScene scene = scene_of(options, engine);
    const Plan plan = make_plan(scene.setup, engine.workshop(), Strictness::strict);
    const auto prepared = engine.workshop().prepare(plan.scene);
    const std::filesystem::path file(options.output);
    std::error_code ignored;
    if (file.extension() == ".toml") {
        save_scene(file, {pinned(scene.setup, plan), scene.view});
    } else if (file.extension() != ".cu" || std::filesystem::equivalent(file, scene.setup.file, ignored)) {
        throw InputError("-o must name a .toml file for a scene, or a .cu file other than the source for a program");
    } else {
        write_file(file, export_program(prepared->job));
    }
    return exit_clean;
}

int lessons_command() {
    for (const LessonPtr& lesson : built_in_lessons()) {
        std::vector<std::string> variants;
        for (const Variant& variant : lesson->variants) variants.push_back(variant.id);
        fmt::print("{:<12} {} Variants: {}\n", lesson->id, lesson->about, joined(variants, ", "));
    }
    return exit_clean;
}

}  // namespace warplens::cli
