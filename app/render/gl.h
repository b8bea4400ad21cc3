#pragma once

#include <glad/glad.h>

#include <utility>

#include "base/errors.h"

/// Owners for OpenGL's objects. All need the window's context to be current.
namespace warplens::render {

template <class Kind>
class GlObject {
public:
    GlObject() : name_(Kind::create()) {}
    ~GlObject() {
        if (name_ != 0) Kind::destroy(name_);
    }
    GlObject(GlObject&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlObject& operator=(GlObject&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    [[nodiscard]] GLuint name() const { return name_; }

private:
    GLuint name_;
};

/// A kind of object with glGen and glDelete functions, which the loader keeps in these variables.
template <auto& Generate, auto& Delete>
struct Generated {
    static GLuint create() {
        GLuint name = 0;
        Generate(1, &name);
        return name;
    }
    static void destroy(GLuint name) { Delete(1, &name); }
};

using GlBuffer = GlObject<Generated<glGenBuffers, glDeleteBuffers>>;
using GlTexture = GlObject<Generated<glGenTextures, glDeleteTextures>>;
using GlVertexArray = GlObject<Generated<glGenVertexArrays, glDeleteVertexArrays>>;

/// shaders/quad.vert, with a fragment shader that follows shaders/common.glsl. Throws SystemError.
class Shader {
public:
    Shader(const std::string& fragment_file, const std::string& defines);

    void use() const { glUseProgram(program_.name()); }
    GLint operator[](const char* uniform) const { return glGetUniformLocation(program_.name(), uniform); }

private:
    struct Program {
        static GLuint create() { return glCreateProgram(); }
        static void destroy(GLuint name) { glDeleteProgram(name); }
    };
    GlObject<Program> program_;
};

}  // namespace warplens::render
