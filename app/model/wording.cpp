#include "model/wording.h"

#include <cmath>

namespace warplens::model {
namespace {

/// In the largest of `units` that leaves at least 1. Each is a thousand of the one before.
std::string in_units(double value, std::initializer_list<std::string_view> units) {
    value = two_digits(value);
    const auto* unit = units.begin();
    for (; value > 999 && unit + 1 != units.end(); ++unit) value /= 1000;
    return fmt::format("{:.{}f} {}", value, value < 9.95 ? 1 : 0, *unit);
}

std::string rough_count(double count) {
    return grouped(static_cast<u64>(std::round(std::min(two_digits(count), 1e18))));
}

/// Empty where little is wasted.
Message on_sectors(const Counts& counts) {
    if (counts.sectors.factor() < least_gain) return {};
    return " " + tr("Warps use {:.0f}% of the bytes that they touch.", 100 / counts.sectors.factor());
}

Message on_lanes(const Estimate& estimate) {
    const double filled =
        static_cast<double>(estimate.launch.block_threads()) / (estimate.launch.block_warps() * warp_size);
    const double idle = 1 - filled / estimate.counts.lanes.factor();
    return idle < 0.15 ? Message() : " " + tr("{:.0f}% of their lanes are idle.", 100 * idle);
}

Message explain_latency(const Estimate& estimate) {
    Message what = tr("Warps wait for their own results");
    if (estimate.longest_wait == Activity::waits_for_memory) what = tr("Warps wait for memory");
    if (estimate.longest_wait == Activity::waits_at_barrier) what = tr("Warps wait for each other at barriers");
    const gpu::Occupancy& fit = estimate.occupancy;
    if (2 * estimate.busy_sms <= fit.multiprocessors)
        return tr("{}, and the grid leaves {} of the {} SMs idle.", what, fit.multiprocessors - estimate.busy_sms,
                  fit.multiprocessors);
    if (estimate.resident_warps == fit.most_warps)
        return tr("{}, and even all {} of an SM cannot hide that.", what, fit.most_warps);
    return tr("{}, and {} on each SM cannot hide that.", what, counted(estimate.resident_warps, "warp"));
}

Message explain_l1(const Counts& counts) {
    const Message limit = tr("Each SM's load and store unit is the limit") + ": ";
    const double conflicts = counts.wavefronts.actual - counts.wavefronts.needed;
    if (counts.wavefronts.factor() >= least_gain && conflicts > counts.sectors.actual - counts.sectors.needed)
        return limit + tr("bank conflicts give shared memory {:.1f} times the passes that it needs.",
                          counts.wavefronts.factor());
    if (counts.shared_requests == 0)
        return limit + tr("warps make {} requests.", rough_count(counts.global_requests)) + on_sectors(counts);
    return limit + tr("warps make {} requests to shared memory, and {} to global.", rough_count(counts.shared_requests),
                      rough_count(counts.global_requests));
}

Message explain_arithmetic(const Estimate& estimate) {
    Message what = tr("the SMs issue {} instructions.", rough_count(estimate.counts.instructions)) + on_lanes(estimate);
    if (estimate.busiest_unit == Unit::fp64) what = tr("the units for doubles are always busy.");
    if (estimate.busiest_unit == Unit::double_conversion) what = tr("converting to and from doubles is slow.");
    if (estimate.busiest_unit == Unit::special)
        what = tr("the few units for division, roots and other functions are always busy.");
    return tr("Arithmetic is the limit") + ": " + what;
}

}  // namespace

double two_digits(double value) {
    return std::stod(fmt::format("{:.1e}", value));
}

std::string rough_seconds(double seconds) {
    return in_units(seconds * 1e9, {"ns", "µs", "ms", "s"});
}

std::string time_text(double seconds, bool is_estimate) {
    return is_estimate ? "≈ " + rough_seconds(seconds) : format_seconds(seconds);
}

std::string rough_rate(double rate, std::string_view unit) {
    return in_units(rate, {"", "k", "M", "G", "T"}) + std::string(unit);
}

Message origin_of(const Gpu& gpu) {
    const Message origin = tr("estimated for an {}", gpu.device.name);
    return gpu.calibrated_on.empty() ? tr("{}, from published figures never checked against hardware", origin) : origin;
}

Message title_of(Limit limit) {
    constexpr EnumNames<Limit, 8> titles{{{Limit::launch, phrase("Starting the launch")},
                                          {Limit::block_starts, phrase("Starting blocks")},
                                          {Limit::latency, phrase("Waiting")},
                                          {Limit::dram, phrase("Memory bandwidth")},
                                          {Limit::l2, phrase("L2 cache")},
                                          {Limit::l1, phrase("Loads and stores")},
                                          {Limit::arithmetic, phrase("Arithmetic")},
                                          {Limit::atomics, phrase("Atomics")}}};
    return translated(name_in(titles, limit));
}

Message meaning_of(Limit limit) {
    constexpr EnumNames<Limit, 8> meanings{
        {{Limit::launch, phrase("What any kernel takes, even one that does nothing")},
         {Limit::block_starts, phrase("The GPU hands out blocks one at a time")},
         {Limit::latency,
          phrase("Latency: each instruction waits for the results that it needs. More warps fill those gaps")},
         {Limit::dram, phrase("Moving the data from and to DRAM, the GPU's main memory")},
         {Limit::l2, phrase("Moving data between the SMs and the cache that they all share")},
         {Limit::l1,
          phrase("Each SM has one unit for all accesses to shared and global memory. Scattered ones take longer")},
         {Limit::arithmetic, phrase("Issuing the instructions, and carrying them out")},
         {Limit::atomics, phrase("Updates of one address take turns")}}};
    return translated(name_in(meanings, limit));
}

Message explain(const Estimate& estimate) {
    const Counts& counts = estimate.counts;
    switch (estimate.limit) {
    case Limit::launch: return tr("There is so little work that starting the launch takes longest.");
    case Limit::block_starts:
        return tr("Starting {} takes longest: the GPU hands out one every {}, however little it does.",
                  counted(estimate.launch.grid.count(), "block"),
                  fmt::format("{:.2g} ns", estimate.gpu->block_start_seconds * 1e9));
    case Limit::latency: return explain_latency(estimate);
    case Limit::dram:
        return tr("Memory bandwidth is the limit: the data moves at {}.",
                  rough_rate(estimate.footprint_bytes / estimate.seconds, "B/s")) +
               on_sectors(counts);
    case Limit::l2:
        return tr("The L2 cache is the limit: warps touch {} sectors of 32 bytes.",
                  rough_count(counts.sectors.actual)) +
               on_sectors(counts);
    case Limit::l1: return explain_l1(counts);
    case Limit::arithmetic: return explain_arithmetic(estimate);
    case Limit::atomics: break;
    }
    return tr("Atomics are the limit: {} updates queue for a few addresses.", rough_count(counts.atomic_updates));
}

}  // namespace warplens::model
