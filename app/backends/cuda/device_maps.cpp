#include "backends/cuda/device_maps.h"

namespace warplens::gpu {

u8* Staging::reserve(u64 bytes) {
    if (bytes >= capacity_ || is_wasteful(capacity_, bytes)) {
        capacity_ = align_up(bytes + 1, u64{1} << 20);
        pinned_.reset();
        void* memory = nullptr;
        if (driver().cuMemAllocHost(&memory, capacity_) == CUDA_SUCCESS) pinned_.reset(memory);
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
    const CUdeviceptr from = std::bit_cast<CUdeviceptr>(memory_[map].get()) + offset;
    const CUDA_MEMCPY2D rows{.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                             .srcDevice = from,
                             .srcPitch = stride,
                             .dstMemoryType = CU_MEMORYTYPE_HOST,
                             .dstHost = to.data(),
                             .dstPitch = size,
                             .WidthInBytes = size,
                             .Height = to.size() / size};
    const CUresult started =
        size == stride ? driver().cuMemcpyAsync(std::bit_cast<CUdeviceptr>(to.data()), from, to.size(), stream_.get())
                       : driver().cuMemcpy2DAsync(&rows, stream_.get());
    if (started == CUDA_SUCCESS && driver().cuStreamSynchronize(stream_.get()) == CUDA_SUCCESS) return;
    // The next launch meets the same error, and reports it.
    std::ranges::fill(to, 0);
}

}  // namespace warplens::gpu
