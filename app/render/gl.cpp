#include "render/gl.h"

#include <array>

#include "base/files.h"
#include "platform/paths.h"

namespace warplens::render {
namespace {

std::string shader_text(const std::string& file) {
    return read_file(platform::data_path("shaders/" + file));
}

void attach(GLuint program, GLenum stage, const std::string& text, const std::string& file) {
    const std::string source = "#version 330 core\n" + text;
    const char* pointer = source.c_str();
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &pointer, nullptr);
    glCompileShader(shader);
    GLint compiled = 0;
    std::array<char, 2048> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader);
    if (compiled == 0) throw SystemError(fmt::format("OpenGL cannot compile {}: {}", file, log.data()));
}

}  // namespace

Shader::Shader(const std::string& fragment_file, const std::string& defines) {
    const GLuint program = program_.name();
    attach(program, GL_VERTEX_SHADER, shader_text("quad.vert"), "quad.vert");
    attach(program, GL_FRAGMENT_SHADER, defines + shader_text("common.glsl") + shader_text(fragment_file),
           fragment_file);
    glLinkProgram(program);
    GLint linked = 0;
    std::array<char, 2048> log{};
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (linked == 0) throw SystemError(fmt::format("OpenGL cannot link {}: {}", fragment_file, log.data()));
}

}  // namespace warplens::render
