#include <fmt/format.h>

#include "ui/panels.h"
#include "ui/transcript.h"

namespace warplens::ui {
namespace {

void display_mode(const Session& session, const Rect& rect) {
    const Display display = session.display();
    const gpu::Device& device = session.engine().device();
    std::string label = tr("emulator · {}", abridged(display.reason, 120));
    std::string tip = tr("The kernel's PTX runs on the CPU, and gives the same picture. ") +
                      (device.usable() ? capitalised(display.reason) : std::string(translated(device.remedy)));
    ImU32 ink = colour::amber;
    if (display.mode == DisplayMode::interop) {
        label = tr("{} · CUDA-OpenGL interop", device.name);
        tip = tr("The kernel runs on the GPU, and writes straight into the buffers that OpenGL draws.");
        ink = colour::good;
    } else if (display.mode == DisplayMode::gpu_copy) {
        label = tr("{} · gpu-copy: interop failed with {}", device.name, display.reason);
        tip =
            tr("The kernel runs on the GPU, but OpenGL is on another device, so results are copied through the host. "
               "'warplens doctor' says more.");
        ink = colour::accent;
    }
    if (text_size(label, {13}).x > rect.width() - px(24)) {
        tip = label + ". " + tip;
        label = std::array{"interop", "gpu-copy", phrase("emulator")}.at(static_cast<size_t>(display.mode));
        label = translated(label);
    }
    const Rect place = text(rect.right(), label, fitted({16, ink}, label, rect.width() - px(24)), Align::right);
    ImGui::GetWindowDrawList()->AddCircleFilled(place.left() - px(13, -1), px(5.5F), ink);
    touch("display mode", place);
    hint(tip);
}

/// Returns where its sheet should hang.
ImVec2 menu_tab(const char* id, Rect& bar, std::string_view label, bool chosen, bool& is_open) {
    const ImVec2 corner(bar.min.x - px(14), bar.max.y + px(4));
    is_open |= tab(id, bar, label, chosen);
    const ImVec2 tip = bar.left() - px(22, -4);
    for (const float side : {-4.5F, 4.5F}) line(tip, tip + px(side, -5), colour::muted);
    bar.cut_left(px(8));
    return corner;
}

}  // namespace

std::vector<LessonPtr> tabbed_lessons(const State& state) {
    std::vector<LessonPtr> lessons;
    std::ranges::copy_if(built_in_lessons(), std::back_inserter(lessons), &Lesson::is_core);
    lessons.push_back(state.setup.lesson->id.empty() ? state.setup.lesson : template_lesson());
    return lessons;
}

void open_tab(State& state, const LessonPtr& lesson) {
    if (!lesson->id.empty() || (!state.own && !state.setup.lesson->id.empty())) {
        open_lesson(state, lesson);
    } else {
        open_setup(state, Setup(state.setup.lesson->id.empty() ? state.setup : *state.own));
    }
    state.editor.is_open = lesson->id.empty() && state.setup.file.empty();
}

void top_bar(State& state, const Session& session, const Rect& rect) {
    transcript::enter_panel("top");
    fill(rect, colour::panel);
    Rect bar = rect.inset(px(24), 0);
    text(bar.cut_left(px(146)).left(), "warplens", {22, colour::text, Face::strong});
    const LessonPtr open = state.setup.lesson;
    const std::vector<LessonPtr> tabs = tabbed_lessons(state);
    for (const LessonPtr& lesson : tabs) {
        const bool is_own = lesson->id.empty();
        if (tab("lesson:" + (is_own ? "own" : lesson->id), bar, translated(lesson->title), lesson == open))
            open_tab(state, lesson);
        hint(is_own ? tr("Write a kernel, or paste a whole program.") : std::string(translated(lesson->about)));
    }
    line(bar.left() - px(0, 11), bar.left() + px(0, 11), colour::line, 1);
    bar.cut_left(px(30));
    const bool elsewhere = std::ranges::count(tabs, open) == 0;
    const ImVec2 course =
        menu_tab("course", bar, elsewhere ? abridged(std::string(translated(open->title)), 40) : tr("Whole course"),
                 elsewhere, state.shell.shows_course);
    const ImVec2 menu = menu_tab("menu", bar, tr("Menu"), false, state.shell.shows_menu);
    display_mode(session, bar);
    course_menu(state, {std::max(px(12), std::min(course.x - px(500), rect.max.x - px(1142))), course.y});
    main_menu(state, {std::min(menu.x, rect.max.x - px(372)), menu.y});
}

}  // namespace warplens::ui
