// A lesson's host program, call by call: what each does to the host's memory and to the device's.
#include "ui/views/parts/call_chart.h"
#include "ui/views/parts/host_steps.h"

namespace warplens::ui {
namespace {

constexpr float console_height = 48;

/// Where one launch follows another, the lesson is about those.
std::optional<size_t> first_of_several_launches(const ProgramTrace& run) {
    const auto first = std::ranges::adjacent_find(run.steps, [](const HostStep& one, const HostStep& next) {
        return one.call.kind == HostCall::Kind::launch && next.call.kind == one.call.kind &&
               next.call.line != one.call.line;
    });
    return first == run.steps.end() ? std::nullopt : std::optional<size_t>(first - run.steps.begin());
}

class MemoriesView final : public View {
public:
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override {
        const ProgramTrace& run = frame.result.program.value();
        const size_t done = host_steps_done(frame);
        draw_cause(frame, rect);
        draw_console(run, done, rect.cut_bottom(px(console_height), px(8)).cut_top(px(bar_row)));
        const std::optional<size_t> latest = explained_step(frame, std::nullopt);
        const std::optional<size_t> pointed = chart_.draw(
            run, FoldedCalls(run), {done, latest, nullptr, first_of_several_launches(run)}, rect, gesture.drag);
        const std::optional<size_t> explained = explained_step(frame, pointed);
        return {.legend = {{Look::solid, tr("input")},
                           {Look::solid, tr("result"), colour::amber},
                           {Look::empty, tr("? is garbage")}},
                .caption = explained ? run.steps[*explained].note : run.origin + "."};
    }

private:
    CallChart chart_;
};

Message memories_sentence(const DocumentResult& result) {
    return summarise_copies(result.program.value());
}

}  // namespace

extern const ViewType memories_view{.id = "memories",
                                    .sentence = memories_sentence,
                                    .create = make_view<MemoriesView>,
                                    .colouring = Colouring::none,
                                    .shows_program = true,
                                    .shows_inputs = true};

}  // namespace warplens::ui
