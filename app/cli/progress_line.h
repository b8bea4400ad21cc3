#pragma once

#include <condition_variable>
#include <thread>

#include "backends/progress.h"
#include "cli/print.h"

namespace warplens::cli {

/// For as long as it lives, says on standard error how far any long run of the emulator has come.
class ProgressLine {
public:
    explicit ProgressLine(const Progress& progress)
        : thread_([&progress](const std::stop_token& stop) { watch(progress, stop); }) {}

private:
    static void watch(const Progress& progress, const std::stop_token& stop) {
        constexpr double long_seconds = 3;
        std::mutex mutex;
        std::condition_variable_any never;
        std::unique_lock lock(mutex);
        bool is_open = false;
        while (!never.wait_for(lock, stop, std::chrono::seconds(1), [&] { return stop.stop_requested(); })) {
            const Message left = time_left(progress);
            const bool is_long = progress.seconds_running() > long_seconds && !left.empty();
            if (is_long)
                fmt::print(
                    stderr, "\r{:<80}",
                    tr("{:.0f}% of the launch's blocks are done, {}. Ctrl+C cancels.", 100 * progress.share(), left)
                        .str());
            if (std::exchange(is_open, is_long) && !is_long) print_to(stderr, "\n");
        }
        if (is_open) print_to(stderr, "\n");
    }

    std::jthread thread_;
};

}  // namespace warplens::cli
