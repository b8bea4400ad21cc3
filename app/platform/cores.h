#pragma once

#include <thread>

namespace warplens::platform {

/// Linux may start a thread on its maker's core, and leave the two there for longer than a small launch takes.
void move_off_this_core(std::jthread& thread);

}  // namespace warplens::platform
