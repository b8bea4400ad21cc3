#pragma once

#include "compiler/source/tokens.h"
#include "program/runtime/observer.h"
#include "program/sources/program_source.h"
#include "stand_in/protocol.h"

namespace warplens {

/// The connection to a running program. Nothing that comes through it is trusted.
class Channel {
public:
    /// The program has ended, or has closed its end.
    struct Closed : std::exception {};

    virtual ~Channel() = default;
    /// Each moves all of the bytes, or throws.
    virtual void receive(std::span<u8> bytes) = 0;
    virtual void send(std::span<const u8> bytes) = 0;
};

/// A program at the other end of a Channel, which stand_in speaks for.
class RemoteHost final : public Host {
public:
    RemoteHost(Channel& channel, OwnFiles& files) : channel_(channel), files_(files) {}

    protocol::Request next_request();
    void answer(CudaCode error, const std::array<u64, 3>& results, double seconds);
    /// The innermost call in the program's own files that has led to the request.
    const CallSite& site_of(const protocol::Request& request);
    /// What the request of a crash or an overrun says, with its line.
    HostAccess access_of(const protocol::Request& request, u64 address, bool is_write);
    std::string read_text(u64 address, u64 bytes, u64 most_bytes);

    void read(u64 address, std::span<u8> bytes) override;
    void write(u64 address, std::span<const u8> bytes, std::span<const u8> set) override;
    HostRange inspect(u64 address, u64 bytes) override;
    void map(u64 address, u64 bytes) override;
    bool fill(u64 address, u64 bytes, u32 word) override {
        order(protocol::Order::fill, address, bytes, word);
        return true;
    }
    void unmap(u64 address, u64 bytes) override { order(protocol::Order::unmap, address, bytes); }
    void protect(u64 address, u64 bytes, Protection protection) override {
        order(protocol::Order::protect, address, bytes, static_cast<u64>(protection));
    }
    void watch(u64 address, u64 bytes, bool is_watched) override {
        order(is_watched ? protocol::Order::watch : protocol::Order::unwatch, address, bytes);
    }
    void print(std::string_view text, bool is_error) override;

private:
    struct Frame {
        std::optional<SourceLine> line;  ///< Absent outside the program's own files.
        bool in_library = false;
    };

    template <class Plain>
    Plain receive();
    void send(const protocol::Command& command);
    void order(protocol::Order what, u64 address, u64 bytes = 0, u64 detail = 0) {
        send({what, 0, {address, bytes, detail}});
    }
    const Frame& frame_at(u64 return_address);

    Channel& channel_;
    OwnFiles& files_;
    std::map<u64, Frame> frames_;
    /// By the return address into the program's own code, the caller, the function, and whether a library calls it.
    std::map<std::tuple<u64, SourceLine, std::string, bool>, CallSite> sites_;
    std::map<std::tuple<SourceLine, SourceLine, std::string>, size_t> sites_on_line_;
    std::map<u32, std::vector<Token>> code_;
};

/// The end of a program that breaks the protocol, as one does that has written over the stand-in's memory.
ProgramStopped garbled();

}  // namespace warplens
