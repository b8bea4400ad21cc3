#include <fmt/format.h>

#include <future>

#include "cli/commands.h"
#include "cli/exports.h"
#include "cli/report.h"
#include "engine/export_program.h"
#include "lab/recordings.h"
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

    Lab lab(engine);
    const CacheState cache = options.cold ? CacheState::cold : CacheState::warm;
    std::optional<TimedLaunch> launch;
    std::optional<Sweep> sweep;
    if (!options.sweep.empty()) {
        sweep = plan_sweep(setup, plan, sweep_of(options), cache);
        run_sweep(lab, *sweep, [](const Sweep& so_far) {
            fmt::print(stderr, "\r{}{}",
                       tr("Timed {} of {} launches. Ctrl+C cancels.", so_far.done, so_far.points.size()),
                       so_far.done == so_far.points.size() ? "\n" : "");
        });
    } else if (timed) {
        const std::optional<Setup> large = options.large ? filling_the_gpu(setup) : std::nullopt;
        if (options.large && !large)
            throw InputError(tr("--large is for lessons. For a file, give larger buffers with --arg"));
        launch =
            time_launch(lab, large ? scene_of(*large) : plan.scene, outcome.verdict.value(), {plan.cpu_loop, cache});
    }
    const auto print = options.csv ? print_csv : (options.json ? print_json : print_text);
    const Extras extras = run_extras(lab, setup, plan.scene);
    print({outcome, extras, plan, setup.view(), engine, launch ? &*launch : nullptr, sweep ? &*sweep : nullptr});
    return has_error(outcome.findings) || (extras.host && !extras.host->problems.empty()) ? exit_finding : exit_clean;
}

}  // namespace

int run_command(const Options& options) {
    return report(options, false);
}

int time_command(const Options& options) {
    return report(options, true);
}

int record_command(const Options& options) {
    Engine engine(BackendChoice::automatic);
    Lab lab(engine);
    // What is done so far is kept beside the file, which changes only once all is.
    const std::string unfinished = options.output + ".unfinished";
    const auto report = [&](const std::string& next, const Recordings& so_far) {
        save_recordings(unfinished, so_far);
        fmt::print(stderr, "{}\n", next);
    };
    save_recordings(options.output, record_lessons(lab, report));
    std::filesystem::remove(unfinished);
    return exit_clean;
}

int export_command(const Options& options) {
    if (options.frames || lower_case(options.output).ends_with(".png")) return picture_command(options);
    Engine engine(BackendChoice::emulator);
    const SavedScene scene = scene_of(options, engine);
    const Plan plan = make_plan(scene.setup, engine.workshop(), Strictness::strict);
    const auto prepared = engine.workshop().prepare(plan.scene);
    const std::filesystem::path file(options.output);
    std::error_code ignored;
    if (file.extension() == ".toml") {
        save_scene(file, {pinned(scene.setup, plan), scene.view});
    } else if (file.extension() != ".cu" || std::filesystem::equivalent(file, scene.setup.file, ignored)) {
        throw InputError(
            tr("-o must name a .png file for the picture, a .toml file for a scene, or a .cu file other than the "
               "source for a program"));
    } else {
        write_file(file, export_program(prepared->job));
    }
    return exit_clean;
}

}  // namespace warplens::cli
