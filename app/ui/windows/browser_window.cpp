#include "ui/windows/browser_window.h"

#include <imgui_internal.h>

#include "platform/child.h"
#include "platform/paths.h"
#include "ui/windows/browser_keys.h"

namespace warplens::ui {
namespace {

/// Unless something happens. There is no screen to set the pace of a playback.
constexpr double seconds_between_frames = 0.01;
constexpr double seconds_to_deliver = 0.02;
/// A signal cannot wake the window's thread, which therefore looks now and then.
constexpr double seconds_between_looks = 0.2;
/// After the ssh link that started warplens has dropped, the learner has this long to come back.
constexpr double seconds_to_come_back = 3600;

BrowserWindow& window_of(ImGuiContext* context) {
    return *static_cast<BrowserWindow*>(context->PlatformIO.Platform_ClipboardUserData);
}

void hold_buttons(int buttons) {
    for (int button = 0; button < ImGuiMouseButton_COUNT; ++button)
        ImGui::GetIO().AddMouseButtonEvent(button, (buttons >> button & 1) != 0);
}

/// As CSS names it.
const char* cursor_name(ImGuiMouseCursor cursor) {
    switch (cursor) {
    case ImGuiMouseCursor_TextInput: return "text";
    case ImGuiMouseCursor_Hand: return "pointer";
    case ImGuiMouseCursor_ResizeNS: return "ns-resize";
    case ImGuiMouseCursor_ResizeEW: return "ew-resize";
    default: return "default";
    }
}

}  // namespace

BrowserWindow::BrowserWindow(Dim3 size, const gpu::Device& device, u16 port)
    : OffscreenWindow(size, device), tabs_(port, platform::state_folder() / "dropped", waker()) {
    platform::catch_interrupts();
    platform::outlive_terminal();
    // A blinking caret would keep an idle link busy.
    ImGui::GetIO().ConfigInputTextCursorBlink = false;
    ImGuiPlatformIO& hooks = ImGui::GetPlatformIO();
    hooks.Platform_ClipboardUserData = this;
    hooks.Platform_GetClipboardTextFn = [](ImGuiContext* context) { return window_of(context).clipboard_.c_str(); };
    hooks.Platform_SetClipboardTextFn = [](ImGuiContext* context, const char* text) {
        window_of(context).clipboard_ = text;
        window_of(context).has_copied_ = true;
        window_of(context).tabs_.copy(text);
    };
}

bool BrowserWindow::should_close() const {
    return platform::is_interrupted() ||
           (platform::has_lost_terminal() && tabs_.seconds_alone() > seconds_to_come_back);
}

void BrowserWindow::wait_for_events(double seconds) {
    const Clock::time_point start = Clock::now();
    seconds = std::max(seconds, seconds_between_frames);
    while (!was_woken_within(std::min(seconds - seconds_since(start), seconds_between_looks))) {
        if (seconds_since(start) >= seconds || should_close()) break;
    }
    for (const browser::Input& input : tabs_.take_input()) take(input);
}

void BrowserWindow::follow_size(const browser::Input& size) try {
    resize({static_cast<u32>(size.x), static_cast<u32>(size.y)}, size.density);
} catch (const InputError& error) {
    tabs_.tell(error.message);
}

void BrowserWindow::take(const browser::Input& input) {
    using Kind = browser::Input::Kind;
    ImGuiIO& io = ImGui::GetIO();
    if (input.kind != Kind::size && input.kind != Kind::drop) hold_modifiers(input.modifiers);
    switch (input.kind) {
    case Kind::size: follow_size(input); break;
    case Kind::move: io.AddMousePosEvent(input.x, input.y); break;
    case Kind::buttons:
        io.AddMousePosEvent(input.x, input.y);
        hold_buttons(input.buttons);
        break;
    case Kind::wheel: io.AddMouseWheelEvent(input.x, input.y); break;
    case Kind::leave:
        hold_buttons(0);
        io.AddMousePosEvent(-FLT_MAX, -FLT_MAX);
        break;
    case Kind::key:
        if (input.is_copying) has_copied_ = false;
        strike_key(input);
        break;
    case Kind::text: io.AddInputCharactersUTF8(input.text.c_str()); break;
    case Kind::paste:
        if (!input.is_copying || !has_copied_) clipboard_ = input.text;
        strike_key({.modifiers = {.control = true}, .code = "KeyV"});
        break;
    case Kind::drop: dropped_ = input.files; break;
    }
}

void BrowserWindow::swap() {
    browser::WindowState state{.cursor = cursor_name(ImGui::GetMouseCursor()), .is_full_screen = is_full_screen_};
    if (const ImGuiPlatformImeData& field = ImGui::GetCurrentContext()->PlatformImeData; field.WantVisible)
        state.caret = {field.InputPos.x, field.InputPos.y, field.InputLineHeight};
    tabs_.show(capture(), state);
    // Mesa would take every core for the next frame, and so hold this one up.
    const Clock::time_point start = Clock::now();
    while (tabs_.is_delivering() && seconds_since(start) < seconds_to_deliver)
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

}  // namespace warplens::ui
