// Host functions and callbacks. As in CUDA, they run in order, and not on the thread that queues them.
#include "host_functions.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "channel.h"

namespace warplens::stand_in {
namespace {

struct HostFunction {
    cudaHostFn_t function = nullptr;
    cudaStreamCallback_t callback = nullptr;
    cudaStream_t stream = nullptr;
    cudaError_t error = cudaSuccess;
    void* data = nullptr;
    int place = 0;
};

constexpr int pause_microseconds = 20;

std::atomic<int> queued = 0;
std::atomic<int> finished = 0;
std::atomic<int> given_up_at = -1;  ///< The value of `finished` when a call last stopped waiting.
thread_local bool is_host_function = false;

void* run_host_function(void* argument) {
    const HostFunction it = *static_cast<HostFunction*>(argument);
    delete static_cast<HostFunction*>(argument);
    is_host_function = true;
    while (finished != it.place) usleep(pause_microseconds);
    if (it.callback != nullptr) {
        it.callback(it.stream, it.error, it.data);
    } else {
        it.function(it.data);
    }
    ++finished;
    return nullptr;
}

cudaError_t queue_host_function(const char* name, HostFunction function) {
    function.error = call(name, protocol::QueueHostFunction{function.stream});
    if (function.error != cudaSuccess && function.callback == nullptr) return function.error;
    function.place = queued++;
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, run_host_function, new HostFunction(function)) != 0) std::abort();
    pthread_detach(thread);
    return cudaSuccess;
}

}  // namespace

void await_host_functions(bool is_wait) {
    constexpr int most_pauses = 25'000;
    for (int pauses = 0; !is_host_function && finished != queued && (is_wait || given_up_at != finished); ++pauses) {
        usleep(pause_microseconds);
        if (pauses == most_pauses) given_up_at = finished.load();
    }
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return queue_host_function(__func__, {function, nullptr, stream, cudaSuccess, data});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
    return queue_host_function(__func__, {nullptr, callback, stream, cudaSuccess, data});
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace warplens::stand_in
