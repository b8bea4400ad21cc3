#pragma once

#include "launch/run_result.h"

namespace warplens {

/// Keeps what the kernel prints, up to the limit.
class OutputLog final : public Observer {
public:
    explicit OutputLog(CheckReport& report) : report_(report) {}

    [[nodiscard]] bool watches(const Region& /*region*/) const override { return false; }

    void printed(ThreadId thread, std::string_view text) override {
        bytes_ += text.size() + 1;
        report_.output_truncated = bytes_ > limits::printed_bytes;
        if (report_.output_truncated) {
            first_lost_ = std::min(first_lost_, thread);
        } else {
            report_.output.push_back({thread, std::string(text)});
        }
    }

    void misprinted(int line, std::string_view format) override {
        report_.format_warnings.try_emplace(line, tr("A GPU's printf does not know {}: it prints that as it stands, or "
                                                     "prints garbage. For a size_t, use %llu.",
                                                     std::string(format)));
    }

    /// Takes in what another core printed, which like this one ran its blocks in rising order.
    void add(const OutputLog& other, const LaunchConfig& launch) {
        std::vector<PrintedText> all;
        std::ranges::merge(
            std::exchange(report_.output, {}), other.report_.output, std::back_inserter(all), {},
            [&](const PrintedText& it) { return launch.block_of(it.thread); },
            [&](const PrintedText& it) { return launch.block_of(it.thread); });
        // Nothing may follow the first text that either has left out.
        first_lost_ = std::min(first_lost_, other.first_lost_);
        const ThreadId lost = first_lost_;
        bytes_ = 0;
        for (const PrintedText& it : all) {
            if (launch.block_of(it.thread) <= launch.block_of(lost)) printed(it.thread, it.text);
        }
        report_.output_truncated = first_lost_ != nothing_lost;
        report_.format_warnings.insert(other.report_.format_warnings.begin(), other.report_.format_warnings.end());
    }

private:
    static constexpr ThreadId nothing_lost = ~ThreadId{0};

    CheckReport& report_;
    u64 bytes_ = 0;
    ThreadId first_lost_ = nothing_lost;
};

}  // namespace warplens
