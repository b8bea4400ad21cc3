// What a program and warplens say to each other. The program sends a Request for each CUDA call. warplens answers with
// Commands, which the program carries out, and the last of them is `done`.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>

namespace warplens::protocol {

/// The program finds the socket under this file descriptor.
constexpr int descriptor = 3;

/// A process that is killed during a request leaves half of it in the socket. The next to come ends the program with
/// this signal, which Linux has no use for.
constexpr int torn_call_signal = SIGSTKFLT;

/// Device, pinned and managed memory all have addresses between these.
constexpr std::uint64_t first_address = 0x2000'0000'0000;
constexpr std::uint64_t last_address = 0x5000'0000'0000;

/// The program is never compiled to machine code, so its kernels are said to use this many registers.
constexpr int assumed_registers = 32;

/// Each comment gives the request's values, and after an arrow the results. A text is its address and its length.
/// Those from find_variable to refuse are the program's CUDA calls.
enum class Operation : std::uint32_t {
    register_module,    ///< module, PTX text
    register_kernel,    ///< module, host function, symbol text
    register_variable,  ///< module, host variable, symbol text, is managed -> address
    find_variable,      ///< host variable -> address, bytes
    allocate,           ///< Memory, bytes a row, rows or 0 when not pitched -> address, pitch
    release,            ///< Memory, address
    copy,               ///< to, its pitch and slice; the same for from; width, height, depth, kind, stream, is async
    set,                ///< to, its pitch and slice; byte, width, height, depth, stream, is async
    memory_kind,        ///< address -> Memory
    memory_left,        ///< -> free, total
    launch,             ///< host function, grid x y z, block x y z, shared bytes, stream, address of the arguments
    kernel_facts,       ///< host function -> static shared bytes, most shared bytes
    allow_shared,       ///< host function, dynamic shared bytes
    occupancy,          ///< host function, threads, dynamic shared bytes -> blocks
    create_stream,      ///< waits for the default stream -> stream
    destroy_stream,     ///< stream
    await_stream,       ///< stream, only asks
    order_stream,       ///< stream, the event that it must wait for
    create_event,       ///< is timed -> event
    destroy_event,      ///< event
    record_event,       ///< event, stream
    await_event,        ///< event, only asks
    time_events,        ///< start, end -> nanoseconds
    await_device,
    reset_device,
    last_error,      ///< clears it
    describe_error,  ///< error, wants the name, where to write, room
    properties,      ///< where to write, room
    attribute,       ///< attribute -> value
    set_heap_limit,  ///< bytes
    finish,          ///< error: a call that the stand-in has decided by itself
    refuse,
    print,
    signal,       ///< signal, address, is a write, stack pointer -> whether the program may go on
    overrun,      ///< address, bytes, is a write, AddressSanitizer's description text
    wrong_free,   ///< address
    start,        ///< The program has been loaded, and its own code is about to run.
    lose_output,  ///< It ends with some of what it printed, or wrote to an open file, unwritten.
};

enum class Memory : std::uint8_t { pageable, pinned, device, managed };

/// Return addresses, from the innermost call outwards. Those left over are 0.
using Frames = std::array<std::uint64_t, 56>;
using Name = std::array<char, 64>;

struct Request {
    Operation operation;
    std::uint32_t process;  ///< Whose CUDA state it is about, in a program that forks. 0 before the first CUDA call.
    std::array<std::uint64_t, 12> values;
    Frames frames;
    Name function;
};

enum class Order : std::uint32_t {
    done,       ///< The results.
    read,       ///< address, bytes. The program sends them.
    write,      ///< address, bytes. They follow.
    inspect,    ///< address, bytes. The program sends an Inspection.
    symbolize,  ///< return address. The program sends a Place.
    map,        ///< address, bytes. The program sends one byte, which is 0 if it has no room.
    unmap,      ///< address, bytes
    protect,    ///< address, bytes, Protection
    unwatch,    ///< address, bytes
    watch,      ///< address, bytes. AddressSanitizer then reports a touch of them as an overrun.
    print,      ///< is for standard error, bytes. They follow, and the program sends one byte when it has printed them.
};

enum class Protection : std::uint8_t { open, read_only, closed };

struct Command {
    Order order;
    std::int32_t error;
    std::array<std::uint64_t, 3> values;
};

/// What lies at an address of the program's.
struct Inspection {
    std::uint64_t usable_bytes;  ///< Of those asked about.
    std::uint64_t start;         ///< Of the array or the malloc block there; 0 if it is not known.
    std::uint64_t bytes;
    Name name;
};

/// "file:line".
using Place = std::array<char, 1024>;

}  // namespace warplens::protocol
