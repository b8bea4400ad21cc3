#include "ui/windows/offscreen_window.h"

#include "ui/windows/desktop_window.h"

namespace warplens::ui {
namespace {

/// A machine may have OpenGL only through its display, as under xvfb-run with no EGL.
std::unique_ptr<render::Context> offscreen_context(const gpu::Device& device) {
    try {
        return render::egl_context(device);
    } catch (const SystemError& lack) {
        try {
            return display_context(Dim3{64, 64}, false);
        } catch (const SystemError&) {
            throw SystemError(
                tr("there is no OpenGL to draw with ({}). Install Mesa's EGL, which is libegl1 on Debian "
                   "and Ubuntu, or start warplens with ./run, which fetches it",
                   lack.message));
        }
    }
}

}  // namespace

OffscreenWindow::OffscreenWindow(Dim3 size, const gpu::Device& device)
    : Window(offscreen_context(device)), target_(size) {}

void OffscreenWindow::wake() {
    const std::scoped_lock lock(mutex_);
    is_woken_ = true;
    woken_.notify_one();
}

bool OffscreenWindow::was_woken_within(double seconds) {
    constexpr double longest_wait = 3600;  // A clock cannot count to infinity.
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, std::chrono::duration<double>(std::min(seconds, longest_wait)), [&] { return is_woken_; });
    return std::exchange(is_woken_, false);
}

void OffscreenWindow::resize(Dim3 size, float density) {
    if (size != target_.size()) target_ = render::Framebuffer(size);
    density_ = density;
}

float OffscreenWindow::measure() {
    ImGuiIO& io = ImGui::GetIO();
    // ImGui counts in whole pixels here, so that text stays sharp at a density such as 1.25 too.
    io.DisplaySize = {static_cast<float>(target_.size().x), static_cast<float>(target_.size().y)};
    io.DisplayFramebufferScale = {1, 1};
    io.DeltaTime = std::max(1e-5F, static_cast<float>(seconds_since(std::exchange(measured_at_, Clock::now()))));
    return density_;
}

Dim3 OffscreenWindow::bind_target() {
    target_.bind();
    return target_.size();
}

}  // namespace warplens::ui
