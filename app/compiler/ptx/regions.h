#pragma once

#include "compiler/ptx/kernel.h"

namespace warplens::ptx {

/// Gives a kernel's parameters and variables their regions, named and typed as in the source.
class RegionTable {
public:
    RegionTable(const Module& module, const DebugInfo& debug, Kernel& kernel);

    void add_parameters(const Function& function);
    /// A function's local frame, one of its __shared__ arrays, or an argument of a call to it.
    u32 add_storage(const Function& function, const Storage& storage);
    /// A module-scope variable, added at its first use. Absent when the symbol is something else.
    std::optional<u32> variable(const std::string& symbol);

    [[nodiscard]] u64 address_of(u32 region) const { return address::base_of(kernel_.regions[region].space, region); }

private:
    u32 add(Region region);

    void add_parameter(Parameter parameter, const DebugType& type);
    [[nodiscard]] Region describe(const Storage& storage) const;

    const Module& module_;
    const DebugInfo& debug_;
    Kernel& kernel_;
    std::map<std::string, u32> by_symbol_;
};

}  // namespace warplens::ptx
