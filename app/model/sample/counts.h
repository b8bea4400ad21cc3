#pragma once

#include <map>

#include "model/gpu.h"

namespace warplens::model {

/// Some work that the code asks for, beside the least that would do, and the source line that wastes most.
struct Waste {
    double actual = 0;
    double needed = 0;
    int line = 0;

    [[nodiscard]] double factor() const { return needed > 0 ? actual / needed : 1; }
};

/// What a whole launch does, as its sample shows it.
struct Counts {
    double instructions = 0;  ///< Of warps.
    double operations = 0;    ///< Of lanes, on the kernel's data.
    double float_operations = 0;
    double double_operations = 0;
    double global_requests = 0;
    double shared_requests = 0;
    double atomic_updates = 0;  ///< In global memory, and of floats in shared memory.
    int atomic_line = 0;
    int double_line = 0;  ///< Where doubles are computed with although the kernel's memory holds none; otherwise 0.
    Waste sectors;        ///< Of global memory.
    Waste wavefronts;     ///< Of shared memory.
    Waste lanes;          ///< That instructions are issued for. Those that a partial warp lacks are left out.
};

struct MachineCode;
struct Sample;

Counts count_work(const MachineCode& code, const Sample& sample, u64 blocks);

}  // namespace warplens::model
