// Keeps the program's clock, and gives it to every timer of the host's.
#include "clock.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>

#include <atomic>
#include <ctime>

#include "channel.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
int __real_clock_gettime(clockid_t clock, timespec* time);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace warplens::stand_in {
namespace {

using Nanoseconds = std::int64_t;

constexpr Nanoseconds second = 1'000'000'000;
constexpr Nanoseconds microsecond = 1000;
/// A start and a stop, or a stop and the next start. A loop that waits for the clock is not slowed by more.
constexpr int readings_told = 2;

/// After warplens has worked, the program finds the processor's caches cold. So much of the time beside a request is
/// put down to that. The model adds what CUDA's own calls take.
Nanoseconds cache_warm_up(Pause pause) {
    if (pause == Pause::gpu_work) return 50 * microsecond;
    return pause == Pause::cuda_call ? 8 * microsecond : 0;
}

std::atomic<Nanoseconds> lead = 0;            ///< Of the program's clock over the machine's. It is mostly negative.
std::atomic<Nanoseconds> processor_lead = 0;  ///< The same for processor time. A host that waits for CUDA spins.
std::atomic<Nanoseconds> latest = 0;          ///< The clock never goes back.
std::atomic<bool> is_stopped = false;
Nanoseconds processor_time_at_stop = 0;
Pause last_pause = Pause::other;
std::atomic<std::uint64_t> readings = 0;
std::atomic<int> readings_to_tell = readings_told;

Nanoseconds real_time(clockid_t clock) {
    timespec time{};
    __real_clock_gettime(clock, &time);
    return time.tv_sec * second + time.tv_nsec;
}

timespec timespec_of(Nanoseconds time) {
    return {time / second, time % second};
}

/// Returns the clock's time, which is that or a later one.
Nanoseconds advance_to(Nanoseconds time) {
    Nanoseconds known = latest;
    while (known < time && !latest.compare_exchange_weak(known, time)) continue;
    return known < time ? time : known;
}

/// Counted as CLOCK_MONOTONIC is.
Nanoseconds program_time() {
    return advance_to(is_stopped ? 0 : real_time(CLOCK_MONOTONIC) + lead);
}

Nanoseconds start_time() {
    static const Nanoseconds start = program_time();
    return start;
}

/// What the program is shown for any of the system's clocks.
Nanoseconds time_on(clockid_t clock) {
    if (clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID) return real_time(clock) + processor_lead;
    if (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW || clock == CLOCK_MONOTONIC_COARSE ||
        clock == CLOCK_BOOTTIME)
        return program_time();
    static const Nanoseconds epoch = real_time(CLOCK_REALTIME) - real_time(CLOCK_MONOTONIC);
    return epoch + program_time();
}

/// A program's deadline is on its own clock, and the system waits by the machine's.
timespec on_real_clock(timespec end) {
    constexpr time_t never = time_t{1} << 32;
    if (end.tv_sec > never) return end;
    return timespec_of(end.tv_sec * second + end.tv_nsec - program_time() + real_time(CLOCK_MONOTONIC));
}

Nanoseconds read_timer(const char* function, clockid_t clock) {
    const std::uint64_t count = ++readings;
    if (readings_to_tell > 0) {
        --readings_to_tell;
        call(function, protocol::ReadClock{count});
    }
    return time_on(clock);
}

}  // namespace

std::int64_t stop_clock(Pause pause) {
    const Nanoseconds start = start_time();
    if (pause != Pause::other) readings_to_tell = readings_told;
    const Pause longer = pause > last_pause ? pause : last_pause;
    last_pause = pause;
    const Nanoseconds running = real_time(CLOCK_MONOTONIC) + lead;
    const Nanoseconds now = advance_to(running - cache_warm_up(longer));
    processor_lead -= running - now;
    is_stopped = true;
    processor_time_at_stop = real_time(CLOCK_THREAD_CPUTIME_ID);
    return now - start;
}

void start_clock(std::int64_t nanoseconds) {
    const Nanoseconds stopped_at = latest;
    const Nanoseconds now = advance_to(start_time() + nanoseconds);
    processor_lead += now - stopped_at - (real_time(CLOCK_THREAD_CPUTIME_ID) - processor_time_at_stop);
    lead = now - real_time(CLOCK_MONOTONIC);
    is_stopped = false;
}

Untimed::Untimed() : start_(real_time(CLOCK_MONOTONIC)) {}

Untimed::~Untimed() {
    const Nanoseconds taken = real_time(CLOCK_MONOTONIC) - start_;
    lead -= taken;
    processor_lead -= taken;
}

// The linker sends the program's calls of NAME to __wrap_NAME. app/program/compile/build.cpp lists them.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

int __wrap_clock_gettime(clockid_t clock, timespec* time) {
    if (const int failed = __real_clock_gettime(clock, time)) return failed;
    *time = timespec_of(read_timer("clock_gettime", clock));
    return 0;
}

int __wrap_timespec_get(timespec* time, int base) {
    *time = timespec_of(read_timer("timespec_get", CLOCK_REALTIME));
    return base;
}

int __wrap_gettimeofday(timeval* time, void* /*zone*/) {
    const Nanoseconds now = read_timer("gettimeofday", CLOCK_REALTIME);
    if (time != nullptr) *time = {now / second, now % second / microsecond};
    return 0;
}

clock_t __wrap_clock() {
    return read_timer("clock", CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC);
}

/// It seeds random numbers far more often than it times anything.
time_t __wrap_time(time_t* time) {
    const time_t now = time_on(CLOCK_REALTIME) / second;
    if (time != nullptr) *time = now;
    return now;
}

double __wrap_omp_get_wtime() {
    return static_cast<double>(read_timer("omp_get_wtime", CLOCK_MONOTONIC)) / second;
}

// std::chrono's steady_clock::now and system_clock::now.
Nanoseconds __wrap__ZNSt6chrono3_V212steady_clock3nowEv() {
    return read_timer("now", CLOCK_MONOTONIC);
}
Nanoseconds __wrap__ZNSt6chrono3_V212system_clock3nowEv() {
    return read_timer("now", CLOCK_REALTIME);
}

// The real functions are weak, since older libraries lack some of them, and then no program calls those.
#define WARPLENS_WAITS(name, parameters, ...)           \
    __attribute__((weak)) int __real_##name parameters; \
    int __wrap_##name parameters {                      \
        const timespec real_end = on_real_clock(*end);  \
        return __real_##name(__VA_ARGS__, &real_end);   \
    }
WARPLENS_WAITS(pthread_cond_timedwait, (pthread_cond_t * condition, pthread_mutex_t* mutex, const timespec* end),
               condition, mutex)
WARPLENS_WAITS(pthread_cond_clockwait,
               (pthread_cond_t * condition, pthread_mutex_t* mutex, clockid_t clock, const timespec* end), condition,
               mutex, clock)
WARPLENS_WAITS(pthread_mutex_timedlock, (pthread_mutex_t * mutex, const timespec* end), mutex)
WARPLENS_WAITS(pthread_mutex_clocklock, (pthread_mutex_t * mutex, clockid_t clock, const timespec* end), mutex, clock)
WARPLENS_WAITS(sem_timedwait, (sem_t * semaphore, const timespec* end), semaphore)
WARPLENS_WAITS(sem_clockwait, (sem_t * semaphore, clockid_t clock, const timespec* end), semaphore, clock)

// What a std::future waits in, by the system's clock and by the steady one.
#define WARPLENS_FUTURE_WAITS(name) \
    WARPLENS_FUTEX_WAITS(           \
        _ZNSt28__atomic_futex_unsigned_base##name##EPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE)
#define WARPLENS_FUTEX_WAITS(name)                                                                                   \
    __attribute__((weak)) bool __real_##name(void*, unsigned*, unsigned, bool, time_t, long);                        \
    bool __wrap_##name(void* self, unsigned* word, unsigned value, bool has_end, time_t seconds, long nanoseconds) { \
        const timespec end = has_end ? on_real_clock({seconds, nanoseconds}) : timespec{};                           \
        return __real_##name(self, word, value, has_end, end.tv_sec, end.tv_nsec);                                   \
    }
WARPLENS_FUTURE_WAITS(19_M_futex_wait_until)
WARPLENS_FUTURE_WAITS(26_M_futex_wait_until_steady)
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

}  // namespace warplens::stand_in
