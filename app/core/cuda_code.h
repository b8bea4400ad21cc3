#pragma once

namespace warplens {

/// CUDA's own codes.
enum class CudaCode : int {
    success = 0,
    invalid_value = 1,
    memory_allocation = 2,
    initialization_error = 3,
    invalid_configuration = 9,
    invalid_pitch = 12,
    invalid_symbol = 13,
    invalid_direction = 21,
    invalid_function = 98,
    invalid_handle = 400,
    not_ready = 600,
    illegal_address = 700,
    out_of_resources = 701,
    assertion = 710,
    already_registered = 712,
    not_registered = 713,
    misaligned_address = 716,
    launch_failure = 719,
};

}  // namespace warplens
