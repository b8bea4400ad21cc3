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
    cudaEvent_t event = nullptr;
    void* data = nullptr;
    int place = 0;
};

constexpr int pause_microseconds = 20;

std::atomic<int> queued = 0;
std::atomic<int> finished = 0;
std::atomic<int> wanted = 0;           ///< How many had been queued at the latest CUDA call.
std::atomic<bool> host_waits = false;  ///< In that call.
std::atomic<int> given_up_at = -1;     ///< The value of `finished` when a call last stopped waiting.
thread_local bool is_host_function = false;

void* run_host_function(void* argument) {
    const HostFunction it = *static_cast<HostFunction*>(argument);
    delete static_cast<HostFunction*>(argument);
    is_host_function = true;
    // It starts at the next CUDA call, so that a touch of the stream's results before then is seen to be too early.
    // A program that makes none for some milliseconds may be waiting for it.
    constexpr int most_pauses = 50;
    for (int pauses = 0; finished != it.place || (wanted <= it.place && pauses < most_pauses); ++pauses)
        usleep(pause_microseconds);
    const cudaError_t error = call("", protocol::StartHostFunction{it.event, wanted <= it.place || host_waits});
    if (it.callback != nullptr) {
        it.callback(it.stream, error, it.data);
    } else if (error == cudaSuccess) {
        it.function(it.data);
    }
    ++finished;
    return nullptr;
}

cudaError_t queue_host_function(const char* name, HostFunction function) {
    if (const cudaError_t error = call(name, protocol::QueueHostFunction{function.stream}).into(&function.event))
        return error;
    function.place = queued++;
    pthread_t thread{};
    if (pthread_create(&thread, nullptr, run_host_function, new HostFunction(function)) != 0) std::abort();
    pthread_detach(thread);
    return cudaSuccess;
}

}  // namespace

void await_host_functions(bool is_wait) {
    constexpr int most_pauses = 25'000;
    if (is_host_function) return;
    host_waits = is_wait;
    wanted = queued.load();
    for (int pauses = 0; finished != queued && (is_wait || given_up_at != finished); ++pauses) {
        usleep(pause_microseconds);
        if (pauses == most_pauses) given_up_at = finished.load();
    }
}

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
    return queue_host_function(__func__, {function, nullptr, stream, nullptr, data});
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned /*flags*/) {
    return queue_host_function(__func__, {nullptr, callback, stream, nullptr, data});
}
}
// NOLINTEND(readability-identifier-naming)

}  // namespace warplens::stand_in
