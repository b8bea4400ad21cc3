#pragma once

#include "core/arguments.h"
#include "core/launch_config.h"
#include "render/gl.h"

namespace warplens::render {

/// Pixels that are drawn off the screen.
class Framebuffer {
public:
    /// Throws InputError when OpenGL has no room for it.
    explicit Framebuffer(Dim3 size);

    [[nodiscard]] Dim3 size() const { return size_; }
    /// What is drawn from now on goes here.
    void bind() const { glBindFramebuffer(GL_FRAMEBUFFER, target_.name()); }
    /// Opaque, and with the top row first.
    [[nodiscard]] Image read() const;

private:
    Dim3 size_;
    GlObject<Generated<glGenFramebuffers, glDeleteFramebuffers>> target_;
    GlObject<Generated<glGenRenderbuffers, glDeleteRenderbuffers>> pixels_;
};

}  // namespace warplens::render
