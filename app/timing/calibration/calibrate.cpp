#include "timing/calibration/calibrate.h"

#include <fmt/chrono.h>

#include <numeric>

#include "timing/calibration/bench.h"

namespace warplens {
namespace {

using gpu::Bench;
using model::line_bytes;

constexpr u32 word_bytes = sizeof(u32);
constexpr u32 usual_block = 256;
/// A difference of two measurements may come out as nothing, or less. A file's figures are all above 0.
constexpr double least_cycles = 0.01;

class Calibration {
public:
    Calibration(const gpu::Device& device, gpu::Stopwatch& watch)
        : watch_(watch),
          bench_(device, watch),
          gpu_{.device = device, .calibrated_on = fmt::format("{:%F}", std::chrono::system_clock::now())},
          sms_(device.multiprocessors),
          full_grid_(sms_ * device.threads_an_sm / usual_block),
          l2_mask_(static_cast<u32>(std::bit_floor(device.l2_bytes / 4) / word_bytes - 1)) {}

    [[nodiscard]] const model::Gpu& result() const { return gpu_; }

    void measure_launches() {
        constexpr u32 many_cycles = 4'000'000;
        constexpr u32 many_blocks = 1U << 18;
        bench_.seconds({"fp32", full_grid_, usual_block, 1U << 12});  // An idle GPU's clock is slow.
        gpu_.clock_hz = 1 / bench_.seconds_a_round({.kernel = "spin", .rounds = many_cycles});
        gpu_.launch_seconds = bench_.seconds({.kernel = "store_once", .rounds = warp_size});
        gpu_.block_start_seconds = (bench_.seconds({"store_once", many_blocks}) - gpu_.launch_seconds) / many_blocks;
        const double small = swap_cycles(warp_size);
        const double large = swap_cycles(max_block_threads);
        gpu_.warp_start_cycles = std::max((large - small) / (warp_size - 1), least_cycles);
        gpu_.block_swap_cycles = std::max(small - gpu_.warp_start_cycles, least_cycles);
    }

    void measure_units() {
        const std::array<const char*, model::pipe_count> kernels{"fp32",    "integer",      "multiply",         "fp64",
                                                                 "special", "int_to_float", "double_conversion"};
        for (size_t index = 0; index < kernels.size(); ++index) {
            // A unit takes a warp in a whole number of cycles. The rest is the loop's own instructions.
            const double interval = sm_interval(kernels[index], 1) * model::schedulers;
            gpu_.pipes[index] = {std::floor(latency(kernels[index], 1)), std::exp2(std::round(std::log2(interval)))};
        }
        const double integer_latency = gpu_.pipe(model::Unit::integer).latency;
        // In a long round the comparison is made early, and only the branch itself is left.
        gpu_.branch_cycles =
            std::max((latency("fp32", 1) - gpu_.pipe(model::Unit::fp32).latency) * Bench::unrolled, 1.0);
        gpu_.test_cycles = std::max(latency("bare_loop", 1) - 2 * integer_latency - gpu_.branch_cycles, least_cycles);
        const double beside_fp32 = sm_interval("fp64_and_fp32", 1) * model::schedulers;
        gpu_.fp64_issue_cycles = std::clamp(std::round(beside_fp32 - 1), 1.0, 2.0);
        // A round of that loop has an addition and a comparison too.
        const double fp32_round = sm_interval("fp32", 1) * model::schedulers * Bench::unrolled;
        gpu_.branch_issue_cycles =
            std::max(fp32_round - gpu_.pipe(model::Unit::fp32).interval * Bench::unrolled - 2, 1.0);
        gpu_.fence_cycles = latency("fence", 0);
        gpu_.shuffle = {latency("shuffle", 1), sm_interval("shuffle", 1)};
        const double two_warps = latency("barrier", 0, 2 * warp_size);
        gpu_.barrier_warp_cycles =
            std::max((latency("barrier", 0, max_block_threads) - two_warps) / (warp_size - 2), least_cycles);
        gpu_.barrier_cycles = std::max(two_warps - 2 * gpu_.barrier_warp_cycles, 1.0);
    }

    void measure_shared_and_l1() {
        const double addition = gpu_.pipe(model::Unit::integer).latency;
        gpu_.shared_latency = latency("shared_loads", 1) - addition;
        gpu_.shared_interval = sm_interval("shared_loads", 1);
        gpu_.wavefront_cycles = sm_interval("shared_loads", warp_size) / warp_size;
        gpu_.l1_latency = latency("l1_loads", 1) - 2 * addition;
        gpu_.l1_interval = sm_interval("l1_loads", 1);
        // Each lane is in a line and a bank of its own.
        gpu_.l1_line_cycles = sm_interval("l1_loads", warp_size + 1) / warp_size;
        // Every architecture since Turing keeps about so much for L1 when shared memory has all that it can get.
        constexpr u64 least_l1 = u64{28} * 1024;
        gpu_.l1_bytes = static_cast<double>(gpu_.device.shared_an_sm + least_l1);
        gpu_.shared_atomic_cycles = sm_interval("shared_int_atomics", warp_size) / warp_size;
        gpu_.shared_retry_cycles = latency("shared_float_atomics", 0) / warp_size;
    }

    void measure_constants() {
        constexpr u32 rounds = 16;
        constexpr u32 line_words = model::burst_bytes / word_bytes;
        // Four operations lie between one load and the next.
        const double indexing = 4 * gpu_.pipe(model::Unit::integer).latency;
        const auto pipe = [&](u32 words, u32 step) {
            const double alone = cycles_a_round({"constant_loads", 1, warp_size, 16 * rounds, words - 1, 0});
            const double full = cycles_a_round({"constant_loads", sms_, max_block_threads, rounds, words - 1, step});
            return model::Pipe{alone / Bench::unrolled - indexing, full / Bench::unrolled / max_block_threads};
        };
        gpu_.constant_hit = pipe(256, 1);
        gpu_.constant_miss = pipe(16384, line_words);
    }

    void measure_l2() {
        constexpr u32 rounds = 256;
        const double threads = full_grid_ * usual_block;
        const auto accesses_a_second = [&](const char* kernel) {
            return threads / bench_.seconds_a_round({kernel, full_grid_, usual_block, rounds, l2_mask_});
        };
        const auto one_sm_a_cycle = [&](const char* kernel) {
            return max_block_threads / cycles_a_round({kernel, 1, max_block_threads, rounds, l2_mask_});
        };
        gpu_.l2_read_bytes = 4 * word_bytes * accesses_a_second("read_wide");
        gpu_.l2_read_requests = accesses_a_second("read_scattered");
        gpu_.l2_write_bytes = word_bytes * accesses_a_second("write_words");
        gpu_.l2_partial_writes = accesses_a_second("write_scattered");
        gpu_.sm_read_bytes_a_cycle = 4 * word_bytes * one_sm_a_cycle("read_wide");
        gpu_.sm_write_bytes_a_cycle = word_bytes * one_sm_a_cycle("write_words");
        gpu_.sm_write_cycles = 1 / one_sm_a_cycle("write_scattered");
        gpu_.l2_latencies = latencies(l2_mask_, CacheState::warm);
    }

    void measure_dram() {
        const u32 words = bench_.words();
        const u32 threads = full_grid_ * usual_block;
        gpu_.dram_latencies = latencies(words / 2 - 1, CacheState::cold);
        gpu_.dram_read_bytes =
            4.0 * word_bytes * threads /
            bench_.seconds_a_round({"read_wide", full_grid_, usual_block, words / 4 / threads, words - 1});
        const double copy_rate = 1 / seconds_a_copied_byte(u64{words} * word_bytes);
        gpu_.dram_write_bytes = 1 / (2 / copy_rate - 1 / gpu_.dram_read_bytes);
        measure_what_l2_keeps(1 / copy_rate);
        const double misses = 1 - gpu_.l2_keeps_bytes / word_bytes / words;
        gpu_.dram_pages =
            misses * threads / bench_.seconds_a_round({"read_scattered", full_grid_, usual_block, 32, words - 1});

        measure_busy_dram(copy_rate);
    }

    void measure_atomics() {
        constexpr u32 rounds = 8;
        const auto seconds_an_update = [&](const char* kernel, u32 mask) {
            return bench_.seconds_a_round({kernel, sms_, usual_block, rounds, mask}) / (sms_ * usual_block);
        };
        gpu_.atomic_int_seconds = seconds_an_update("int_atomics", 0);
        gpu_.atomic_float_seconds = seconds_an_update("float_atomics", 0);
        constexpr u32 widest_crowd = 8192;
        for (u32 bytes = line_bytes; bytes <= widest_crowd; bytes *= 2)
            gpu_.atomic_crowd_seconds.push_back(seconds_an_update("int_atomics", bytes / word_bytes - 1) *
                                                sector_bytes / word_bytes);
        gpu_.atomic_sectors = full_grid_ * usual_block /
                              bench_.seconds_a_round({"scattered_atomics", full_grid_, usual_block, 64, l2_mask_});
    }

    void measure_copies() {
        constexpr u64 bytes = u64{64} << 20;
        const auto seconds = [&](void* to, const void* from, u64 count) {
            return watch_.with_host([&] { gpu::copy(to, from, count, watch_.stream()); }, {}).median;
        };
        std::vector<u8> pageable(bytes);
        gpu_.copy_in_seconds = seconds(bench_.data(), pageable.data(), word_bytes);
        gpu_.copy_out_seconds = seconds(pageable.data(), bench_.data(), word_bytes);
        gpu_.pageable_in_bytes = bytes / seconds(bench_.data(), pageable.data(), bytes);
        gpu_.pageable_out_bytes = bytes / seconds(pageable.data(), bench_.data(), bytes);
        void* pinned = nullptr;
        WARPLENS_CUDA(gpu::driver().cuMemAllocHost(&pinned, bytes));
        const gpu::Owned<void*, &gpu::Driver::cuMemFreeHost> owner(pinned);
        gpu_.pinned_bytes = bytes / seconds(pinned, bench_.data(), bytes);
        gpu_.launch_call_seconds = watch_.empty_launch_call().median;
    }

private:
    double cycles_a_round(const Bench::Run& run) { return bench_.seconds_a_round(run) * gpu_.clock_hz; }

    /// The cycles from one operation of a chain to the next, in a block that has an SM to itself.
    double latency(const char* kernel, u32 step, u32 threads = warp_size) {
        return cycles_a_round({.kernel = kernel, .threads = threads, .rounds = 1024, .step = step}) / Bench::unrolled;
    }

    /// The cycles that a full SM takes for each warp's operation.
    double sm_interval(const char* kernel, u32 step) {
        const u32 warps = gpu_.device.threads_an_sm / warp_size;
        return cycles_a_round({kernel, full_grid_, usual_block, 128, 1, step}) / Bench::unrolled / warps;
    }

    /// Shared memory leaves room for only a few empty blocks on an SM, so each waits for the place of an earlier one.
    double swap_cycles(u32 threads) {
        constexpr u32 waves = 64;
        constexpr u32 busy_cycles = 2000;
        const u32 resident = gpu::occupancy_of(gpu_.device, threads, 1, default_shared_limit).blocks;
        const auto seconds = [&](u32 count) {
            return bench_.seconds({.kernel = "spin",
                                   .blocks = count * resident * sms_,
                                   .threads = threads,
                                   .rounds = busy_cycles,
                                   .shared_bytes = default_shared_limit});
        };
        return (seconds(2 * waves) - seconds(waves)) * gpu_.clock_hz / waves - busy_cycles;
    }

    /// One warp on each SM times its loads. The result is the mean of each of some equal shares of them.
    std::vector<double> latencies(u32 mask, CacheState cache) {
        constexpr u32 rounds = 256;
        constexpr size_t shares = 32;
        const u32 results = bench_.words() / 2;
        bench_.seconds({"latencies", sms_, warp_size, rounds, mask, results, 0, cache});
        std::vector<u32> cycles = bench_.take(results, sms_ * rounds);
        std::ranges::sort(cycles);
        std::vector<double> means;
        const size_t each = cycles.size() / shares;
        for (size_t share = 0; share < shares; ++share) {
            const auto part = std::span(cycles).subspan(share * each, each);
            means.push_back(std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(each));
        }
        return means;
    }

    /// Times one loop with DRAM nearly idle, with half of the threads that the GPU holds, and with all.
    void measure_busy_dram(double copy_rate) {
        const u32 half = bench_.words() / 2;
        const auto round_of = [&](u32 blocks, u32 block) {
            return cycles_a_round({.kernel = "copy_words",
                                   .blocks = blocks,
                                   .threads = block,
                                   .rounds = std::min(half / (blocks * block), 512U),
                                   .step = half,
                                   .cache = CacheState::cold});
        };
        const double idle = round_of(sms_, warp_size);
        const auto load_and_wait = [&](u32 blocks) {
            const double round = round_of(blocks, usual_block);
            return std::pair(2.0 * word_bytes * blocks * usual_block * gpu_.clock_hz / round / copy_rate,
                             std::max(round - idle, 1.0));
        };
        const auto [low_load, low_wait] = load_and_wait(full_grid_ / 2);
        const auto [high_load, high_wait] = load_and_wait(full_grid_);
        // Where both loads fill DRAM they are alike, and tell nothing of the curve.
        constexpr double steepest = 4;
        gpu_.dram_busy_power =
            std::clamp(std::log(high_wait / low_wait) / std::log(std::max(high_load / low_load, 1.01)), 1.0, steepest);
        gpu_.dram_busy_cycles = low_wait / std::pow(low_load, gpu_.dram_busy_power);
    }

    /// `bytes` counts the source and the target.
    double seconds_a_copied_byte(u64 bytes) {
        const auto blocks = static_cast<u32>(bytes / 2 / (4 * word_bytes * usual_block));
        const double seconds = bench_.seconds(
            {.kernel = "copy_wide", .blocks = blocks, .threads = usual_block, .step = bench_.words() / 2});
        return (seconds - gpu_.launch_seconds) / static_cast<double>(bytes);
    }

    /// Repeats a copy at rising sizes, and notes where it leaves L2's speed and where it reaches DRAM's.
    void measure_what_l2_keeps(double from_dram) {
        constexpr u64 parts = 16;
        constexpr double near = 0.15;
        const u64 part = gpu_.device.l2_bytes / parts;
        const u64 smallest = parts / 4 * part;
        const double from_l2 = seconds_a_copied_byte(smallest);
        gpu_.l2_keeps_bytes = static_cast<double>(smallest);
        for (u64 size = smallest; size <= 2 * parts * part; size += part) {
            const double missed = (seconds_a_copied_byte(size) - from_l2) / (from_dram - from_l2);

            if (missed < near) gpu_.l2_keeps_bytes = static_cast<double>(size);
            if (missed < 1 - near) gpu_.l2_loses_bytes = static_cast<double>(size + part);
        }
    }

    gpu::Stopwatch& watch_;
    Bench bench_;
    model::Gpu gpu_;
    u32 sms_;
    u32 full_grid_;  ///< The blocks of the usual size that the GPU holds at once.
    u32 l2_mask_;    ///< Keeps indices to words that L2 surely holds.
};

}  // namespace

model::Gpu calibrate(Profiler& profiler, const std::function<void(const Message&)>& on_progress) {
    Launcher& launcher = profiler.launcher();
    if (!launcher.has_gpu()) throw InputError(tr("calibrating needs a GPU, and {}", launcher.gpu_lack()));
    model::Gpu result;
    const auto work = [&] {
        Calibration calibration(launcher.device(), profiler.stopwatch());
        for (const auto& [what, measure] : {std::pair{tr("launches"), &Calibration::measure_launches},
                                            {tr("arithmetic"), &Calibration::measure_units},
                                            {tr("shared memory"), &Calibration::measure_shared_and_l1},
                                            {tr("constant memory"), &Calibration::measure_constants},
                                            {"L2", &Calibration::measure_l2},
                                            {"DRAM", &Calibration::measure_dram},
                                            {tr("atomics"), &Calibration::measure_atomics},
                                            {tr("copies"), &Calibration::measure_copies}}) {
            on_progress(what);
            (calibration.*measure)();
        }
        result = calibration.result();
    };
    if (const Message failure = launcher.with_gpu(work, {}); !failure.empty()) throw InputError(failure);
    return result;
}

}  // namespace warplens
