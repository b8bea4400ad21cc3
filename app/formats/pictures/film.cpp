#include "formats/pictures/film.h"

#include "base/files.h"
#include "formats/outputs.h"
#include "formats/pictures/image_file.h"

namespace warplens {
namespace {

std::filesystem::path frame_file(const std::filesystem::path& folder, size_t number) {
    return folder / fmt::format("{:04}.png", number);
}

}  // namespace

bool is_gif_name(const std::filesystem::path& path) {
    return extension_of(path) == ".gif";
}

Film::Film(std::filesystem::path path, size_t frames) : path_(std::move(path)), frames_(frames) {
    if (is_gif_name(path_)) {
        require_replaceable(path_, Output::animation);
        gif_ = std::make_unique<Gif>();
        return;
    }
    // Frames beyond the new ones would pass for part of the film.
    for (size_t number = 0; number < most_film_frames; ++number)
        require_replaceable(frame_file(path_, number), Output::new_file);
    make_folder(path_);
}

void Film::add(Image frame) {
    constexpr double seconds_in_all = 8;
    constexpr double last_seconds = 2;
    const size_t number = done_++;
    if (!gif_) return save_png(frame_file(path_, number), frame);
    const double seconds = std::min(0.8, seconds_in_all / static_cast<double>(frames_));
    gif_->add(std::move(frame), is_complete() ? last_seconds : seconds);
    if (is_complete()) write_output(path_, Output::animation, gif_->finish());
}

}  // namespace warplens
