#include "course/grading.h"

namespace warplens {
namespace {

struct Trial {
    Sliders sliders;
    LaunchSpec spec;
};

/// Every size with every block and grid, smallest first.
std::vector<Trial> trials_of(const Lesson& lesson, const std::string& source) {
    const Exercise& exercise = lesson.exercise.value();
    const Variant& variant = lesson.variants[0];
    std::vector<Trial> trials;
    for (const Numbers& size : exercise.sizes) {
        for (const Dim3 block : exercise.blocks) {
            for (size_t grid = 0; grid < std::max<size_t>(exercise.grids.size(), 1); ++grid) {
                Sliders sliders = opening_sliders(lesson, variant);
                apply({.block = block, .numbers = size}, {}, sliders);
                if (!exercise.grids.empty()) {
                    sliders.grid = exercise.grids[grid];
                    sliders.fit = Fit::off;
                }
                sliders.select.clear();
                trials.push_back({sliders, spec_of(lesson, variant, sliders)});
                trials.back().spec.code.text = source;
            }
        }
    }
    std::ranges::stable_sort(
        trials, {}, [](const Trial& trial) { return std::pair(elements_of(trial.spec), trial.spec.launch.threads()); });
    return trials;
}

/// Empty when the launch keeps within the exercise's budget.
Message excess_traffic(const Exercise& exercise, const Trial& trial, const AccessMaps& maps) {
    const auto budget = [&](const std::string& expression) {
        return expression.empty()
                   ? ~u64{0}
                   : static_cast<u64>(evaluate(expression, with_launch(trial.sliders.numbers, trial.spec.launch)));
    };
    BufferTotals all{};
    for (const BufferTotals& totals : maps.totals) {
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
    return {};
}

}  // namespace

Grade grade(Launcher& launcher, const LessonPtr& exercise, const std::string& source, const std::stop_token& stop) {
    const std::vector<Trial> trials = trials_of(*exercise, source);
    for (const Trial& trial : trials) {
        const RunResult result = launcher.check(launcher.bind(trial.spec), {stop});
        const BoundLaunch& bound = result.bound();
        Grade failed{trials.size(), trial.sliders, launch_line(bound)};

        const std::vector<Finding>& findings = result.report.findings;
        const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
        if (error == findings.end()) {
            failed.reason = excess_traffic(exercise->exercise.value(), trial, result.maps);
            if (failed.reason.empty()) continue;
            return failed;
        }
        failed.finding = *error;
        failed.reason = error->message;
        if (error->element && bound.buffer_of(error->region))
            failed.failure->select = fmt::format("{}:{}", bound.regions[error->region].name, *error->element);
        return failed;
    }
    return {trials.size()};
}

}  // namespace warplens
