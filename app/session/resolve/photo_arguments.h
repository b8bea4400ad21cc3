#pragma once

#include "backends/launcher.h"

namespace warplens {

// The arguments of a learner's kernel that follow the photo which they have opened.

/// Whether a kernel takes a photo: it has an array of bytes, or one of floats with a width and a height.
bool takes_photo(const std::vector<Parameter>& parameters);

/// Those that are named as its width, its height, its pixels or its channels.
std::map<std::string, std::string> numbers_of_photo(const std::vector<Parameter>& parameters, const Image& photo);

/// The parameters whose arrays may hold it.
std::set<std::string> arrays_for_photo(const std::vector<Parameter>& parameters);

/// Tries the launch with room for four channels in each of those arrays, and gives the channels of each that the kernel
/// goes through as a picture.
std::map<std::string, u32> learn_channels(LaunchSpec spec, const std::set<std::string>& arrays, const Image& photo,
                                          Launcher& launcher, const std::stop_token& stop);

}  // namespace warplens
