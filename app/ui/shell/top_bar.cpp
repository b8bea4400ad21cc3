#include "formats/lessons/lesson_library.h"
#include "session/document_files.h"
#include "ui/shell/shell.h"
#include "ui/widgets/transcript.h"

namespace warplens::ui {
namespace {

constexpr float name_width = 146;
constexpr float window_margin = 12;
constexpr float divider_gap = 30;

/// Where the kernel runs, and how its results reach the screen.
struct DisplayMode {
    Message name;
    Message label;
    Message tip;
    ImU32 ink = 0;
};

DisplayMode display_mode_of(const Session& session, const render::Display& display) {
    const Launcher& launcher = session.launcher();
    const gpu::Device& device = launcher.device();
    const Message reason = session.shown() != nullptr ? launcher.why_emulated(*session.shown()) : launcher.gpu_lack();
    if (!reason.empty()) {
        return {tr("emulator"), tr("emulator · {}", abridged(reason, 120)),
                tr("The kernel's PTX runs on the CPU, and gives the same picture. ") +
                    (device.usable() ? capitalised(reason) : device.remedy),
                colour::amber};
    }
    if (const std::string failure = display.interop_failure(); !failure.empty()) {
        return {"gpu-copy", tr("{} · gpu-copy: interop failed with {}", device.name, failure),
                tr("The kernel runs on the GPU, but OpenGL is on another device, so results are copied through the "
                   "host. 'warplens doctor' says more."),
                colour::accent};
    }
    return {"interop", tr("{} · CUDA-OpenGL interop", device.name),
            tr("The kernel runs on the GPU, and writes straight into the buffers that OpenGL draws."), colour::good};
}

void draw_display_mode(const DisplayMode& mode, const Rect& rect) {
    const bool fits = text_size(mode.label, {13}).x <= rect.width() - px(24);
    const Message& label = fits ? mode.label : mode.name;
    const Rect place = fitted_text(rect.right(), label, {16, mode.ink}, rect.width() - px(24), Align::right);
    draw_list().AddCircleFilled(place.left() - px(13, -1), px(5.5F), mode.ink);
    touch("display mode", place);
    hint(fits ? mode.tip : mode.label + ". " + mode.tip);
}

/// Returns where its sheet should hang.
ImVec2 menu_tab(const char* id, Rect& bar, const Message& label, bool chosen, bool& is_open) {
    const ImVec2 corner(bar.min.x - px(14), bar.max.y + px(4));
    is_open |= tab(id, bar, label, chosen);
    const ImVec2 tip = bar.left() - px(22, -4);
    for (const float side : {-4.5F, 4.5F}) line(tip, tip + px(side, -5), colour::muted);
    bar.cut_left(px(8));
    return corner;
}

}  // namespace

std::vector<LessonPtr> tabbed_lessons() {
    std::vector<LessonPtr> lessons;
    std::ranges::copy_if(built_in_lessons(), std::back_inserter(lessons), &Lesson::is_core);
    lessons.emplace_back();
    return lessons;
}

void open_tab(Workspace& workspace, const LessonPtr& lesson) {
    if (lesson) {
        open_lesson(workspace, lesson);
    } else if (workspace.document.is_users()) {
        open_document(workspace, workspace.document);
    } else {
        open_document(workspace, workspace.own ? *workspace.own : open_template(workspace.document.hardware));
    }
    workspace.editor.is_open = !lesson && workspace.document.file.empty();
}

void top_bar(Workspace& workspace, const Session& session, const render::Display& display, const Rect& rect) {
    transcript::enter_panel("top");
    fill(rect, colour::panel);
    Rect bar = rect.inset(px(24), 0);
    text(bar.cut_left(px(name_width)).left(), "warplens", {22, colour::text, Face::strong});
    const LessonPtr open = workspace.document.lesson();
    const std::vector<LessonPtr> tabs = tabbed_lessons();
    for (const LessonPtr& lesson : tabs) {
        const bool is_own = lesson == nullptr;
        if (tab("lesson:" + (is_own ? "own" : lesson->id), bar, is_own ? tr("Your kernel") : translated(lesson->title),
                lesson == open))
            open_tab(workspace, lesson);
        hint(is_own ? tr("Write a kernel, or paste a whole program.") : translated(lesson->about));
    }
    line(bar.left() - px(0, 11), bar.left() + px(0, 11), colour::line, 1);
    bar.cut_left(px(divider_gap));
    const bool elsewhere = std::ranges::count(tabs, open) == 0;
    const ImVec2 course =
        menu_tab("course", bar, elsewhere ? Message(abridged(translated(open->title), 40)) : tr("Whole course"),
                 elsewhere, workspace.shell.shows_course);
    const ImVec2 menu = menu_tab("menu", bar, tr("Menu"), false, workspace.shell.shows_menu);
    draw_display_mode(display_mode_of(session, display), bar);
    course_menu(workspace, {std::max(px(window_margin),
                                     std::min(course.x - px(500), rect.max.x - px(course_menu_size.x + window_margin))),
                            course.y});
    main_menu(workspace, {std::min(menu.x, rect.max.x - px(main_menu_size.x + window_margin)), menu.y});
}

}  // namespace warplens::ui
