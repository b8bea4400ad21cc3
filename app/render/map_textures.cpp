#include "render/map_textures.h"
#include <algorithm>
#include <ranges>
#include "core/finding.h"

namespace warplens::render {
namespace {

void set_filter(GLint filter) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

}  // namespace

void MapTextures::show(const BoundLaunch& bound, const AccessMaps& maps, std::vector<GLuint> buffers) {
    bound_ = &bound;
    maps_ = &maps;
    buffers_ = std::move(buffers);
    sizes_ = map_sizes(bound);
    for (size_t map = 0; map < maps.data.size(); ++map) sizes_[map] = maps.data[map].size();
    report_ = nullptr;
    marks_.clear();
    reads_.clear();
    for (auto& [key, texture] : records_) texture.fresh = false;
    // An image from before the launch need not be uploaded again while its contents are the same.
    for (auto& [key, texture] : images_) {
        const auto [buffer, before] = key;
        texture.fresh = before && buffer < bound.buffers.size() && texture.source == bound.buffer(buffer).contents;
    }
}

void MapTextures::mark(const CheckReport& report, bool by_value) {
    if (report.expected_output != expected_ || by_value != by_value_) marks_.clear();
    report_ = &report;
    expected_ = report.expected_output;
    by_value_ = by_value;
}

const Marks* MapTextures::marks(size_t buffer) {
    if (report_ == nullptr || buffer >= bound_->buffers.size()) return nullptr;
    const bool has_wrong = expected_ && buffer == report_->expected_buffer;
    if (!has_wrong && !by_value_ && !report_->non_finite.contains(bound_->buffers[buffer])) return nullptr;
    if (const auto known = marks_.find(buffer); known != marks_.end()) return &known->second;
    const Shape& shape = bound_->buffer(buffer).shape;
    const std::span<const u8> shown = values(buffer, 0, shape.count);
    Marks& marks =
        marks_.try_emplace(buffer, shape, shown, by_value_, align_up(shape.count + 1, texture_width)).first->second;
    mark_textures_[buffer].fresh = false;
    if (!has_wrong) return &marks;
    const auto compare = [&, size = shape.element_bytes()](u64 element) {
        if (std::memcmp(&shown[element * size], expected_->data() + element * size, size) != 0)
            marks.add_wrong(element);
    };
    // Where threads race, a GPU's wrong elements may be others than the emulator's. Else they differ by rounding alone.
    if (find_kind(report_->findings, FindingKind::race) != nullptr) {
        std::ranges::for_each(std::views::iota(u64{0}, shape.count), compare);
    } else {
        std::ranges::for_each(report_->wrong_elements, compare);
    }
    return &marks;
}

void MapTextures::bind_marks(size_t buffer) {
    const Bytes& bytes = marks(buffer)->bytes;
    Texture& texture = mark_textures_[buffer];
    glBindTexture(GL_TEXTURE_2D, texture.texture.name());
    if (std::exchange(texture.fresh, true)) return;
    const auto rows = static_cast<GLsizei>(bytes.size() / texture_width);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, texture_width, rows, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, bytes.data());
    set_filter(GL_NEAREST);
}

void MapTextures::begin_frame() {
    constexpr size_t most_reads = 2048;
    if (reads_.size() > most_reads) reads_.clear();
}

void MapTextures::upload_records(size_t map, u64 record_bytes, Texture& texture) {
    const GLenum format = record_bytes == sizeof(WriteRecord) ? GL_RGBA_INTEGER : GL_RG_INTEGER;
    const u64 count = sizes_[map] / record_bytes;
    const auto full_rows = static_cast<GLsizei>(count / texture_width);
    const std::array extent{texture_width, full_rows + 1, static_cast<GLsizei>(record_bytes)};
    if (texture.extent != extent) {
        texture.extent = extent;
        glTexImage2D(GL_TEXTURE_2D, 0, format == GL_RGBA_INTEGER ? GL_RGBA32UI : GL_RG32UI, extent[0], extent[1], 0,
                     format, GL_UNSIGNED_INT, nullptr);
        set_filter(GL_NEAREST);
    }
    const u8* data = on_host(map);
    const u64 rest = count % texture_width;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texture_width, full_rows, format, GL_UNSIGNED_INT, data);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, full_rows, static_cast<GLsizei>(rest), 1, format, GL_UNSIGNED_INT,
                    data + (count - rest) * record_bytes);
}

void MapTextures::bind_records(size_t map) {
    static_assert(sizeof(WriteRecord) == 16 && sizeof(ReadRecord) == 8 && sizeof(ThreadRecord) == 8);
    const bool wide = map % maps_per_buffer == static_cast<size_t>(MapKind::writes);
    Texture& texture = records_[{map, on_gpu()}];
    glBindTexture(on_gpu() ? GL_TEXTURE_BUFFER : GL_TEXTURE_2D, texture.texture.name());
    if (texture.fresh) return;
    texture.fresh = true;
    if (on_gpu()) {
        glTexBuffer(GL_TEXTURE_BUFFER, wide ? GL_RGBA32UI : GL_RG32UI, buffers_[map]);
    } else {
        upload_records(map, wide ? sizeof(WriteRecord) : sizeof(ReadRecord), texture);
    }
}

void MapTextures::bind_image(size_t buffer, bool before) {
    const Region& region = bound_->buffer(buffer);
    Texture& texture = images_[{buffer, before}];
    glBindTexture(GL_TEXTURE_2D, texture.texture.name());
    const bool grey = region.shape.channels == 1;
    const GLenum colour_format = region.shape.channels == 3 ? GL_RGB : GL_RGBA;
    const GLenum format = grey ? GL_RED : colour_format;
    const std::array extent{static_cast<GLsizei>(region.shape.columns), static_cast<GLsizei>(region.shape.rows()),
                            grey ? 1 : 4};
    if (texture.extent != extent) {
        texture.extent = extent;
        glTexImage2D(GL_TEXTURE_2D, 0, grey ? GL_R8 : GL_RGBA8, extent[0], extent[1], 0, format, GL_UNSIGNED_BYTE,
                     nullptr);
        set_filter(GL_LINEAR);
        const std::array<GLint, 4> swizzle{GL_RED, grey ? GL_RED : GL_GREEN, grey ? GL_RED : GL_BLUE, GL_ONE};
        glTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_SWIZZLE_RGBA, swizzle.data());
        texture.fresh = false;
    }
    if (texture.fresh) return;
    texture.fresh = true;

    const size_t map = map_index(buffer, MapKind::values);
    const Bytes blank(before && !region.contents ? region.shape.bytes() : 0);
    const u8* pixels = nullptr;
    if (before) {
        texture.source = region.contents;
        pixels = region.contents ? region.contents->data() : blank.data();
    } else if (on_gpu()) {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers_[map]);  // The kernel's own buffer is the PBO.
    } else {
        pixels = on_host(map);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, extent[0], extent[1], format, GL_UNSIGNED_BYTE, pixels);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

std::span<const u8> MapTextures::read(size_t map, u64 size, i64 first, u64 count, u64 stride) {
    const auto [entry, fresh] = reads_.try_emplace({map, first, count, stride}, count * size);
    Bytes& out = entry->second;
    const auto step = static_cast<i64>(stride);
    // The items from `begin` to `end` lie inside the map.
    const i64 begin = std::max<i64>(0, -divide_down(first, step));
    const i64 end =
        std::min(static_cast<i64>(count), divide_down(static_cast<i64>(sizes_[map] / size) - 1 - first, step) + 1);
    if (!fresh || begin >= end) return out.as<u8>();

    const auto item = static_cast<i64>(size);
    if (maps_->remote) {
        maps_->remote->read(map, (first + begin * step) * item, size, stride * size,
                            out.as<u8>().subspan(begin * item, (end - begin) * item));
        return out.as<u8>();
    }
    // Reading a shared buffer directly would make the driver move all of it to the host, so a small one goes between.
    if (on_gpu()) {
        glBindBuffer(GL_COPY_READ_BUFFER, buffers_[map]);
        glBindBuffer(GL_COPY_WRITE_BUFFER, staging_.name());
        glBufferData(GL_COPY_WRITE_BUFFER, end * item, nullptr, GL_STREAM_READ);
    }
    const i64 run = stride == 1 ? end - begin : 1;
    for (i64 index = begin; index < end; index += run) {
        const i64 from = (first + index * step) * item;
        if (on_gpu()) {
            glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, from, index * item, run * item);
        } else {
            std::memcpy(out.data() + index * item, maps_->data[map].data() + from, run * item);
        }
    }
    if (on_gpu())
        glGetBufferSubData(GL_COPY_WRITE_BUFFER, begin * item, (end - begin) * item, out.data() + begin * item);
    return out.as<u8>();
}

}  // namespace warplens::render
