#pragma once

#include <utility>

#include "core/limits.h"
#include "program/runtime/host.h"

namespace warplens {

/// The host's side of a script, which has no process of its own. It knows which bytes have been set.
class ScriptMemory final : public Host {
public:
    /// As malloc. An array is always used from its start, so that is all that an address can be.
    u64 allocate(u64 bytes) {
        next_address_ += 2 * limits::buffer_bytes;
        map(next_address_, bytes);
        return next_address_;
    }
    [[nodiscard]] bool has(u64 address) const { return arrays_.contains(address); }
    Allocation& operator[](u64 address) { return arrays_.at(address); }
    [[nodiscard]] Protection protection_of(u64 address) { return protections_[address]; }
    std::string take_output() { return std::exchange(output_, ""); }

    void read(u64 address, std::span<u8> bytes) override { arrays_.at(address).read(0, bytes); }
    void write(u64 address, std::span<const u8> bytes, std::span<const u8> set) override {
        arrays_.at(address).write(0, bytes, set);
    }
    std::vector<u8> set_in(u64 address, u64 bytes) override {
        return arrays_.at(address).set_in(0, inspect(address, bytes).usable_bytes);
    }
    HostRange inspect(u64 address, u64 bytes) override {
        const auto after = arrays_.upper_bound(address);
        if (after == arrays_.begin()) return {};
        const auto& [start, array] = *std::prev(after);
        return {start == address ? std::min(bytes, array.shape.bytes()) : 0, start, array.shape.bytes()};
    }
    void map(u64 address, u64 bytes) override { arrays_[address] = {.shape = {.count = bytes}}; }
    void unmap(u64 address, u64 /*bytes*/) override { arrays_.erase(address); }
    void protect(u64 address, u64 /*bytes*/, Protection protection) override { protections_[address] = protection; }
    void watch(u64 /*address*/, u64 /*bytes*/, bool /*is_watched*/) override {}
    void print(std::string_view text, bool /*is_error*/) override { output_ += text; }

private:
    std::map<u64, Allocation> arrays_;
    std::map<u64, Protection> protections_;
    u64 next_address_ = DeviceMemory::last_address;
    std::string output_;
};

}  // namespace warplens
