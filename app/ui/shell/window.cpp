#include "ui/shell/window.h"

#include "platform/paths.h"
#include "render/gl.h"

// GLAD must come before GLFW.
#include <GLFW/glfw3.h>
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

/// Starts a frame with the queued input up to the first event that `passes` refuses. The rest waits for a later frame.
template <class Passes>
void start_frame(Passes passes) {
    ImVector<ImGuiInputEvent>& events = ImGui::GetCurrentContext()->InputEventsQueue;
    auto* const first_held = std::find_if_not(events.begin(), events.end(), passes);
    const std::vector<ImGuiInputEvent> later(first_held, events.end());
    events.shrink(static_cast<int>(first_held - events.begin()));
    ImGui::NewFrame();
    for (const ImGuiInputEvent& event : later) events.push_back(event);
}

std::pair<int, int> framebuffer_size(GLFWwindow* window) {
    std::pair size{0, 0};
    glfwGetFramebufferSize(window, &size.first, &size.second);
    return size;
}

void draw_imgui(int width, int height, ImU32 background = colour::window) {
    ImGui::Render();
    glViewport(0, 0, width, height);
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(background);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

Image read_pixels(int width, int height) {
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
            tr("there is no display to open a window on ({}). Use a desktop, ssh -X or xvfb-run; 'warplens "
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
            tr("the display offers no OpenGL 3.3 ({}). Update the graphics driver, or install Mesa and set "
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
        throw SystemError(tr("OpenGL's functions cannot be loaded"));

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
    } else if (seconds > 0) {
        glfwWaitEventsTimeout(seconds);
    } else {
        glfwPollEvents();
    }
}

void Window::wake() {
    glfwPostEmptyEvent();
}

void Window::begin_frame(bool presents, float zoom) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui_ImplGlfw_NewFrame();
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 ratios = io.DisplaySize / (presents ? presenting_size : desk_size);
    const float fit = std::max(0.7F, std::min(ratios.x, ratios.y));
    // At the desk nothing grows past the size that the system asks of a program, unless the learner zooms.
    float system_scale = 1;
    glfwGetWindowContentScale(window_.get(), &system_scale, nullptr);
    const float natural = std::max(1.0F, system_scale / std::max(io.DisplayFramebufferScale.x, 1.0F));
    constexpr float most_zoom_that_fits = 1.3F;
    scale_theme(presents ? fit : std::min(std::min(fit, natural) * zoom, fit * most_zoom_that_fits), presents);
    // In a slow frame, ImGui would see a key go down and Ctrl come up at once, and miss the chord.
    start_frame([pressed = false](const ImGuiInputEvent& event) mutable {
        if (event.Type != ImGuiInputEventType_Key) return true;
        pressed = pressed || event.Key.Down;
        return !pressed || event.Key.Down || (event.Key.Key & ImGuiMod_Mask_) == 0;
    });
}

void Window::draw_frame() {
    const auto [width, height] = framebuffer_size(window_.get());
    draw_imgui(width, height);
}

void Window::swap() {
    glfwSwapBuffers(window_.get());
}

void Window::set_full_screen(bool full) {
    if (full == windowed_.has_value()) return;
    std::array<int, 4> place = windowed_.value_or(std::array<int, 4>{});
    if (!full) {
        glfwSetWindowMonitor(window_.get(), nullptr, place[0], place[1], place[2], place[3], GLFW_DONT_CARE);
        windowed_.reset();
        return;
    }
    glfwGetWindowPos(window_.get(), place.data(), &place[1]);
    glfwGetWindowSize(window_.get(), &place[2], &place[3]);
    GLFWmonitor* monitor = monitor_under(place);
    if (monitor == nullptr) return;
    const GLFWvidmode* mode = glfwGetVideoMode(monitor);
    glfwSetWindowAttrib(window_.get(), GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwSetWindowMonitor(window_.get(), monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    windowed_ = place;
}

void Window::begin_offscreen(Dim3 size) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 pixels(static_cast<float>(size.x), static_cast<float>(size.y));
    const float density = std::min(pixels.x / presenting_size.x, pixels.y / presenting_size.y);
    io.DisplaySize = pixels / density;
    io.DisplayFramebufferScale = {density, density};
    io.DeltaTime = 1e-3F;
    io.MousePos = {-FLT_MAX, -FLT_MAX};
    scale_theme(1, false);
    start_frame([](const ImGuiInputEvent& /*event*/) { return false; });
}

Image Window::draw_offscreen(Dim3 size) {
    const auto width = static_cast<int>(size.x);
    const auto height = static_cast<int>(size.y);
    const render::GlObject<render::Generated<glGenFramebuffers, glDeleteFramebuffers>> target;
    const render::GlObject<render::Generated<glGenRenderbuffers, glDeleteRenderbuffers>> pixels;
    glBindRenderbuffer(GL_RENDERBUFFER, pixels.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
    glBindFramebuffer(GL_FRAMEBUFFER, target.name());
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels.name());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
        ImGui::EndFrame();
        throw InputError(tr("OpenGL has no room for a picture of {}x{}", width, height));
    }
    draw_imgui(width, height, colour::panel);
    return read_pixels(width, height);
}

Image Window::capture() const {
    const auto [width, height] = framebuffer_size(window_.get());
    return read_pixels(width, height);
}

std::string Window::renderer() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace warplens::ui
