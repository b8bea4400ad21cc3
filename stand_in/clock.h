// The program's clock. It shows the host's own running time, plus what the GPU would take, and none of warplens's.
#pragma once

#include <cstdint>

namespace warplens::stand_in {

/// What the program stops for. warplens takes longest over a launch or a copy.
enum class Pause : std::uint8_t { other, cuda_call, gpu_work };

/// The clock stands still from `stop_clock`, which gives its nanoseconds since the program started, to `start_clock`.
/// One thread at a time may call them.
std::int64_t stop_clock(Pause pause);
void start_clock(std::int64_t nanoseconds);

/// Takes the time of the stand-in's own work off the clock, for as long as it lives.
class Untimed {
public:
    Untimed();
    ~Untimed();

private:
    std::int64_t start_;
};

}  // namespace warplens::stand_in
