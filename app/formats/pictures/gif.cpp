#include "formats/pictures/gif.h"

#include <gif_lib.h>

#include <bit>
#include <cmath>
#include "formats/pictures/indexed_image.h"

namespace warplens {
namespace {

int append_bytes(GifFileType* file, const GifByteType* bytes, int count) {
    static_cast<std::string*>(file->UserData)->append(reinterpret_cast<const char*>(bytes), count);
    return count;
}

}  // namespace

Gif::Gif() : file_(EGifOpen(&bytes_, append_bytes, nullptr)) {
    if (file_ == nullptr) throw std::bad_alloc();
}

Gif::~Gif() {
    if (file_ != nullptr) EGifCloseFile(file_, nullptr);
}

void Gif::check(int result) const {
    if (result != GIF_OK) throw SystemError(tr("cannot encode a picture: {}", GifErrorString(file_->Error)));
}

void Gif::begin(const Image& first) {
    constexpr std::string_view looping = "NETSCAPE2.0";
    constexpr std::array<u8, 3> for_ever{1, 0, 0};
    EGifSetGifVersion(file_, true);
    check(EGifPutScreenDesc(file_, static_cast<int>(first.width), static_cast<int>(first.height), 8, 0, nullptr));
    check(EGifPutExtensionLeader(file_, APPLICATION_EXT_FUNC_CODE));
    check(EGifPutExtensionBlock(file_, looping.size(), looping.data()));
    check(EGifPutExtensionBlock(file_, for_ever.size(), for_ever.data()));
    check(EGifPutExtensionTrailer(file_));
}

void Gif::add(Image frame, double seconds) {
    if (last_.width == 0) begin(frame);
    IndexedImage changes = indexed(frame, last_);
    auto palette = std::bit_cast<std::array<GifColorType, 256>>(changes.palette);
    const GraphicsControlBlock control{.DisposalMode = DISPOSE_DO_NOT,
                                       .DelayTime = static_cast<int>(std::lround(100 * seconds)),
                                       .TransparentColor = IndexedImage::unchanged};
    std::array<u8, 4> packed{};
    EGifGCBToExtension(&control, packed.data());
    check(EGifPutExtension(file_, GRAPHICS_EXT_FUNC_CODE, packed.size(), packed.data()));
    const ColorMapObject colours{.ColorCount = palette.size(), .BitsPerPixel = 8, .Colors = palette.data()};
    check(
        EGifPutImageDesc(file_, 0, 0, static_cast<int>(frame.width), static_cast<int>(frame.height), false, &colours));
    check(EGifPutLine(file_, changes.entries.data(), static_cast<int>(changes.entries.size())));
    last_ = std::move(frame);
}

std::string Gif::finish() {
    EGifCloseFile(std::exchange(file_, nullptr), nullptr);
    return std::move(bytes_);
}

}  // namespace warplens
