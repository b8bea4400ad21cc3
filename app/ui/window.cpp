#include "ui/window.h"

#include "platform/platform.h"
#include "render/gl.h"
#include "ui/theme.h"

// GLAD must come before GLFW.
#include <GLFW/glfw3.h>
#include <fmt/format.h>
#include <imgui_impl_glfw.h>
#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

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

}  // namespace

void Window::Close::operator()(GLFWwindow* window) const {
    glfwDestroyWindow(window);
    glfwTerminate();
}

Window::Window(std::optional<Dim3> size, bool visible) {
    // Left to choose, GLFW tries Wayland first, which complains on standard error where there is none.
    if (platform::environment("DISPLAY") && glfwPlatformSupported(GLFW_PLATFORM_X11) == GLFW_TRUE)
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
    if (glfwInit() == GLFW_FALSE) {
        throw SystemError(
            fmt::format("there is no display to open a window on ({}). Use a desktop, ssh -X or xvfb-run; 'warplens "
                        "run' needs no display",
                        glfw_error()));
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    const Dim3 wanted = size.value_or(comfortable_size());
    window_.reset(
        glfwCreateWindow(static_cast<int>(wanted.x), static_cast<int>(wanted.y), "warplens", nullptr, nullptr));
    if (!window_) {
        throw SystemError(
            fmt::format("the display offers no OpenGL 3.3 ({}). Update the graphics driver, or install Mesa and set "
                        "LIBGL_ALWAYS_SOFTWARE=1",
                        glfw_error()));
    }
    glfwMakeContextCurrent(window_.get());
    glfwSwapInterval(1);
    glfwSetWindowUserPointer(window_.get(), this);
    glfwSetDropCallback(window_.get(), [](GLFWwindow* window, int count, const char** paths) {
        static_cast<Window*>(glfwGetWindowUserPointer(window))->dropped_.assign(paths, paths + count);
    });
    if (gladLoadGLLoader(reinterpret_cast<GLADloadproc>(glfwGetProcAddress)) == 0)
        throw SystemError("OpenGL's functions cannot be loaded");

    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    load_theme();
    ImGui_ImplGlfw_InitForOpenGL(window_.get(), true);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImGui_ImplGlfw_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

bool Window::should_close() const {
    return glfwWindowShouldClose(window_.get()) != 0;
}

void Window::set_closing(bool closing) {
    glfwSetWindowShouldClose(window_.get(), closing ? GLFW_TRUE : GLFW_FALSE);
    wake();
}

void Window::wait_for_events(double seconds) {
    if (std::isinf(seconds)) {
        glfwWaitEvents();
    } else {
        seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
    }
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::begin_frame() {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    scale_theme(ImGui::GetIO().DisplaySize);
    // In a slow frame, ImGui would see a key go down and Ctrl come up at once, and miss the chord.
    ImVector<ImGuiInputEvent>& events = ImGui::GetCurrentContext()->InputEventsQueue;
    const auto is_key = [](const ImGuiInputEvent& event) { return event.Type == ImGuiInputEventType_Key; };
    auto* const press = std::find_if(events.begin(), events.end(),
                                     [&](const ImGuiInputEvent& event) { return is_key(event) && event.Key.Down; });
    auto* const release = std::find_if(press, events.end(), [&](const ImGuiInputEvent& event) {
        return is_key(event) && !event.Key.Down && (event.Key.Key & ImGuiMod_Mask_) != 0;
    });
    const std::vector<ImGuiInputEvent> later(release, events.end());
    events.shrink(static_cast<int>(release - events.begin()));
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : later) events.push_back(event);
}

void Window::draw_frame() {
    ImGui::Render();
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_.get(), &width, &height);
    glViewport(0, 0, width, height);
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(colour::window);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Window::swap() {
    glfwSwapBuffers(window_.get());
}

Image Window::capture() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_.get(), &width, &height);
    const u64 row_bytes = u64{4} * width;
    Bytes upside_down(row_bytes * height);
    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, upside_down.data());
    Image image{static_cast<u32>(width), static_cast<u32>(height), Bytes(upside_down.size())};
    for (int row = 0; row < height; ++row)
        std::memcpy(image.pixels.data() + row * row_bytes, upside_down.data() + (height - 1 - row) * row_bytes,
                    row_bytes);
    for (u64 alpha = 3; alpha < image.pixels.size(); alpha += 4) image.pixels.data()[alpha] = 255;
    return image;
}

std::string Window::renderer() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace warplens::ui
