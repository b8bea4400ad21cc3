#include "course/grading.h"
#include "analysis/values/reference_check.h"
#include "compiler/source/tokens.h"
#include "core/finding.h"
#include "course/work_shares.h"
#include "program/reading/launches.h"

namespace warplens {
namespace {

struct Trial {
    Sliders sliders;
    LaunchSpec spec;
};

/// A demand that a launch with the right values does not meet.
struct Shortfall {
    std::string_view kind;
    Message reason;
    std::string element;  ///< To select, as in "out:3".
    std::optional<CostlyAccess> costliest;
};

/// An answer may have further kernels. The one that counts is then named as in the code that the learner started from.
std::string kernel_to_grade(const Code& starter, const Code& answer) {
    const std::vector<host::KernelName> given = host::read_program(answer).kernels;
    for (const host::KernelName& kernel : host::read_program(starter).kernels) {
        if (given.size() > 1 && std::ranges::count(given, kernel.name, &host::KernelName::name) > 0) return kernel.name;
    }
    return starter.kernel;
}

/// Smallest first.
std::vector<Trial> trials_of(const Lesson& lesson, const Code& answer) {
    const Variant& variant = lesson.variants[0];
    const std::string kernel = kernel_to_grade(variant.code, answer);
    std::vector<Trial> trials;
    for (const Sliders& sliders : launches_to_pass(lesson)) {
        LaunchSpec spec = spec_of(lesson, variant, sliders);
        if (!spec.knows_right_values())
            throw InputError(
                tr("the exercise's expected values do not fit {}: hand it out again", chevrons(spec.launch)));
        // It keeps the starting code's name, so that no grade depends on how a file is named.
        spec.code.text = answer.text;
        spec.code.headers.insert(answer.headers.begin(), answer.headers.end());
        spec.code.kernel = kernel;
        trials.push_back({sliders, std::move(spec)});
    }
    std::ranges::stable_sort(
        trials, {}, [](const Trial& trial) { return std::pair(elements_of(trial.spec), trial.spec.launch.threads()); });
    return trials;
}

/// Empty when the launch keeps within the exercise's budget.
Message excess_traffic(const Exercise& exercise, const Trial& trial, const AccessMaps& maps, u64 own_reads) {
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
    all.reads -= own_reads;
    if (all.reads > budget(exercise.most_reads))
        return tr("The values are right, but the launch makes {}, and {} are enough with shared memory.",
                  counted(all.reads, "global read"), grouped(budget(exercise.most_reads)));
    if (all.writes > budget(exercise.most_writes))
        return tr_count(budget(exercise.most_writes),
                        "The values are right, but the launch updates global memory {1} times, and {0} is enough with "
                        "shared memory.",
                        "The values are right, but the launch updates global memory {1} times, and {0} are enough with "
                        "shared memory.",
                        grouped(all.writes));
    return {};
}

/// Any buffer is an input that starts with values, and that the reference leaves as they are.
std::optional<Shortfall> spoilt_input(Launcher& launcher, const RunResult& result, const std::stop_token& stop) {
    const BoundLaunch& bound = result.bound();
    for (size_t buffer = 0; buffer < bound.buffers.size(); ++buffer) {
        const Region& region = bound.buffer(buffer);
        if (!region.contents || region.name == bound.spec.output || !bound.spec.arguments.contains(region.name))
            continue;
        const std::span<const u8> before = region.contents->as<u8>();
        const auto changed = std::ranges::mismatch(before, result.maps.values(buffer).as<u8>()).in1;
        if (changed == before.end() ||
            !std::ranges::equal(before, launcher.reference_values(bound, region.name, stop).as<u8>()))
            continue;
        const i64 element = element_at(region, changed - before.begin());
        return Shortfall{"input-changed",
                         tr("The output is right, but the launch changes its input: {} no longer holds what it did.",
                            element_name(region, element)),
                         fmt::format("{}:{}", region.name, element)};
    }
    return std::nullopt;
}

Message describe(const WorkShares::Duplicate& twice, const BoundLaunch& bound, const Region& output) {
    const LaunchConfig& launch = bound.launch();
    const Message what = tr("The values are right, but {} and {} both write {}.", thread_name(launch, twice.first),
                            thread_name(launch, twice.second), element_name(output, static_cast<i64>(twice.element)));
    const auto is_past_row = [&](ThreadId thread) {
        return launch.grid.at(launch.block_of(thread)).x * launch.block.x + launch.block.at(launch.rank_of(thread)).x >=
               output.shape.columns;
    };
    const bool wraps = output.shape.columns > 0 && launch.grid.y * launch.block.y > 1 &&
                       is_past_row(twice.first) != is_past_row(twice.second);
    return what + " " +
           (wraps ? tr("One of them lies past the end of a row: test x and y, and not just the flat index.")
                  : tr("No two threads may do one element."));
}

std::optional<Shortfall> unmet_demand(Launcher& launcher, const Exercise& exercise, const Trial& trial,
                                      const RunResult& result, const std::stop_token& stop) {
    constexpr u64 few_elements = 32;
    const BoundLaunch& bound = result.bound();
    if (auto spoilt = spoilt_input(launcher, result, stop)) return spoilt;

    // Threads divide the output among them, unless they gather many values into few.
    const u32 output = bound.buffers[bound.require_buffer(bound.spec.output)];
    const auto count_of = [&](u32 region) { return bound.regions[region].shape.count; };
    const bool gathers = bound.spec.sparse_output || count_of(output) == 1;
    const u32 shared_out = gathers ? std::ranges::max(bound.buffers, {}, count_of) : output;
    // One thread may well gather its whole block's values.
    const u64 even_share = divide_up(count_of(shared_out), bound.launch().threads());
    const u64 nearly_all = 3 * count_of(shared_out) / 4;
    WorkShares shares(bound, output, shared_out,
                      gathers ? nearly_all : std::min(nearly_all, std::max(few_elements, 4 * even_share)));
    Launcher::observe(bound, shares, stop);

    // Threads that take their work from a queue get unequal shares only because the emulator runs one at a time.
    const bool uses_queue = !gathers && std::ranges::any_of(bound.kernel->flat.code, &ptx::Instruction::result_used);
    const bool can_be_shared = bound.launch().threads() > 1 && count_of(shared_out) > few_elements && !uses_queue;
    if (const auto& hog = shares.hog(); hog && can_be_shared) {
        const Message who = hog->threads == 1 ? thread_name(bound.launch(), hog->thread)
                                              : tr("each of {}", counted(hog->threads, "thread"));
        return Shortfall{
            "sharing",
            tr("The values are right, but {} goes through {} of the {} of {}. The threads must share the work.", who,
               grouped(hog->elements), counted(count_of(shared_out), "element"), bound.regions[shared_out].name)};
    }
    if (const auto& twice = shares.duplicate(); twice && !gathers) {
        return Shortfall{"traffic", describe(*twice, bound, bound.regions[output]),
                         fmt::format("{}:{}", bound.regions[output].name, twice->element)};
    }
    const Message excess = excess_traffic(exercise, trial, result.maps, shares.own_reads());
    if (!excess.empty()) return Shortfall{"traffic", excess};
    const auto slow = unmet_speed_demand(exercise, with_launch(trial.sliders.numbers, bound.launch()), bound, stop);
    return slow ? std::optional(Shortfall{"traffic", slow->reason, "", slow->access}) : std::nullopt;
}

Grade try_launches(Launcher& launcher, const LessonPtr& exercise, const Code& answer, const std::stop_token& stop) {
    const std::vector<Trial> trials = trials_of(*exercise, answer);
    Message unchecked;
    for (const Trial& trial : trials) {
        const RunResult result = launcher.run(trial.spec, {.goal = Goal::checks, .stop = stop});
        const BoundLaunch& bound = result.bound();
        Grade failed{trials.size(), trial.sliders, launch_line(bound)};

        if (!result.report.unchecked.empty()) unchecked = tr("The check is partial: {}.", result.report.unchecked);
        const std::vector<Finding>& findings = result.report.findings;
        const auto error = std::ranges::find(findings, Severity::error, &Finding::severity);
        if (error == findings.end()) {
            const std::optional<Shortfall> unmet =
                unmet_demand(launcher, exercise->exercise.value(), trial, result, stop);
            if (!unmet) continue;
            failed.kind = unmet->kind;
            failed.reason = unmet->reason;
            failed.costliest = unmet->costliest;
            failed.failure->select = unmet->element;
            return failed;
        }
        failed.kind = id_of(error->kind);
        failed.finding = *error;
        failed.reason = error->message;
        if (error->element && bound.buffer_of(error->region))
            failed.failure->select = fmt::format("{}:{}", bound.regions[error->region].name, *error->element);
        return failed;
    }
    return {.launches = trials.size(), .unchecked = unchecked};
}

/// With one file's name for another, wherever a word starts with it.
Message renamed(const Message& message, const std::string& old_name, const std::string& new_name) {
    return Message::from([=] {
        std::string text = message;
        for (size_t at = text.find(old_name); at != std::string::npos; at = text.find(old_name, at + 1)) {
            if (at > 0 && std::string_view(" \n\"").find(text[at - 1]) == std::string_view::npos) continue;
            text.replace(at, old_name.size(), new_name);
            at += new_name.size() - 1;
        }
        return text;
    });
}

}  // namespace

std::vector<Sliders> launches_to_pass(const Lesson& exercise) {
    const Exercise& task = exercise.exercise.value();
    std::vector<Sliders> launches;
    for (const Numbers& size : task.sizes) {
        for (const Dim3 block : task.blocks) {
            Sliders sliders = opening_sliders(exercise, exercise.variants[0]);
            apply({.block = block, .numbers = size}, {}, sliders);
            sliders.select.clear();
            if (task.grids.empty()) launches.push_back(sliders);
            for (const Dim3 grid : task.grids) {
                sliders.grid = grid;
                sliders.fit = Fit::off;
                launches.push_back(sliders);
            }
        }
    }
    return launches;
}

Message demands_of(const Lesson& exercise) {
    const auto output = std::ranges::find(exercise.buffers, exercise.variants[0].output, &LessonBuffer::name);
    if (output == exercise.buffers.end()) return {};
    const bool gathers = exercise.sparse_output || output->size == std::vector<std::string>{"1"};
    Message demands = gathers ? tr("The threads must share the work, and leave the inputs as they are.")
                              : tr("The threads must share the work, with no two writing one element, and leave the "
                                   "inputs as they are.");
    const double tolerance = tolerance_of({.tolerance = exercise.exercise.value().tolerance}, output->spec.shape.type);
    if (const Message speed = speed_demands_of(exercise.exercise.value()); !speed.empty()) demands += " " + speed;
    demands += " " + tr("Keep the parameters' names.");
    if (tolerance > 0) demands += " " + tr("Values may be off by {:g}%.", 100 * tolerance);
    return demands;
}

Grade grade(Launcher& launcher, const LessonPtr& exercise, const std::string& source, const std::stop_token& stop) {
    return grade(launcher, exercise, Code{.file_name = exercise->variants[0].code.file_name, .text = source}, stop);
}

Grade grade(Launcher& launcher, const LessonPtr& exercise, const Code& answer, const std::stop_token& stop) {
    const std::string& starter_name = exercise->variants[0].code.file_name;
    try {
        Grade result = try_launches(launcher, exercise, answer, stop);
        if (has_main(answer.text))
            result.unchecked =
                tr("Its main was not run: only the kernel is graded. `warplens exec` runs a whole program.") +
                (result.unchecked.empty() ? "" : " ") + result.unchecked;
        return result;
    } catch (const CompileError& error) {
        throw CompileError(renamed(error.message, starter_name, answer.file_name), *error.diagnostics);
    } catch (const InputError& error) {
        throw InputError(renamed(error.message, starter_name, answer.file_name));
    }
}

}  // namespace warplens
