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

void Streams::switch_to_thread(u64 thread) {
    // These handles are never given to the program.
    constexpr u64 first_hidden_handle = u64{1} << 48;
    const auto [entry, is_new] = thread_streams_.try_emplace(thread, first_hidden_handle + thread_streams_.size());
    if (is_new) streams_[entry->second] = {};
    thread_stream_ = entry->second;
}

Streams::Queued Streams::enqueue(u64 handle, Load load) {
    Stream& stream = catch_up(handle);
    Engine& engine = engines_.at(static_cast<size_t>(load.engine));
    engine.forget_until(host_.time);
    const double start = engine.book(stream.position.time, load.share * load.seconds);
    const Queued queued{{id_of(handle), ++stream.ticks}, {start, start + load.seconds}};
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

/// Waiting for the default stream covers all blocking streams. Waiting for one of those covers only its own work.
const Streams::Position& Streams::awaited_by(u64 handle) {
    return id_of(handle) == 0 ? catch_up(handle).position : streams_.at(id_of(handle)).position;
}

void Streams::await(const Position& position) {
    host_.join(position);
    for (Position* all : {&blocking_, &everything_})
        std::erase_if(all->ticks, [&](const auto& entry) { return is_done({entry.first, entry.second}); });
}

}  // namespace warplens
