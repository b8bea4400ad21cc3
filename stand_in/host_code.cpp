// Watches the program's own code: its crashes, its overruns, what it frees and where it prints.
#include <fcntl.h>
#include <pthread.h>
#include <sys/utsname.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>
#include <cstdio>

#include <strings.h>
#include "channel.h"
#include "lifeline.h"
#include "sanitizer.h"

using namespace warplens::stand_in;

namespace {

void on_signal(int number, siginfo_t* info, void* context) {
    constexpr int write_fault = 2;
    const greg_t* registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
    protocol::Frames frames = frames_here();
    frames[0] = static_cast<std::uint64_t>(registers[REG_RIP]) + 1;  // As if it were a return address.
    const protocol::Signal signal{number, info->si_addr, (registers[REG_ERR] & write_fault) != 0,
                                  static_cast<std::uint64_t>(registers[REG_RSP])};
    if (call("", signal, frames).values[0] != 0) return;
    std::fflush(stdout);
    _exit(128 + number);
}

void on_overrun(const char* /*report*/) {
    const char* description = __asan_get_report_description();
    call("", protocol::Overrun{__asan_get_report_address(),
                               __asan_get_report_access_size(),
                               __asan_get_report_access_type(),
                               {description, std::strlen(description)}});
}

/// Before Linux 5.6, closing any opening of a pipe signalled all of its readers.
bool can_reopen_lifeline() {
    utsname system{};
    return uname(&system) == 0 && strverscmp(system.release, "5.6") >= 0;
}

/// A forked process may leave the program's group, as a daemon does.
void hold_own_lifeline() {
    static_assert(protocol::lifeline == 4);
    protocol::hold_lifeline(open("/proc/self/fd/4", O_RDONLY | O_NONBLOCK), getpid());
}

__attribute__((constructor(101))) void watch_host_code() {
    if (__ubsan::InitAsStandaloneIfNecessary != nullptr) __ubsan::InitAsStandaloneIfNecessary();
    std::setvbuf(stdout, nullptr, _IOLBF,
                 0);  // As on a terminal, so that a crash loses no output.
    fcntl(protocol::descriptor, F_SETFD, FD_CLOEXEC);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    __sanitizer_set_report_fd(reinterpret_cast<void*>(open("/dev/null", O_WRONLY | O_CLOEXEC)));
    if (__asan_set_error_report_callback != nullptr) __asan_set_error_report_callback(on_overrun);
    frames_here();  // The first call loads the unwinder, which a signal handler must not do. The handler has a stack of
                    // its own, since the program's may be the problem.
    static std::array<char, 1 << 20> stack;
    const stack_t spare{stack.data(), 0, stack.size()};
    sigaltstack(&spare, nullptr);
    struct sigaction action{};
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(number, &action, nullptr);
    if (can_reopen_lifeline()) pthread_atfork(nullptr, nullptr, hold_own_lifeline);
    call("", protocol::Start{CUDART_VERSION});
}

__attribute__((destructor(101))) void check_output() {
    // This flushes them as exit will. Unlike fflush, it does not wait for a thread that is reading one.
    if (fcloseall() != 0 || std::ferror(stdout) != 0) call("", protocol::LoseOutput{});
}

/// Freeing CUDA's memory like the host's would crash the program.
void require_host_memory(const char* function, const void* pointer) {
    if (value_of(pointer) < protocol::first_address || value_of(pointer) >= protocol::last_address) return;
    call(function, protocol::WrongFree{pointer});
    std::fflush(stdout);
    _exit(128 + SIGSEGV);
}

/// The system refuses protected memory with no signal. So a buffer is touched first, which lets warplens open it.
void touch(const void* buffer, size_t bytes, bool is_filled) {
    if (bytes == 0 || value_of(buffer) < protocol::first_address || value_of(buffer) >= protocol::last_address) return;
    volatile char* const first = static_cast<char*>(const_cast<void*>(buffer));
    const char value = *first;
    if (is_filled) *first = value;
}

void note_print(const char* function) {
    if (!is_printing()) call(function, protocol::Print{});
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

const char* __asan_default_options() {
    return "halt_on_error=0:detect_leaks=0:detect_stack_use_after_return=0:alloc_dealloc_mismatch=0:"
           "new_delete_type_mismatch=0:detect_odr_violation=0:allocator_may_return_null=1:symbolize=1:"
           "handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:max_malloc_fill_size=0:check_printf=0:"
           "malloc_context_size=0";
}

/// The program is linked with this behind each function that the stand-in lacks.
void warplens_refuse(const char* function) {
    call(function, protocol::Refuse{});
}

// The linker sends the program's calls of NAME to __wrap_NAME. app/program/compile/build.cpp lists them.
#define WARPLENS_FREES(name, function)                \
    void __real_##name(void* pointer, size_t bytes);  \
    void __wrap_##name(void* pointer, size_t bytes) { \
        require_host_memory(function, pointer);       \
        __real_##name(pointer, bytes);                \
    }
WARPLENS_FREES(free, "free")
WARPLENS_FREES(_ZdlPv, "delete")
WARPLENS_FREES(_ZdlPvm, "delete")
WARPLENS_FREES(_ZdaPv, "delete[]")

#define WARPLENS_TRANSFERS(Result, name, parameters, arguments, bytes, is_filled) \
    Result __real_##name parameters;                                              \
    Result __wrap_##name parameters {                                             \
        touch(buffer, bytes, is_filled);                                          \
        return __real_##name arguments;                                           \
    }
WARPLENS_TRANSFERS(size_t, fread, (void* buffer, size_t size, size_t count, FILE* file), (buffer, size, count, file),
                   count, true)
WARPLENS_TRANSFERS(size_t, fwrite, (void* buffer, size_t size, size_t count, FILE* file), (buffer, size, count, file),
                   count, false)
WARPLENS_TRANSFERS(ssize_t, read, (int file, void* buffer, size_t bytes), (file, buffer, bytes), bytes, true)
WARPLENS_TRANSFERS(ssize_t, write, (int file, void* buffer, size_t bytes), (file, buffer, bytes), bytes, false)
// istream::read and ostream::write.
WARPLENS_TRANSFERS(void*, _ZNSi4readEPcl, (void* stream, void* buffer, size_t bytes), (stream, buffer, bytes), bytes,
                   true)
WARPLENS_TRANSFERS(void*, _ZNSo5writeEPKcl, (void* stream, void* buffer, size_t bytes), (stream, buffer, bytes), bytes,
                   false)

int __wrap_printf(const char* format, ...) {
    note_print("printf");
    va_list arguments;
    va_start(arguments, format);
    const int printed = std::vprintf(format, arguments);
    va_end(arguments);
    return printed;
}

int __real_puts(const char* text);
int __wrap_puts(const char* text) {
    note_print("printf");
    return __real_puts(text);
}

// Windows's commands to keep a console open, and to clear it.
int __real_system(const char* command);
int __wrap_system(const char* command) {
    const bool is_for_console =
        command != nullptr && (strncasecmp(command, "pause", 5) == 0 || strcasecmp(command, "cls") == 0);
    return is_for_console ? 0 : __real_system(command);
}

// operator<< of a stream and a string literal.
extern char _ZSt4cout;
void* __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void* stream, const char* text);
void* __wrap__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(void* stream, const char* text) {
    if (stream == &_ZSt4cout) note_print("cout");
    return __real__ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc(stream, text);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
