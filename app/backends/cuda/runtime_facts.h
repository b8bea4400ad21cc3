#pragma once

#include <optional>
#include <vector>

#include "backends/cuda/device.h"

/// What CUDA's runtime tells a program about errors and about the device. None of it needs a GPU.
namespace warplens::gpu {

/// "cudaErrorInvalidValue", and "invalid argument".
std::string error_name(int code);
std::string error_text(int code);

/// The GPU that a program sees where there is none. Its figures are those of `chosen`, with less memory.
Device emulated_device(Device chosen);

/// What a program learns of a device: the real one's answers, or else those of a typical one of its description.
class DeviceFacts {
public:
    DeviceFacts(Device device, bool is_real);

    [[nodiscard]] const Device& device() const { return device_; }
    /// A cudaDeviceProp, as stand_in/properties.h packs it.
    [[nodiscard]] const std::vector<u8>& properties() const { return properties_; }
    /// By cudaDeviceAttr. Absent for a number that names none.
    [[nodiscard]] std::optional<int> attribute(u64 attribute) const;
    [[nodiscard]] u64 most_shared_bytes() const { return device_.shared_an_sm - device_.shared_reserved; }

private:
    Device device_;
    bool is_real_;
    std::vector<u8> properties_;
};

}  // namespace warplens::gpu
