#pragma once

#include "render/painter.h"
#include "session/session.h"

namespace warplens::render {

class Interop;

/// Gets each result's maps into OpenGL: with interop the kernel writes them there, and otherwise they are uploaded.
/// Everything here needs the OpenGL context.
class Display final : public Screen {
public:
    /// `wake` must make the window's thread call `serve` soon.
    Display(bool has_gpu, const std::function<void()>& wake);
    ~Display() override;

    MapTarget* lend_target() override;
    void show(const RunResult& result) override;
    /// Does what a launch on another thread is waiting for.
    void serve();

    /// Why the GPU cannot write into OpenGL's buffers; empty when it can, or there is no GPU.
    [[nodiscard]] std::string interop_failure() const;

    MapTextures& textures() { return textures_; }
    Painter& painter() { return painter_; }

private:
    std::unique_ptr<Interop> interop_;
    MapTextures textures_;
    Painter painter_{textures_};
};

}  // namespace warplens::render
