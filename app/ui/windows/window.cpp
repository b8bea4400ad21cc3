#include "ui/windows/window.h"

#include <imgui_impl_opengl3.h>
#include <imgui_internal.h>
#include <implot.h>

#include <algorithm>

namespace warplens::ui {
namespace {

const render::Context* current_context = nullptr;

void* gl_function(const char* name) {
    return current_context->function(name);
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

void draw_imgui(Dim3 size, ImU32 background) {
    ImGui::Render();
    glViewport(0, 0, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y));
    const ImVec4 ground = ImGui::ColorConvertU32ToFloat4(background);
    glClearColor(ground.x, ground.y, ground.z, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

}  // namespace

// ImGui's renderer calls the first of these to load OpenGL. Its own version looks for libGL, which a server with only
// EGL lacks, so this one takes its place. NOLINTBEGIN(readability-identifier-naming)
extern "C" int imgl3wInit2(void* (*loader)(const char*));
extern "C" int imgl3wInit() {
    return imgl3wInit2(gl_function);
}
// NOLINTEND(readability-identifier-naming)

Window::Window(std::unique_ptr<render::Context> context) : context_(std::move(context)) {
    current_context = context_.get();
    if (gladLoadGLLoader(gl_function) == 0) throw SystemError(tr("OpenGL's functions cannot be loaded"));
    ImGui::CreateContext();
    ImPlot::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    load_theme();
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Window::~Window() {
    ImGui_ImplOpenGL3_Shutdown();
    ImPlot::DestroyContext();
    ImGui::DestroyContext();
}

void Window::begin_frame(bool presents, float zoom) {
    ImGui_ImplOpenGL3_NewFrame();
    const float system_scale = measure();
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 ratios = io.DisplaySize / (presents ? presenting_size : desk_size);
    const float fit = std::max(0.7F, std::min(ratios.x, ratios.y));
    // At the desk nothing grows past the size that the system asks of a program, unless the learner zooms.
    const float natural = std::max(1.0F, system_scale / std::max(io.DisplayFramebufferScale.x, 1.0F));
    constexpr float most_zoom_that_fits = 1.3F;
    scale_theme(presents ? fit : std::min(std::min(fit, natural) * zoom, fit * most_zoom_that_fits), presents);
    // In a slow frame, ImGui would see a key go down and Ctrl come up at once, and miss the chord. It would also
    // put a Tab before the letter that was typed ahead of it.
    start_frame([pressed = false, typed = false](const ImGuiInputEvent& event) mutable {
        typed = typed || event.Type == ImGuiInputEventType_Text;
        if (event.Type != ImGuiInputEventType_Key) return true;
        if (typed && event.Key.Down) return false;
        pressed = pressed || event.Key.Down;
        return !pressed || event.Key.Down || (event.Key.Key & ImGuiMod_Mask_) == 0;
    });
}

void Window::draw_frame() {
    draw_imgui(bind_target(), colour::window);
}

void Window::begin_picture(Dim3 size, ImVec2 layout, bool presents) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    const ImVec2 pixels(static_cast<float>(size.x), static_cast<float>(size.y));
    const float density = std::min(pixels.x / layout.x, pixels.y / layout.y);
    io.DisplaySize = pixels / density;
    io.DisplayFramebufferScale = {density, density};
    io.DeltaTime = 1e-3F;
    io.MousePos = {-FLT_MAX, -FLT_MAX};
    scale_theme(1, presents);
    start_frame([](const ImGuiInputEvent& /*event*/) { return false; });
}

Image Window::draw_picture(Dim3 size, ImU32 background) {
    ImGui::EndFrame();  // The next line may throw.
    const render::Framebuffer target(size);
    draw_imgui(size, background);
    return target.read();
}

void Window::begin_whole_area() {
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
    ImGui::Begin("warplens", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoNav);
}

std::string Window::renderer() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

}  // namespace warplens::ui
