#include <fmt/format.h>

#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

void display_mode(const Session& session, const Rect& rect) {
    const Display display = session.display();
    const gpu::Device& device = session.engine().device();
    std::string label = fmt::format("emulator · {}", abridged(display.reason, 70));
    std::string tip = "The kernel's PTX runs on the CPU, and gives the same picture. " +
                      (device.usable() ? capitalised(display.reason) : device.remedy);
    ImU32 ink = colour::amber;
    if (display.mode == DisplayMode::interop) {
        label = device.name + " · CUDA-OpenGL interop";
        tip = "The kernel runs on the GPU, and writes straight into the buffers that OpenGL draws.";
        ink = colour::good;
    } else if (display.mode == DisplayMode::gpu_copy) {
        label = fmt::format("{} · gpu-copy: interop failed with {}", device.name, display.reason);
        tip =
            "The kernel runs on the GPU, but OpenGL is on another device, so results are copied through the host. "
            "'warplens doctor' says more.";
        ink = colour::accent;
    }
    const Rect place = text(rect.right(), label, fitted({16, ink}, label, rect.width() - px(24)), Align::right);
    ImGui::GetWindowDrawList()->AddCircleFilled(place.left() - px(13, -1), px(5.5F), ink);
    touch("display mode", place);
    hint(tip);
}

void lesson_tabs(State& state, Rect& bar) {
    const bool on_own = state.setup.lesson->id.empty();
    if (on_own) state.own = state.setup;
    std::vector<LessonPtr> lessons = built_in_lessons();
    lessons.push_back(on_own ? state.setup.lesson : template_lesson());
    for (size_t index = 0; index < lessons.size(); ++index) {
        const LessonPtr& lesson = lessons[index];
        const bool is_own = lesson->id.empty();
        const bool clicked =
            tab("lesson:" + (is_own ? "own" : lesson->id), bar, lesson->title, lesson == state.setup.lesson);
        hint(is_own ? "Write a kernel, or paste a whole program." : lesson->about);
        if (!clicked && !key_pressed(static_cast<ImGuiKey>(ImGuiKey_1 + index))) continue;
        open_setup(state,
                   is_own && state.own ? Setup(*state.own) : open_variant(lesson, 0, state.setup.multiprocessors));
        state.editor.is_open = is_own && state.setup.file.empty();
    }
}

void file_commands(State& state, Rect& bar) {
    const std::string stem = std::filesystem::path(state.setup.code().code.file_name).stem().string();
    const auto offer = [&](DialogKind kind, const char* id, const char* label, const char* tip, ImGuiKey key,
                           const std::string& name) {
        const bool clicked = tab(id, bar, label, false, 15);
        hint(tip);
        if (clicked || ImGui::Shortcut(ImGuiKeyChord{ImGuiMod_Ctrl} | key, ImGuiInputFlags_RouteAlways))
            state.dialog = {.kind = kind, .folder = state.dialog.folder, .name = name};
    };
    line(bar.left() - px(0, 11), bar.left() + px(0, 11), colour::line, 1);
    bar.cut_left(px(30));
    offer(DialogKind::open, "open", "Open…",
          "A .cu file, a scene or a picture (Ctrl+O). Dropping one on the window works too.", ImGuiKey_O, "");
    offer(DialogKind::save, "save", "Save scene…", "The code, launch, arguments and view, in one file (Ctrl+S)",
          ImGuiKey_S, state.saved_to.empty() ? stem + ".toml" : state.saved_to.filename().string());
    offer(DialogKind::export_program, "export", "Export program…", "A standalone .cu file for nvcc (Ctrl+E)",
          ImGuiKey_E, stem + "_program.cu");
}

}  // namespace

void top_bar(State& state, const Session& session, const Rect& rect) {
    transcript::enter_panel("top");
    fill(rect, colour::panel);
    Rect bar = rect.inset(px(24), 0);
    text(bar.cut_left(px(146)).left(), "warplens", {22, colour::text, Face::strong});
    lesson_tabs(state, bar);
    file_commands(state, bar);
    display_mode(session, bar);
}

}  // namespace warplens::ui
