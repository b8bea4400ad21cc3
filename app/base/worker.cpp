#include "base/worker.h"

#include <utility>

namespace warplens {

void Worker::cancel() {
    const std::scoped_lock lock(mutex_);
    stop_.request_stop();
}

void Worker::replace(std::function<void(const std::stop_token&)> work) {
    const std::scoped_lock lock(mutex_);
    stop_.request_stop();
    stop_ = {};
    next_ = std::move(work);
    changed_.notify_one();
}

void Worker::serve(const std::stop_token& closing) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, closing, [&] { return next_ != nullptr; })) {
        auto work = std::exchange(next_, nullptr);
        const std::stop_token stop = stop_.get_token();
        lock.unlock();
        work(stop);
        work = nullptr;
        wake_();
        lock.lock();
    }
}

}  // namespace warplens
