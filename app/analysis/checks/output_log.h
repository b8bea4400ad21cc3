#pragma once

#include "core/run_result.h"

namespace warplens {

/// Keeps what the kernel prints, up to the limit.
class OutputLog final : public Observer {
public:
    explicit OutputLog(CheckReport& report) : report_(report) {}

    void printed(ThreadId thread, std::string_view text) override {
        bytes_ += text.size() + 1;
        report_.output_truncated = bytes_ > limits::printed_bytes;
        if (!report_.output_truncated) report_.output.push_back({thread, std::string(text)});
    }

    void misprinted(int line, std::string_view format) override {
        report_.format_warnings.try_emplace(line, tr("A GPU's printf does not know {}: it prints that as it stands, or "
                                                     "prints garbage. For a size_t, use %llu.",
                                                     std::string(format)));
    }

private:
    CheckReport& report_;
    u64 bytes_ = 0;
};

}  // namespace warplens
