#include "model/sample/counts.h"

#include "model/sample/sample.h"

namespace warplens::model {
namespace {

using ByLine = std::map<int, double>;

int largest_line(const ByLine& amounts) {
    return amounts.empty() ? 0 : std::ranges::max_element(amounts, {}, &ByLine::value_type::second)->first;
}

class WorkCounter {
public:
    void add_visit(const BlockTrace& block, const WarpTrace& warp, const Visit& visit, const Passage& passage,
                   double weight) {
        counts_.operations += weight * visit.operations;
        counts_.float_operations += weight * visit.float_operations;
        counts_.double_operations += weight * visit.double_operations;
        add(counts_.lanes, idle_lanes_, visit.thinnest_line, weight * visit.instructions * warp.lanes,
            weight * visit.lane_instructions);
        for (const Step& step : passage.steps) {
            if (step.unit != Unit::none) counts_.instructions += weight;
            if (step.unit == Unit::fp64) doubles_[step.line] += weight;
            if (step.request != no_request)
                add_request(block, warp.requests[visit.first_request + step.request], step.line, weight);
        }
    }

    Counts finish(bool memory_holds_doubles) {
        counts_.sectors.line = largest_line(spare_sectors_);
        counts_.wavefronts.line = largest_line(conflicts_);
        counts_.lanes.line = largest_line(idle_lanes_);
        counts_.atomic_line = largest_line(updates_);
        counts_.double_line = memory_holds_doubles ? 0 : largest_line(doubles_);
        return counts_;
    }

private:
    static void add(Waste& waste, ByLine& lines, int line, double actual, double needed) {
        waste.actual += actual;
        waste.needed += needed;
        if (actual > needed && line > 0) lines[line] += actual - needed;
    }

    void add_request(const BlockTrace& block, const Request& request, int line, double weight) {
        double updates = request.retries;
        if (request.space == Space::shared) {
            counts_.shared_requests += weight;
            add(counts_.wavefronts, conflicts_, line, weight * request.wavefronts,
                weight * std::min(request.wavefronts, request.fewest_wavefronts));
        } else if (request.space == Space::global) {
            double sectors = 0;
            for (const LineUse& use : block.lines_of(request)) {
                sectors += std::popcount(use.sectors);
                updates += use.updates;
            }
            counts_.global_requests += weight;
            add(counts_.sectors, spare_sectors_, line, weight * sectors, weight * request.fewest_sectors);
        }
        counts_.atomic_updates += weight * updates;
        if (updates > 0) updates_[line] += weight * updates;
    }

    Counts counts_;
    ByLine spare_sectors_;
    ByLine conflicts_;
    ByLine idle_lanes_;
    ByLine updates_;
    ByLine doubles_;
};

}  // namespace

Counts count_work(const MachineCode& code, const Sample& sample, u64 blocks) {
    const double scale = static_cast<double>(blocks) / static_cast<double>(sample.blocks.size());
    WorkCounter counter;
    for (const BlockTrace& block : sample.blocks) {
        for (const WarpTrace& warp : block.warps) {
            for (const Visit& visit : warp.visits)
                counter.add_visit(block, warp, visit, code.passages[visit.passage], scale * visit.weight);
        }
    }
    return counter.finish(std::ranges::any_of(code.probed.code, [](const ptx::Instruction& it) {
        return it.is_access() && it.has("f64") && it.address().kind != ptx::Operand::Kind::storage;
    }));
}

}  // namespace warplens::model
