#pragma once

#include "browser/tabs.h"
#include "platform/private_files.h"

namespace warplens::testing {

/// Sends any bytes to a server of its own, over a pair of sockets. For the fuzzer, and for a test that does the same.
class NoisyTab {
public:
    NoisyTab();

    /// Bytes that start with { are messages, one a line, on an open link. Others are a request, in which TOKEN stands
    /// for the token. Returns the answer. Throws std::logic_error if the server has given away or let through too much.
    std::string send(const std::string& bytes);
    /// How many have reached the window.
    [[nodiscard]] size_t events() const { return events_; }

private:
    platform::TemporaryFolder folder_;
    browser::Tabs tabs_;
    size_t events_ = 0;
};

}  // namespace warplens::testing
