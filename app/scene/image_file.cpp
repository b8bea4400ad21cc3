#include "scene/image_file.h"

#include <fmt/format.h>
#include <png.h>
#include <turbojpeg.h>

#include "model/limits.h"
#include "system/files.h"

namespace warplens {
namespace {

Image blank_image(u64 width, u64 height) {
    if (width > limits::image_side || height > limits::image_side) {
        throw InputError(
            fmt::format("it is {}x{}, and the limit is {} pixels a side", width, height, limits::image_side));
    }
    return {static_cast<u32>(width), static_cast<u32>(height), Bytes(width * height * 4)};
}

Image decode_png(const std::string& data) {
    png_image png{.version = PNG_IMAGE_VERSION};
    const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup(&png, png_image_free);
    if (png_image_begin_read_from_memory(&png, data.data(), data.size()) == 0) throw InputError(png.message);
    Image image = blank_image(png.width, png.height);
    png.format = PNG_FORMAT_RGBA;
    png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    if (png_image_finish_read(&png, nullptr, image.pixels.data(), 0, nullptr) == 0) throw InputError(png.message);
    return image;
}

Image decode_jpeg(const std::string& data) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> decoder(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
    const auto* bytes = reinterpret_cast<const u8*>(data.data());
    if (tj3DecompressHeader(decoder.get(), bytes, data.size()) != 0) throw InputError(tj3GetErrorStr(decoder.get()));
    Image image = blank_image(static_cast<u64>(tj3Get(decoder.get(), TJPARAM_JPEGWIDTH)),
                              static_cast<u64>(tj3Get(decoder.get(), TJPARAM_JPEGHEIGHT)));
    if (tj3Decompress8(decoder.get(), bytes, data.size(), image.pixels.data(), 0, TJPF_RGBA) != 0)
        throw InputError(tj3GetErrorStr(decoder.get()));
    return image;
}

}  // namespace

Image load_image(const std::filesystem::path& path) {
    const std::string data = read_file(path);
    try {
        if (data.starts_with("\x89PNG")) return decode_png(data);
        if (data.starts_with("\xFF\xD8")) return decode_jpeg(data);
        throw InputError("it is neither PNG nor JPEG");
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot open the picture {}: {}", path.string(), error.what()));
    }
}

void save_png(const std::filesystem::path& path, const Image& image) {
    png_image png{
        .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string data(size, '\0');
    if (png_image_write_to_memory(&png, data.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
        throw SystemError(fmt::format("cannot encode {}: {}", path.string(), png.message));
    }
    data.resize(size);
    write_file(path, data);
}

}  // namespace warplens
