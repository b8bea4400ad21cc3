#include "ui/windows/browser_keys.h"

#include "base/text.h"
#include "ui/widgets/theme.h"

// After theme.h, which configures ImGui.
#include <imgui_internal.h>

namespace warplens::ui {
namespace {

ImGuiKey key_named(std::string name) {
    // The two name most keys alike. These are the parts in which they differ.
    static const std::array<std::pair<std::string_view, std::string_view>, 9> spellings{{
        {"ArrowLeft", "LeftArrow"},
        {"ArrowRight", "RightArrow"},
        {"ArrowUp", "UpArrow"},
        {"ArrowDown", "DownArrow"},
        {"BracketLeft", "LeftBracket"},
        {"BracketRight", "RightBracket"},
        {"Key", ""},
        {"Digit", ""},
        {"Numpad", "Keypad"},
    }};
    for (const auto& [browsers, imguis] : spellings) {
        if (name.starts_with(browsers)) name.replace(0, browsers.size(), imguis);
    }
    for (int key = ImGuiKey_Tab; key <= ImGuiKey_KeypadEqual; ++key) {
        if (name == ImGui::GetKeyName(static_cast<ImGuiKey>(key))) return static_cast<ImGuiKey>(key);
    }
    return ImGuiKey_None;
}

/// A key goes by what it means on the learner's layout, and by its place where that is no Latin letter, as in Korean.
ImGuiKey key_of(const browser::Input& input) {
    const std::string meaning = lower_case(input.key);
    if (meaning.size() == 1 && meaning[0] >= 'a' && meaning[0] <= 'z')
        return static_cast<ImGuiKey>(ImGuiKey_A + (meaning[0] - 'a'));
    const ImGuiKey named = input.key.size() > 1 ? key_named(input.key) : ImGuiKey_None;
    return named != ImGuiKey_None ? named : key_named(input.code);
}

/// Outside a text field only the arrows do, since a key that is held too long would give away an answer.
bool may_repeat(ImGuiKey key) {
    const bool is_arrow = key >= ImGuiKey_LeftArrow && key <= ImGuiKey_DownArrow;
    // Repeats that come faster than frames would go on after the key is up.
    return (is_arrow || ImGui::GetIO().WantTextInput) && ImGui::GetCurrentContext()->InputEventsQueue.empty();
}

}  // namespace

void hold_modifiers(browser::Modifiers modifiers) {
    ImGuiIO& io = ImGui::GetIO();
    io.AddKeyEvent(ImGuiMod_Ctrl, modifiers.control);
    io.AddKeyEvent(ImGuiMod_Shift, modifiers.shift);
    io.AddKeyEvent(ImGuiMod_Alt, modifiers.alt);
}

void strike_key(const browser::Input& input) {
    ImGuiIO& io = ImGui::GetIO();
    const ImGuiKey key = key_of(input);
    if (input.is_repeat && !may_repeat(key)) return;
    hold_modifiers(input.modifiers);
    if (key != ImGuiKey_None) io.AddKeyEvent(key, true);
    io.AddInputCharactersUTF8(input.text.c_str());
    if (key != ImGuiKey_None) io.AddKeyEvent(key, false);
}

}  // namespace warplens::ui
