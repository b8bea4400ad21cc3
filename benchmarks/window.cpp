// How long a slider's step takes to reach the screen: from the changed value, through the launch, to the finished
// drawing. The buffer swap is left out, since it waits for the display.
#include <fmt/format.h>

#include "process.h"
#include "support.h"
#include "ui/app.h"

namespace warplens::benchmarks {
namespace {

struct Drag {
    std::string lesson;
    std::string variant;
    Numbers numbers;
    double budget_seconds = 0;
};



void time_drag(ui::Window& window, Engine& engine, const Drag& drag) {
    constexpr u32 steps = 40;
    const LessonPtr lesson = lesson_named(drag.lesson);
    Setup setup = open_variant(lesson, drag.variant.empty() ? 0 : lesson->variant_named(drag.variant));
    for (const auto& [name, value] : drag.numbers) setup.numbers.at(name) = value;
    ui::App app(window, engine, {setup, {.colour = lesson->colour}}, false);
    app.settle();
    ui::Session& session = app.session();
    std::vector<double> whole;
    std::vector<double> redraw;
    for (u32 step = 0; step < steps; ++step) {
        const auto start = Clock::now();
        app.state().setup.block.x = setup.block.x + 1 + step % 4;
        while (session.update(app.state().setup, false), session.is_drawing())
            ui::Window::wait_for_events(session.patience());
        app.draw();
        glFinish();
        whole.push_back(seconds_since(start));
        window.swap();
        glFinish();
        const auto again = Clock::now();
        app.draw();
        glFinish();
        redraw.push_back(seconds_since(again));
    }
    const Measurement time = summarise(whole);
    const double baseline = summarise(redraw).median;
    constexpr std::array modes{"interop", "gpu-copy", "emulator"};
    const Region& output =
        session.shown()->outcome.job().buffer(session.shown()->outcome.job().require_buffer(lesson->output));
    fmt::print("{:<20} {:>11} {:<9} {:>9} {:>9} {:>9.2f} {:>9.2f}\n", drag.lesson + " " + drag.variant,
               grouped(output.shape.count), modes.at(static_cast<size_t>(session.display().mode)),
               format_seconds(time.median), format_seconds(time.high), time.median / baseline,
               time.median / drag.budget_seconds);
}

/// From the last keystroke to the finished drawing, the pause in typing included.
void time_edits(ui::Window& window, Engine& engine) {
    constexpr double budget_seconds = 0.3;
    ui::App app(window, engine, {open_variant(template_lesson(), 0)}, false);
    app.settle();
    std::vector<double> times;
    for (int edit = 0; edit < 11; ++edit) {
        const auto start = Clock::now();
        ui::Editor& editor = app.state().editor;
        editor.text.insert(editor.text.rfind(';'), " + 1");
        editor.changed_at = start;
        while (app.draw(), glFinish(), app.session().shown()->setup.text() != editor.text)
            ui::Window::wait_for_events(0.005);
        times.push_back(seconds_since(start));
    }
    const double median = summarise(times).median;
    fmt::print("An edit reaches the screen in {} on the {}, which is {:.2f} of its budget.\n", format_seconds(median),
               engine.has_gpu() ? "GPU" : "emulator", median / budget_seconds);
}

}  // namespace

void window_benchmark() {
    ui::Window window(Dim3{1920, 1080}, true);
    Engine gpu(BackendChoice::automatic);
    Engine emulator(BackendChoice::emulator);
    fmt::print("OpenGL: {}. GPU: {}.\n", ui::Window::renderer(), gpu.has_gpu() ? gpu.device().name : "none");
    fmt::print("{:<20} {:>11} {:<9} {:>9} {:>9} {:>9} {:>9}\n", "dragging the block", "elements", "mode", "median",
               "75%", "/ redraw", "/ budget");
    for (const LessonPtr& lesson : built_in_lessons()) time_drag(window, emulator, {lesson->id, "", {}, 0.050});
    time_drag(window, emulator, {"brighten", "guarded", {{"W", 1920}, {"H", 1080}}, 0.100});
time_edits(window, emulator);
    if (!gpu.has_gpu()) return;
    time_edits(window, gpu);
    for (const char* variant : {"guarded", "colour"})
        time_drag(window, gpu, {"brighten", variant, {{"W", 3840}, {"H", 2160}}, 0.016});
}

}  // namespace warplens::benchmarks
