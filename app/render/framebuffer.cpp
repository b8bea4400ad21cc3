#include "render/framebuffer.h"

namespace warplens::render {

Framebuffer::Framebuffer(Dim3 size) : size_(size) {
    glBindRenderbuffer(GL_RENDERBUFFER, pixels_.name());
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, static_cast<GLsizei>(size.x), static_cast<GLsizei>(size.y));
    bind();
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, pixels_.name());
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw InputError(tr("OpenGL has no room for a picture of {}x{}", size.x, size.y));
}

Image Framebuffer::read() const {
    constexpr u32 opaque = 0xFF000000;
    Image image{size_.x, size_.y, Bytes(u64{4} * size_.x * size_.y)};
    bind();
    glReadPixels(0, 0, static_cast<GLsizei>(size_.x), static_cast<GLsizei>(size_.y), GL_RGBA, GL_UNSIGNED_BYTE,
                 image.pixels.data());
    // OpenGL gives the bottom row first.
    const u64 width = image.width;
    u32* upper = image.pixels.as<u32>().data();
    for (u32* lower = upper + (image.height - 1) * width; upper <= lower; upper += width, lower -= width) {
        for (u64 x = 0; x < width; ++x) upper[x] = std::exchange(lower[x], upper[x] | opaque) | opaque;
    }
    return image;
}

}  // namespace warplens::render
