#include "model/sm/memory_system.h"

#include <cmath>

#include "launch/run_result.h"

namespace warplens::model {
namespace {

constexpr size_t table_lines = size_t{1} << 15;

/// Stands for chance, and gives the same estimate every time.
u64 mixed(u64 number) {
    number = (number ^ (number >> 31)) * 0x9E3779B97F4A7C15U;
    return (number ^ (number >> 29)) * 0xBF58476D1CE4E5B9U >> 16;
}

double draw(const std::vector<double>& latencies, u64 line) {
    return latencies[mixed(line + 1) % latencies.size()];
}

/// A bit for each of a line's two bursts.
u8 bursts_of(u8 sectors) {
    return (sectors | sectors >> 1) & 0b0101U;
}

}  // namespace

MemorySystem::MemorySystem(const Setting& setting)
    : setting_(setting),
      gpu_(setting.gpu),
      cycles_a_second_(gpu_.clock_hz * setting.spread.sms()),
      l1_lines_((gpu_.l1_bytes - setting.shared_bytes) / line_bytes),
      l2_lines_(std::max(gpu_.l2_keeps_bytes / line_bytes / setting.spread.sms(), l1_lines_)),
      lines_(table_lines) {
    for (Server* server : {&l1, &constant_cache, &port, &l2, &dram, &atomics}) server->has_queue = setting.has_queues;
}

double MemorySystem::drained_at() const {
    return std::max({l1.free_at, port.free_at, l2.free_at, dram.free_at, atomics.free_at});
}

MemorySystem::Line& MemorySystem::find_line(u64 number, double weight, double& skipped_lines) {
    constexpr size_t ways = 4;
    const std::span<Line> set = std::span(lines_).subspan(mixed(number) % (table_lines / ways) * ways, ways);
    auto line = std::ranges::find(set, number, &Line::number);
    if (line == set.end()) {
        line = std::ranges::min_element(set, {}, &Line::used_at);
        *line = {number};
    }
    const double age = lines_brought_ - line->used_at;
    if (age > l2_lines_) line->read = line->written = 0;
    if (age > l1_lines_) line->in_l1 = 0;
    if (line->in_l1 == 0) {
        ++lines_brought_;
        skipped_lines += weight - 1;
    }
    line->used_at = lines_brought_;
    return *line;
}

double MemorySystem::use_dram(double now, double seconds, double weight) {
    if (seconds == 0) return 0;
    const double cycles = seconds * cycles_a_second_;
    const double memory = 2 * gpu_.dram_latencies.back();
    dram_load_ = dram_load_ * std::exp(std::min(dram_load_at_ - now, 0.0) / memory) + cycles / memory;
    dram_load_at_ = std::max(dram_load_at_, now);
    return dram.serve(now, cycles, weight);
}

double MemorySystem::load(const Request& request, const LineUse& use, Line& line, double now, double weight) {
    const u8 missing = use.sectors & ~(request.skips_l1 ? 0 : line.in_l1);
    if (missing == 0) return std::max(now + gpu_.l1_latency, line.ready);
    const double bytes = sectors_in(missing) * sector_bytes;
    l1.serve(now, share_ * gpu_.wavefront_cycles, weight);  // The line is written into L1 when it comes.
    double wait = port.serve(now, bytes / gpu_.sm_read_bytes_a_cycle, weight);
    wait = std::max(
        wait,
        l2.serve(now, std::max(bytes / gpu_.l2_read_bytes, share_ / gpu_.l2_read_requests) * cycles_a_second_, weight));
    double latency = draw(gpu_.l2_latencies, use.line);
    if (const u8 bursts = bursts_of(missing & ~line.written) & ~bursts_of(line.read)) {
        const DramCost& cost = setting_.costs.dram[request.region][0];
        const double dram_wait = use_dram(now, sectors_in(bursts) * cost.seconds, weight);
        if (static_cast<double>(mixed(use.line) % 1024) < 1024 * cost.misses) {
            const double load = setting_.has_queues ? std::min(dram_load_, 1.0) : 0;
            latency = draw(gpu_.dram_latencies, use.line);
            wait = std::max({wait, dram_wait, gpu_.dram_busy_cycles * std::pow(load, gpu_.dram_busy_power)});
        }
    }
    line.in_l1 |= missing;
    line.read |= missing;
    return line.ready = std::max(line.ready, now + wait + latency);
}

double MemorySystem::store(const Request& request, const LineUse& use, Line& line, double now, double weight) {
    line.in_l1 |= use.sectors;
    const u8 partial = share_ < 1 ? 0 : use.sectors & ~use.whole_sectors;
    const double bytes = sectors_in(use.sectors) * sector_bytes;
    const double seconds =
        std::max(bytes / gpu_.l2_write_bytes, std::popcount(bursts_of(partial)) / gpu_.l2_partial_writes);
    const double dram_seconds =
        sectors_in(use.sectors & ~line.written) * setting_.costs.dram[request.region][1].seconds;
    line.written |= use.sectors;
    return now + std::max({l2.serve(now, seconds * cycles_a_second_, weight), use_dram(now, dram_seconds, weight)});
}

double MemorySystem::update(const Request& request, const LineUse& use, Line& line, double now, double weight) {
    // Adding up in each block first leaves a small part of the updates.
    const double passes = use.updates / (setting_.remedy == Remedy::fewer_atomics ? double{warp_size} : 1);
    const double queueing = passes * setting_.costs.update_seconds * cycles_a_second_;
    // A sector that L2 lacks is read, and later written back.
    const double dram_seconds =
        2 * sectors_in(use.sectors & ~line.written) * setting_.costs.dram[request.region][1].seconds;
    line.written |= use.sectors;
    return now + std::max({atomics.serve(now, queueing, weight),
                           l2.serve(now, passes / gpu_.atomic_sectors * cycles_a_second_, weight),
                           use_dram(now, dram_seconds, weight)});
}

MemorySystem::Reply MemorySystem::load_constants(const Request& request, std::span<const LineUse> lines, double now,
                                                 double weight) {
    // Every GPU since Kepler has 2 KiB of them at hand, in lines of two sectors.
    constexpr size_t cached_lines = 2048 / burst_bytes;
    double misses = 0;
    for (const LineUse& use : lines) {
        for (const u32 sector : Lanes{bursts_of(use.sectors)}) {
            const u64 line = use.line * line_bytes + u64{sector} * sector_bytes;
            if (std::ranges::count(constants_, line) > 0) continue;
            ++misses;
            constants_.push_back(line);
            if (constants_.size() > cached_lines) constants_.pop_front();
        }
    }
    // One address that all lanes share takes a way of its own.
    const double hits = request.wavefronts > 1 ? request.wavefronts * gpu_.constant_hit.interval : 0;
    const double cycles = std::max(hits, misses * gpu_.constant_miss.interval);
    const double done = cycles > 0 ? now + constant_cache.serve(now, cycles, weight) + cycles : now;
    return {done - gpu_.constant_miss.latency,
            std::max(done, now + (misses > 0 ? gpu_.constant_miss : gpu_.constant_hit).latency)};
}

double MemorySystem::spill(Unit unit, double now, double weight) {
    if (unit == Unit::load) return now + l1.serve(now, gpu_.l1_interval, weight);
    return now + std::max(l1.serve(now, line_bytes / gpu_.sm_write_bytes_a_cycle, weight),
                          l2.serve(now, line_bytes / gpu_.l2_write_bytes * cycles_a_second_, weight));
}

MemorySystem::Reply MemorySystem::shuffle(double now, double weight) {
    const double start = now + l1.serve(now, gpu_.shuffle.interval, weight);
    return {start, start + gpu_.shuffle.latency};
}

MemorySystem::Reply MemorySystem::request(Unit unit, const Request& request, std::span<const LineUse> lines, double now,
                                          double weight, double& skipped_lines) {
    if (request.space == Space::nowhere) return {now, now};
    if (request.space == Space::constant) return load_constants(request, lines, now, weight);
    const bool is_mended =
        setting_.remedy == (request.space == Space::shared ? Remedy::no_bank_conflicts : Remedy::coalescing);
    const double wavefronts = is_mended ? request.fewest_wavefronts : request.wavefronts;
    double sectors = 0;
    for (const LineUse& use : lines) sectors += std::popcount(use.sectors);
    share_ = 1;
    if (is_mended && sectors > 0) {
        share_ = std::min(request.fewest_sectors / sectors, 1.0);
    }

    if (request.space == Space::shared) {
        const double retries =
            setting_.remedy == Remedy::fewer_atomics ? std::min<u8>(request.retries, 1) : request.retries;
        // Each attempt loads, and then compares and swaps.
        const double passes = wavefronts * (unit == Unit::atomic ? gpu_.shared_atomic_cycles : gpu_.wavefront_cycles) *
                              std::max(3 * retries, 1.0);
        const double done = now + l1.serve(now, std::max(passes, gpu_.shared_interval), weight) + passes - 1;
        if (retries > 0) return {done + retries * gpu_.shared_retry_cycles, done};
        return {done - gpu_.shared_latency, done + gpu_.shared_latency};
    }

    double passes = std::max(
        {wavefronts * gpu_.wavefront_cycles, 4 * request.lookups * share_ * gpu_.l1_line_cycles, gpu_.l1_interval});
    // A store holds the unit until it has left for L2.
    if (unit != Unit::load)
        passes = std::max({passes, share_ * sectors * sector_bytes / gpu_.sm_write_bytes_a_cycle,
                           share_ * request.lines * gpu_.sm_write_cycles});
    const double done = now + l1.serve(now, passes, weight) + passes - 1;
    double ready = done;
    for (const LineUse& use : lines) {
        Line& line = find_line(use.line, weight, skipped_lines);
        if (unit == Unit::load) ready = std::max(ready, load(request, use, line, done, weight));
        if (unit == Unit::store) ready = std::max(ready, store(request, use, line, done, weight));
        if (unit == Unit::atomic) ready = std::max(ready, update(request, use, line, done, weight));
    }
    if (unit == Unit::load) return {done - gpu_.l1_latency, ready};
    // Nobody waits for a store, unless so many are on their way that the queues are full.
    const double round_trip = gpu_.l2_latencies.back();
    return {std::max(done - gpu_.l1_latency, ready - 2 * round_trip), ready + round_trip};
}

}  // namespace warplens::model
