// Sends requests, and carries out the commands that come back.
#include "channel.h"

#include <execinfo.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cwchar>

#include "clock.h"
#include "host_functions.h"
#include "sanitizer.h"
#include "vectors.h"

namespace warplens::stand_in {
namespace {

using protocol::number_of;
using protocol::Order;

constexpr std::uint64_t page_bytes = 4096;
bool last_was_print = false;
std::atomic<pid_t> cuda_process =
    0;  ///< The one that made the first CUDA call: this one, or one that it was forked from.

/// The processes of a program that forks share the socket, and take turns at it.
pthread_mutex_t* make_channel_mutex() {
    auto* const mutex = static_cast<pthread_mutex_t*>(
        mmap(nullptr, sizeof(pthread_mutex_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(mutex, &attributes);
    return mutex;
}

bool is_cuda_call(const protocol::Request& request) {
    return request.message >= number_of<protocol::FindVariable>() && request.message <= number_of<protocol::Refuse>();
}

Pause pause_for(const protocol::Request& request) {
    if (request.message == number_of<protocol::Launch>() || request.message == number_of<protocol::Copy>() ||
        request.message == number_of<protocol::Set>() || request.message == number_of<protocol::CallLibrary>())
        return Pause::gpu_work;
    return is_cuda_call(request) ? Pause::cuda_call : Pause::other;
}

bool is_wait(const protocol::Request& request) {
    return request.message == number_of<protocol::AwaitDevice>() ||
           request.message == number_of<protocol::AwaitStream>() ||
           request.message == number_of<protocol::AwaitEvent>();
}

/// Each process gets a CUDA state of its own at its first call, unless it was forked after its parent's first.
void assign_process(protocol::Request& request) {
    if (is_cuda_call(request) && cuda_process == 0) cuda_process = getpid();
    request.process = is_cuda_call(request) ? getpid() : cuda_process.load();
    if (static_cast<pid_t>(request.process) == cuda_process || request.message == number_of<protocol::LastError>() ||
        request.message == number_of<protocol::DescribeError>())
        return;
    put(protocol::Finish{cudaErrorInitializationError}, request);
}

void* pointer_to(std::uint64_t address) {
    return reinterpret_cast<void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

/// A plain system call, which AddressSanitizer does not watch.
void transfer(long system_call, void* data, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes;) {
        const long moved = syscall(system_call, protocol::descriptor, static_cast<char*>(data) + done, bytes - done);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) _exit(1);
        done += static_cast<std::uint64_t>(moved);
    }
}

void inspect(std::uint64_t address, std::uint64_t bytes) {
    protocol::Inspection found{};
    const std::uint64_t page = address / page_bytes * page_bytes;
    const auto is_mapped = [&](std::uint64_t length) {
        return msync(pointer_to(page), address - page + length, MS_ASYNC) == 0;
    };
    if (__asan_region_is_poisoned == nullptr) {
        found.usable_bytes = is_mapped(bytes) ? bytes : 0;
    } else if (is_mapped(1)) {
        // An array's end is poisoned, which ends the search long before a size that is far too large.
        const void* poisoned = __asan_region_is_poisoned(pointer_to(address), bytes);
        found.usable_bytes = poisoned == nullptr ? bytes : value_of(poisoned) - address;
        if (found.usable_bytes > bytes || !is_mapped(found.usable_bytes)) found.usable_bytes = 0;
        if (found.usable_bytes < bytes) {
            void* start = nullptr;
            __asan_locate_address(pointer_to(address), found.name.data(), found.name.size(), &start, &found.bytes);
            found.start = value_of(start);
        }
    }
    inspect_vectors(address, bytes, found);
    transfer(SYS_write, &found, sizeof found);
}

void watch(std::uint64_t address, std::uint64_t bytes, bool is_watched) {
    if (const auto mark = is_watched ? __asan_poison_memory_region : __asan_unpoison_memory_region)
        mark(pointer_to(address), bytes);
}

void map(std::uint64_t address, std::uint64_t bytes) {
    bool is_mapped = mmap(pointer_to(address), bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED,
                          -1, 0) != MAP_FAILED;
    // The rest of the last page is no part of the array.
    if (is_mapped) watch(address + bytes, (page_bytes - bytes % page_bytes) % page_bytes, true);
    transfer(SYS_write, &is_mapped, 1);
}

void print(std::FILE* stream, std::uint64_t bytes) {
    std::array<char, page_bytes> text{};
    for (std::uint64_t left = bytes; left > 0;) {
        const std::uint64_t part = left < text.size() ? left : text.size();
        transfer(SYS_read, text.data(), part);
        std::fwrite(text.data(), 1, part, stream);
        left -= part;
    }
    std::fflush(stream);
    transfer(SYS_write, text.data(), 1);
}

void carry_out(const protocol::Command& command) {
    const auto [address, bytes, detail] = command.values;
    void* const pointer = pointer_to(address);
    switch (command.order) {
    case Order::read: transfer(SYS_write, pointer, bytes); break;
    case Order::write: transfer(SYS_read, pointer, bytes); break;
    case Order::inspect: inspect(address, bytes); break;
    case Order::symbolize: {
        protocol::Place place{};
        __sanitizer_symbolize_pc(pointer, "%s:%l", place.data(), place.size());
        transfer(SYS_write, place.data(), place.size());
        break;
    }
    case Order::map: map(address, bytes); break;
    case Order::fill:
        std::wmemset(static_cast<wchar_t*>(pointer), static_cast<wchar_t>(detail), bytes / sizeof(wchar_t));
        break;
    case Order::unmap: munmap(pointer, bytes); break;
    case Order::protect: {
        const auto protection = static_cast<protocol::Protection>(detail);
        mprotect(pointer, bytes,
                 (protection == protocol::Protection::closed ? 0 : PROT_READ) |
                     (protection == protocol::Protection::open ? PROT_WRITE : 0));
        break;
    }
    case Order::unwatch: watch(address, bytes, false); break;
    case Order::watch: watch(address, bytes, true); break;
    case Order::print: print(address != 0 ? stderr : stdout, bytes); break;
    case Order::done: break;
    }
}

}  // namespace

protocol::Frames frames_here() {
    const Untimed untimed;
    protocol::Frames frames{};
    backtrace(reinterpret_cast<void**>(frames.data()), static_cast<int>(frames.size()));
    return frames;
}

bool is_printing() {
    return last_was_print;
}

Reply send(protocol::Request request, const char* function) {
    static pthread_mutex_t* const channel_mutex = make_channel_mutex();
    const int program_errno = errno;
    if (is_cuda_call(request)) await_host_functions(is_wait(request));
    sigset_t before;
    {
        const Untimed untimed;
        std::strncpy(request.function.data(), function, request.function.size() - 1);
        request.thread = syscall(SYS_gettid);
        assign_process(request);
        // A signal waits, so that it cannot tear the request.
        sigset_t all;
        sigfillset(&all);
        sigdelset(&all, protocol::torn_call_signal);
        pthread_sigmask(SIG_BLOCK, &all, &before);
    }
    if (pthread_mutex_lock(channel_mutex) != 0) kill(0, protocol::torn_call_signal);
    last_was_print = request.message == number_of<protocol::Print>();
    request.nanoseconds = stop_clock(pause_for(request));
    transfer(SYS_write, &request, sizeof request);
    protocol::Command command{};
    do {
        transfer(SYS_read, &command, sizeof command);
        carry_out(command);
    } while (command.order != Order::done);
    start_clock(command.nanoseconds);
    const Untimed untimed;
    pthread_mutex_unlock(channel_mutex);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);

    errno = program_errno;
    return {static_cast<cudaError_t>(command.error), command.values};
}

}  // namespace warplens::stand_in
