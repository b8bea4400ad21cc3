#pragma once

#include <thread>

namespace warplens::platform {

/// How many threads are worth starting. Each takes addresses for its stack and its heap, so a login node with many
/// cores and a `ulimit -v` gets fewer.
unsigned usable_cores();

/// Linux may start a thread on its maker's core, and leave the two there for longer than a small launch takes.
void move_off_this_core(std::jthread& thread);

}  // namespace warplens::platform
