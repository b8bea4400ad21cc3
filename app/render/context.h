#pragma once

#include <memory>

#include "backends/cuda/device.h"

namespace warplens::render {

/// An OpenGL 3.3 context, which is current on the thread that made it.
class Context {
public:
    virtual ~Context() = default;

    /// The address of one of OpenGL's functions.
    [[nodiscard]] virtual void* function(const char* name) const = 0;
};

/// A context from EGL, which needs no display and has no framebuffer of its own. It is on the GPU that runs the
/// kernels if possible, since only then can they write into its buffers. Throws SystemError.
std::unique_ptr<Context> egl_context(const gpu::Device& device);

}  // namespace warplens::render
