#pragma once

#include "launch/launch_spec.h"
#include "ui/widgets/theme.h"

struct GLFWwindow;

namespace warplens::ui {

/// The GLFW window with its OpenGL context and ImGui. Throws SystemError when there is no display or OpenGL is too old.
class Window {
public:
    /// With no size, takes most of the screen.
    Window(std::optional<Dim3> size, bool visible);
    ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] bool should_close() const;
    /// From any thread.
    void set_closing(bool closing);
    /// Returns at the next event, or after `seconds`.
    static void wait_for_events(double seconds);
    /// Ends a wait, from any thread.
    static void wake();

    std::vector<std::string> take_dropped_files() { return std::exchange(dropped_, {}); }

    /// A slide scales to fill the window. At the desk, `zoom` is the learner's choice of text size.
    void begin_frame(bool presents, float zoom);
    void draw_frame();
    void swap();
    void set_full_screen(bool full);

    /// A frame for a file: as large as asked, laid out as at 1280x720, and without input.
    static void begin_offscreen(Dim3 size);
    static Image draw_offscreen(Dim3 size);

    /// The frame that was drawn and not yet swapped.
    [[nodiscard]] Image capture() const;
    [[nodiscard]] static std::string renderer();

private:
    struct Close {
        void operator()(GLFWwindow* window) const;
    };
    std::unique_ptr<GLFWwindow, Close> window_;
    std::vector<std::string> dropped_;
    std::optional<std::array<int, 4>> windowed_;  ///< The place and size to go back to from the full screen.
};

}  // namespace warplens::ui
