#include "program/runtime/streams.h"

namespace warplens {

void Streams::Position::join(const Position& other) {
    for (const auto& [stream, tick] : other.ticks) ticks[stream] = std::max(ticks[stream], tick);
    time = std::max(time, other.time);
}

u64 Streams::create_stream(bool is_blocking) {
    streams_[next_handle_] = {is_blocking};
    return next_handle_++;
}

bool Streams::destroy_stream(u64 handle) {
    return handle > per_thread_handle && streams_.erase(handle) > 0;
}

Streams::Stream& Streams::catch_up(u64 handle) {
    Stream& stream = streams_.at(id_of(handle));
    if (stream.is_blocking) stream.position.join(id_of(handle) == 0 ? blocking_ : streams_.at(0).position);
    stream.position.time = std::max(stream.position.time, host_.time);
    std::erase_if(stream.position.ticks, [&](const auto& entry) { return is_done({entry.first, entry.second}); });
    return stream;
}

Streams::Queued Streams::enqueue(u64 handle, double seconds) {
    Stream& stream = catch_up(handle);
    const Queued queued{{id_of(handle), ++stream.ticks}, {stream.position.time, stream.position.time + seconds}};
    stream.position.ticks[queued.stamp.stream] = queued.stamp.tick;
    stream.position.time = queued.time.end;
    if (stream.is_blocking) blocking_.join(stream.position);
    everything_.join(stream.position);
    return queued;
}

u64 Streams::create_event(bool is_timed) {
    events_[next_handle_] = {is_timed};
    return next_handle_++;
}

void Streams::record(u64 event, u64 handle) {
    events_.at(event).is_recorded = true;
    events_.at(event).position = catch_up(handle).position;
}

void Streams::order_after(u64 handle, u64 event) {
    catch_up(handle).position.join(events_.at(event).position);
}

std::optional<double> Streams::seconds_between(u64 start, u64 end) const {
    const auto has_time = [&](u64 event) {
        return has_event(event) && events_.at(event).is_timed && events_.at(event).is_recorded;
    };
    if (!has_time(start) || !has_time(end)) return std::nullopt;
    return events_.at(end).position.time - events_.at(start).position.time;
}

void Streams::await_stream(u64 handle) {
    await(catch_up(handle).position);
}

void Streams::await(const Position& position) {
    host_.join(position);
    for (Position* all : {&blocking_, &everything_})
        std::erase_if(all->ticks, [&](const auto& entry) { return is_done({entry.first, entry.second}); });
}

}  // namespace warplens
