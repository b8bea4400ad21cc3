#pragma once

#include <map>

#include "program/runtime/engine.h"
#include "program/runtime/program_trace.h"

namespace warplens {

/// One piece of work: its stream, and its number there.
struct Stamp {
    u64 stream = 0;
    u64 tick = 0;
};

/// What a piece of work asks of the GPU.
struct Load {
    enum class On : u8 { sms, copy_in, copy_out };

    double seconds = 0;
    On engine = On::sms;
    double share = 1;  ///< Of the engine. Launches that each fill only a part of the GPU run side by side.
};

/// Knows which work CUDA guarantees to come before which, by vector clocks, and when the model says that each ends.
/// Streams and events go by the handles that the program has. Callers make sure that they exist.
class Streams {
public:
    struct Queued {
        Stamp stamp;
        TimeSpan time;
    };

    /// With `is_per_thread`, a null handle means cudaStreamPerThread.
    explicit Streams(bool is_per_thread = false) : is_per_thread_(is_per_thread) {}

    u64 create_stream(bool is_blocking);
    /// False for a default stream, and for a handle of none.
    bool destroy_stream(u64 handle);
    [[nodiscard]] bool has_stream(u64 handle) const { return streams_.contains(id_of(handle)); }
    Queued enqueue(u64 handle, Load load);

    u64 create_event(bool is_timed);
    bool destroy_event(u64 event) { return events_.erase(event) > 0; }
    [[nodiscard]] bool has_event(u64 event) const { return events_.contains(event); }
    void record(u64 event, u64 handle);
    void order_after(u64 handle, u64 event);
    /// Absent unless both are timed, and have been recorded.
    [[nodiscard]] std::optional<double> seconds_between(u64 start, u64 end) const;

    /// When the work that a wait for it would cover ends.
    [[nodiscard]] double end_of_stream(u64 handle) { return awaited_by(handle).time; }
    [[nodiscard]] double end_of_event(u64 event) const { return events_.at(event).position.time; }

    /// The host waits.
    void await_stream(u64 handle) { await(awaited_by(handle)); }
    /// Without `takes_time` the host only learns that the work is done, and its clock stays.
    void await_event(u64 event, bool takes_time = true) {
        const Position& position = events_.at(event).position;
        await({position.ticks, takes_time ? position.time : 0});
    }
    void await_all() { await(everything_); }

    /// Whether the host has waited for it.
    [[nodiscard]] bool is_done(Stamp work) const { return host_.has_passed(work); }
    [[nodiscard]] bool is_awaited(u64 event) const {
        return std::ranges::all_of(events_.at(event).position.ticks,
                                   [&](const auto& work) { return is_done({work.first, work.second}); });
    }
    /// Whether it is sure to end before the latest work of another stream starts.
    [[nodiscard]] bool precedes(Stamp work, u64 stream) const {
        return is_done(work) || streams_.at(stream).position.has_passed(work);
    }

    [[nodiscard]] double host_time() const { return host_.time; }
    void pass_time(double seconds) { host_.time += seconds; }
    /// The calls from now on are that host thread's.
    void switch_to_thread(u64 thread);

private:
    /// The latest work of each stream that lies before some point, and the time there.
    struct Position {
        std::map<u64, u64> ticks;
        double time = 0;

        void join(const Position& other);
        [[nodiscard]] bool has_passed(Stamp work) const {
            const auto known = ticks.find(work.stream);
            return known != ticks.end() && known->second >= work.tick;
        }
    };
    struct Stream {
        bool is_blocking = true;  ///< It and the default stream wait for each other.
        u64 ticks = 0;
        Position position;
    };
    struct Event {
        bool is_timed = true;
        bool is_recorded = false;
        Position position;
    };

    static constexpr u64 legacy_handle = 1;
    static constexpr u64 per_thread_handle = 2;
    [[nodiscard]] u64 id_of(u64 handle) const {
        if (handle == per_thread_handle || (handle == 0 && is_per_thread_)) return thread_stream_;
        return handle == legacy_handle ? 0 : handle;
    }

    /// Brings a stream up to all that its next work must wait for.
    Stream& catch_up(u64 handle);
    const Position& awaited_by(u64 handle);
    void await(const Position& position);

    bool is_per_thread_;
    std::map<u64, Stream> streams_{{0, {}}, {per_thread_handle, {}}};
    std::map<u64, Event> events_;
    std::map<u64, u64> thread_streams_;  ///< Each host thread's cudaStreamPerThread.
    u64 thread_stream_ = per_thread_handle;
    std::array<Engine, 3> engines_;
    Position host_;
    Position blocking_;  ///< All work of the blocking streams, destroyed ones too.
    Position everything_;
    u64 next_handle_ = 0x100;
};

}  // namespace warplens
