#include "render/painter.h"

#include <algorithm>

namespace warplens::render {
namespace {

std::array<float, 3> rgb(u32 colour) {
    const auto channel = [&](int shift) { return static_cast<float>((colour >> shift) & 0xFFU) / 255; };
    return {channel(16), channel(8), channel(0)};
}

void use_unit(const Shader& shader, const char* sampler, int unit) {
    glUniform1i(shader[sampler], unit);
    glActiveTexture(GL_TEXTURE0 + unit);
}

void set_flag(const Shader& shader, const char* name, bool value) {
    glUniform1i(shader[name], value ? 1 : 0);
}

}  // namespace

const Shader& Painter::begin(const char* file, const Paint& paint, std::string defines) {
    defines += textures_.on_gpu()
                   ? "#define TEXEL_BUFFERS\n"
                   : fmt::format("#define ROW_SHIFT {}\n", std::countr_zero(u32{MapTextures::texture_width}));
    const bool has_marks = textures_.marks(paint.buffer) != nullptr;
    if (has_marks) defines += fmt::format("#define MARKS_WIDTH {}\n", MapTextures::texture_width);
    const Shader& shader = shaders_.try_emplace(file + defines, file, defines).first->second;
    shader.use();
    std::array<std::array<float, 3>, palette::owners.size()> owners{};
    std::ranges::transform(palette::owners, owners.begin(), rgb);
    glUniform3fv(shader["palette"], owners.size(), owners[0].data());
    glUniform3fv(shader["panel_colour"], 1, rgb(paint.ground.panel).data());
    glUniform3fv(shader["empty_colour"], 1, rgb(paint.ground.empty).data());
    glUniform3fv(shader["fault_colour"], 1, rgb(palette::fault).data());
    glUniform4fv(shader["rectangle"], 1, paint.rectangle.data());
    glUniform2fv(shader["window_size"], 1, paint.window_size.data());
    glUniform2fv(shader["origin"], 1, paint.origin.data());
    glUniform1f(shader["ui_scale"], paint.ui_scale);
    glUniform1i(shader["colour_by"], paint.colour_by);
    const LaunchConfig launch = textures_.bound().refusal ? LaunchConfig{} : textures_.bound().launch();
    glUniform1ui(shader["block_threads"], launch.block_threads());
    glUniform2ui(shader["grid_size"], launch.grid.x, launch.grid.y);
    glUniform1ui(shader["threads_shown"],
                 static_cast<u32>(std::min<u64>(u64{paint.blocks_shown} * launch.block_threads(), ~0U)));
    glUniform1ui(shader["focus_block_start"], paint.focus - launch.rank_of(paint.focus));
    glUniform3fv(shader["focus_colour"], 1, rgb(palette::of_block(launch, launch.block_of(paint.focus))).data());
    glUniform1ui(shader["focus_thread"], paint.focus);
    set_flag(shader, "holes_are_faults", paint.holes_are_faults);
    if (has_marks) {
        std::array<std::array<float, 3>, palette::values.size()> ramp{};
        std::ranges::transform(palette::values, ramp.begin(), rgb);
        glUniform3fv(shader["value_colours"], ramp.size(), ramp[0].data());
        glUniform3fv(shader["nan_colour"], 1, rgb(palette::not_a_number).data());
        glUniform3fv(shader["infinity_colour"], 1, rgb(palette::infinity).data());
        use_unit(shader, "marks", 5);
        textures_.bind_marks(paint.buffer);
    }
    return shader;
}

void Painter::finish() const {
    glBindVertexArray(no_vertices_.name());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glActiveTexture(GL_TEXTURE0);
}

void Painter::draw(const CellPaint& paint) {
    const BoundLaunch& bound = textures_.bound();
    const Shader& shader = begin("cells.frag", paint.common);
    use_unit(shader, "records", 1);
    if (paint.kind == CellKind::threads) {
        textures_.bind_records(thread_map_index(bound));
        glUniform2i(shader["span"], 0, static_cast<GLint>(bound.thread_map.width));
    } else {
        const Region& buffer = bound.buffer(paint.common.buffer);
        textures_.bind_records(
            map_index(paint.common.buffer, paint.kind == CellKind::writers ? MapKind::writes : MapKind::reads));
        glUniform1i(shader["count"], static_cast<GLint>(buffer.shape.count));
        glUniform2i(shader["span"], -static_cast<GLint>(margin_before),
                    static_cast<GLint>(map_length(bound, buffer) - margin_before));
    }
    glUniform1i(shader["kind"], static_cast<GLint>(paint.kind));
    glUniform2fv(shader["pitch"], 1, paint.pitch.data());
    glUniform1i(shader["columns"], static_cast<GLint>(paint.columns));
    glUniform1i(shader["first"], static_cast<GLint>(paint.first));
    set_flag(shader, "dim_others", paint.dim_others);
    set_flag(shader, "one_colour", paint.one_colour);
    finish();
}

void Painter::draw(const ImagePaint& paint) {
    const BoundLaunch& bound = textures_.bound();
    const size_t buffer = paint.common.buffer;
    const bool complete = paint.complete && !paint.tint && (paint.plain || bound.thread_map.by_position);
    const auto macro = [](const char* name, bool defined) { return defined ? fmt::format("#define {}\n", name) : ""; };
    const Shader& shader =
        begin("image.frag", paint.common,
              macro("TINT", paint.tint) + macro("COMPLETE", complete) + macro("FAR", paint.scale < 1 || paint.smooth) +
                  macro("CLOSE", !paint.plain && paint.scale >= least_close_pixel * paint.common.ui_scale) +
                  macro("NO_POSITIONS", !bound.thread_map.by_position));
    set_flag(shader, "has_rewrites", paint.has_rewrites);
    use_unit(shader, "before", 1);
    textures_.bind_image(buffer, true);
    use_unit(shader, "after", 2);
    textures_.bind_image(buffer, false);
    use_unit(shader, "writes", 3);
    if (!complete) textures_.bind_records(map_index(buffer, MapKind::writes));
    use_unit(shader, "threads", 4);
    if (!paint.plain) textures_.bind_records(thread_map_index(bound));

    const Shape& shape = bound.buffer(buffer).shape;
    const ThreadMapShape& map = bound.thread_map;
    glUniform2i(shader["image_size"], static_cast<GLint>(shape.columns), static_cast<GLint>(shape.rows()));
    glUniform2i(shader["map_size"], static_cast<GLint>(map.width), static_cast<GLint>(map.height));
    glUniform1f(shader["scale"], paint.scale);
    glUniform1f(shader["outline_strength"], paint.outline_strength);
    set_flag(shader, "plain", paint.plain);
    set_flag(shader, "show_before", paint.before);

    finish();
}

}  // namespace warplens::render
