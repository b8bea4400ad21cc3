#include "noisy_program.h"

#include <cstring>

#include "base/clock.h"
#include "program/folded_calls.h"
#include "program/native/remote_host.h"
#include "program/native/serve.h"

namespace warplens::testing {
namespace {

constexpr const char* ptx = R"(
.version 9.0
.target sm_75
.address_size 64
.global .align 4 .u32 counter;
.visible .entry k(.param .u64 p) {
  .reg .b64 %rd<2>;
  .reg .b32 %r<2>;
  ld.param.u64 %rd1, [p];
  ld.u32 %r1, [%rd1];
  st.u32 [%rd1+4], %r1;
  st.global.u32 [counter], %r1;
  ret;
})";

/// Plain noise would seldom get past the first check of a request. So one byte of it picks each value from those that
/// could mean something: a small number, a handle, or an address that the runtime has given out.
class NoisyChannel final : public Channel {
public:
    explicit NoisyChannel(std::string_view noise) : noise_(noise) {}

    void receive(std::span<u8> bytes) override {
        constexpr size_t most_values = 16;
        if (bytes.size() == sizeof(protocol::Request)) {
            constexpr u32 messages = std::variant_size_v<protocol::AllMessages<std::variant>>;
            const u8 pick = next_byte();
            protocol::Request request{pick == 255 ? pick : pick % messages};
            for (u64& value : request.payload) value = next_value();
            request.frames[0] = next_byte() % 4;
            request.process = pick / 128 * (1 + pick % 2);
            std::memcpy(bytes.data(), &request, sizeof request);
        } else if (bytes.size() == sizeof(LibraryCall)) {
            const LibraryCall call = next_library_call();
            std::memcpy(bytes.data(), &call, sizeof call);
        } else if (bytes.size() == sizeof(protocol::Place)) {
            std::ranges::copy(fmt::format("main.cu:{}", next_byte() % 6), bytes.begin());
        } else {
            for (size_t at = 0; at < std::min(bytes.size(), most_values * sizeof(u64)); at += sizeof(u64)) {
                const u64 value = next_value();
                std::memcpy(&bytes[at], &value, std::min(sizeof value, bytes.size() - at));
            }
        }
    }

    void send(std::span<const u8> bytes) override {
        protocol::Command command{};
        if (bytes.size() != sizeof command) return;
        std::memcpy(&command, bytes.data(), sizeof command);
        if (command.order == protocol::Order::done && command.values[0] > 1) given_.push_back(command.values[0]);
    }

private:
    u8 next_byte() {
        if (noise_.empty()) throw Closed();
        const auto byte = static_cast<u8>(noise_.front());
        noise_.remove_prefix(1);
        return byte;
    }

    u64 next_value() {
        const u8 pick = next_byte();
        const u8 detail = pick / 8;
        switch (pick % 8) {
        case 0: return 0;
        case 1:
        case 2: return 1;
        case 3: return detail % 5;
        case 4: return u64{detail} * 4;
        case 5: return given_[detail % given_.size()];
        case 6: return given_[detail % given_.size()] + static_cast<u64>(static_cast<i8>(next_byte()));
        default: return (u64{1} << (next_byte() % 64)) * (detail % 2 == 0 ? 1 : ~u64{0}) - detail / 16;
        }
    }

    /// Its sizes fit each other, as those of few wholly random ones would.
    LibraryCall next_library_call() {
        const auto number = [&] { return static_cast<i64>(static_cast<i32>(next_value())); };
        const auto operand = [&](i64 rows, i64 columns) {
            const u8 pick = next_byte();
            return protocol::Operand{pick % 2 == 0 ? protocol::Layout::matrix : protocol::Layout::vector,
                                     given_[next_byte() % given_.size()],
                                     static_cast<Element>(pick / 2 % 5),
                                     0,
                                     rows,
                                     columns,
                                     pick < 128 ? rows : number(),
                                     0,
                                     static_cast<i64>(next_value()),
                                     static_cast<protocol::Holder>(pick / 10 % 8 % 3)};
        };
        const auto routine = static_cast<Routine>(next_byte() % 8);
        const auto [m, n] = routine > Routine::swap ? std::pair<i64, i64>{1, 1} : std::pair{number(), number()};
        const i64 k = routine == Routine::product || routine > Routine::swap ? number() : n;
        return {routine,
                operand(m, k),
                operand(routine == Routine::product ? k : m, n),
                operand(m, n),
                {},
                {next_byte() % 2 * 1.0},
                number()};
    }

    std::string_view noise_;
    std::vector<u64> given_{1};
};

}  // namespace

ProgramTrace serve_noise(std::string_view noise, Launcher& launcher) {
    const ProgramSource source{.files = {{"main.cu", "k<<<1, 1>>>(p);\nf((void**)&a.b[0], (;\n>>>(", {}}}};
    ProgramTrace trace;
    OwnFiles files(source, trace);
    NoisyChannel channel(noise);
    RemoteHost program(channel, files);
    // A real program's time limit ends a huge launch.
    const Deadline deadline({}, std::chrono::seconds(1));
    Server server(launcher, program, files, trace,
                  {.keeps_launches = true, .memory_bytes = u64{1} << 22, .stop = deadline.token()});
    Runtime& runtime = server.runtime();
    runtime.modules().add_module(0, ptx);
    runtime.modules().add_symbol(0, 1, "k");
    runtime.modules().add_symbol(0, 2, "counter");
    std::optional<int> exit_status;
    try {
        server.serve();
        exit_status = 0;
    } catch (const ProgramStopped&) {
        exit_status.reset();
    } catch (const Cancelled&) {
        exit_status.reset();
    }
    server.finish(exit_status);
    const FoldedCalls folded(trace);
    return trace;
}

}  // namespace warplens::testing
