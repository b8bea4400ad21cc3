// The stand-in for CUDA's runtime, which `warplens exec` links into a program. It decides next to nothing: each call
// goes to warplens, whose model of the runtime is in app/program/runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstring>
#include <type_traits>

#include "protocol.h"

namespace warplens::stand_in {

using protocol::Operation;
using Values = std::array<std::uint64_t, 12>;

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
Reply send(Operation operation, const char* function, const Values& values, const protocol::Frames& frames);
/// Whether the last request was to say that the program prints.
bool is_printing();

template <class T>
std::uint64_t value_of(T value) {
    if constexpr (std::is_pointer_v<T>) {
        return reinterpret_cast<std::uint64_t>(value);
    } else {
        return static_cast<std::uint64_t>(value);
    }
}

template <class... Arguments>
Reply call(Operation operation, const char* function, Arguments... arguments) {
    return send(operation, function, {value_of(arguments)...}, frames_here());
}

/// Even a call that has nothing to do returns the error that a kernel has left.
inline cudaError_t succeed(const char* function) {
    return call(Operation::finish, function, cudaSuccess);
}
inline cudaError_t fail(const char* function, cudaError_t error) {
    return call(Operation::finish, function, error);
}

template <class T, class Value>
cudaError_t answer(const char* function, T* result, Value value) {
    if (result == nullptr) return fail(function, cudaErrorInvalidValue);
    *result = static_cast<T>(value);
    return cudaSuccess;
}

}  // namespace warplens::stand_in
