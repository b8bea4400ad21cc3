#pragma once

#include "base/text.h"
#include "ui/widgets/draw.h"

/// Controls in the program's own look. Each is placed by its caller; `id` names it for ImGui and in the transcript.
namespace warplens::ui {

// Measures that the panels share, before scaling.
constexpr float panel_rounding = 9;
constexpr float title_height = 36;
constexpr float control_height = 32;
constexpr float button_height = 34;
constexpr float button_width = 100;
constexpr float button_gap = 8;
constexpr float mark_width = 26;  ///< From the left of a checkbox or a radio button to its label.
constexpr float least_drag = 5;   ///< A press that moves less is a click.

// The heights of rows, by the text that they hold.
constexpr float small_row = 21;
constexpr float text_row = 24;
constexpr float label_row = 26;
constexpr float name_row = 28;
constexpr float heading_row = 30;
constexpr float bar_row = 40;

/// A rounded panel. Its contents flow down from the top, and scroll when they outgrow it.
class Panel {
public:
    Panel(const char* name, const Rect& rect, ImVec2 padding = px(18, 14), ImU32 ground = colour::panel);
    ~Panel();
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;

    /// The next row, `height` before scaling.
    Rect row(float height);
    void gap(float height) { row(height); }
    Rect paragraph(const Message& text, const Style& style, float indent = 0);
    /// What is left of the visible area.
    [[nodiscard]] Rect rest() const { return free_; }
    /// Brings `rect` into view when `item`, or the panel's height, has changed. In between, the learner may scroll
    /// away.
    static void follow(int item, const Rect& rect);

private:
    Rect free_;
    ImVec2 padding_;
};

/// Lies over everything while `is_open`, which Escape or a click elsewhere clears.
class Sheet {
public:
    Sheet(const char* name, const Rect& rect, bool& is_open);
    ~Sheet();
    Sheet(const Sheet&) = delete;
    Sheet& operator=(const Sheet&) = delete;

    [[nodiscard]] bool is_open() const { return begun_; }
    [[nodiscard]] Rect rect() const { return rect_.inset(1); }

private:
    Rect rect_;
    bool& wanted_;
    bool begun_ = false;
};

/// Where a sheet or a dialog of that size stands in the middle of the window.
inline Rect centred(ImVec2 size) {
    return Rect::at((ImGui::GetIO().DisplaySize - size) / 2, size);
}

/// While it lives, and if `is_disabled`, controls take no input.
class Disabled {
public:
    explicit Disabled(bool is_disabled) { ImGui::BeginDisabled(is_disabled); }
    ~Disabled() { ImGui::EndDisabled(); }
    Disabled(const Disabled&) = delete;
    Disabled& operator=(const Disabled&) = delete;
};

/// Whether the pointer has been that far from where the left button last went down.
bool has_dragged(float least = least_drag);

struct Contact {
    bool hovered = false;
    bool held = false;  ///< Also as it is let go, since the end of a quick drag arrives in that same frame.
    bool clicked = false;
};

Contact touch(std::string_view id, const Rect& rect);
/// A tooltip for the control that was placed last.
void hint(const Message& words);
void tooltip(const Message& words);

bool button(std::string_view id, const Rect& rect, const Message& label, float size = 16);
/// A filled one, for the plain next step.
bool main_button(std::string_view id, const Rect& rect, const Message& label);
/// A button `width` wide at the right of `bar`, `margin` from its top and bottom. Cuts it, and a gap, off the bar.
bool bar_button(std::string_view id, Rect& bar, const Message& label, float margin, float width = button_width);
bool radio(std::string_view id, const Rect& rect, const Message& label, bool chosen);
bool checkbox(std::string_view id, const Rect& rect, const Message& label, bool checked);
/// A word with an underline when it is chosen. Takes its own width from the left of `bar`.
bool tab(std::string_view id, Rect& bar, const Message& label, bool chosen, float size = 18, ImU32 ink = 0);
using Labels = std::vector<std::string>;
/// Both take labels in English, and return the newly chosen item.
std::optional<size_t> segmented(std::string_view id, const Rect& rect, const Labels& labels, size_t chosen);
std::optional<size_t> dropdown(std::string_view id, const Rect& rect, const Labels& labels, size_t chosen);

/// Sets an enum or a bool with one of those two, whose labels are in the order of its values. Returns whether it did.
template <class Value>
bool choose(Value& value, decltype(dropdown) control, std::string_view id, const Rect& rect, const Labels& labels) {
    const std::optional<size_t> choice = control(id, rect, labels, static_cast<size_t>(value));
    if (choice) value = static_cast<Value>(*choice);
    return choice.has_value();
}

enum class Icon : u8 { first, back, play, pause, forward, last, plus, minus, fit, close };
void draw_icon(ImVec2 centre, Icon icon, ImU32 ink);
bool icon_button(std::string_view id, const Rect& rect, Icon icon, const Message& tip);

/// Returns the new share, from 0 to 1, while it is dragged.
std::optional<float> track(std::string_view id, const Rect& rect, float share);

/// Returns whether its Cancel button was pressed.
bool progress_bar(Rect rect, const Message& doing, double share);

/// A box to type in. Returns the text when an edit ends.
std::optional<std::string> text_box(std::string_view id, const Rect& rect, const std::string& value);

/// A box whose text is always current. Returns whether Enter was pressed.
bool name_box(std::string_view id, const Rect& rect, std::string& value, bool take_focus);

/// An empty box that shows `prompt` until something is typed. Returns the text when Enter is pressed.
std::optional<std::string> prompt_box(std::string_view id, const Rect& rect, const Message& prompt,
                                      bool take_focus = false);

/// A plain key, unless the learner is typing or a dialog is up.
bool key_pressed(ImGuiKey key, bool repeats = false);
/// The same for a digit or a sign, which each keyboard has in a place of its own.
bool character_typed(char character);

/// One line of news above the picture, which stays until it is dismissed.
struct Notice {
    Message text;
    bool is_error = false;
};

/// Runs `action`, and turns its refusal into the notice.
void attempt(Notice& notice, const std::function<void()>& action);

/// Takes its room from the top of `area`, if there is a notice. Returns whether it has just been dismissed.
bool notice_bar(Notice& notice, Rect& area);

}  // namespace warplens::ui
