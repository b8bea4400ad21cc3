#include "backends/cuda/driver.h"

#include <atomic>

namespace warplens::gpu {
namespace {

std::atomic<CUcontext> chosen_context = nullptr;

}  // namespace

const Driver& driver() {
    // It is never destroyed, since other static objects give their memory back through it.
    static const Driver* const loaded = new Driver("libcuda.so.1");
    thread_local CUcontext current = nullptr;
    if (CUcontext chosen = chosen_context; chosen != current && loaded->cuCtxSetCurrent(chosen) == CUDA_SUCCESS)
        current = chosen;
    return *loaded;
}

CUresult choose_device(int ordinal) {
    // The primary context is the one that CUDA's runtime uses too, so the two can share kernels, events and memory.
    CUcontext context = nullptr;
    const CUresult result = driver().cuDevicePrimaryCtxRetain(&context, ordinal);
    if (result == CUDA_SUCCESS) chosen_context = context;
    return result;
}

}  // namespace warplens::gpu
