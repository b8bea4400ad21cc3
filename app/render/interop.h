#pragma once

#include <condition_variable>
#include <mutex>

#include "backends/cuda/cuda.h"
#include "render/gl.h"

namespace warplens::render {

/// Two sets of OpenGL buffers that CUDA can write: the window shows one while a launch fills the other.
/// Only `map_memory` is for the launch's thread. The rest needs the OpenGL context.
class Interop final : public MapTarget {
public:
    /// Tries to register a buffer. `wake` must make the window's thread call `serve` soon.
    explicit Interop(std::function<void()> wake);
    ~Interop() override;

    /// Why interop does not work; empty while it does.
    [[nodiscard]] std::string failure() const;

    /// Hands the hidden set to CUDA, before a launch starts.
    void lend();
    /// Resizes the hidden set, if a launch is waiting for that.
    void serve();
    /// Takes the hidden set back after a launch has filled it, and returns its buffers as the ones to show.
    std::vector<GLuint> present();

    std::vector<void*> map_memory(const std::vector<u64>& sizes, std::stop_token stop) override;

private:
    struct SharedBuffer {
        GlBuffer buffer;
        gpu::Owned<CUgraphicsResource, &gpu::Driver::cuGraphicsUnregisterResource> resource;
        u64 capacity = 0;
        void* pointer = nullptr;

        [[nodiscard]] bool suits(u64 bytes) const { return capacity > bytes && !gpu::is_wasteful(capacity, bytes); }
    };

    [[nodiscard]] bool fits(const std::vector<u64>& sizes) const;
    void grow(const std::vector<u64>& sizes);
    void set_mapped(bool mapped);
    /// An error ends interop, except that `serve` forgives a lack of memory.
    void attempt(const std::function<void()>& work);

    std::function<void()> wake_;
    mutable std::mutex mutex_;
    std::condition_variable_any served_;
    std::vector<SharedBuffer> hidden_;
    std::vector<SharedBuffer> shown_;
    std::optional<std::vector<u64>> wanted_;
    bool mapped_ = false;
    std::string failure_;
};

}  // namespace warplens::render
