// Copies and memsets.
#include "base/text.h"
#include "core/limits.h"
#include "program/runtime/runtime.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;

/// Keeps the products of sizes far from overflowing.
bool is_sane(const BoxPlace& place, const Extent& size) {
    constexpr u64 most_bytes = u64{1} << 38;
    constexpr u64 most_rows = u64{1} << 24;
    return size.height <= most_rows && size.depth <= most_rows / size.height && place.pitch <= most_bytes &&
           place.slice <= most_bytes && size.width <= ~u64{0} / 2;
}

bool has_rows(const Extent& size) {
    return size.height > 1 || size.depth > 1;
}

bool is_empty(const Extent& size) {
    return size.width == 0 || size.height == 0 || size.depth == 0;
}

bool is_too_narrow(const BoxPlace& place, const Extent& size) {
    return (has_rows(size) && place.pitch < size.width) || (size.depth > 1 && place.slice < place.pitch * size.height);
}

Runs runs_of(const BoxPlace& place, u64 offset, const Extent& size) {
    Runs runs;
    for (u64 slice = 0; slice < size.depth; ++slice) {
        for (u64 row = 0; row < size.height; ++row) {
            const u64 first = offset + slice * place.slice + row * place.pitch;
            extend(runs, first, first + size.width);
        }
    }
    return runs;
}

/// The places of the destination and the source among a call's arguments.
std::pair<size_t, size_t> ends_in(const CallSite& site, bool is_plain) {
    if (site.function.starts_with("cublas"))
        return site.function.find("Vector") != std::string::npos ? std::pair(4, 2) : std::pair(5, 3);
    if (site.function.ends_with("ToArray")) return {0, 3};
    return {0, is_plain ? 1 : 2};
}

}  // namespace

CopyEnd Runtime::copy_end(BoxPlace place, std::string name, const Extent& size) {
    const MemoryKind kind = kind_at(place.address);
    CopyEnd end{place, std::move(name), memory_.near(place.address),
                kind == MemoryKind::pageable || kind == MemoryKind::pinned};
    const u64 start = end.allocation ? std::min(memory_[*end.allocation].address, place.address) : place.address;
    end.runs = runs_of(place, place.address - start, size);
    observers_.notify(&RuntimeObserver::copy_will_use, place.address, start + end.runs.back().second);
    if (end.allocation) return end;
    const u64 bytes = end.runs.back().second;
    if (const auto id = memory_.registered_at(place.address);
        id && id == memory_.registered_at(place.address + bytes - 1)) {
        end.registered = id;
        end.usable_bytes = bytes;
        return end;
    }
    const HostRange range = host_.inspect(place.address, bytes);
    end.usable_bytes = range.usable_bytes;
    end.vector_bytes = range.vector_bytes;
    return end;
}

std::optional<CopyFault> Runtime::fault_at(const CopyEnd& end) const {
    if (!end.allocation) {
        if (end.place.address == 0) return CopyFault::null;
        if (end.usable_bytes == 0) return CopyFault::no_memory;
        return end.usable_bytes < end.runs.back().second ? std::optional(CopyFault::past_host_array) : std::nullopt;
    }
    const Allocation& allocation = memory_[*end.allocation];
    if (allocation.is_freed) return CopyFault::freed;
    if (end.place.address < allocation.address) return CopyFault::before_start;
    return end.runs.back().second > memory_.record(*end.allocation).bytes ? std::optional(CopyFault::past_end)
                                                                          : std::nullopt;
}

bool Runtime::accepts(const CopyCall& copy) const {
    const auto passes = [&](const CopyEnd& end, std::optional<CopyFault> fault) {
        if (fault) observers_.notify(&RuntimeObserver::copy_faulted, copy, end, *fault);
        // CUDA knows the sizes of its own allocations, and not those of the host's.
        return !fault || fault == CopyFault::past_host_array;
    };
    const auto is_foreign = [](const CopyEnd& end) { return !end.allocation && end.place.address != 0; };
    if (!copy.from) return passes(copy.to, is_foreign(copy.to) ? CopyFault::no_memory : fault_at(copy.to));

    const auto is_placed = [&](const CopyEnd& end, CopyKind kind_on_device) {
        const bool wants_device = copy.kind == kind_on_device || copy.kind == CopyKind::device_to_device;
        return !wants_device || !is_foreign(end) || passes(end, CopyFault::not_on_device);
    };
    // An allocation's fault comes first, since it makes the call fail before the host's memory is touched.
    const CopyEnd& first = copy.to.allocation ? copy.to : *copy.from;
    const CopyEnd& second = copy.to.allocation ? *copy.from : copy.to;
    return is_placed(copy.to, CopyKind::host_to_device) && is_placed(*copy.from, CopyKind::device_to_host) &&
           passes(first, fault_at(first)) && passes(second, fault_at(second));
}

void Runtime::load(const CopyEnd& from, std::span<u8> values, std::vector<u8>& set) {
    if (from.allocation) memory_.take_from_host(*from.allocation);
    u64 at = 0;
    for (const auto& [first, end] : from.runs) {
        std::vector<u8> part;
        if (from.allocation) {
            memory_[*from.allocation].read(first, values.subspan(at, end - first));
            part = memory_[*from.allocation].set_in(first, end - first);
        } else if (first < from.usable_bytes) {
            const u64 bytes = std::min(end, from.usable_bytes) - first;
            host_.read(from.place.address + first, values.subspan(at, bytes));
            part = host_.set_in(from.place.address + first, bytes);
        }
        if (!part.empty()) set.resize(values.size(), 1);
        if (!part.empty()) std::ranges::copy(part, set.begin() + static_cast<i64>(at));
        at += end - first;
    }
}

void Runtime::store(const CallSite& site, const CopyEnd& to, Stamp stamp, std::span<const u8> values,
                    std::span<const u8> set) {
    note_use(array_of(to), ArrayUse::Kind::write, sample_of(values, set));
    if (to.allocation) memory_.take_from_host(*to.allocation);
    bool changes_values = false;
    u64 at = 0;
    for (const auto& [first, end] : to.runs) {
        const std::span<const u8> part = values.subspan(at, end - first);
        if (to.allocation) {
            Allocation& allocation = memory_[*to.allocation];
            const bool is_there = set.empty() && allocation.is_set(first, part.size()) &&
                                  std::memcmp(allocation.contents->data() + first, part.data(), part.size()) == 0;
            if (!is_there) allocation.write(first, part, set.empty() ? set : set.subspan(at, part.size()));
            changes_values |= !is_there;
        } else if (first < to.usable_bytes) {
            const u64 bytes = std::min(end, to.usable_bytes) - first;
            host_.write(to.place.address + first, part.first(bytes), set.empty() ? set : set.subspan(at, bytes));
        }
        at += part.size();
    }
    if (to.allocation)
        add_work(site, stamp, std::make_shared<Footprint>(Footprint{*to.allocation, {}, to.runs, changes_values}));
}

u32 Runtime::array_of(const CopyEnd& end) {
    if (const auto id = end.allocation ? end.allocation : end.registered) return memory_.array_of(*id);
    const auto [entry, fresh] = host_arrays_.try_emplace(end.name, static_cast<u32>(trace_.arrays.size()));
    if (fresh) trace_.arrays.push_back({end.name});
    return entry->second;
}

CudaCode Runtime::copy(const CallSite& site, BoxPlace to_place, BoxPlace from_place, Extent size, CopyKind kind,
                       Queueing queueing) {
    if (!begin(site, Kind::copy)) return end(site, sticky_);
    if (kind == CopyKind::invalid) return end(site, CudaCode::invalid_direction);
    if (!streams_.has_stream(queueing.stream)) return end(site, CudaCode::invalid_handle);
    if (is_empty(size)) return end(site, CudaCode::success);
    if (!is_sane(to_place, size) || !is_sane(from_place, size)) return end(site, CudaCode::invalid_value);
    if (is_too_narrow(to_place, size) || is_too_narrow(from_place, size)) return end(site, CudaCode::invalid_pitch);

    const auto [destination, source] = ends_in(site, to_place.pitch == 0);
    const CopyCall call{site, copy_end(to_place, site.name(destination, "host"), size),
                        copy_end(from_place, site.name(source, "host"), size), size, kind};
    if (!accepts(call)) return end(site, CudaCode::invalid_value, true);

    const CopyEnd& to = call.to;
    const CopyEnd& from = *call.from;
    const u64 bytes = bytes_in(from.runs);
    if (bytes > memory_bytes()) return end(site, CudaCode::invalid_value);
    const bool is_pageable = to.is_pageable() || from.is_pageable();

    const WorkTime time = to.is_on_host || from.is_on_host
                              ? times_.of_copy(bytes, to.is_on_host, !is_pageable)
                              : WorkTime{gpu().launch_seconds + 2 * static_cast<double>(bytes) / gpu().copy_bytes()};
    const Load::On by_direction = to.is_on_host ? Load::On::copy_out : Load::On::copy_in;
    const Stamp stamp =
        enqueue(queueing.stream, {time.seconds, to.is_on_host || from.is_on_host ? by_direction : Load::On::sms});
    step().is_measured = time.is_measured;
    step().call.array = to.name;
    step().call.source = from.name;
    step().call.bytes = bytes;
    step().call.is_async = queueing.is_async;
    step().call.to_device = !to.is_on_host;

    if (fault_ == CudaCode::success) {
        Bytes values(bytes);
        std::vector<u8> set;
        load(from, values.as<u8>(), set);
        note_use(array_of(from), ArrayUse::Kind::read, sample_of(values.as<u8>(), set));
        if (from.allocation)
            add_work(site, stamp, std::make_shared<Footprint>(Footprint{*from.allocation, from.runs, {}, false}));
        observers_.notify(&RuntimeObserver::copied, call);
        store(site, to, stamp, values.as<u8>(), set);
        for (const CopyEnd* side : {&from, &to}) {
            if (!side->registered) continue;
            Footprint footprint{*side->registered};
            (side == &to ? footprint.written : footprint.read) =
                runs_of(side->place, side->place.address - memory_.record(footprint.allocation).host_address, size);
            add_registered_work({stamp, site.line, site.function, std::make_shared<Footprint>(std::move(footprint))});
        }
    }

    // A copy within the device is only queued. Even an asynchronous one returns only when it has finished with pageable
    // memory.
    const bool is_within_device =
        kind_at(to_place.address) == MemoryKind::device && kind_at(from_place.address) == MemoryKind::device;
    if ((!queueing.is_async && !is_within_device) || to.is_pageable()) {
        streams_.await_stream(queueing.stream);
        after_wait(!queueing.is_async);
    } else if (is_pageable) {
        streams_.pass_time(step().on_device.value().end - streams_.host_time());
    }
    return end(site, CudaCode::success);
}

CudaCode Runtime::set(const CallSite& site, BoxPlace to_place, int value, Extent size, Queueing queueing) {
    if (!begin(site, Kind::fill) || is_empty(size)) return end(site, CudaCode::success);
    if (!streams_.has_stream(queueing.stream)) return end(site, CudaCode::invalid_handle);
    if (!is_sane(to_place, size) || is_too_narrow(to_place, size)) return end(site, CudaCode::invalid_value);
    const CopyCall call{site, copy_end(to_place, site.name(0, "host"), size), {}, size, CopyKind::by_address, value};
    if (!accepts(call)) return end(site, CudaCode::invalid_value, true);

    const CopyEnd& to = call.to;
    Bytes values(bytes_in(to.runs));
    if (value != 0) std::ranges::fill(values.as<u8>(), static_cast<u8>(value));
    step().call.array = to.name;
    step().call.bytes = values.size();
    observers_.notify(&RuntimeObserver::copied, call);
    store(
        site, to,
        enqueue(queueing.stream, {gpu().launch_seconds + static_cast<double>(values.size()) / gpu().dram_write_bytes}),
        values.as<u8>(), {});
    // A memset of the device's own memory is only queued.
    if (!queueing.is_async && kind_at(to_place.address) != MemoryKind::device) {
        streams_.await_stream(queueing.stream);
        after_wait(true);
    }
    return end(site, CudaCode::success);
}

}  // namespace warplens
