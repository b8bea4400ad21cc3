// What a program and warplens say to each other. The program sends a Request for each CUDA call. warplens answers with
// Commands, which the program carries out, and the last of them is `done`.
#pragma once

#include <array>
#include <csignal>
#include <cstdint>
#include <type_traits>

#include "library_call.h"

namespace warplens::protocol {

/// The program finds the socket under this file descriptor.
constexpr int descriptor = 3;

/// A process that is killed during a request leaves half of it in the socket. The next to come ends the program with
/// this signal, which Linux has no use for.
constexpr int torn_call_signal = SIGSTKFLT;

/// Device, pinned and managed memory all have addresses between these.
constexpr std::uint64_t first_address = 0x2000'0000'0000;
constexpr std::uint64_t last_address = 0x5000'0000'0000;

enum class Memory : std::uint8_t { pageable, pinned, device, managed };

using Size = std::uint64_t;
/// Not a bool, since warplens must survive any bytes.
struct Flag {
    Flag(bool is_set = false) : value(is_set ? 1 : 0) {}
    operator bool() const { return value != 0; }

    std::uint8_t value;
};

/// A pointer or a handle of the program's.
struct Address {
    Address(const void* pointer = nullptr) : value(reinterpret_cast<std::uint64_t>(pointer)) {}
    Address(void** pointers) : value(reinterpret_cast<std::uint64_t>(pointers)) {}
    Address(std::nullptr_t /*null*/) : value(0) {}
    operator std::uint64_t() const { return value; }

    std::uint64_t value;
};

struct Text {
    Address start;
    Size bytes;
};

/// Where a box of bytes starts, and the bytes from one row, and one slice, to the next.
struct Rows {
    Address start;
    Size pitch = 0;
    Size slice = 0;
};

struct Box {
    Size width;
    Size height = 1;
    Size depth = 1;
};

// Sent before main, for what nvcc has embedded.
struct RegisterModule {
    Address module;
    Text ptx;
};
/// Of a kernel or a variable. Gives a managed variable's address.
struct RegisterSymbol {
    Address module;
    Address on_host;
    Text symbol;
    Flag is_managed;
};

// The program's CUDA calls.
/// Gives its address and its bytes.
struct FindVariable {
    Address on_host;
};
/// Without rows it is not pitched. Gives the address and the pitch.
struct Allocate {
    Memory memory;
    Size row_bytes;
    Size rows = 0;
};
struct Release {
    Memory memory;
    Address start;
    Flag is_async = false;
};
struct Copy {
    Rows to;
    Rows from;
    Box size;
    int kind;
    Address stream = {};
    Flag is_async = false;
};
struct Set {
    Rows to;
    int byte;
    Box size;
    Address stream;
    Flag is_async;
};
struct RegisterHost {
    Text memory;
};
struct UnregisterHost {
    Address start;
};
/// Gives a Memory, and the address by which the device knows it.
struct KindOfMemory {
    Address address;
};
/// Gives the free bytes, and all bytes.
struct MemoryLeft {};
struct Launch {
    Address kernel;
    std::array<Size, 3> grid;
    std::array<Size, 3> block;
    Size shared_bytes;
    Address stream;
    Address arguments;
};
struct CallLibrary {
    Address call;  ///< Of a LibraryCall.
};
struct KernelAttributes {
    Size static_shared_bytes;
    Size most_shared_bytes;
    Size local_bytes;
    Size registers;
    Size most_threads;
};
/// The room is for its KernelAttributes.
struct KernelFacts {
    Address kernel;
    Text room;
};
struct AllowShared {
    Address kernel;
    int dynamic_bytes;
};
/// Gives the blocks on one SM.
struct Occupancy {
    Address kernel;
    int threads;
    Size dynamic_bytes;
};
/// Gives the stream.
struct CreateStream {
    Flag waits_for_default;
};
struct DestroyStream {
    Address stream;
};
struct AwaitStream {
    Address stream;
};
/// Gives an event, for the work that comes before the function.
struct QueueHostFunction {
    Address stream;
};
struct StartHostFunction {
    Address event;
    Flag host_waits;
};
struct QueryStream {
    Address stream;
};
struct OrderStream {
    Address stream;
    Address after_event;
};
/// Gives the event.
struct CreateEvent {
    Flag is_timed;
};
struct DestroyEvent {
    Address event;
};
struct RecordEvent {
    Address event;
    Address stream;
};
struct AwaitEvent {
    Address event;
};
struct QueryEvent {
    Address event;
};
/// Gives the nanoseconds between them.
struct TimeEvents {
    Address start;
    Address end;
};
struct AwaitDevice {};
struct ResetDevice {};
struct LastError {
    Flag clears;
};
struct DescribeError {
    int error;
    Flag wants_name;
    Text room;
};
struct Properties {
    Text room;
};
/// Gives its value.
struct Attribute {
    int attribute;
};
struct SetStackLimit {
    Size bytes;
};
struct SetHeapLimit {
    Size bytes;
};
/// A call that the stand-in has decided by itself.
struct Finish {
    int error;
};
/// A call that the stand-in lacks.
struct Refuse {};

// From watching the host's own code.
struct Print {};
/// The program reads a clock of the host's. `count` includes this reading.
struct ReadClock {
    Size count;
};
/// Gives whether the program may go on.
struct Signal {
    int number;
    Address address;
    Flag is_write;
    Size stack_pointer;
};
/// In AddressSanitizer's words, or "vector-index".
struct Overrun {
    Address address;
    Size bytes;
    int is_write;
    Text description;
};
struct WrongFree {
    Address address;
};
/// The program has been loaded, and its own code is about to run.
struct Start {
    int cuda_version;  ///< Of the toolkit that compiled it: 12040 for 12.4.
};
/// It ends with some of what it printed, or wrote to an open file, unwritten.
struct LoseOutput {};

/// Stands in for std::variant in the program, where that would double the time to compile the stand-in.
template <class... Messages>
struct MessageList {};

template <class Message, class First, class... Rest>
constexpr std::uint32_t place_in(MessageList<First, Rest...> /*list*/) {
    if constexpr (std::is_same_v<Message, First>) {
        return 0;
    } else {
        return 1 + place_in<Message>(MessageList<Rest...>());
    }
}

/// All messages, as the arguments of a template.
template <template <class...> class List>
using AllMessages =
    List<RegisterModule, RegisterSymbol, FindVariable, Allocate, Release, Copy, Set, RegisterHost, UnregisterHost,
         KindOfMemory, MemoryLeft, Launch, CallLibrary, KernelFacts, AllowShared, Occupancy, CreateStream,
         DestroyStream, AwaitStream, QueueHostFunction, StartHostFunction, QueryStream, OrderStream, CreateEvent,
         DestroyEvent, RecordEvent, AwaitEvent, QueryEvent, TimeEvents, AwaitDevice, ResetDevice, LastError,
         DescribeError, Properties, Attribute, SetStackLimit, SetHeapLimit, Finish, Refuse, Print, ReadClock, Signal,
         Overrun, WrongFree, Start, LoseOutput>;

/// A message's number on the wire.
template <class Message>
constexpr std::uint32_t number_of() {
    return place_in<Message>(AllMessages<MessageList>());
}

/// Return addresses, from the innermost call outwards. Those left over are 0.
using Frames = std::array<std::uint64_t, 56>;
using Name = std::array<char, 64>;

using Payload = std::array<std::uint64_t, 12>;

struct Request {
    std::uint32_t message;  ///< Its number. `payload` holds its bytes.
    std::uint32_t process;  ///< Whose CUDA state it is about, in a program that forks. 0 before the first CUDA call.
    Payload payload;
    Frames frames;
    Name function;
    std::uint64_t thread = 0;      ///< The host's, which has a last error and a stream of its own.
    std::int64_t nanoseconds = 0;  ///< On the program's clock: see clock.h.
};

enum class Order : std::uint32_t {
    done,       ///< The results.
    read,       ///< address, bytes. The program sends them.
    write,      ///< address, bytes. They follow.
    inspect,    ///< address, bytes. The program sends an Inspection.
    symbolize,  ///< return address. The program sends a Place.
    map,        ///< address, bytes. The program sends one byte, which is 0 if it has no room.
    fill,       ///< address, bytes, a 32-bit word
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
    std::int64_t nanoseconds = 0;  ///< With `done`: when the call returns, on the program's clock.
};

/// What lies at an address of the program's.
struct Inspection {
    std::uint64_t usable_bytes;  ///< Of those asked about.
    std::uint64_t start;         ///< Of the array or the malloc block there; 0 if it is not known.
    std::uint64_t bytes;
    Name name;
    Flag passes_vector_size;
    std::uint64_t vector_bytes;  ///< In that case, those that lie within the size.
};

/// "file:line".
using Place = std::array<char, 1024>;

}  // namespace warplens::protocol
