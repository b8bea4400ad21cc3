#pragma once

#include <functional>
#include "compiler/ptx/kernel.h"

namespace warplens::ptx {

/// A variable in memory, named and typed as in the source, without its contents.
Region describe_storage(const DebugInfo& debug, const Storage& storage);

/// What a module's variable holds at first. `address_of` is asked about each variable that this points into.
SharedBytes initial_contents(const Module& module, const Storage& storage,
                             const std::function<u64(const std::string&)>& address_of);

/// Gives a kernel's parameters and variables their regions, named and typed as in the source.
class RegionTable {
public:
    RegionTable(const Module& module, const DebugInfo& debug, Kernel& kernel);

    void add_parameters(const Function& function);
    /// A function's local frame, one of its __shared__ arrays, or an argument of a call to it.
    u32 add_storage(const Function& function, const Storage& storage);
    /// Gives an array among a function's local variables a region of its own, so that an overrun cannot land in its
    /// neighbour. Absent unless it lies alone in `frame`, the region of those variables.
    std::optional<u32> add_local_array(u32 frame, const DebugVariable& array, const DebugFunction& function);
    /// A module-scope variable, added at its first use. Absent when the symbol is something else.
    std::optional<u32> variable(const std::string& symbol);

    [[nodiscard]] u64 address_of(u32 region) const { return kernel_.regions[region].address; }

private:
    u32 add(Region region);

    void add_parameter(Parameter parameter, const DebugType& type);

    const Module& module_;
    const DebugInfo& debug_;
    Kernel& kernel_;
    bool is_narrow_;  ///< See address::narrow_base_of.
    std::map<std::string, u32> by_symbol_;
};

}  // namespace warplens::ptx
