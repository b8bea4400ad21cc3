// ImGui's text field does the editing, with invisible text. The highlighted text is drawn under it.
#include "compiler/source/tokens.h"
#include "ui/editor/editor.h"
#include "ui/widgets/syntax.h"
#include "ui/widgets/transcript.h"

// After theme.h, which configures ImGui.
#include <imgui_internal.h>
#include <imgui_stdlib.h>

namespace warplens::ui {
namespace {

constexpr float editor_gutter = 42;

constexpr float code_size = 15;
constexpr std::chrono::seconds typing_patience{2};

/// What the field's callback works with, and what it leaves for after.
struct Keystrokes {
    UndoHistory& history;
    bool has_enter = false;
    bool has_letters = false;
    bool has_closing_brace = false;
    bool seeks_gap = false;
    bool restored = false;  ///< The text came from the history.
    size_t cursor = 0;
};

std::string_view indent_of(std::string_view line) {
    return line.substr(0, line.find_first_not_of(" \t"));
}

std::string_view last_line(std::string_view text) {
    return text.substr(text.rfind('\n') + 1);
}

/// A new line starts as deep as the one before, and deeper after a brace.
void indent_new_line(ImGuiInputTextCallbackData& field) {
    const std::string_view before(field.Buf, field.CursorPos);
    if (!before.ends_with('\n')) return;
    const std::string_view line = last_line(before.substr(0, before.size() - 1));
    std::string indent(indent_of(line));
    if (trimmed(line).ends_with('{')) indent += indent.ends_with('\t') ? "\t" : "  ";
    field.InsertChars(field.CursorPos, indent.c_str());
}

/// A brace at the start of its line moves out to the line that opened it.
void dedent_closing_brace(ImGuiInputTextCallbackData& field) {
    const std::string_view before(field.Buf, field.CursorPos);
    const std::string_view line = last_line(before);
    const size_t depth = indent_of(line).size();
    if (depth == line.size() || line[depth] != '}') return;

    const size_t line_start = before.size() - line.size();
    std::vector<size_t> open;
    for (const Token& token : tokenize(before.substr(0, line_start))) {
        if (token.text == "{") open.push_back(token.text.data() - before.data());
        if (token.text == "}" && !open.empty()) open.pop_back();
    }
    if (open.empty()) return;
    // The statement's own line counts, and not the later one on which its brackets close.
    size_t start = open.back();
    for (int brackets = 0; start > 0 && (brackets > 0 || before[start - 1] != '\n'); --start)
        brackets += (before[start - 1] == ')' ? 1 : 0) - (before[start - 1] == '(' ? 1 : 0);
    const std::string indent(indent_of(before.substr(start)));
    field.DeleteChars(static_cast<int>(line_start), static_cast<int>(depth));
    field.InsertChars(static_cast<int>(line_start), indent.c_str());
}

void select_last_comment(ImGuiInputTextCallbackData& field) {
    for (const Token& token : tokenize({field.Buf, static_cast<size_t>(field.BufTextLen)})) {
        if (!token.text.starts_with("//")) continue;
        field.SelectionStart = static_cast<int>(token.text.data() - field.Buf);
        field.CursorPos = field.SelectionEnd = field.SelectionStart + static_cast<int>(token.text.size());
    }
}

bool undo_or_redo(ImGuiInputTextCallbackData& field, UndoHistory& history) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool is_z = ImGui::IsKeyPressed(ImGuiKey_Z);
    if (!io.KeyCtrl || (!is_z && !ImGui::IsKeyPressed(ImGuiKey_Y))) return false;
    const UndoHistory::Snapshot now{{field.Buf, static_cast<size_t>(field.BufTextLen)},
                                    static_cast<size_t>(field.CursorPos)};
    const auto restored = is_z && !io.KeyShift ? history.undo(now) : history.redo(now);
    if (!restored) return false;
    field.DeleteChars(0, field.BufTextLen);
    field.InsertChars(0, restored->text.c_str());
    field.CursorPos = field.SelectionStart = field.SelectionEnd = static_cast<int>(restored->cursor);
    return true;
}

int follow_keystrokes(ImGuiInputTextCallbackData* field) {
    Keystrokes& keys = *static_cast<Keystrokes*>(field->UserData);
    const bool is_edit = field->EventFlag == ImGuiInputTextFlags_CallbackEdit;
    if (is_edit && keys.has_enter) indent_new_line(*field);
    if (is_edit && keys.has_closing_brace) dedent_closing_brace(*field);
    if (!is_edit) keys.restored = undo_or_redo(*field, keys.history);
    if (std::exchange(keys.seeks_gap, false)) select_last_comment(*field);
    keys.cursor = static_cast<size_t>(field->CursorPos);
    return 0;
}

/// Returns how far the text has scrolled.
ImVec2 edit(Editing editing, const Rect& rect, const Style& style) {
    Editor& editor = editing.editor;
    std::string typed = editor.text;
    const ImVector<ImWchar>& letters = ImGui::GetIO().InputQueueCharacters;
    Keystrokes keys{.history = editor.history,
                    .has_enter = ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter),
                    .has_letters = !letters.empty(),
                    .has_closing_brace = letters.contains('}'),
                    .seeks_gap = editor.seeks_gap && editing.document.is_exercise() &&
                                 editor.text == editing.document.original().text};
    ImGui::PushID(editor.generation);
    ImGui::PushFont(font_of(Face::mono), text_size("", style).y);
    ImGui::PushStyleColor(ImGuiCol_Text, 0);
    ImGui::PushStyleColor(ImGuiCol_FrameBg, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FrameBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::SetCursorScreenPos(rect.min);
    if (editor.wants_focus) ImGui::SetKeyboardFocusHere();
    editor.wants_focus = false;
    constexpr ImGuiInputTextFlags flags = ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_NoUndoRedo |
                                          ImGuiInputTextFlags_CallbackEdit | ImGuiInputTextFlags_CallbackAlways;
    ImGui::InputTextMultiline("##code", &typed, rect.size(), flags, follow_keystrokes, &keys);
    editor.seeks_gap = keys.seeks_gap;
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
        if (!keys.restored) editor.history.note(editor.text, {typed, keys.cursor}, keys.has_letters || keys.has_enter);
        const bool is_mid_line = !keys.restored && !keys.has_enter && !ImGui::GetIO().KeyCtrl;
        editor.typing_until = is_mid_line ? std::optional(Clock::now() + typing_patience) : std::nullopt;
        editor.text = std::move(typed);
        editor.before_reset.reset();
        editing.note_edit();
    }
    const bool leaves_line = field == nullptr || ImGui::IsKeyPressed(ImGuiKey_UpArrow) ||
                             ImGui::IsKeyPressed(ImGuiKey_DownArrow) || ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (leaves_line) editor.typing_until.reset();
    return scroll;
}

}  // namespace

float editing_width() {
    constexpr size_t columns = 90;
    constexpr float margins = 44;  // The panel's, the well's and a scrollbar.
    return text_size(std::string(columns, 'm'), mono(code_size)).x + px(editor_gutter + margins);
}

void code_editor(Editing editing, const std::vector<Diagnostic>& diagnostics, Rect rect) {
    const Style style = value_style(code_size);
    const float height = text_size("", style).y;
    fill(rect, colour::well, 6);
    rect = rect.inset(px(4), px(8));
    const Clip clip(rect);
    const Rect gutter = rect.cut_left(px(editor_gutter));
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
        for (const Span& span : spans) at = draw_span(at, span, style.size, span.colour);
    }
}

}  // namespace warplens::ui
