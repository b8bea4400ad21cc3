#include "backends/cuda/device_maps.h"

namespace warplens::gpu {

u8* Staging::reserve(u64 bytes) {
    if (bytes >= capacity_ || is_wasteful(capacity_, bytes)) {
        capacity_ = align_up(bytes + 1, u64{1} << 20);
        pinned_.reset();
        void* memory = nullptr;
        if (cudaMallocHost(&memory, capacity_) == cudaSuccess) pinned_.reset(memory);
        cudaGetLastError();
        pageable_ = pinned_ ? Bytes() : Bytes(capacity_);
    }
    return pinned_ ? static_cast<u8*>(pinned_.get()) : pageable_.data();
}

std::vector<void*> DeviceMaps::reserve(const std::vector<u64>& sizes) {
    sizes_ = sizes;
    memory_.resize(sizes.size());
    std::vector<void*> pointers;
    pointers.reserve(sizes.size());
    for (size_t index = 0; index < sizes.size(); ++index) pointers.push_back(memory_[index].reserve(sizes[index]));
    return pointers;
}

const u8* DeviceMaps::whole(size_t map) {
    const std::span<u8> bytes(staging_->reserve(sizes_[map]), sizes_[map]);
    read(map, 0, 1, 1, bytes);
    return bytes.data();
}

void DeviceMaps::read(size_t map, u64 offset, u64 size, u64 stride, std::span<u8> to) {
    const u8* const from = static_cast<const u8*>(memory_[map].get()) + offset;
    const cudaError_t started = size == stride
                                    ? cudaMemcpyAsync(to.data(), from, to.size(), cudaMemcpyDeviceToHost, stream_.get())
                                    : cudaMemcpy2DAsync(to.data(), size, from, stride, size, to.size() / size,
                                                        cudaMemcpyDeviceToHost, stream_.get());
    if (started == cudaSuccess && cudaStreamSynchronize(stream_.get()) == cudaSuccess) return;
    // The next launch meets the same error, and reports it.
    cudaGetLastError();
    std::ranges::fill(to, 0);
}

}  // namespace warplens::gpu
