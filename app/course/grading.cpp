#include "course/grading.h"

#include "engine/summary.h"
#include "model/words.h"

namespace warplens {
namespace {

std::vector<Setup> trials_of(const LessonPtr& lesson, const std::string& source) {
    const Exercise& exercise = lesson->exercise.value();
    std::vector<Setup> trials;
    for (const Numbers& size : exercise.sizes) {
        for (const Dim3 block : exercise.blocks) {
            for (size_t grid = 0; grid < std::max<size_t>(exercise.grids.size(), 1); ++grid) {
                Setup& trial = trials.emplace_back(open_variant(lesson, 0));
                set_source(trial, source);
                for (const auto& [name, value] : size) trial.numbers[name] = value;
                set_block(trial, block);
                if (!exercise.grids.empty()) set_grid(trial, exercise.grids[grid]);
                trial.select.clear();
            }
        }
    }
    std::ranges::stable_sort(trials, {}, [](const Setup& trial) {
        const Scene scene = scene_of(trial);
        return std::pair(elements_of(scene), scene.launch.threads());
    });
    return trials;
}

/// Empty when the launch keeps within the exercise's budget.
std::string excess_traffic(const Setup& trial, const Picture& picture) {
    const Exercise& exercise = trial.lesson->exercise.value();
    const auto budget = [&](const std::string& expression) {
        return expression.empty()
                   ? ~u64{0}
                   : static_cast<u64>(evaluate(expression, with_launch(trial.numbers, launch_of(trial))));
    };
    BufferTotals all{};
    for (const BufferTotals& totals : picture.totals) {
        all.reads += totals.reads;
        all.writes += totals.writes;
    }
    if (all.reads > budget(exercise.most_reads))
        return tr("The values are right, but the launch makes {}, and {} are enough with shared memory.",
                  counted(all.reads, "global read"), grouped(budget(exercise.most_reads)));
    if (all.writes > budget(exercise.most_writes))
        return tr(
            "The values are right, but the launch updates global memory {} times, and {} are enough with shared "
            "memory.",
            grouped(all.writes), grouped(budget(exercise.most_writes)));
    return "";
}

}  // namespace

Grade grade(Engine& engine, const LessonPtr& exercise, const std::string& source, const std::stop_token& stop) {
    const std::vector<Setup> trials = trials_of(exercise, source);
    for (const Setup& trial : trials) {
        const auto prepared = engine.workshop().prepare(scene_of(trial));
        const Checked checked = check(engine.workshop(), *prepared, {stop});
        Grade failed{trials.size(), trial, launch_line(prepared->job)};
        const std::vector<Finding>& findings = checked.verdict.findings;
        const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
        if (error != findings.end()) failed.finding = *error;
        failed.reason = failed.finding ? failed.finding->message : excess_traffic(trial, checked.picture);
        if (failed.reason.empty()) continue;
        if (failed.finding && failed.finding->element && prepared->job.buffer_of(failed.finding->region))
            failed.failure->select =
                fmt::format("{}:{}", prepared->job.regions[failed.finding->region].name, *failed.finding->element);
        return failed;
    }
    return {trials.size()};
}

}  // namespace warplens
