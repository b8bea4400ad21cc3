#include "ui/windows/desktop_window.h"

#include "platform/paths.h"

// GLAD must come before GLFW.
#include <GLFW/glfw3.h>
#include <imgui_impl_glfw.h>

#include <algorithm>
#include <cmath>

namespace warplens::ui {
namespace {

std::string glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description == nullptr ? "no reason given" : description;
}

Dim3 comfortable_size() {
    int width = 1280;
    int height = 720;
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor())
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    height = std::max(540, std::min(height, width * 9 / 16) * 9 / 10);
    return {static_cast<u32>(height * 16 / 9), static_cast<u32>(height)};
}

/// The one under the middle of the window, so that a window on the projector fills the projector.
GLFWmonitor* monitor_under(const std::array<int, 4>& window) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        std::array<int, 4> area{};
        glfwGetMonitorWorkarea(monitor, area.data(), &area[1], &area[2], &area[3]);
        // Both arrays are x, y, width and height. Unsigned, one comparison tests both ends.
        const auto holds = [&](size_t axis) {
            return static_cast<u32>(window.at(axis) + window.at(axis + 2) / 2 - area.at(axis)) <
                   static_cast<u32>(area.at(axis + 2));
        };
        if (holds(0) && holds(1)) return monitor;
    }
    return glfwGetPrimaryMonitor();
}

class GlfwContext final : public render::Context {
public:
    explicit GlfwContext(GLFWwindow* window) : window_(window) { glfwMakeContextCurrent(window); }
    ~GlfwContext() override {
        glfwDestroyWindow(window_);
        glfwTerminate();
    }
    GlfwContext(const GlfwContext&) = delete;
    GlfwContext& operator=(const GlfwContext&) = delete;

    [[nodiscard]] void* function(const char* name) const override {
        return reinterpret_cast<void*>(glfwGetProcAddress(name));
    }

private:
    GLFWwindow* window_;
};

}  // namespace

std::unique_ptr<render::Context> display_context(std::optional<Dim3> size, bool is_visible) {
    // Left to choose, GLFW tries Wayland first, which complains on standard error where there is none.
    const bool may_be_wayland = !platform::environment("DISPLAY") &&
                                (platform::environment("XDG_RUNTIME_DIR") || platform::environment("WAYLAND_DISPLAY"));
    if (!may_be_wayland && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) {
        throw SystemError(
            tr("there is no display to open a window on ({}). Add --browser to see the window in a browser tab",
               glfw_error()));
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, is_visible ? GLFW_TRUE : GLFW_FALSE);
    const Dim3 wanted = size.value_or(comfortable_size());
    GLFWwindow* const window =
        glfwCreateWindow(static_cast<int>(wanted.x), static_cast<int>(wanted.y), "warplens", nullptr, nullptr);
    if (window == nullptr) {
        throw SystemError(
            tr("the display offers no OpenGL 3.3 ({}). Update the graphics driver, or install Mesa and set "
               "LIBGL_ALWAYS_SOFTWARE=1",
               glfw_error()));
    }
    return std::make_unique<GlfwContext>(window);
}

DesktopWindow::DesktopWindow(std::optional<Dim3> size, bool is_visible)
    : Window(display_context(size, is_visible)), window_(glfwGetCurrentContext()) {
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_, this);
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        static_cast<DesktopWindow*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });
    ImGui_ImplGlfw_InitForOpenGL(window_, true);
}

DesktopWindow::~DesktopWindow() {
    ImGui_ImplGlfw_Shutdown();
}

bool DesktopWindow::should_close() const {
    return glfwWindowShouldClose(window_) != 0;
}

void DesktopWindow::set_closing(bool closing) {
    glfwSetWindowShouldClose(window_, closing ? GLFW_TRUE : GLFW_FALSE);
    wake();
}

void DesktopWindow::wait_for_events(double seconds) {
    if (std::isinf(seconds)) {
        glfwWaitEvents();
    } else if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
}

void DesktopWindow::wake() {
    glfwPostEmptyEvent();
}

float DesktopWindow::measure() {
    ImGui_ImplGlfw_NewFrame();
    float system_scale = 1;
    glfwGetWindowContentScale(window_, &system_scale, nullptr);
    return system_scale;
}

Dim3 DesktopWindow::bind_target() {
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<u32>(width), static_cast<u32>(height)};
}

void DesktopWindow::swap() {
    glfwSwapBuffers(window_);
}

void DesktopWindow::set_full_screen(bool full) {
    if (full == windowed_.has_value()) return;
    std::array<int, 4> place = windowed_.value_or(std::array<int, 4>{});
    if (!full) {
        glfwSetWindowMonitor(window_, nullptr, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
        windowed_.reset();
        return;
    }
    glfwGetWindowPos(window_, place.data(), &place[1]);
    glfwGetWindowSize(window_, &place[2], &place[3]);
    GLFWmonitor* monitor = monitor_under(place);
    if (monitor == nullptr) return;
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    glfwSetWindowAttrib(window_, GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    windowed_ = place;
}

}  // namespace warplens::ui
