#include "platform/cores.h"

#include <pthread.h>
#include <sched.h>

#include <algorithm>

#include "platform/process.h"

namespace warplens::platform {

unsigned usable_cores() {
    constexpr size_t bytes_for_a_thread = size_t{1} << 30;
    static const size_t cores =
        std::min<size_t>(std::thread::hardware_concurrency(), address_space_bytes() / bytes_for_a_thread);
    return std::max(1U, static_cast<unsigned>(cores));
}

void move_off_this_core(std::jthread& thread) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    cpu_set_t others = allowed;
    CPU_CLR(sched_getcpu(), &others);
    // The first call moves it, and the second leaves it free to move on.
    pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
    pthread_setaffinity_np(thread.native_handle(), sizeof allowed, &allowed);
}

}  // namespace warplens::platform
