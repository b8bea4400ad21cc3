// The stand-in for CUDA's runtime, which `warplens exec` links into a program. It decides next to nothing: each call
// goes to warplens, whose model of the runtime is in app/program/runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>

#include "protocol.h"

namespace warplens::stand_in {

namespace protocol = warplens::protocol;

struct Reply {
    cudaError_t error;
    std::array<std::uint64_t, 3> values;

    operator cudaError_t() const { return error; }

    /// Hands the first result to the program, if the call succeeded.
    template <class T>
    cudaError_t into(T* result) const {
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
        if (error == cudaSuccess) std::memcpy(static_cast<void*>(result), values.data(), sizeof(T));
        return error;
    }
};

protocol::Frames frames_here();
Reply send(protocol::Request request, const char* function);
/// Whether the last request was to say that the program prints.
bool is_printing();

inline std::uint64_t value_of(const void* pointer) {
    return protocol::Address(pointer);
}

template <class Message>
void put(const Message& message, protocol::Request& request) {
    static_assert(sizeof message <= sizeof request.payload);
    request.message = protocol::number_of<Message>();
    std::memcpy(request.payload.data(), &message, sizeof message);
}

template <class Message>
Reply call(const char* function, const Message& message, const protocol::Frames& frames = frames_here()) {
    protocol::Request request{0, 0, {}, frames, {}};
    put(message, request);
    return send(request, function);
}

/// Even a call that has nothing to do returns the error that a kernel has left.
inline cudaError_t succeed(const char* function) {
    return call(function, protocol::Finish{cudaSuccess});
}
inline cudaError_t fail(const char* function, cudaError_t error) {
    return call(function, protocol::Finish{error});
}

template <class T, class Value>
cudaError_t answer(const char* function, T* result, Value value) {
    if (result == nullptr) return fail(function, cudaErrorInvalidValue);
    *result = static_cast<T>(value);
    return cudaSuccess;
}

}  // namespace warplens::stand_in
