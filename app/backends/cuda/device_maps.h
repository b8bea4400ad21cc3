#pragma once

#include "backends/cuda/cuda.h"

namespace warplens::gpu {

/// Pinned memory that is kept between uses. A copy into it is several times as fast as one into ordinary memory.
class Staging {
public:
    u8* reserve(u64 bytes);

private:
    Owned<void*, &Driver::cuMemFreeHost> pinned_;
    Bytes pageable_;  ///< Where the system gives no pinned memory.
    u64 capacity_ = 0;
};

/// Device memory for one launch's maps.
class DeviceMaps final : public RemoteMaps {
public:
    explicit DeviceMaps(std::shared_ptr<Staging> staging) : staging_(std::move(staging)) {}

    /// One device pointer for each size.
    std::vector<void*> reserve(const std::vector<u64>& sizes);

    const u8* whole(size_t map) override;
    void read(size_t map, u64 offset, u64 size, u64 stride, std::span<u8> to) override;

private:
    std::shared_ptr<Staging> staging_;
    Stream stream_ = make_stream();  ///< Its own, so that a read need not wait for the next launch.
    std::vector<CudaBuffer> memory_;
    std::vector<u64> sizes_;
};

}  // namespace warplens::gpu
