#pragma once

#include <condition_variable>
#include <mutex>

#include "base/errors.h"

namespace warplens {

/// A mutex that a cancelled thread stops waiting for.
class CancellableMutex {
public:
    /// Throws Cancelled if `stop` is requested while another thread has it.
    [[nodiscard]] std::unique_lock<CancellableMutex> acquire(const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        if (!freed_.wait(lock, stop, [&] { return !is_held_; })) throw Cancelled();
        is_held_ = true;
        return {*this, std::adopt_lock};
    }

    void unlock() {
        const std::scoped_lock lock(mutex_);
        is_held_ = false;
        freed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable_any freed_;
    bool is_held_ = false;
};

}  // namespace warplens
