#pragma once

#include <filesystem>

#include "core/launch_config.h"
#include "formats/pictures/gif.h"

namespace warplens {

constexpr size_t most_film_frames = 121;

/// Frames on their way into a .gif file, or into a folder as numbered PNG files. Everything here throws InputError.
class Film {
public:
    /// The name's ending chooses between the two.
    Film(std::filesystem::path path, size_t frames);

    /// For slides, unless the user asks for another.
    [[nodiscard]] Dim3 usual_size() const { return gif_ ? Dim3{1280, 720} : Dim3{1920, 1080}; }
    [[nodiscard]] size_t done() const { return done_; }
    [[nodiscard]] bool is_complete() const { return done_ == frames_; }
    /// A GIF is written with its last frame.
    void add(Image frame);

private:
    std::filesystem::path path_;
    size_t frames_;
    size_t done_ = 0;
    std::unique_ptr<Gif> gif_;
};

bool is_gif_name(const std::filesystem::path& path);

}  // namespace warplens
