#include "render/display.h"

#include "render/interop.h"

namespace warplens::render {

Display::Display(bool has_gpu, const std::function<void()>& wake)
    : interop_(has_gpu ? std::make_unique<Interop>(wake) : nullptr) {}

Display::~Display() = default;

MapTarget* Display::lend_target() {
    if (interop_) interop_->lend();
    return interop_.get();
}

void Display::show(const RunResult& result) {
    const bool is_shared = result.maps.data.empty() && !result.maps.remote;
    textures_.show(result.bound(), result.maps, is_shared ? interop_->present() : std::vector<GLuint>{});
}

void Display::serve() {
    if (interop_) interop_->serve();
}

std::string Display::interop_failure() const {
    return interop_ ? interop_->failure() : "";
}

}  // namespace warplens::render
