#include "browser/patches.h"

#include "formats/pictures/image_file.h"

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

bool differs(const Image& before, const Image& after, u32 tile) {
    for (u32 row = 0; row < tile_side; ++row) {
        if (!std::ranges::equal(row_of(before, tile, row), row_of(after, tile, row))) return true;
    }
    return false;
}

}  // namespace

std::optional<Patch> Patcher::changes_to(std::shared_ptr<const Image> frame, int quality) {
    const std::shared_ptr<const Image> before = std::exchange(frame_, std::move(frame));
    const bool is_resized = !before || before->width != frame_->width || before->height != frame_->height;
    is_rough_.resize(size_t{tiles_in(frame_->width)} * tiles_in(frame_->height));
    std::vector<u32> tiles;
    for (u32 tile = 0; tile < is_rough_.size(); ++tile) {
        if (is_resized || differs(*before, *frame_, tile)) tiles.push_back(tile);
    }
    if (tiles.empty()) return std::nullopt;
    return pack(tiles, tiles.size() > most_exact_tiles ? std::optional(quality) : std::nullopt);
}

Patch Patcher::refinement() {
    std::vector<u32> tiles;
    for (u32 tile = 0; tile < is_rough_.size() && tiles.size() < refined_tiles; ++tile) {
        if (is_rough_[tile]) tiles.push_back(tile);
    }
    return pack(tiles, std::nullopt);
}

Patch Patcher::pack(const std::vector<u32>& tiles, std::optional<int> quality) {
    const u32 frame_columns = tiles_in(frame_->width);
    const auto count = static_cast<u32>(tiles.size());
    const u32 columns = std::min(frame_columns, count);
    Image packed{columns * tile_side, static_cast<u32>(divide_up(count, columns)) * tile_side};
    packed.pixels = Bytes(u64{4} * packed.width * packed.height);
    Patch patch{.width = frame_->width, .height = frame_->height, .is_exact = !quality};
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
    patch.picture = quality ? encode_jpeg(packed, *quality) : encode_png(packed, PngFor::link);
    return patch;
}

}  // namespace warplens::browser
