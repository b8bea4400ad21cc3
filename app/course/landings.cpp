#include "course/landings.h"

#include <numeric>
#include <queue>

#include "lab/recordings.h"
#include "model/words.h"

namespace warplens {
namespace {

/// Empty unless the buffers are as the lesson has them.
std::vector<Landing> read_notes(const Job& job, const std::function<const Bytes&(size_t)>& values) {
    const u64 blocks = job.launch().grid.count();
    std::array<const u8*, 3> notes{};
    size_t index = 0;
    for (const char* name : {"sm", "began", "ended"}) {
        const std::optional<size_t> buffer = job.buffer_named(name);
        if (!buffer || values(*buffer).size() != blocks * sizeof(i64)) return {};
        notes.at(index++) = values(*buffer).data();
    }
    const auto note = [&](size_t which, u64 block) {
        return static_cast<i64>(load_bits(notes.at(which) + block * sizeof(i64), sizeof(i64)));
    };
    i64 first = INT64_MAX;
    for (u64 block = 0; block < blocks; ++block) first = std::min(first, note(1, block));
    std::vector<Landing> landings;
    for (u64 block = 0; block < blocks; ++block) {
        const auto since = [&](size_t which) {
            return static_cast<double>(static_cast<u64>(note(which, block)) - static_cast<u64>(first)) / 1e3;
        };
        landings.push_back({static_cast<u32>(note(0, block)) % 1024, since(1), std::max(since(1), since(2))});
    }
    return landings;
}

void deal_out(Landings& landings) {
    using Place = std::pair<double, u32>;
    std::priority_queue<Place, std::vector<Place>, std::greater<>> free_from;
    for (u32 place = 0; place < std::max(landings.occupancy.blocks, 1U) * landings.multiprocessors; ++place)
        free_from.emplace(0, place);
    for (Landing& block : landings.blocks) {
        const auto [start, place] = free_from.top();
        free_from.pop();
        block = {place % landings.multiprocessors, start, start + block.end - block.start};
        free_from.emplace(block.end, place);
    }
}

void number_slots(Landings& landings) {
    std::vector<Landing*> by_start;
    by_start.reserve(landings.blocks.size());
    for (Landing& block : landings.blocks) by_start.push_back(&block);
    std::ranges::stable_sort(by_start, {}, &Landing::start);
    std::map<u32, std::vector<double>> busy_until;
    for (Landing* block : by_start) {
        std::vector<double>& slots = busy_until[block->sm];
        block->slot = static_cast<u32>(std::ranges::find_if(slots, [&](double end) { return end <= block->start; }) -
                                       slots.begin());
        slots.resize(std::max<size_t>(slots.size(), block->slot + 1));
        slots[block->slot] = block->end;
        landings.slots = std::max(landings.slots, block->slot + 1);
        landings.multiprocessors = std::max(landings.multiprocessors, block->sm + 1);
        landings.end = std::max(landings.end, block->end);
    }
}

}  // namespace

const gpu::Device& device_to_describe(const Engine& engine) {
    return engine.has_gpu() ? engine.device() : shipped_recordings().device;
}

std::optional<Landings> find_landings(Lab& lab, const Scene& scene, const std::stop_token& stop) {
    constexpr u32 few_registers = 32;
    Engine& engine = lab.engine();
    const gpu::Device& device = device_to_describe(engine);
    const auto prepared = engine.workshop().prepare(scene);
    const Job& job = prepared->job;
    if (job.refusal || device.multiprocessors == 0) return std::nullopt;
    const Checked checked = check(engine.workshop(), *prepared, {stop});
    Series series;
    const Timing timing = lab.time(scene, checked.verdict, {.kernel_only = true}, series, stop);
    Landings landings{.multiprocessors = device.multiprocessors, .is_real = timing.gpu.has_value()};
    landings.blocks = read_notes(job, [&](size_t buffer) -> const Bytes& {
        return timing.gpu ? series.expected[buffer] : checked.picture.planes[plane_index(buffer, Plane::values)];
    });
    if (landings.blocks.empty()) return std::nullopt;
    if (timing.gpu) {
        landings.occupancy = timing.gpu->occupancy;
        landings.origin = tr("Real SMs and times, on the {}", device.name);
    } else {
        landings.occupancy = gpu::occupancy_of(device, job.launch().block_threads(), few_registers, job.shared_bytes);
        landings.origin = tr("A model of an {}: {}", device.name, timing.no_gpu_time);
        deal_out(landings);
    }
    number_slots(landings);
    return landings;
}

}  // namespace warplens
