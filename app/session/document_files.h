#pragma once

#include "session/document.h"

namespace warplens {

/// A lesson id, a CUDA source file or a scene file. Throws InputError.
Document open_target(const std::string& target, const Hardware& hardware = {});

/// What "Your kernel" starts from.
Document open_template(const Hardware& hardware = {});

/// For save_scene.
Scene scene_of(const Document& document);

}  // namespace warplens
