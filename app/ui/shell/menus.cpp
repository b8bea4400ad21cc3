// The two sheets that drop from the top bar.

#include "formats/catalogue.h"
#include "formats/lessons/lesson_library.h"
#include "ui/shell/shell.h"

namespace warplens::ui {
namespace {

constexpr float entry_height = 36;
constexpr float lesson_height = 31;
constexpr float titles_width = 170;
constexpr float exercises_width = 440;
constexpr float setting_labels_width = 110;
constexpr float number_width = 40;
constexpr float setting_height = 42;

bool entry(const std::string& id, Rect row, const Message& label, const Message& aside) {
    const Contact contact = touch(id, row);
    if (contact.hovered) fill(row, colour::empty, 6);
    row = row.inset(px(10), 0);
    take_right(row, aside, {14, colour::muted}, 8);
    text_in(row, label, {16, colour::text});
    return contact.clicked;
}

/// The exercises that follow a lesson; for null, those that follow none that is here.
std::vector<LessonPtr> exercises_after(const LessonPtr& lesson) {
    const std::vector<LessonPtr>& all = all_lessons();
    std::vector<LessonPtr> exercises;
    std::ranges::copy_if(all, std::back_inserter(exercises), [&](const LessonPtr& it) {
        if (!it->exercise) return false;
        const auto followed = std::ranges::find(all, it->exercise->follows, &Lesson::id);
        return lesson == (followed == all.end() || (*followed)->exercise ? nullptr : *followed);
    });
    return exercises;
}

/// Buttons from the left of `row`, and on into further rows under it.
void exercise_buttons(const Workspace& workspace, const std::vector<LessonPtr>& exercises, Rect row, Panel& panel,
                      LessonPtr& chosen) {
    for (const LessonPtr& exercise : exercises) {
        const bool passed = workspace.shell.passed.contains(exercise->id);
        const Message label = passed ? tr("{}: passed", translated(exercise->title)) : translated(exercise->title);
        const float width = std::min(text_size(label, {14}).x + px(16), px(exercises_width - 6));
        if (width > row.width()) row = panel.row(lesson_height).cut_right(px(exercises_width));
        const Rect box = row.cut_left(width, px(5)).inset(0, px(2));
        const Contact contact = touch("course:" + exercise->id, box);
        fill(box, contact.hovered ? colour::empty : colour::well, 6);
        const ImU32 ink = passed ? colour::good : colour::text;
        fitted_text(box.centre(), label, {14, exercise == workspace.document.lesson() ? colour::accent : ink},
                    width - px(8), Align::centre);
        if (contact.clicked) chosen = exercise;
    }
}

/// Each lesson, and beside it the exercises that it prepares for.
LessonPtr course_list(const Workspace& workspace, Panel& panel) {
    LessonPtr chosen;
    Rect titles = panel.row(bar_row);
    text(titles.left() + px(10, 0), tr("Lessons"), heading);
    text(titles.cut_right(px(exercises_width)).left(), tr("Exercises"), heading);
    int number = 0;
    for (const LessonPtr& lesson : all_lessons()) {
        if (lesson->exercise) continue;
        Rect row = panel.row(lesson_height);
        exercise_buttons(workspace, exercises_after(lesson), row.cut_right(px(exercises_width), px(8)), panel, chosen);
        if (entry("course:" + lesson->id, row, "", "")) chosen = lesson;
        text(row.cut_left(px(number_width)).right() - px(12, 0), std::to_string(++number), caption, Align::right);
        const Style style{16, lesson == workspace.document.lesson() ? colour::accent : colour::text,
                          lesson->is_core ? Face::strong : Face::regular};
        fitted_text(row.cut_left(px(titles_width)).left(), translated(lesson->title), style, px(titles_width - 8));
        fitted_text(row.left(), translated(lesson->about), caption, row.width() - px(8));
    }
    exercise_buttons(workspace, exercises_after(nullptr), {}, panel, chosen);
    return chosen;
}

}  // namespace

void course_menu(Workspace& workspace, ImVec2 corner) {
    const Sheet sheet("course", Rect::at(corner, px(course_menu_size.x, course_menu_size.y)),
                      workspace.shell.shows_course);
    if (!sheet.is_open()) return;
    Panel panel("course", sheet.rect(), px(12, 10));
    const LessonPtr chosen = course_list(workspace, panel);
    if (!chosen) return;
    open_lesson(workspace, chosen);
    workspace.shell.shows_course = false;
}

void main_menu(Workspace& workspace, ImVec2 corner) {
    Shell& shell = workspace.shell;
    Preferences& preferences = shell.preferences;
    const Sheet sheet("menu", Rect::at(corner, px(main_menu_size.x, main_menu_size.y)), shell.shows_menu);
    if (!sheet.is_open()) return;
    Panel panel("menu", sheet.rect(), px(12, 10));
    const auto command = [&](const char* id, const Message& label, const char* key) {
        const bool clicked = entry(id, panel.row(entry_height), label, key);
        if (clicked) shell.shows_menu = false;
        return clicked;
    };
    if (command("open", tr("Open…"), "Ctrl+O")) ask_for_file(workspace, DialogKind::open);
    if (command("save", tr("Save scene…"), "Ctrl+S")) ask_for_file(workspace, DialogKind::save);
    if (command("save code", tr("Save code…"), "Ctrl+D")) ask_for_file(workspace, DialogKind::save_code);
    if (command("export", tr("Export program…"), "Ctrl+E")) ask_for_file(workspace, DialogKind::export_program);
    if (command("export picture", tr("Export picture for slides…"), "Ctrl+P"))
        ask_for_file(workspace, DialogKind::export_picture);
    if (command("export frames", tr("Export playback…"), "Ctrl+F")) ask_for_file(workspace, DialogKind::export_frames);
    if (command("present", tr("Present"), "F5")) shell.presents = true;
    if (command("keys", tr("Keys"), "?")) shell.shows_keys = true;
    const auto setting = [&](const Message& label) {
        Rect row = panel.row(setting_height).inset(px(10), px(5));
        text(row.cut_left(px(setting_labels_width)).left(), label, note);
        return row;
    };
    choose(preferences.light, segmented, "theme", setting(tr("Theme")), {phrase("Dark"), phrase("Light")});
    Rect zoom = setting(tr("Text size"));
    if (icon_button("smaller text", zoom.cut_left(px(number_width)), Icon::minus, "")) change_zoom(preferences, -1);
    if (icon_button("larger text", zoom.cut_right(px(number_width)), Icon::plus, "")) change_zoom(preferences, 1);
    text(zoom.centre(), fmt::format("{}%", preferences.zoom_percent), body, Align::centre);
    bool korean = language_for(preferences.language) == "ko";
    if (choose(korean, segmented, "language", setting(tr("Language")), {languages().at("en"), languages().at("ko")}))
        preferences.language = korean ? "ko" : "en";
    panel.paragraph(tr("The Korean is model-translated."), {14, colour::muted}, 10);
}

}  // namespace warplens::ui
