#pragma once

#include "backends/emulator/decode/builder.h"

namespace warplens::emulator {

/// Follows variables that are declared without a value, as in `int sum; sum += x;`. Debug PTX leaves their register
/// unwritten on some path. It and each register that it can be moved into get a flag, which is tested where the value
/// is used.
class UnsetRegisters {
public:
    UnsetRegisters(const ptx::Kernel& kernel, Builder& builder);

    void test_sources(const ptx::Instruction& instruction);
    void update_results(const ptx::Instruction& instruction);

private:
    const ptx::Kernel& kernel_;
    Builder& builder_;
    std::map<u32, Slot> flags_;  ///< By register.
};

}  // namespace warplens::emulator
