// ImGui's text field does the editing, with invisible text. The highlighted text is drawn under it.
#include "ui/editor/editor.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/transcript.h"

// After theme.h, which configures ImGui.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace warplens::ui {
namespace {

constexpr float gutter_width = 42;

/// A new line starts as deep as the one before, and deeper after a brace.
int indent_new_line(ImGuiInputTextCallbackData* data) {
    const std::string_view before(data->Buf, data->CursorPos);
    if (!before.ends_with('\n') || (!ImGui::IsKeyPressed(ImGuiKey_Enter) && !ImGui::IsKeyPressed(ImGuiKey_KeypadEnter)))
        return 0;
    const std::string_view line = split(before.substr(0, before.size() - 1), '\n').back();
    std::string indent(line.substr(0, line.find_first_not_of(" \t")));
    if (trimmed(line).ends_with('{')) indent += indent.ends_with('\t') ? "\t" : "  ";
    data->InsertChars(data->CursorPos, indent.c_str());
    return 0;
}

/// Returns how far the text has scrolled.
ImVec2 edit(Editing editing, const Rect& rect, const Style& style) {
    Editor& editor = editing.editor;
    std::string typed = editor.text;
    ImGui::PushID(editor.generation);
    ImGui::PushFont(font_of(Face::mono), text_size("", style).y);
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::SetCursorScreenPos(rect.min);
    if (editor.wants_focus) ImGui::SetKeyboardFocusHere();
    editor.wants_focus = false;
    ImGui::InputTextMultiline("##code", &typed, rect.size(),
                              ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackEdit, indent_new_line);
    // The field scrolls sideways by itself, and up and down through a child window.
    const ImGuiInputTextState* field =
        ImGui::IsItemActive() ? ImGui::GetInputTextState(ImGui::GetID("##code")) : nullptr;
    const auto& children = ImGui::GetCurrentWindow()->DC.ChildWindows;
    const ImVec2 scroll(field == nullptr ? 0 : field->Scroll.x, children.empty() ? 0 : children.back()->Scroll.y);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor(2);
    ImGui::PopFont();
    ImGui::PopID();
    transcript::add_control("editor", rect);

    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
        // ImGui would take back everything typed since the field was entered.
        ++editor.generation;
        editor.is_open = false;
    } else if (typed != editor.text) {
        editor.text = std::move(typed);
        editor.before_reset.reset();
        editing.note_edit();
    }
    return scroll;
}

}  // namespace

void code_editor(Editing editing, const std::vector<Diagnostic>& diagnostics, Rect rect) {
    const Style style = mono(16);
    const float height = text_size("", style).y;
    fill(rect, colour::well, 6);
    rect = rect.inset(px(4), px(8));
    const Clip clip(rect);
    const Rect gutter = rect.cut_left(px(gutter_width));
    const ImVec2 scroll = edit(editing, rect, style);

    int number = 0;
    for (const std::vector<Span>& spans : highlight(editing.editor.text + "\n")) {
        const Rect row = Rect::at({gutter.min.x, rect.min.y - scroll.y + height * static_cast<float>(number)},
                                  {gutter.width() + rect.width(), height});
        ++number;
        if (row.max.y < rect.min.y || row.min.y > rect.max.y) continue;
        const ImU32 alarm = diagnostic_colour(diagnostics, number);
        if (alarm != 0) fill(row, dimmed(alarm, 0.2F), 3);
        text({gutter.max.x - px(10), row.centre().y}, std::to_string(number),
             mono(13, alarm != 0 ? alarm : colour::faint), Align::right);
        const Clip code_only(rect);
        ImVec2 at(rect.min.x - scroll.x, row.centre().y);
        for (const Span& span : spans) at = text(at, span.text, mono(style.size, span.colour)).right();
    }
}

}  // namespace warplens::ui
