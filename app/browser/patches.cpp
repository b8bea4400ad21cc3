#include "browser/patches.h"

namespace warplens::browser {
namespace {

/// A typed letter or a lit cell is exact from the start.
constexpr size_t most_exact_tiles = 64;
constexpr size_t refined_tiles = 256;

u32 tiles_in(u32 pixels) {
    return static_cast<u32>(divide_up(pixels, tile_side));
}

/// One row of a tile's pixels. At the frame's edges it is shorter, or empty.
std::span<const u32> row_of(const Image& frame, u32 tile, u32 row) {
    const u32 x = tile % tiles_in(frame.width) * tile_side;
    const u32 y = tile / tiles_in(frame.width) * tile_side + row;
    if (y >= frame.height) return {};
    return frame.pixels.as<u32>().subspan(u64{y} * frame.width + x, std::min(tile_side, frame.width - x));
}

/// By tile. It goes through memory in order, and most rows are the same throughout.
std::vector<bool> differences(const Image& before, const Image& after) {
    const u32 columns = tiles_in(after.width);
    std::vector<bool> differs(size_t{columns} * tiles_in(after.height));
    for (u32 y = 0; y < after.height; ++y) {
        const u32* const then = &before.pixels.as<u32>()[u64{y} * after.width];
        const u32* const now = &after.pixels.as<u32>()[u64{y} * after.width];
        if (std::equal(now, now + after.width, then)) continue;
        for (u32 x = 0, tile = y / tile_side * columns; x < after.width; x += tile_side, ++tile)
            if (!differs[tile])
                differs[tile] = !std::equal(now + x, now + std::min(x + tile_side, after.width), then + x);
    }
    return differs;
}

}  // namespace

std::optional<Patch> Patcher::changes_to(std::shared_ptr<const Image> frame, Jpeg kind) {
    const std::shared_ptr<const Image> before = std::exchange(frame_, std::move(frame));
    const bool is_resized = !before || before->width != frame_->width || before->height != frame_->height;
    is_rough_.resize(size_t{tiles_in(frame_->width)} * tiles_in(frame_->height));
    const std::vector<bool> differs = is_resized ? std::vector(is_rough_.size(), true) : differences(*before, *frame_);
    std::vector<u32> tiles;
    for (u32 tile = 0; tile < differs.size(); ++tile) {
        if (differs[tile]) tiles.push_back(tile);
    }
    if (tiles.empty()) return std::nullopt;
    return pack(tiles, tiles.size() > most_exact_tiles ? std::optional(kind) : std::nullopt);
}

Patch Patcher::refinement() {
    std::vector<u32> tiles;
    for (u32 tile = 0; tile < is_rough_.size() && tiles.size() < refined_tiles; ++tile) {
        if (is_rough_[tile]) tiles.push_back(tile);
    }
    return pack(tiles, std::nullopt);
}

Patch Patcher::pack(const std::vector<u32>& tiles, std::optional<Jpeg> kind) {
    const u32 frame_columns = tiles_in(frame_->width);
    const auto count = static_cast<u32>(tiles.size());
    const u32 columns = std::min(frame_columns, count);
    Image packed{columns * tile_side, static_cast<u32>(divide_up(count, columns)) * tile_side};
    packed.pixels = Bytes(u64{4} * packed.width * packed.height);
    Patch patch{.width = frame_->width, .height = frame_->height, .is_exact = !kind};
    for (u32 place = 0; place < count; ++place) {
        const u32 tile = tiles[place];
        is_rough_[tile] = !patch.is_exact;
        const bool continues_run = place % columns > 0 && tile % frame_columns > 0 && tiles[place - 1] == tile - 1;
        if (!continues_run) patch.runs.push_back({tile % frame_columns, tile / frame_columns, 0});
        ++patch.runs.back()[2];
        const u64 corner = (u64{place / columns} * packed.width + place % columns) * tile_side;
        for (u32 row = 0; row < tile_side; ++row)
            std::ranges::copy(row_of(*frame_, tile, row), &packed.pixels.as<u32>()[corner + u64{row} * packed.width]);
    }
    patch.picture = kind ? encode_jpeg(packed, *kind) : encode_png(packed, PngFor::link);
    return patch;
}

}  // namespace warplens::browser
