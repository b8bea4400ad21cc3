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

size_t source_argument(const CallSite& site, bool is_plain) {
    if (site.function.ends_with("ToArray")) return 3;
    return is_plain ? 1 : 2;
}

const char* name_of(CopyKind kind) {
    if (kind == CopyKind::host_to_device) return "cudaMemcpyHostToDevice";
    if (kind == CopyKind::device_to_host) return "cudaMemcpyDeviceToHost";
    return kind == CopyKind::host_to_host ? "cudaMemcpyHostToHost" : "cudaMemcpyDeviceToDevice";
}

}  // namespace

CudaCode Runtime::locate(const CallSite& site, End& end, const Extent& size, bool must_be_device) {
    const Message call = tr("{} on {}", site.function, trace_.name_of(site.line));
    const Message check_size = tr("Check the size, which is in bytes, against the size of both arrays.");
    const auto overrun = [&](const std::string& name, u64 bytes) {
        return ProgramFinding{.kind = FindingKind::copy_overrun,
                              .line = site.line,
                              .message = tr("{} goes through {} of {}, which has {}.", call,
                                            counted(end.runs.back().second, "byte"), name, grouped(bytes)),
                              .fix = check_size};
    };
    if (!end.allocation) {
        end.runs = runs_of(end.place, 0, size);
        const HostRange range = host_.inspect(end.place.address, end.runs.back().second);
        end.usable_bytes = range.usable_bytes;
        if (end.place.address == 0) {
            log_.add_null_use({.kind = FindingKind::bad_pointer,
                               .line = site.line,
                               .message = tr("{} uses {}, which is a null pointer.", call, end.name)});
            return CudaCode::invalid_value;
        }
        if (range.usable_bytes == 0 || must_be_device) {
            log_.add(
                {.kind = FindingKind::bad_pointer,
                 .line = site.line,
                 .message = tr("{} is given {}, which points to no memory that it can use.", call, end.name),
                 .fix =
                     tr("Check that the pointer has been allocated and not freed, and that it is passed without &.")});
            return CudaCode::invalid_value;
        }
        // CUDA knows the sizes of its own allocations, and not those of the host's.
        if (range.usable_bytes >= end.runs.back().second) return CudaCode::success;
        ProgramFinding finding = overrun(end.name, range.usable_bytes);
        u64 first_word = 0;
        if (range.usable_bytes >= sizeof first_word)
            host_.read(end.place.address, {reinterpret_cast<u8*>(&first_word), sizeof first_word});
        if (constexpr u64 lowest_pointer = u64{1} << 44; first_word >= lowest_pointer &&
                                                         first_word < 8 * lowest_pointer &&
                                                         host_.inspect(first_word, 1).usable_bytes > 0) {
            finding.fix =
                tr("That memory holds pointers, and the elements lie elsewhere. Pass a vector's data(), a pointer "
                   "without &, or rows that are one array.");
        }
        log_.add(std::move(finding));
        return CudaCode::success;
    }

    const AllocationId id = *end.allocation;
    const AllocationRecord& record = memory_.record(id);
    if (memory_[id].is_freed) {
        log_.add_use_after_free(site.function, site.line, id);
        return CudaCode::invalid_value;
    }
    const bool is_before = end.place.address < memory_[id].address;
    end.runs = runs_of(end.place, is_before ? 0 : end.place.address - memory_[id].address, size);
    if (!is_before && end.runs.back().second <= record.bytes) return CudaCode::success;

    ProgramFinding finding = overrun(memory_[id].name, record.bytes);
    if (is_before) finding.message = tr("{} starts before the first byte of {}.", call, memory_[id].name);
    finding.message += " " + tr("It fails with cudaErrorInvalidValue, and does nothing.");
    finding.related = {record.allocated_at};
    if (!log_.is_explained(id) && !flow_.explain_overrun(id, end.runs.back().second, finding, end.host_partner))
        log_.add(finding, id);
    return CudaCode::invalid_value;
}

CudaCode Runtime::check_kind(const CallSite& site, const End& to, const End& from, CopyKind kind) {
    const bool wants_device_target = kind == CopyKind::host_to_device || kind == CopyKind::device_to_device;
    const bool wants_device_source = kind == CopyKind::device_to_host || kind == CopyKind::device_to_device;
    const auto is_misplaced = [&](const End& end, bool wants_device) {
        return wants_device && !end.allocation && end.place.address != 0;
    };
    const bool is_target_wrong = is_misplaced(to, wants_device_target);
    if (!is_target_wrong && !is_misplaced(from, wants_device_source)) return CudaCode::success;

    const End& wrong = is_target_wrong ? to : from;
    const End& other = is_target_wrong ? from : to;
    ProgramFinding finding{.kind = FindingKind::wrong_copy_kind,
                           .line = site.line,
                           .message = tr("{} on {} is told {}, but {} is not the device's memory.", site.function,
                                         trace_.name_of(site.line), name_of(kind), wrong.name) +
                                      " " + tr("It fails with cudaErrorInvalidValue, and does nothing."),
                           .fix = tr("Pass the pointer that cudaMalloc has set, without &. A __device__ variable needs "
                                     "cudaMemcpyToSymbol or cudaMemcpyFromSymbol.")};
    if (other.allocation) {
        finding.fix =
            tr("The destination comes first. To copy from {} to {}, use {}. Otherwise swap the two.", from.name,
               to.name, name_of(is_target_wrong ? CopyKind::device_to_host : CopyKind::host_to_device));
    }
    log_.add(std::move(finding), other.allocation);
    return CudaCode::invalid_value;
}

void Runtime::load(const End& from, std::span<u8> values, std::vector<u8>& set) {
    if (from.allocation) memory_.take_from_host(*from.allocation);
    u64 at = 0;
    for (const auto& [first, end] : from.runs) {
        if (from.allocation) {
            const Allocation& allocation = memory_[*from.allocation];
            allocation.read(first, values.subspan(at, end - first));
            const std::vector<u8> part = allocation.set_in(first, end - first);
            if (!part.empty()) set.resize(values.size(), 1);
            if (!part.empty()) std::ranges::copy(part, set.begin() + static_cast<i64>(at));
        } else if (first < from.usable_bytes) {
            host_.read(from.place.address + first, values.subspan(at, std::min(end, from.usable_bytes) - first));
        }
        at += end - first;
    }
}

void Runtime::store(const CallSite& site, const End& to, Stamp stamp, std::span<const u8> values,
                    std::span<const u8> set) {
    note_use(array_of(to), ArrayUse::Kind::write, sample_of(values, set));
    if (to.allocation) memory_.take_from_host(*to.allocation);
    // The host may write to pinned and managed memory unseen, so all of that counts as set.
    if (to.allocation && memory_.record(*to.allocation).is_shared()) set = {};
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
            host_.write(to.place.address + first, part.first(std::min(end, to.usable_bytes) - first));
        }
        at += part.size();
    }
    if (to.allocation)
        add_work(site, stamp, std::make_shared<Footprint>(Footprint{*to.allocation, {}, to.runs, changes_values}));
}

u32 Runtime::array_of(const End& end) {
    if (end.allocation) return memory_.array_of(*end.allocation);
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

    const bool is_plain = to_place.pitch == 0;
    End to{to_place, site.name(0, "host"), memory_.near(to_place.address)};
    End from{from_place, site.name(source_argument(site, is_plain), "host"), memory_.near(from_place.address)};
    to.host_partner = from.allocation ? 0 : from.place.address;
    from.host_partner = to.allocation ? 0 : to.place.address;
    for (const BoxPlace& place : {to_place, from_place})
        unset_.forget_holes(place.address, runs_of(place, place.address, size).back().second);
    CudaCode error = check_kind(site, to, from, kind);
    // An allocation's fault comes first, since it makes the call fail before the host's memory is touched.
    for (End* side : {to.allocation ? &to : &from, to.allocation ? &from : &to}) {
        if (error == CudaCode::success) error = locate(site, *side, size, false);
    }
    if (error != CudaCode::success) {
        for (const End* side : {&to, &from}) {
            if (side->allocation) log_.explain(*side->allocation);
        }
        return end(site, error, true);
    }

    const u64 bytes = bytes_in(from.runs);
    if (bytes > memory_bytes()) return end(site, CudaCode::invalid_value);
    const auto is_on_host = [&](const End& side) {
        return kind_at(side.place.address) == MemoryKind::pageable || kind_at(side.place.address) == MemoryKind::pinned;
    };
    const bool is_pageable = !to.allocation || !from.allocation;

    const double seconds = is_on_host(to) || is_on_host(from)
                               ? gpu().seconds_to_copy(bytes, is_on_host(to), !is_pageable)
                               : gpu().launch_seconds + 2 * static_cast<double>(bytes) / gpu().copy_bytes();
    const Stamp stamp = enqueue(queueing.stream, seconds);
    step().call.array = to.name;
    step().call.source = from.name;
    step().call.bytes = bytes;
    step().call.is_async = queueing.is_async;
    step().call.to_device = !is_on_host(to);

    if (fault_ == CudaCode::success) {
        Bytes values(bytes);
        std::vector<u8> set;
        load(from, values.as<u8>(), set);
        note_use(array_of(from), ArrayUse::Kind::read, sample_of(values.as<u8>(), set));
        const auto transfer = [&](const End& side, const End& other) {
            return DataFlow::Transfer{site.line,
                                      site.function,
                                      is_plain ? site.argument(2) : "",
                                      is_on_host(other) ? other.name : "",
                                      side.runs.front().first,
                                      side.runs.back().second,
                                      log_.step(),
                                      is_on_host(other) ? other.place.address : 0,
                                      other.place.pitch};
        };
        unset_.copied(from.allocation, from.runs, to.allocation, to.runs);
        if (from.allocation) {
            add_work(site, stamp, std::make_shared<Footprint>(Footprint{*from.allocation, from.runs, {}, false}));
            flow_.fetched(
                *from.allocation, transfer(from, to), from.runs, size.width,
                trace_.has_sanitizer && size.depth == 1 && (to.allocation || to.usable_bytes >= to.runs.back().second));
        }
        if (to.allocation) flow_.filled(*to.allocation, transfer(to, from));
        const bool is_spoilt =
            from.allocation ? log_.is_explained(*from.allocation) : from.usable_bytes < from.runs.back().second;
        if (to.allocation && is_spoilt) log_.explain(*to.allocation);
        store(site, to, stamp, values.as<u8>(), set);
    }

    // Even an asynchronous copy returns only when it has finished with pageable memory.
    if (!queueing.is_async || !to.allocation) {
        streams_.await_stream(queueing.stream);
        after_wait(!queueing.is_async);
    } else if (is_pageable) {
        streams_.pass_time(step().on_device.value().end - streams_.host_time());
    }
    return end(site, CudaCode::success);
}

CudaCode Runtime::set(const CallSite& site, BoxPlace to_place, u8 byte, Extent size, Queueing queueing) {
    if (!begin(site, Kind::fill) || is_empty(size)) return end(site, CudaCode::success);
    if (!streams_.has_stream(queueing.stream)) return end(site, CudaCode::invalid_handle);
    if (!is_sane(to_place, size) || is_too_narrow(to_place, size)) return end(site, CudaCode::invalid_value);
    End to{to_place, site.name(0, "host"), memory_.near(to_place.address)};
    if (const CudaCode error = locate(site, to, size, true); error != CudaCode::success) return end(site, error, true);

    Bytes values(bytes_in(to.runs));
    if (byte != 0) std::ranges::fill(values.as<u8>(), byte);
    step().call.array = to.name;
    step().call.bytes = values.size();
    unset_.forget_holes(to.place.address, to.place.address + values.size());
    unset_.copied({}, {}, to.allocation, to.runs);
    flow_.filled(to.allocation.value(), {site.line, site.function, to_place.pitch == 0 ? site.argument(2) : "", "",
                                         to.runs.front().first, to.runs.back().second, log_.step()});
    store(site, to,
          enqueue(queueing.stream, gpu().launch_seconds + static_cast<double>(values.size()) / gpu().dram_write_bytes),
          values.as<u8>(), {});
    if (!queueing.is_async) {
        streams_.await_stream(queueing.stream);
        after_wait(true);
    }
    return end(site, CudaCode::success);
}

}  // namespace warplens
