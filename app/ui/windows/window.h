#pragma once

#include <functional>

#include "render/context.h"
#include "render/framebuffer.h"
#include "ui/widgets/theme.h"

namespace warplens::ui {

/// Where the App's frames go, and where its input comes from: the desktop, a browser tab, or nowhere. It owns the
/// OpenGL context and ImGui, so there is one at a time.
class Window {
public:
    virtual ~Window();
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    [[nodiscard]] virtual bool should_close() const { return false; }
    /// Hands input to ImGui. Returns at the next event, or after `seconds`.
    virtual void wait_for_events(double seconds) = 0;
    /// Ends a wait, from any thread.
    virtual void wake() = 0;
    /// The same, for a worker to call.
    std::function<void()> waker() {
        return [this] { wake(); };
    }

    virtual std::vector<std::filesystem::path> take_dropped_files() { return {}; }
    /// Whether the learner may sit at another machine.
    [[nodiscard]] virtual bool is_remote() const { return false; }
    /// For a file that such a learner has just saved.
    virtual void hand_over(const std::filesystem::path& /*file*/) {}
    virtual void set_full_screen(bool /*full*/) {}

    /// A slide scales to fill the window. At the desk, `zoom` is the learner's choice of text size.
    void begin_frame(bool presents, float zoom);
    void draw_frame();
    /// Shows the frame that was drawn.
    virtual void swap() {}

    /// A frame for a file, without input: laid out in `layout`, and as large as asked.
    static void begin_picture(Dim3 size, ImVec2 layout, bool presents);
    static Image draw_picture(Dim3 size, ImU32 background);

    /// Begins the one ImGui window, which fills the frame. ImGui::End ends it.
    static void begin_whole_area();

    [[nodiscard]] static std::string renderer();

protected:
    /// Throws SystemError.
    explicit Window(std::unique_ptr<render::Context> context);

    /// Tells ImGui the size and the time. Returns how large the system wants a program's text: 2 on a dense screen.
    virtual float measure() = 0;
    /// Binds the framebuffer that the frame goes to, and returns its size.
    virtual Dim3 bind_target() = 0;

private:
    std::unique_ptr<render::Context> context_;
};

}  // namespace warplens::ui
