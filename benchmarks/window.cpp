// How long a slider's step takes to reach the screen: from the changed value, through the launch, to the finished
// drawing. The buffer swap is left out, since it waits for the display.
#include <fmt/format.h>

#include "formats/lessons/lesson_library.h"
#include "process.h"
#include "render/interop.h"
#include "session/document_files.h"
#include "support.h"
#include "ui/shell/app.h"
#include "ui/windows/desktop_window.h"

namespace warplens::benchmarks {
namespace {

struct Drag {
    std::string lesson;
    std::string variant;
    Numbers numbers;
    double budget_seconds = 0;
    std::optional<Dim3> block;
    std::string number;  ///< That is dragged in place of the block.
};

/// As where the driver has no interop.
class NoSharing final : public MapTarget {
public:
    std::vector<void*> map_memory(const std::vector<u64>& /*sizes*/, std::stop_token /*stop*/) override { return {}; }
};

void time_drag(ui::Window& window, Pipeline& pipeline, const Drag& drag) {
    constexpr u32 steps = 40;
    const LessonPtr lesson = lesson_named(drag.lesson);
    Document document = open_variant(lesson, drag.variant.empty() ? 0 : lesson->variant_named(drag.variant));
    for (const auto& [name, value] : drag.numbers) document.numbers.at(name) = value;
    document.block = drag.block.value_or(document.block);
    ui::App app(window, pipeline, document, false);
    app.settle();
    const Session& session = app.session();
    std::vector<double> whole;
    std::vector<double> redraw;
    for (u32 step = 0; step < steps; ++step) {
        const auto start = Clock::now();
        if (drag.number.empty()) {
            app.workspace().document.block.x = document.block.x + 1 + step % 4;
        } else {
            ++app.workspace().document.numbers.at(drag.number);
        }
        app.update_session();
        while (session.is_running()) {
            window.wait_for_events(session.seconds_to_wait());
            app.update_session();
        }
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
    const AccessMaps& maps = session.shown()->maps;
    const char* const gpu_mode = maps.remote ? "gpu-copy" : "interop";
    const Region& output =
        session.shown()->bound().buffer(session.shown()->bound().require_buffer(document.variant()->output));
    fmt::print("{:<20} {:>11} {:<9} {:>9} {:>9} {:>9.2f} {:>9.2f}\n", drag.lesson + " " + drag.variant + drag.number,
               grouped(output.shape.count), maps.backend == BackendKind::gpu ? gpu_mode : "emulator",
               format_seconds(time.median), format_seconds(time.high), time.median / baseline,
               time.median / drag.budget_seconds);
}

/// From a slider's step to the finished drawing of its estimate, in the Speed view.
void time_estimates(ui::Window& window, Pipeline& pipeline, const std::string& lesson) {
    constexpr double budget_seconds = 0.05;
    ui::App app(window, pipeline, open_variant(lesson_named(lesson), 0), false);
    app.workspace().timing.wishes.speed = true;
    app.settle();
    std::vector<double> times(21);
    for (double& time : times) {
        const auto start = Clock::now();
        ++app.workspace().document.block.x;
        for (app.update_session(); *app.session().speed().document() != app.workspace().document; app.update_session())
            window.wait_for_events(app.session().seconds_to_wait());
        app.draw();
        glFinish();
        time = seconds_since(start);
    }
    const double median = summarise(times).median;
    fmt::print("A slider's estimate reaches the screen in {} for {}, which is {:.2f} of its budget.\n",
               format_seconds(median), lesson, median / budget_seconds);
}

/// From the last keystroke to the finished drawing, the pause in typing included.
void time_edits(ui::Window& window, Pipeline& pipeline) {
    constexpr double budget_seconds = 0.3;
    ui::App app(window, pipeline, open_template(), false);
    app.settle();
    std::vector<double> times;
    for (int edit = 0; edit < 11; ++edit) {
        const auto start = Clock::now();
        ui::Editor& editor = app.workspace().editor;
        editor.text.insert(editor.text.rfind(';'), " + 1");
        editor.changed_at = start;
        const auto is_on_screen = [&] {
            app.draw();
            glFinish();
            return app.session().shown()->document.text() == editor.text;
        };
        while (!is_on_screen()) window.wait_for_events(0.005);
        times.push_back(seconds_since(start));
    }
    const double median = summarise(times).median;
    fmt::print("An edit reaches the screen in {} on the {}, which is {:.2f} of its budget.\n", format_seconds(median),
               pipeline.launcher().has_gpu() ? "GPU" : "emulator", median / budget_seconds);
}

/// A 3840x2160 RGBA brighten, from the launch to the finished texture.
double kernel_to_texture(Launcher& launcher, bool shares_buffers, bool with_outlines = false) {
    const LessonPtr lesson = lesson_named("brighten");
    Document document = open_variant(lesson, lesson->variant_named("colour"));
    document.numbers["W"] = 3840;
    document.numbers["H"] = 2160;
    render::Interop interop([] {});
    NoSharing no_sharing;
    MapTarget* const target = shares_buffers ? static_cast<MapTarget*>(&interop) : &no_sharing;
    render::MapTextures textures;
    std::vector<double> times(21);
    for (double& time : times) {
        const auto start = Clock::now();
        if (shares_buffers) interop.lend();
        auto drawing = std::async(std::launch::async, [&] {
            return launcher.run(spec_of(document), {.goal = Goal::maps, .target = target});
        });
        while (!is_ready(drawing)) interop.serve();
        const RunResult result = drawing.get();
        textures.show(result.bound(), result.maps, result.maps.remote ? std::vector<GLuint>{} : interop.present());
        textures.bind_image(0, false);
        if (with_outlines) textures.bind_records(thread_map_index(result.bound()));
        glFinish();
        time = seconds_since(start);
    }
    return summarise(times).median;
}

void time_start(const std::string& backend) {
    const std::filesystem::path program = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "warplens";
    std::vector<double> times(5);
    for (double& time : times) {
        const Usage usage = run_program({program.string(), "--backend", backend, "--first-picture-only"});
        if (!usage.succeeded) throw SystemError("warplens does not start");
        time = usage.seconds;
    }
    const double median = summarise(times).median;
    fmt::print("From start to first picture takes {} with --backend {}, which is {:.2f} of its budget.\n",
               format_seconds(median), backend, median);
}

void time_idling(ui::DesktopWindow& window, Pipeline& pipeline) {
    ui::App app(window, pipeline, open_variant(built_in_lessons().front(), 0), false);
    const Launcher& launcher = pipeline.launcher();
    app.settle();
    u64 runs = 0;
    double share = 0;
    std::jthread closer([&] {
        std::this_thread::sleep_for(std::chrono::seconds(1));
        runs = launcher.runs();
        const double used = processor_seconds();
        const auto start = Clock::now();
        std::this_thread::sleep_for(std::chrono::seconds(5));
        share = (processor_seconds() - used) / seconds_since(start);
        window.set_closing(true);
    });
    app.run();
    closer.join();
    window.set_closing(false);
    fmt::print("Untouched on the {}, the window uses {:.2f}% of a core and starts {}.\n",
               launcher.has_gpu() ? "GPU" : "emulator", 100 * share, counted(launcher.runs() - runs, "run"));
}

}  // namespace

void window_benchmark() {
    ui::DesktopWindow window(Dim3{1920, 1080}, true);
    Pipeline gpu(BackendChoice::automatic);
    Pipeline emulator(BackendChoice::emulator);
    fmt::print("OpenGL: {}. GPU: {}.\n", ui::Window::renderer(),
               gpu.launcher().has_gpu() ? gpu.launcher().device().name : "none");
    fmt::print("{:<20} {:>11} {:<9} {:>9} {:>9} {:>9} {:>9}\n", "dragging the block", "elements", "mode", "median",
               "75%", "/ redraw", "/ budget");
    for (const char* lesson : {"vector-add", "grid-stride", "brighten", "stencil"})
        time_drag(window, emulator, {lesson, "", {}, 0.050});
    time_drag(window, emulator, {"ray-tracing", "", {}, 0.200});
    time_drag(window, emulator, {"brighten", "guarded", {{"W", 1920}, {"H", 1080}}, 0.100});
    for (const char* lesson : {"grid-stride", "brighten"}) time_estimates(window, emulator, lesson);
    time_edits(window, emulator);
    time_start("emulator");
    time_idling(window, emulator);
    if (!gpu.launcher().has_gpu()) return;
    for (const char* variant : {"guarded", "colour"})
        time_drag(window, gpu, {"brighten", variant, {{"W", 3840}, {"H", 2160}}, 0.008});
    time_drag(window, gpu, {"vector-add", "", {{"n", 1 << 24}}, 0.016, Dim3{256}});
    time_drag(window, gpu, {"ray-tracing", "", {{"W", 960}, {"H", 540}}, 0.033});
    time_drag(window, gpu, {"ray-tracing", "", {{"W", 960}, {"H", 540}}, 0.008, {}, "yaw"});
    time_edits(window, gpu);
    time_start("gpu");
    time_idling(window, gpu);
    const double shared = kernel_to_texture(gpu.launcher(), true);
    const double copied = kernel_to_texture(gpu.launcher(), false);
    fmt::print("Kernel to texture takes {} by interop and {} by copying: {:.0f} times as long.\n",
               format_seconds(shared), format_seconds(copied), copied / shared);
    fmt::print("Copying the thread map too, for the blocks' outlines, makes that {}.\n",
               format_seconds(kernel_to_texture(gpu.launcher(), false, true)));
}

}  // namespace warplens::benchmarks
