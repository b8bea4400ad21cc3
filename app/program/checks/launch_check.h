#pragma once

#include "program/checks/data_flow.h"
#include "program/runtime/device_code.h"

namespace warplens {

/// Turns the findings of one launch into the program's, each by its cause in the host code where it has one.
class LaunchCheck {
public:
    LaunchCheck(const CallSite& site, const ProgramKernel& kernel, const RunResult& result, ProgramMemory& memory,
                DataFlow& flow, FindingLog& log)
        : site_(site),
          kernel_(kernel),
          result_(result),
          bound_(result.bound()),
          memory_(memory),
          flow_(flow),
          log_(log) {}

    /// Returns the error that a GPU would be left with.
    CudaCode report();

private:
    [[nodiscard]] ProgramFinding adopt(const Finding& finding) const;
    [[nodiscard]] std::optional<AllocationId> allocation_of(u32 region) const;
    /// What the program passes for a parameter.
    [[nodiscard]] std::string argument_for(const Parameter& parameter) const;
    /// Whether the kernel goes through as many elements as the allocation has bytes.
    [[nodiscard]] bool takes_bytes_for_elements(const Finding& overrun, u64 bytes, u64 element_bytes) const;
    void report_bad_pointer(const Finding& finding);
    void report_ordinary(const Finding& finding);

    const CallSite& site_;
    const ProgramKernel& kernel_;
    const RunResult& result_;
    const BoundLaunch& bound_;
    ProgramMemory& memory_;
    DataFlow& flow_;
    FindingLog& log_;
};

}  // namespace warplens
