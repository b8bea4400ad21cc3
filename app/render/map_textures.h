#pragma once

#include <tuple>

#include "launch/access_maps.h"
#include "launch/run_result.h"
#include "render/gl.h"
#include "render/marks.h"

namespace warplens::render {

/// The access maps of the result on screen, wherever they are: textures for the shaders, and small reads for labels.
class MapTextures {
public:
    /// On the host, records wrap into 2D textures of this width: some drivers allow only 65,536 in a buffer texture.
    static constexpr int texture_width = 8192;

    /// Both must stay alive while they are shown. `buffers` holds the maps when they stayed on the GPU.
    void show(const BoundLaunch& bound, const AccessMaps& maps, std::vector<GLuint> buffers);

    [[nodiscard]] const BoundLaunch& bound() const { return *bound_; }
    [[nodiscard]] bool has_owners() const { return maps_->has_owners; }
    [[nodiscard]] bool on_gpu() const { return !buffers_.empty(); }

    /// Each binds to the active texture unit, uploading first if this result has not needed it yet.
    void bind_records(size_t map);
    void bind_image(size_t buffer, bool before);

    /// Says what marks elements, for this frame: the report's wrong values and NaNs, and with `by_value` every value.
    void mark(const CheckReport& report, bool by_value);
    /// Null for a buffer that has none.
    const Marks* marks(size_t buffer);
    void bind_marks(size_t buffer);

    /// `count` items of `size` bytes, every `stride`-th from `first`. Those outside the map come back as zeros.
    std::span<const u8> read(size_t map, u64 size, i64 first, u64 count, u64 stride = 1);

    template <class Record>
    std::span<const Record> records(size_t map, i64 first, u64 count, u64 stride = 1) {
        return {reinterpret_cast<const Record*>(read(map, sizeof(Record), first, count, stride).data()), count};
    }
    std::span<const WriteRecord> writes(size_t buffer, i64 element, u64 count = 1) {
        return records<WriteRecord>(map_index(buffer, MapKind::writes), element + margin_before, count);
    }
    std::span<const ReadRecord> reads(size_t buffer, i64 element, u64 count = 1) {
        return records<ReadRecord>(map_index(buffer, MapKind::reads), element + margin_before, count);
    }
    std::span<const ThreadRecord> threads(i64 first, u64 count = 1, u64 stride = 1) {
        return records<ThreadRecord>(thread_map_index(*bound_), first, count, stride);
    }
    std::span<const u8> values(size_t buffer, i64 element, u64 count = 1) {
        return read(map_index(buffer, MapKind::values), bound_->buffer(buffer).shape.element_bytes(), element, count);
    }

    /// Spans from earlier reads may dangle after this.
    void begin_frame();

private:
    struct Texture {
        GlTexture texture;
        std::array<GLsizei, 3> extent{};  ///< Width, height and bytes a texel of its storage.
        bool fresh = false;
        SharedBytes source;  ///< What a "before" image was made from.
    };

    /// For maps that are not in OpenGL's buffers. It stays valid until the next call.
    [[nodiscard]] const u8* on_host(size_t map) const {
        return maps_->remote ? maps_->remote->whole(map) : maps_->data[map].data();
    }
    void upload_records(size_t map, u64 record_bytes, Texture& texture);

    const BoundLaunch* bound_ = nullptr;
    const AccessMaps* maps_ = nullptr;
    std::vector<GLuint> buffers_;
    std::vector<u64> sizes_;
    std::map<std::pair<size_t, bool>, Texture> records_;  ///< By map, and whether it is a buffer texture.
    std::map<std::pair<size_t, bool>, Texture> images_;   ///< By buffer, and whether it is the one from before.
    std::map<std::tuple<size_t, i64, u64, u64>, Bytes> reads_;
    GlBuffer staging_;
    const CheckReport* report_ = nullptr;
    SharedBytes expected_;  ///< That `marks_` were made with.
    bool by_value_ = false;
    std::map<size_t, Marks> marks_;
    std::map<size_t, Texture> mark_textures_;
};

}  // namespace warplens::render
