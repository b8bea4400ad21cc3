// cuRAND's host calls. The library's own generator for the host gives the numbers of its generator for the device, so
// it stands in for that, and warplens carries its numbers to the device. The program's other calls reach the library.
#include <curand.h>
#include <dlfcn.h>

#include <map>
#include <mutex>
#include <vector>

#include "../channel.h"
#include "../clock.h"

using namespace warplens::stand_in;
using protocol::Element;

namespace {

/// The library's own function, which the one here of that name hides.
#define IN_CURAND(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

/// The streams of the generators that the program has made for the device.
class DeviceGenerators {
public:
    static DeviceGenerators& all() {
        static auto* const generators = new DeviceGenerators;  // A global's destructor may still use it.
        return *generators;
    }

    void set_stream(curandGenerator_t generator, cudaStream_t stream) {
        const std::scoped_lock lock(mutex_);
        streams_[generator] = stream;
    }
    void forget(curandGenerator_t generator) {
        const std::scoped_lock lock(mutex_);
        streams_.erase(generator);
    }
    /// False for a generator of the host's.
    bool find_stream(curandGenerator_t generator, cudaStream_t& stream) {
        const std::scoped_lock lock(mutex_);
        const auto found = streams_.find(generator);
        if (found != streams_.end()) stream = found->second;
        return found != streams_.end();
    }

private:
    std::mutex mutex_;
    std::map<curandGenerator_t, cudaStream_t> streams_;
};

template <class T, class Generate, class... Parameters>
curandStatus_t generate(const char* function, Generate in_curand, Element element, curandGenerator_t generator,
                        T* output, size_t count, Parameters... parameters) {
    cudaStream_t stream = nullptr;
    if (!DeviceGenerators::all().find_stream(generator, stream))
        return in_curand(generator, output, count, parameters...);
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
    work.stream = value_of(stream);
    return call(function, protocol::CallLibrary{&work}).error == cudaSuccess ? CURAND_STATUS_SUCCESS
                                                                             : CURAND_STATUS_LAUNCH_FAILURE;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t kind) {
    const curandStatus_t status = curandCreateGeneratorHost(generator, kind);
    if (status == CURAND_STATUS_SUCCESS) DeviceGenerators::all().set_stream(*generator, nullptr);
    return status;
}
curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    DeviceGenerators::all().forget(generator);
    return IN_CURAND(curandDestroyGenerator)(generator);
}
curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (cudaStream_t old = nullptr; DeviceGenerators::all().find_stream(generator, old))
        DeviceGenerators::all().set_stream(generator, stream);
    return generator == nullptr ? CURAND_STATUS_NOT_INITIALIZED : CURAND_STATUS_SUCCESS;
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
