#include <fmt/format.h>

#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

void display_mode(const Session& session, const Rect& rect) {
    const Display display = session.display();
    const gpu::Device& device = session.engine().device();
    std::string label = fmt::format("emulator · {}", display.reason);
    std::string tip = "The kernel's PTX runs on the CPU, and gives the same picture. " + device.remedy;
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

}  // namespace

void top_bar(State& state, const Session& session, const Rect& rect) {
    transcript::enter_panel("top");
    fill(rect, colour::panel);
    Rect bar = rect.inset(px(24), 0);
    text(bar.cut_left(px(146)).left(), "warplens", {22, colour::text, Face::strong});
    const bool on_own = state.setup.lesson->id.empty();
    if (on_own) state.own = state.setup;
    const std::vector<LessonPtr>& lessons = built_in_lessons();
    for (size_t index = 0; index < lessons.size(); ++index) {
        const LessonPtr& lesson = lessons[index];
        const bool clicked = tab("lesson:" + lesson->id, bar, lesson->title, lesson == state.setup.lesson);
        hint(lesson->about);
        const bool keyed =
            !ImGui::GetIO().WantTextInput && ImGui::IsKeyPressed(static_cast<ImGuiKey>(ImGuiKey_1 + index), false);
        if (clicked || keyed) open_setup(state, open_variant(lesson, 0, state.setup.multiprocessors));
    }

    if (state.own && tab("lesson:own", bar, state.own->lesson->title, on_own) && !on_own)
        open_setup(state, Setup(*state.own));
    display_mode(session, bar);
}

}  // namespace warplens::ui
