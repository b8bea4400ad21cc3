#include "formats/pictures/image_file.h"

#include <libexif/exif-data.h>
#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <cstdio>

// These need <cstdio> first.
#include <jerror.h>
#include <jpeglib.h>

#include "base/files.h"
#include "base/text.h"
#include "formats/outputs.h"
#include "formats/pictures/indexed_image.h"

namespace warplens {
namespace {

Image blank_image(u64 width, u64 height) {
    if (width * height > limits::decoded_pixels) {
        throw InputError(tr("it is {}x{}, and the limit is {} pixels", width, height, grouped(limits::decoded_pixels)));
    }
    return {static_cast<u32>(width), static_cast<u32>(height), Bytes(width * height * 4)};
}

/// Kernels ignore alpha, so a transparent picture is laid on white, or on black if it is nearly white itself.
void make_opaque(Image& image) {
    const std::span<std::array<u8, 4>> pixels = image.pixels.as<std::array<u8, 4>>();
    u64 brightness = 0;
    u64 cover = 0;
    for (const auto& [red, green, blue, alpha] : pixels) {
        brightness += u64{alpha} * (red + green + blue) / 3;
        cover += alpha;
    }
    constexpr u64 nearly_white = 215;
    const u32 ground = brightness > nearly_white * cover ? 0 : 255;
    for (std::array<u8, 4>& pixel : pixels) {
        const u32 alpha = std::exchange(pixel[3], 255);
        for (size_t channel = 0; channel < 3 && alpha < 255; ++channel)
            pixel[channel] = static_cast<u8>((pixel[channel] * alpha + ground * (255 - alpha) + 127) / 255);
    }
}

// libpng's simpler interface misreads interlaced pictures of 16 bits.
Image decode_png(std::string_view data) {
    struct Reader {
        png_structp png = png_create_read_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp, const char* cause) { throw InputError(tr("the PNG is damaged ({})", cause)); },
            [](png_structp, const char* /*warning*/) {});
        png_infop info = png_create_info_struct(png);
        ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }
    };
    const Reader reader;
    png_set_read_fn(reader.png, &data, [](png_structp png, u8* bytes, size_t count) {
        auto& left = *static_cast<std::string_view*>(png_get_io_ptr(png));
        if (left.size() < count) png_error(png, "it ends early");
        std::memcpy(bytes, left.data(), count);
        left.remove_prefix(count);
    });
    png_read_info(reader.png, reader.info);
    Image image =
        blank_image(png_get_image_width(reader.png, reader.info), png_get_image_height(reader.png, reader.info));
    png_set_alpha_mode(reader.png, PNG_ALPHA_PNG, PNG_DEFAULT_sRGB);
    png_set_expand(reader.png);
    png_set_scale_16(reader.png);
    png_set_gray_to_rgb(reader.png);
    png_set_add_alpha(reader.png, 255, PNG_FILLER_AFTER);
    std::vector<u8*> rows(image.height);
    for (u64 row = 0; row < image.height; ++row) rows[row] = image.pixels.data() + row * image.width * 4;
    png_read_image(reader.png, rows.data());
    make_opaque(image);
    return image;
}

/// From 1 to 8, as EXIF numbers them.
u32 orientation_of(const std::string& jpeg) {
    const std::unique_ptr<ExifData, decltype(&exif_data_unref)> exif(
        exif_data_new_from_data(reinterpret_cast<const u8*>(jpeg.data()), static_cast<u32>(jpeg.size())),
        exif_data_unref);
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    const u32 orientation =
        entry != nullptr && entry->size >= 2 ? exif_get_short(entry->data, exif_data_get_byte_order(exif.get())) : 1;
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

Image upright(Image stored, u32 orientation) {
    if (orientation == 1) return stored;
    const bool transposed = orientation >= 5;
    const bool flips_x = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    Image image = blank_image(transposed ? stored.height : stored.width, transposed ? stored.width : stored.height);
    for (u64 y = 0; y < stored.height; ++y) {
        for (u64 x = 0; x < stored.width; ++x) {
            const u64 across = flips_x ? stored.width - 1 - x : x;
            const u64 down = flips_y ? stored.height - 1 - y : y;
            image.pixels.as<u32>()[transposed ? across * image.width + down : down * image.width + across] =
                stored.pixels.as<u32>()[y * stored.width + x];
        }
    }
    return image;
}

void refuse_jpeg(j_common_ptr decoder) {
    std::array<char, JMSG_LENGTH_MAX> cause{};
    decoder->err->format_message(decoder, cause.data());
    throw InputError(tr("the JPEG is damaged or unusual ({})", cause.data()));
}

/// Most warnings mean that pixels are missing. These are about bytes that the picture does not depend on.
void judge_jpeg_message(j_common_ptr decoder, int level) {
    constexpr std::array<int, 5> harmless{JWRN_EXTRANEOUS_DATA, JWRN_NOT_SEQUENTIAL, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM,
                                          JWRN_BOGUS_ICC};
    if (level < 0 && std::ranges::count(harmless, decoder->err->msg_code) == 0) refuse_jpeg(decoder);
}

Image decode_jpeg(const std::string& data) {
    jpeg_error_mgr errors{};
    jpeg_decompress_struct decoder{};
    decoder.err = jpeg_std_error(&errors);
    errors.error_exit = refuse_jpeg;
    errors.emit_message = judge_jpeg_message;
    jpeg_create_decompress(&decoder);
    const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> cleanup(&decoder,
                                                                                              jpeg_destroy_decompress);
    jpeg_mem_src(&decoder, reinterpret_cast<const u8*>(data.data()), data.size());
    jpeg_read_header(&decoder, TRUE);
    Image image = blank_image(decoder.image_width, decoder.image_height);
    const bool has_inks = decoder.out_color_space == JCS_CMYK;
    if (!has_inks) decoder.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&decoder);
    while (decoder.output_scanline < image.height) {
        u8* row = image.pixels.data() + u64{decoder.output_scanline} * image.width * 4;
        jpeg_read_scanlines(&decoder, &row, 1);
    }
    for (u64 at = 0; has_inks && at < image.pixels.size(); at += 4) {
        u8* pixel = image.pixels.data() + at;  // Print JPEGs store their inks inverted.
        for (int channel = 0; channel < 3; ++channel) pixel[channel] = static_cast<u8>(pixel[channel] * pixel[3] / 255);
        pixel[3] = 255;
    }
    return upright(std::move(image), orientation_of(data));
}

std::string_view other_format(std::string_view data) {
    struct Mark {
        size_t at;
        std::string_view bytes;
        std::string_view name;
    };
    constexpr std::array<Mark, 11> marks{{{0, "GIF8", "a GIF"},
                                          {0, "BM", "a BMP"},
                                          {0, "II*", "a TIFF"},
                                          {0, "MM", "a TIFF"},
                                          {8, "WEBP", "a WebP"},
                                          {4, "ftypavi", "an AVIF"},
                                          {4, "ftyp", "a HEIC"},
                                          {0, "%PDF", "a PDF"},
                                          {0, "<svg", "an SVG"},
                                          {0, "<?xml", "an SVG or other XML"},
                                          {0, "P6", "a PPM"}}};
    for (const Mark& mark : marks) {
        if (data.size() > mark.at && data.substr(mark.at).starts_with(mark.bytes)) return mark.name;
    }
    return "";
}

}  // namespace

Image decode_image(const std::string& data) {
    if (data.starts_with("\x89PNG")) return decode_png(data);
    if (data.starts_with("\xFF\xD8")) return decode_jpeg(data);
    const std::string_view format = other_format(data);
    throw InputError(format.empty() ? tr("it is neither PNG nor JPEG")
                                    : tr("it is {} file. Save it as PNG or JPEG", format));
}

Image load_image(const std::filesystem::path& path) {
    const std::string data = read_file(path);
    try {
        return decode_image(data);
    } catch (const InputError& error) {
        throw InputError(tr("cannot open the picture {}: {}", path.string(), message_of(error)));
    }
}

std::string encode_png(const Image& image, PngFor use) {
    constexpr double unseen_error = 2;
    png_image png{
        .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
    if (use == PngFor::link) png.flags = PNG_IMAGE_FLAG_FAST;
    const IndexedImage few = use == PngFor::page ? indexed(image) : IndexedImage{};
    const bool has_palette = use == PngFor::page && few.mean_error < unseen_error;
    if (has_palette) {
        png.format = PNG_FORMAT_RGB_COLORMAP;
        png.colormap_entries = few.palette.size();
    }
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
    std::string data(size, '\0');
    if (png_image_write_to_memory(&png, data.data(), &size, 0, has_palette ? few.entries.data() : image.pixels.data(),
                                  0, few.palette.data()) == 0)
        throw SystemError(tr("cannot encode a picture: {}", png.message));
    data.resize(size);
    return data;
}

std::string encode_jpeg(const Image& image, Jpeg kind) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, kind == Jpeg::small ? 40 : 75);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_420);
    tj3Set(encoder.get(), TJPARAM_OPTIMIZE, kind == Jpeg::small ? 1 : 0);
    u8* bytes = nullptr;
    size_t size = 0;
    const int failure = tj3Compress8(encoder.get(), image.pixels.data(), static_cast<int>(image.width), 0,
                                     static_cast<int>(image.height), TJPF_RGBX, &bytes, &size);
    const std::unique_ptr<u8, decltype(&tj3Free)> owner(bytes, tj3Free);
    if (failure != 0) throw SystemError(tr("cannot encode a picture: {}", tj3GetErrorStr(encoder.get())));
    return {bytes, bytes + size};
}

void save_png(const std::filesystem::path& path, const Image& image) {
    write_output(path, Output::picture, encode_png(image));
}

Image scaled_down(const Image& image, u32 side) {
    const u64 longest = std::max({image.width, image.height, side});
    Image small = blank_image(std::max<u64>(1, u64{image.width} * side / longest),
                              std::max<u64>(1, u64{image.height} * side / longest));
    u8* out = small.pixels.data();
    for (u64 row = 0; row < small.height; ++row) {
        for (u64 column = 0; column < small.width; ++column) {
            std::array<u64, 4> sums{};
            u64 count = 0;
            for (u64 y = row * image.height / small.height; y < (row + 1) * image.height / small.height; ++y) {
                for (u64 x = column * image.width / small.width; x < (column + 1) * image.width / small.width; ++x) {
                    ++count;
                    for (u64 channel = 0; channel < 4; ++channel)
                        sums[channel] += image.pixels.data()[(y * image.width + x) * 4 + channel];
                }
            }
            for (const u64 sum : sums) *out++ = static_cast<u8>((sum + count / 2) / count);
        }
    }
    return small;
}

}  // namespace warplens
