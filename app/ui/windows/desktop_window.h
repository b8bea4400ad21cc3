#pragma once

#include "ui/windows/window.h"

struct GLFWwindow;

namespace warplens::ui {

/// The context of a GLFW window. With no size, that takes most of the screen. Throws SystemError when there is no
/// display, or its OpenGL is too old.
std::unique_ptr<render::Context> display_context(std::optional<Dim3> size, bool is_visible);

class DesktopWindow final : public Window {
public:
    /// As display_context.
    DesktopWindow(std::optional<Dim3> size, bool is_visible);
    ~DesktopWindow() override;

    [[nodiscard]] bool should_close() const override;
    /// From any thread.
    void set_closing(bool closing);
    void wait_for_events(double seconds) override;
    void wake() override;
    std::vector<std::filesystem::path> take_dropped_files() override { return std::exchange(dropped_, {}); }
    void set_full_screen(bool full) override;
    void swap() override;

private:
    float measure() override;
    Dim3 bind_target() override;

    GLFWwindow* window_;
    std::vector<std::filesystem::path> dropped_;
    std::optional<std::array<int, 4>> windowed_;  ///< The place and size to go back to from the full screen.
};

}  // namespace warplens::ui
