#pragma once

#include "course/lesson.h"

namespace warplens {

/// Format 1 lets a lesson leave out the keys `depth`, `camera`, `schedule` and `kernel_microseconds`, and give its
/// numbers and buffers set names instead. This fills in the keys, so that no other code need know those names.
inline void follow_conventions(const Lesson& lesson, Variant& variant) {
    const auto if_there = [&](const char* number) { return lesson.number_named(number) != nullptr ? number : ""; };
    if (variant.depth.empty()) variant.depth = if_there("D");
    if (variant.kernel_microseconds.empty()) variant.kernel_microseconds = if_there("pause");
    if (!variant.camera && variant.view == "camera") variant.camera = {"yaw", "pitch", "range"};
    if (!variant.schedule && variant.view == "sms") variant.schedule = {"sm", "began", "ended"};
}

}  // namespace warplens
