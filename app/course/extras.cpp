#include "course/extras.h"

#include "engine/summary.h"
#include "model/words.h"

namespace warplens {

Extras run_extras(Lab& lab, const Setup& setup, const Scene& scene, const std::stop_token& stop) {
    Extras extras;
    if (setup.code().host) extras.host = run_host_program(lab.engine(), setup, scene, stop);
    if (setup.view() == ViewKind::sms) extras.landings = find_landings(lab, scene, stop);
    return extras;
}

std::string summarise(const Outcome& outcome, const Extras& extras, ViewKind view) {
    if (extras.host && view == ViewKind::memories && extras.host->problems.empty())
        return tr("The data goes to the device and comes back, and all memory is freed.");
    if (extras.host) return summarise(*extras.host);
    if (!extras.landings) return summarise(outcome, view);
    const Occupancy& fit = extras.landings->occupancy;
    const u64 blocks = extras.landings->blocks.size();
    return tr("{} on {} SMs, which hold {} each at a time: {}.", counted(blocks, "block"), fit.multiprocessors,
              fit.blocks, counted(divide_up(blocks, std::max<u64>(u64{fit.blocks} * fit.multiprocessors, 1)), "wave"));
}

std::set<std::string> kinds_found(const Outcome& outcome, const Extras& extras) {
    std::set<std::string> kinds;
    for (const Finding& finding : outcome.findings) kinds.emplace(id_of(finding.kind));
    for (const HostProblem& problem : extras.host ? extras.host->problems : std::vector<HostProblem>{})
        kinds.emplace(host_problem_names.at(static_cast<size_t>(problem.kind)));
    return kinds;
}

std::vector<std::string> verify_lesson(Lab& lab, const LessonPtr& lesson) {
    std::vector<std::string> mistakes;
    const auto verify = [&](const Setup& setup, const std::string& id, const Settings& settings) {
        try {
            const Scene scene = scene_of(setup);
            const std::set<std::string> found = kinds_found(lab.engine().run(scene), run_extras(lab, setup, scene));
            if (lesson->exercise || found == std::set(settings.expects.begin(), settings.expects.end())) return;
            mistakes.push_back(tr("{}, {}: expects [{}], but gives [{}]", lesson->id, id,
                                  joined(settings.expects, ", "), joined({found.begin(), found.end()}, ", ")));
        } catch (const InputError& error) {
            mistakes.push_back(fmt::format("{}, {}: {}", lesson->id, id, error.what()));
        }
    };
    for (size_t index = 0; index < lesson->variants.size(); ++index)
        verify(open_variant(lesson, index), lesson->variants[index].id, lesson->variants[index].settings);
    for (const Preset& preset : lesson->presets) verify(open_preset(lesson, preset), preset.id, preset.settings);
    return mistakes;
}

}  // namespace warplens
