#pragma once

#include <utility>
#include "core/limits.h"
#include "program/runtime/host.h"

namespace warplens {

/// The host's side of a script, which has no process of its own.
class ScriptMemory final : public Host {
public:
    /// New memory holds `garbage` in every byte.
    explicit ScriptMemory(u8 garbage) : garbage_(garbage) {}

    /// As malloc. An array is always used from its start, so that is all that an address can be.
    u64 allocate(u64 bytes) {
        next_address_ += limits::buffer_bytes;
        map(next_address_, bytes);
        return next_address_;
    }
    std::span<u8> at(u64 address) { return arrays_.at(address).bytes; }
    /// Whether the device has still to finish with it.
    [[nodiscard]] bool is_behind(u64 address) const { return arrays_.at(address).protection == Protection::closed; }
    [[nodiscard]] bool is_protected(u64 address) const { return arrays_.at(address).protection != Protection::open; }
    std::string take_output() { return std::exchange(output_, ""); }

    void read(u64 address, std::span<u8> bytes) override {
        std::ranges::copy(at(address).first(bytes.size()), bytes.begin());
    }
    void write(u64 address, std::span<const u8> bytes) override { std::ranges::copy(bytes, at(address).begin()); }
    HostRange inspect(u64 address, u64 bytes) override {
        return {arrays_.contains(address) ? std::min<u64>(bytes, at(address).size()) : 0};
    }
    void map(u64 address, u64 bytes) override { arrays_[address].bytes.assign(bytes, garbage_); }
    void unmap(u64 address, u64 /*bytes*/) override { arrays_.erase(address); }
    void protect(u64 address, u64 /*bytes*/, Protection protection) override {
        arrays_.at(address).protection = protection;
    }
    void watch(u64 /*address*/, u64 /*bytes*/, bool /*is_watched*/) override {}
    void print(std::string_view text, bool /*is_error*/) override { output_ += text; }

private:
    struct Array {
        std::vector<u8> bytes;
        Protection protection = Protection::open;
    };

    u8 garbage_;
    std::map<u64, Array> arrays_;
    u64 next_address_ = DeviceMemory::last_address;
    std::string output_;
};

}  // namespace warplens
