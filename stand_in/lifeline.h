// Ends a program's processes when warplens ends, even by SIGKILL, which leaves warplens no chance to end them.
// The lifeline is a pipe to which only warplens could write. Linux signals a pipe's readers when its last writer goes,
// and lets each reader choose the signal.
#pragma once

#include <fcntl.h>

#include <csignal>

namespace warplens::protocol {

/// A program finds the reading end under this file descriptor.
constexpr int lifeline = 4;

/// `owner` is the process to kill, or the negative of a group's number. Makes only system calls.
inline void hold_lifeline(int descriptor, int owner) {
    fcntl(descriptor, F_SETOWN, owner);
    fcntl(descriptor, F_SETSIG, SIGKILL);
    fcntl(descriptor, F_SETFL, O_ASYNC);
}

}  // namespace warplens::protocol
