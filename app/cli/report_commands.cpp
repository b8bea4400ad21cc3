#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/exports.h"
#include "cli/report.h"
#include "model/words.h"

namespace warplens::cli {
namespace {

int report(const Options& options, bool timed) {
    Engine engine(options.backend);
    const Setup setup = setup_of(options, engine);
    const Outcome outcome = engine.run(scene_of(setup));
    write_exports(options, outcome);

    std::optional<Timing> timing;
    std::shared_ptr<const Prepared> measured = outcome.prepared;
    if (options.large) {
        const std::optional<Setup> large = filling_the_gpu(setup);
        if (!large) throw InputError("--large is for lessons. For a file, give larger buffers with --arg");
        measured = engine.workshop().prepare(scene_of(*large));
    }
    if (timed) timing = engine.time(measured->job.scene, outcome.verdict.value(), setup.lesson->cpu_loop);
    (options.json ? print_json : print_text)(outcome, setup.lesson->view, engine, timing ? &*timing : nullptr,
                                             measured->job);
    return has_error(outcome.findings) ? exit_finding : exit_clean;
}

}  // namespace

int run_command(const Options& options) {
    return report(options, false);
}

int time_command(const Options& options) {
    return report(options, true);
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
