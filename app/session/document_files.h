#pragma once

#include "session/document.h"

namespace warplens {

/// A lesson id, a CUDA source file, a scene file or the folder of a project. Throws InputError.
Document open_target(const std::string& target, const Hardware& hardware = {});

/// What "Your kernel" starts from.
Document open_template(const Hardware& hardware = {});

/// For save_scene.
Scene scene_of(const Document& document);

}  // namespace warplens
