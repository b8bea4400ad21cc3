#pragma once

#include "course/lesson.h"

namespace warplens {

/// A view that a lesson may ask for. ui/views/view_table.h lists them.
struct ViewName {
    std::string_view id;
    bool needs_host_script = false;
};

/// Kernel files are named relative to `kernels`. With no `views`, any id passes.
/// Throws InputError with the file and line.
Lesson load_lesson(const std::filesystem::path& file, const std::filesystem::path& kernels,
                   const std::vector<ViewName>& views = {});

}  // namespace warplens
