#include "model/launch_model.h"

#include <numeric>

namespace warplens::model {
namespace {

gpu::Occupancy occupancy_on(const Gpu& gpu, const BoundLaunch& bound, u32 registers) {
    if (bound.refusal) throw InputError(bound.refusal->reason);
    if (bound.launch().grid.count() > std::numeric_limits<u32>::max())
        throw InputError(tr("the grid has too many blocks to estimate"));
    const gpu::Occupancy occupancy =
        gpu::occupancy_of(gpu.device, bound.launch().block_threads(), registers, bound.shared_bytes);
    if (occupancy.blocks == 0) {
        throw InputError(tr("with {} a thread and {} of shared memory, a block does not fit on an SM",
                            counted(registers, "register"), format_bytes(bound.shared_bytes)));
    }
    return occupancy;
}

Spread spread_of(u64 blocks, const gpu::Occupancy& occupancy) {
    const u64 on_an_sm = divide_up(blocks, occupancy.multiprocessors);
    return {blocks, on_an_sm, static_cast<u32>(std::min<u64>(occupancy.blocks, on_an_sm))};
}

std::map<int, double> shares_of(const std::vector<double>& lines) {
    const double total = lines.empty() ? 0 : std::accumulate(lines.begin() + 1, lines.end(), 0.0);
    std::map<int, double> shares;
    for (size_t line = 1; line < lines.size(); ++line) {
        if (lines[line] > 0) shares[static_cast<int>(line)] = lines[line] / total;
    }
    return shares;
}

}  // namespace

LaunchModel::LaunchModel(const BoundLaunch& bound, const MachineCode& code, GpuPtr gpu, bool is_cold,
                         const std::stop_token& stop)
    : bound_(bound),
      code_(code),
      gpu_(std::move(gpu)),
      occupancy_(occupancy_on(*gpu_, bound, code.use.registers)),
      spread_(spread_of(bound.launch().grid.count(), occupancy_)),
      sample_(take_sample(bound, code, spread_, stop)),
      costs_(shared_costs(bound, code, sample_, spread_, *gpu_, is_cold)) {
    choose_blocks();
}

void LaunchModel::choose_blocks() {
    // The simulation's last wave is as full as the SM's, since a wave that is nearly empty may take as long as any.
    size_t count = spread_.on_an_sm;
    if (count > spread_.resident) {
        count = sample_.blocks.size();
        while (count % spread_.resident != spread_.on_an_sm % spread_.resident) --count;
    }
    heaviest_ = sample_.blocks.data();
    for (const auto* blocks : {&sample_.blocks, &sample_.ends}) {
        for (const BlockTrace& block : *blocks)
            heaviest_ = block.longest_warp > heaviest_->longest_warp ? &block : heaviest_;
    }
    for (const BlockTrace& block : std::span(sample_.blocks).first(count)) simulated_.push_back(&block);
    // One wave lasts as long as the SM that has the longest warp.
    if (count <= spread_.resident && std::ranges::count(simulated_, heaviest_) == 0) simulated_.front() = heaviest_;
    for (const BlockTrace* block : simulated_) simulated_work_ += block->work;
}

Setting LaunchModel::setting(Remedy remedy, bool has_queues) const {
    const auto shared_bytes =
        static_cast<double>(occupancy_.blocks * (bound_.shared_bytes + gpu_->device.shared_reserved));
    return {*gpu_, code_, costs_, spread_, shared_bytes, remedy, has_queues};
}

double LaunchModel::busy_seconds(double cycles) const {
    return cycles * static_cast<double>(spread_.on_an_sm) * sample_.mean_work / simulated_work_ / gpu_->clock_hz;
}

double LaunchModel::grid_seconds(const Setting& setting, const SmRun& run) const {
    const double busiest =
        setting.has_queues ? busy_seconds(std::max({run.arithmetic, run.l1, run.l2, run.dram, run.atomics})) : 0;
    double seconds = run.cycles / gpu_->clock_hz;
    if (spread_.on_an_sm > spread_.resident) {
        // Each further block adds what those did that ran on a full SM, after the first wave if there are more.
        const size_t last =
            simulated_.size() - std::min<size_t>(spread_.resident, simulated_.size() - spread_.resident);
        const size_t first = last >= 2 * size_t{spread_.resident} ? spread_.resident : 0;
        double residence = 0;
        double work = 0;
        for (size_t index = first; index < last; ++index) {
            residence += run.residences[index] - gpu_->block_swap_cycles;
            work += simulated_[index]->work;
        }
        const double blocks = static_cast<double>(spread_.on_an_sm);
        const double starts = setting.has_queues ? gpu_->block_start_seconds * spread_.sms() : 0;
        const double each = std::max(
            {(residence * sample_.mean_work / work + gpu_->block_swap_cycles) / spread_.resident / gpu_->clock_hz,
             busiest / blocks, starts});
        seconds += each * (blocks - static_cast<double>(simulated_.size()));
    }
    // The launch lasts as long as its longest block at least.
    if (spread_.on_an_sm > spread_.resident && heaviest_->longest_warp > 1.25 * sample_.blocks[0].longest_warp)
        seconds = std::max(seconds, simulate(setting, std::span(&heaviest_, 1)).cycles / gpu_->clock_hz);
    return std::max(seconds, busiest);
}

double LaunchModel::seconds_with(Remedy remedy) const {
    const Setting mended = setting(remedy, true);
    return gpu_->launch_seconds + grid_seconds(mended, simulate(mended, simulated_));
}

Estimate LaunchModel::estimate() const {
    const Setting real = setting(Remedy::none, true);
    const Setting unhindered = setting(Remedy::none, false);
    SmRun run = simulate(real, simulated_);
    const SmRun free_run = simulate(unhindered, simulated_);
    Estimate estimate{.gpu = gpu_,
                      .seconds = gpu_->launch_seconds + grid_seconds(real, run),
                      .limits = {gpu_->launch_seconds, gpu_->block_start_seconds * static_cast<double>(spread_.blocks),
                                 grid_seconds(unhindered, free_run), busy_seconds(run.dram), busy_seconds(run.l2),
                                 busy_seconds(run.l1), busy_seconds(run.arithmetic), busy_seconds(run.atomics)},
                      .occupancy = occupancy_,
                      .resident_warps = spread_.resident * bound_.launch().block_warps(),
                      .busy_sms = static_cast<u32>(std::min<u64>(spread_.blocks, occupancy_.multiprocessors)),
                      .lines = shares_of(run.lines),
                      .timeline = std::move(run.timeline),
                      .counts = count_work(code_, sample_, spread_.blocks),
                      .footprint_bytes = costs_.footprint_bytes,
                      .busiest_unit = run.busiest_unit,
                      .longest_wait = static_cast<Activity>(std::ranges::max_element(free_run.activities) -
                                                            free_run.activities.begin()),
                      .launch = bound_.launch()};
    estimate.limit = static_cast<Limit>(std::ranges::max_element(estimate.limits) - estimate.limits.begin());
    for (const Region& region : bound_.regions) estimate.region_names.push_back(region.name);

    return estimate;
}

}  // namespace warplens::model
