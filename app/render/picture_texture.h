#pragma once

#include <span>

#include "render/gl.h"

namespace warplens::render {

/// Pixels from the host, for Dear ImGui to draw. Each has red, green, blue and opacity.
inline GlTexture picture_texture(std::span<const u32> pixels, u64 columns) {
    GlTexture texture;
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, static_cast<GLsizei>(columns),
                 static_cast<GLsizei>(pixels.size() / columns), 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

}  // namespace warplens::render
