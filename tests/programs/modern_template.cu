// Modern C++: a namespace, a template kernel, a host class, vectors and a header beside the file.
#include <chrono>
#include <numeric>
#include <string>
#include <vector>
#include "modern_helpers.cuh"

class Stopwatch {
public:
    explicit Stopwatch(std::string label) : label_{std::move(label)}, start_{std::chrono::steady_clock::now()} {}
    ~Stopwatch() { std::printf("%s\n", label_.c_str()); }
private:
    std::string label_;
    std::chrono::steady_clock::time_point start_;
};

namespace demo {
template <typename T, int Power = 2>
__global__ void raise(const T* __restrict__ in, T* __restrict__ out, std::size_t n) {
    const auto i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = Accumulator<T>{in[i]}.to_the(Power) + offset();
}
}  // namespace demo

int main(int argc, char** argv) {
    const std::size_t n = argc > 1 ? std::stoul(argv[1]) : 100;
    std::vector<double> host(n);
    for (std::size_t i = 0; i < n; i++) host[i] = i + 1.0;
    const auto bytes = host.size() * sizeof(double);
    double *in{}, *out{};
    cudaMalloc(&in, bytes);
    cudaMalloc(reinterpret_cast<void**>(&out), bytes);
    cudaMemcpy(in, host.data(), bytes, cudaMemcpyHostToDevice);
    Stopwatch watch("raise");
    demo::raise<<<blocks_for(n, 32), 32>>>(in, out, n);
    cudaMemcpy(host.data(), out, bytes, cudaMemcpyDeviceToHost);
}
