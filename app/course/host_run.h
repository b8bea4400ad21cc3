#pragma once

#include "course/host_program.h"
#include "engine/engine.h"
#include "scene/setup.h"

namespace warplens {

/// How many of an array's first values are kept for showing.
constexpr size_t values_shown = 8;

struct HostArray {
    std::string name;
    HostMemory memory = HostMemory::pageable;
    bool is_freed = false;
    bool is_garbage = true;   ///< Nothing sound has been put in it.
    int kernels = 0;          ///< How many launches its contents have been through.
    std::vector<i32> values;  ///< Empty for garbage, unless a real run saw what was there.
};

/// In seconds from the first call that is not setting up.
struct Stretch {
    double start = 0;
    double end = 0;
};

struct HostStep {
    HostCall call;
    std::string error;  ///< What the call returned; empty for success.
    std::string note;
    std::optional<Stretch> on_host;
    std::optional<Stretch> on_device;
    std::vector<HostArray> arrays;  ///< After the call.
    std::string output;
};

enum class HostProblemKind : u8 { cuda_error, garbage, stale, leak, crash };

struct HostProblem {
    HostProblemKind kind = HostProblemKind::cuda_error;
    int line = 0;
    std::string message;
};

struct HostRun {
    std::vector<HostStep> steps;
    std::vector<HostProblem> problems;
    std::string unsafe;  ///< Why the real calls must not be made; empty when they may.
    bool is_real = false;
    std::string origin;  ///< "Real CUDA calls on ...", or "A model, because ...".
};

/// Runs the variant's host program in the model, and then with real CUDA calls where there is a GPU and they are safe.
HostRun run_host_program(Engine& engine, const Setup& setup, const Scene& scene, const std::stop_token& stop = {});

/// Works out what CUDA would do. Kernels run in the emulator; times come from round figures.
HostRun model_calls(Engine& engine, const std::vector<HostCall>& calls, const Scene& scene, i64 kernel_microseconds,
                    const std::stop_token& stop);

/// Makes the calls of a modelled run, and puts what they gave in place of the model's errors, times, values and output.
/// With `peeks`, it reads every array after every call, which spoils the times. Throws gpu::CudaError.
void make_calls(HostRun& run, const Prepared& optimised, bool peeks);

/// What happened, in a sentence.
std::string summarise(const HostRun& run);

/// Whether a call belongs on the time line.
inline bool is_timed(const HostCall& call) {
    using Kind = HostCall::Kind;
    return call.kind != Kind::allocate && call.kind != Kind::release && call.kind != Kind::fill;
}

/// "2 4 6 8 ...".
std::string printed_values(const std::vector<i32>& values, u64 count);

}  // namespace warplens
