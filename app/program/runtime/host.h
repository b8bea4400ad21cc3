#pragma once

#include <span>

#include "core/cuda_code.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// A call as the program's text has it.
struct CallSite {
    SourceLine line;
    std::string function;
    std::vector<std::string> arguments;
    std::vector<std::string> names;  ///< The variable in each argument: d_a in `(void**)&d_a`.
    bool is_checked = true;          ///< False when the call's result is thrown away.
    bool in_library = false;         ///< Thrust or CUB makes the call for that line.
    SourceLine called_from;          ///< Where the outermost function leads to it, if that is another line.

    [[nodiscard]] bool allocates() const { return function.starts_with("cudaMalloc") || function == "cudaHostAlloc"; }
    [[nodiscard]] std::string argument(size_t index) const { return index < arguments.size() ? arguments[index] : ""; }
    [[nodiscard]] std::string name(size_t index, const char* otherwise) const {
        return index < names.size() && !names[index].empty() ? names[index] : otherwise;
    }
};

/// What lies at an address of the host's.
struct HostRange {
    u64 usable_bytes = 0;  ///< Of those asked about.
    u64 start = 0;         ///< These three are known only when that is too few, and then not always.
    u64 bytes = 0;
    std::string name;
    std::optional<u64> vector_bytes;  ///< If those asked about pass the size of a std::vector: how many lie within it.
};

enum class Protection : u8 { open, read_only, closed };

/// The program's side of a Runtime: its memory and its output.
class Host {
public:
    virtual ~Host() = default;

    virtual void read(u64 address, std::span<u8> bytes) = 0;
    /// `set` is as for Allocation::write. A host that cannot follow unset bytes takes them all as set.
    virtual void write(u64 address, std::span<const u8> bytes, std::span<const u8> set) = 0;
    virtual std::vector<u8> set_in(u64 /*address*/, u64 /*bytes*/) { return {}; }
    virtual HostRange inspect(u64 address, u64 bytes) = 0;
    /// For pinned and managed memory, of which the host has a copy at the same address.
    virtual void map(u64 address, u64 bytes) = 0;
    /// Puts that word all over it. False for a host that knows by itself what it has set.
    virtual bool fill(u64 /*address*/, u64 /*bytes*/, u32 /*word*/) { return false; }
    virtual void unmap(u64 address, u64 bytes) = 0;
    /// An access that this forbids comes to Runtime::host_faulted.
    virtual void protect(u64 address, u64 bytes, Protection protection) = 0;
    /// Finer than `protect`, but slower: a touch of these bytes comes to Runtime::host_overran.
    virtual void watch(u64 address, u64 bytes, bool is_watched) = 0;
    virtual void print(std::string_view text, bool is_error) = 0;
};

/// Ends the program, for a reason that has been made a finding already or that is given here.
struct ProgramStopped : Error {
    explicit ProgramStopped(const Message& why, Message advice = {}) : Error(why), fix(std::move(advice)) {}

    Message fix;
};

}  // namespace warplens
