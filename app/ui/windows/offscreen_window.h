#pragma once

#include <mutex>

#include "base/clock.h"
#include "ui/windows/window.h"

namespace warplens::ui {

/// A window that needs no display, and that nobody sees.
class OffscreenWindow : public Window {
public:
    /// It draws on the kernels' GPU if it can. Throws SystemError when there is no OpenGL.
    OffscreenWindow(Dim3 size, const gpu::Device& device);

    void wait_for_events(double seconds) override { was_woken_within(seconds); }
    void wake() override;

    /// The frame that was drawn last.
    [[nodiscard]] Image capture() const { return target_.read(); }

protected:
    bool was_woken_within(double seconds);
    /// `density` is the number of pixels in a unit of the system's layout.
    void resize(Dim3 size, float density);

private:
    float measure() override;
    Dim3 bind_target() override;

    render::Framebuffer target_;
    float density_ = 1;
    Clock::time_point measured_at_ = Clock::now();
    std::mutex mutex_;
    std::condition_variable woken_;
    bool is_woken_ = false;
};

}  // namespace warplens::ui
