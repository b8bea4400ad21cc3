#pragma once

#include "core/arguments.h"

struct GifFileType;

namespace warplens {

/// An animation that loops for ever. Each frame holds only the pixels that have changed, in a palette of its own.
/// Everything here throws SystemError.
class Gif {
public:
    Gif();
    ~Gif();
    Gif(const Gif&) = delete;
    Gif& operator=(const Gif&) = delete;

    /// All frames have one size.
    void add(Image frame, double seconds);
    /// The file's bytes.
    std::string finish();

private:
    void begin(const Image& first);
    void check(int result) const;

    std::string bytes_;
    GifFileType* file_;
    Image last_;
};

}  // namespace warplens
