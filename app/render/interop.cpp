#include "render/interop.h"

#include <algorithm>

namespace warplens::render {

using gpu::driver;

Interop::Interop(std::function<void()> wake) : wake_(std::move(wake)) {
    attempt([&] {
        grow({1});
        set_mapped(true);
    });
}

Interop::~Interop() {
    attempt([&] { set_mapped(false); });
}

std::string Interop::failure() const {
    const std::scoped_lock lock(mutex_);
    return failure_;
}

void Interop::attempt(const std::function<void()>& work) {
    try {
        if (failure_.empty()) work();
    } catch (const gpu::CudaError& error) {
        failure_ = cudaGetErrorName(error.code);
    }
}

bool Interop::fits(const std::vector<u64>& sizes) const {
    return std::ranges::equal(hidden_, sizes, &SharedBuffer::suits);
}

void Interop::grow(const std::vector<u64>& sizes) {
    hidden_.resize(sizes.size());
    for (size_t index = 0; index < sizes.size(); ++index) {
        SharedBuffer& shared = hidden_[index];
        if (shared.suits(sizes[index])) continue;
        // Registering is slow, so a growing slider gets room to grow further.
        shared.capacity = align_up(sizes[index] + sizes[index] / 4 + 1, u64{1} << 16);
        shared.resource.reset();
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, shared.buffer.name());
        glBufferData(GL_PIXEL_UNPACK_BUFFER, static_cast<GLsizeiptr>(shared.capacity), nullptr, GL_DYNAMIC_COPY);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
        if (glGetError() == GL_OUT_OF_MEMORY) throw gpu::CudaError(cudaErrorMemoryAllocation, "glBufferData");
        CUgraphicsResource resource = nullptr;
        WARPLENS_CUDA(
            driver().cuGraphicsGLRegisterBuffer(&resource, shared.buffer.name(), CU_GRAPHICS_REGISTER_FLAGS_NONE));
        shared.resource.reset(resource);
    }
}

void Interop::set_mapped(bool mapped) {
    if (mapped_ == mapped) return;
    mapped_ = mapped;
    if (hidden_.empty()) return;
    std::vector<CUgraphicsResource> resources;
    resources.reserve(hidden_.size());
    for (const SharedBuffer& shared : hidden_) resources.push_back(shared.resource.get());
    const auto count = static_cast<unsigned>(resources.size());
    if (!mapped) {
        WARPLENS_CUDA(driver().cuGraphicsUnmapResources(count, resources.data(), nullptr));
        return;
    }
    WARPLENS_CUDA(driver().cuGraphicsMapResources(count, resources.data(), nullptr));
    // Mapping is ordered after OpenGL's drawing in the default stream only, and launches use their own.
    gpu::synchronise(nullptr);
    for (SharedBuffer& shared : hidden_) {
        CUdeviceptr address = 0;
        size_t bytes = 0;
        WARPLENS_CUDA(driver().cuGraphicsResourceGetMappedPointer(&address, &bytes, shared.resource.get()));
        shared.pointer = std::bit_cast<void*>(address);
    }
}

void Interop::lend() {
    const std::scoped_lock lock(mutex_);
    attempt([&] { set_mapped(true); });
}

void Interop::serve() {
    const std::scoped_lock lock(mutex_);
    const std::optional<std::vector<u64>> sizes = std::exchange(wanted_, std::nullopt);
    if (!sizes) return;
    attempt([&] {
        set_mapped(false);
        grow(*sizes);
        set_mapped(true);
    });
    if (failure_ == "cudaErrorMemoryAllocation") {
        // That may pass. This launch finds no maps here, and the next tries again.
        failure_.clear();
        hidden_.clear();
        mapped_ = false;
    }
    served_.notify_all();
}

std::vector<GLuint> Interop::present() {
    const std::scoped_lock lock(mutex_);
    attempt([&] { set_mapped(false); });
    std::swap(hidden_, shown_);
    std::vector<GLuint> names;
    names.reserve(shown_.size());
    for (const SharedBuffer& shared : shown_) names.push_back(shared.buffer.name());
    return names;
}

std::vector<void*> Interop::map_memory(const std::vector<u64>& sizes, std::stop_token stop) {
    std::unique_lock lock(mutex_);
    if (failure_.empty() && !fits(sizes)) {
        wanted_ = sizes;
        wake_();
        const bool served = served_.wait(lock, stop, [&] { return !wanted_; });
        wanted_.reset();
        if (!served) throw Cancelled();
    }
    if (!failure_.empty()) return {};
    std::vector<void*> pointers;
    pointers.reserve(hidden_.size());
    for (const SharedBuffer& shared : hidden_) pointers.push_back(shared.pointer);
    return pointers;
}

}  // namespace warplens::render
