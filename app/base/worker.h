#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace warplens {

/// A thread that works on the latest request only: a new one cancels the one before.
class Worker {
public:
    /// `wake` is called on the worker's thread after each piece of work.
    explicit Worker(std::function<void()> wake)
        : wake_(std::move(wake)), thread_([this](const std::stop_token& closing) { serve(closing); }) {}
    ~Worker() { cancel(); }
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    /// The future holds what `work` returns or throws. Drop it when posting again.
    template <class Work>
    auto post(Work work) {
        auto task = std::make_shared<std::packaged_task<std::invoke_result_t<Work, std::stop_token>(std::stop_token)>>(
            std::move(work));
        auto future = task->get_future();
        replace([task](const std::stop_token& stop) { (*task)(stop); });
        return future;
    }

    /// Asks the current work to stop. Its future still completes, with Cancelled or a result.
    void cancel();

private:
    void replace(std::function<void(const std::stop_token&)> work);
    void serve(const std::stop_token& closing);

    std::function<void()> wake_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::function<void(const std::stop_token&)> next_;
    std::stop_source stop_;
    std::jthread thread_;
};

template <class Result>
bool is_ready(const std::future<Result>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace warplens
