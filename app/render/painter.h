#pragma once

#include "render/map_textures.h"
#include "render/palette.h"

namespace warplens::render {

/// What every drawing of a frame has in common. Positions are in window coordinates.
struct Paint {
    std::array<float, 4> rectangle{};
    std::array<float, 2> window_size{};
    std::array<float, 2> origin{};
    float ui_scale = 1;
    int colour_by = 0;
    u32 blocks_shown = ~0U;
    ThreadId focus = ~0U;
    size_t buffer = 0;
    bool holes_are_faults = false;
    palette::Ground ground = palette::dark;
};

/// From this size on, in pixels before scaling, the pixels of an image are drawn as cells with gaps between them.
constexpr float least_close_pixel = 22;

enum class CellKind : u8 { writers, readers, threads };

struct CellPaint {
    Paint common;
    CellKind kind = CellKind::writers;
    std::array<float, 2> pitch{};
    i64 columns = 1;
    i64 first = 0;
    bool dim_others = false;
    bool one_colour = false;  ///< The owners change too often to be told apart, and their colours would only shimmer.
};

struct ImagePaint {
    Paint common;
    float scale = 1;
    bool plain = false;
    bool before = false;
    bool tint = false;
    float outline_strength = 0;
    bool smooth = false;  ///< Pixels blend even close up.
    bool has_rewrites = false;
    bool complete = false;  ///< Every pixel has been written once, so the write records need not be uploaded.
};

/// Colours rectangles straight from the access maps, so that a cell costs nothing on the CPU.
class Painter {
public:
    explicit Painter(MapTextures& textures) : textures_(textures) {}

    void draw(const CellPaint& paint);
    void draw(const ImagePaint& paint);

private:
    const Shader& begin(const char* file, const Paint& paint, std::string defines = "");
    void finish() const;

    MapTextures& textures_;
    GlVertexArray no_vertices_;
    std::map<std::string, Shader> shaders_;  ///< By file and macros.
};

}  // namespace warplens::render
