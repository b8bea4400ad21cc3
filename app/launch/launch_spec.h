#pragma once

#include "base/message.h"
#include "core/code.h"
#include "core/device_memory.h"
#include "core/launch_config.h"

namespace warplens {

/// By name, the bytes of each buffer that a reference kernel has changed.
using ExpectedValues = std::map<std::string, std::string>;

struct CompiledKernel;  // In compiler/kernel_cache.h, which few users of a launch need.

/// Bytes of an allocation that some earlier call of the program was the last to write.
struct EarlierWrite {
    u64 address = 0;  ///< Of the allocation.
    std::vector<std::pair<u64, u64>> runs;
    Message writer;  ///< "launch 2, of reduce, on line 47".
};

/// The kernel and the data of a launch, as a running program made it.
struct RecordedLaunch {
    std::shared_ptr<const CompiledKernel> kernel;
    std::vector<SharedBytes> arguments;
    std::vector<Allocation> allocations;  ///< Those that the kernel can reach, as they were, by rising address.
    LaunchRules rules;
    bool marks_undefined_results = false;      ///< For a lesson's script, which prints them as "?".
    std::vector<EarlierWrite> earlier_writes;  ///< For one that is opened in the picture. The host left the rest.
};

/// A function or another kernel of the learner's own code, as a launch's reference.
struct OwnReference {
    std::string name;
    bool is_kernel = false;
    std::optional<size_t> returns_into;            ///< The place of the parameter that gets what the function returns.
    std::map<size_t, std::string> unsure_numbers;  ///< As in ReferenceCode.
    std::optional<LaunchConfig> launch;            ///< The program's own for that kernel, if it is known.

    bool operator==(const OwnReference&) const = default;
};

/// Everything that decides what a launch does, before anything is compiled or allocated.
struct LaunchSpec {
    Code code;
    LaunchConfig launch;
    std::map<std::string, Argument> arguments;
    Schedule schedule;
    std::optional<u64> max_steps;       ///< Loop iterations a thread; derived from the launch when absent.
    std::vector<std::string> position;  ///< The variables that hold a thread's place in the data: i, or x and y.
    std::string output;                 ///< The buffer that must be written in full, if a lesson names one.
    /// The output may have holes after all, as a histogram may. The reference then checks them too.
    bool sparse_output = false;
    std::optional<Code> reference;  ///< A plain kernel with the same parameters that gives the right output.
    /// With this, `reference` is the code that calls it: see compiler/references/references.h.
    std::optional<OwnReference> own_reference;
    /// What the reference gave for this launch, where an exercise was handed out without it.
    std::shared_ptr<const ExpectedValues> expected;
    /// How far floats may be from the reference's, as a share. Absent for the default.
    std::optional<double> tolerance;
    /// For a launch that a running program made. Its `code` is then only for showing, and binding refuses one that also
    /// has `arguments`, or a lesson's right values.
    std::shared_ptr<const RecordedLaunch> recorded;

    [[nodiscard]] bool knows_right_values() const { return reference || expected; }
    bool operator==(const LaunchSpec&) const = default;
};

/// Those of the largest buffer.
inline u64 elements_of(const LaunchSpec& spec) {
    u64 largest = 0;
    for (const auto& [name, argument] : spec.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument)) largest = std::max(largest, buffer->shape.count);
    }
    return largest;
}

}  // namespace warplens
