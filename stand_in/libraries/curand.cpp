// cuRAND's host calls. The library's own generator for the host gives the numbers of its generator for the device, so
// it stands in for that, and warplens carries its numbers to the device. The program's other calls reach the library.
#include <curand.h>
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <vector>

#include <optional>
#include "../channel.h"
#include "../clock.h"

using namespace warplens::stand_in;
using protocol::Element;

namespace {

/// The library's own function, which the one here of that name hides.
#define IN_CURAND(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

struct Generator {
    bool is_on_device = false;
    cudaStream_t stream = nullptr;
};

/// Those that the program has made, and not destroyed. A global's destructor may still use them, so they are never
/// freed.
std::map<curandGenerator_t, Generator>& generators() {
    static auto* const all = new std::map<curandGenerator_t, Generator>;
    return *all;
}
std::mutex generators_mutex;

std::optional<Generator> find_generator(curandGenerator_t handle) {
    const std::scoped_lock lock(generators_mutex);
    const auto found = generators().find(handle);
    return found == generators().end() ? std::nullopt : std::optional(found->second);
}

curandStatus_t create(curandGenerator_t* handle, curandRngType_t kind, bool is_on_device) {
    const curandStatus_t status = IN_CURAND(curandCreateGeneratorHost)(handle, kind);
    const std::scoped_lock lock(generators_mutex);
    if (status == CURAND_STATUS_SUCCESS) generators()[*handle] = {is_on_device};
    return status;
}

template <class T, class Generate, class... Parameters>
curandStatus_t generate(const char* function, Generate in_curand, Element element, curandGenerator_t generator,
                        T* output, size_t count, Parameters... parameters) {
    const std::optional<Generator> known = find_generator(generator);
    if (!known) {
        fail(function, cudaErrorInvalidResourceHandle);
        return CURAND_STATUS_NOT_INITIALIZED;
    }
    if (!known->is_on_device) return in_curand(generator, output, count, parameters...);
    std::vector<T> numbers;
    {
        const Untimed untimed;
        numbers.resize(count);
        if (const curandStatus_t status = in_curand(generator, numbers.data(), count, parameters...)) return status;
    }
    protocol::LibraryCall work;
    work.c = {protocol::Layout::vector, value_of(output), element, 1, 1, static_cast<std::int64_t>(count)};
    work.a = work.c;
    work.a.start = value_of(numbers.data());
    work.a.holder = protocol::Holder::host;
    work.stream = value_of(known->stream);
    return call(function, protocol::CallLibrary{&work}).error == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                                             : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t kind) {
    return create(generator, kind, true);
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t kind) {
    return create(generator, kind, false);
}
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    const std::scoped_lock lock(generators_mutex);
    if (generators().erase(generator) == 0) return CURAND_STATUS_NOT_INITIALIZED;
    return IN_CURAND(curandDestroyGenerator)(generator);
}
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    const std::scoped_lock lock(generators_mutex);
    if (generators().count(generator) == 0) return CURAND_STATUS_NOT_INITIALIZED;
    generators()[generator].stream = stream;
    return CURAND_STATUS_SUCCESS;
}

#define GENERATE(name, element, ...) generate(#name, IN_CURAND(name), Element::element, generator, output, __VA_ARGS__)

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
    return GENERATE(curandGenerate, bits32, count);
}
curandStatus_t curandGenerateLongLong(curandGenerator_t generator, unsigned long long* output, size_t count) {
    return GENERATE(curandGenerateLongLong, bits64, count);
}
curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned* output, size_t count, double lambda) {
    return GENERATE(curandGeneratePoisson, bits32, count, lambda);
}
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
    return GENERATE(curandGenerateUniform, single, count);
}
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t count) {
    return GENERATE(curandGenerateUniformDouble, real64, count);
}
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                    float spread) {
    return GENERATE(curandGenerateNormal, single, count, mean, spread);
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                          double spread) {
    return GENERATE(curandGenerateNormalDouble, real64, count, mean, spread);
}
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count, float mean,
                                       float spread) {
    return GENERATE(curandGenerateLogNormal, single, count, mean, spread);
}
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t count, double mean,
                                             double spread) {
    return GENERATE(curandGenerateLogNormalDouble, real64, count, mean, spread);
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
