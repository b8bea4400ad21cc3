#pragma once

#include "model/limits.h"
#include "model/result.h"

namespace warplens {

/// Keeps what the kernel prints, up to the limit.
class OutputLog final : public Observer {
public:
    explicit OutputLog(Verdict& verdict) : verdict_(verdict) {}

    void printed(ThreadId thread, std::string_view text) override {
        bytes_ += text.size() + 1;
        verdict_.output_truncated = bytes_ > limits::printed_bytes;
        if (!verdict_.output_truncated) verdict_.output.push_back({thread, std::string(text)});
    }

private:
    Verdict& verdict_;
    u64 bytes_ = 0;
};

}  // namespace warplens
