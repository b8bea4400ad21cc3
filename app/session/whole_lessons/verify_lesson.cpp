#include "core/finding.h"
#include "session/whole_lessons/whole_lessons.h"

namespace warplens {

std::set<std::string> kinds_found(const DocumentResult& result) {
    std::set<std::string> kinds;
    for (const Finding& finding : result.report.findings) kinds.emplace(id_of(finding.kind));
    if (result.program) {
        for (const HostProblem& problem : result.program->problems) kinds.emplace(problem.id);
    }
    return kinds;
}

std::vector<std::string> verify_lesson(Pipeline& pipeline, const LessonPtr& lesson) {
    std::vector<std::string> mistakes;
    const auto verify = [&](const Document& document, const std::string& id, const std::vector<std::string>& expects) {
        try {
            const std::set<std::string> found = kinds_found(pipeline.run(document));
            if (lesson->exercise || found == std::set(expects.begin(), expects.end())) return;
            mistakes.push_back(tr("{}, {}: expects [{}], but gives [{}]", lesson->id, id, joined(expects, ", "),
                                  joined({found.begin(), found.end()}, ", ")));
        } catch (const InputError& error) {
            mistakes.push_back(fmt::format("{}, {}: {}", lesson->id, id, error.message));
        }
    };
    for (size_t index = 0; index < lesson->variants.size(); ++index)
        verify(open_variant(lesson, index), lesson->variants[index].id, lesson->variants[index].overrides.expects);
    for (const LessonStep& step : lesson->steps) verify(open_step(lesson, step), step.id, step.overrides.expects);
    return mistakes;
}

}  // namespace warplens
