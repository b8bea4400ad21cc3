// Which launches a sweep is made of.
#include "lab/sweep.h"
#include "model/language.h"
#include "model/words.h"

namespace warplens {
namespace {

std::vector<Dim3> blocks_of(SweepKind kind) {
    if (kind == SweepKind::block)
        return {{8}, {16}, {32}, {48}, {64}, {96}, {128}, {192}, {256}, {384}, {512}, {768}, {1024}};
    std::vector<Dim3> blocks;
    for (u32 y = 1; y <= 32; y *= 2) {
        for (u32 x = 1; x <= 256; x *= 2) {
            if (x * y >= 16 && x * y <= 1024) blocks.push_back({x, y});
        }
    }
    return blocks;
}

/// A lesson's numbers say what size means for it.
class LessonSizes {
public:
    LessonSizes(const Setup& setup, Setup large) : setup_(setup), large_(std::move(large)) {
        for (const LessonNumber& number : setup.lesson->numbers) {
            if (number.large) names_.push_back(number.name);
        }
    }

    [[nodiscard]] u64 elements() const {
        u64 product = 1;
        for (const std::string& name : names_) product *= large_.numbers.at(name);
        return product;
    }

    [[nodiscard]] SweepPoint point(u64 x, u64 y, const std::function<void(Setup&)>& change) const {
        Setup timed = large_;
        SweepPoint point{.x = x, .y = y, .chosen = setup_};
        change(timed);
        change(point.chosen);
        point.scene = scene_of(timed);
        // Not a multiple of any block, so that the edges are tried.
        const i64 side = names_.size() == 1 ? 20'036 : 288;
        for (const std::string& name : names_) timed.numbers[name] = std::min(timed.numbers[name], side);
        timed.grid.x = std::min(timed.grid.x, 8U);
        point.probe = scene_of(timed);
        return point;
    }

    [[nodiscard]] std::vector<SweepPoint> sizes() const {
        std::vector<SweepPoint> points;
        const bool flat = names_.size() == 1;
        const i64 highest = std::ranges::find(setup_.lesson->numbers, names_[0], &LessonNumber::name)->highest;
        for (i64 side = flat ? 64 : 8; side <= highest; side *= flat ? 4 : 2) {
            points.push_back(point(flat ? side : side * side, 1, [&](Setup& setup) {
                for (const std::string& name : names_) setup.numbers[name] = side;
                setup.picture.reset();
                setup.fit = Fit::round_up;
                if (large_.fit == Fit::off) set_grid(setup, {std::min(launch_of(setup).grid.x, large_.grid.x)});
            }));
        }
        return points;
    }

private:
    const Setup& setup_;
    Setup large_;
    std::vector<std::string> names_;
};

/// The learner's own kernel has only its arguments to go by.
class OwnSizes {
public:
    OwnSizes(const Setup& setup, const Plan& plan) : setup_(pinned(setup, plan)), scene_(plan.scene) {
        for (const auto& [name, argument] : scene_.arguments) {
            const auto* buffer = std::get_if<BufferSpec>(&argument);
            if (buffer != nullptr && buffer->shape.count > largest_.count) largest_ = buffer->shape;
        }
    }

    [[nodiscard]] u64 elements() const { return largest_.count; }

    /// With as many threads as before, and as much dynamic shared memory for each.
    [[nodiscard]] SweepPoint with_block(u64 x, Dim3 block) const {
        Scene scene = scene_;
        Launch& launch = scene.launch;
        for (size_t axis = 0; axis < 3; ++axis)
            launch.grid[axis] = static_cast<u32>(divide_up(u64{launch.grid[axis]} * launch.block[axis], block[axis]));
        launch.shared_bytes =
            static_cast<u32>(divide_up(launch.shared_bytes * block.count(), std::max<u64>(launch.block.count(), 1)));
        launch.block = block;
        return point(x, block.y, scene);
    }

    [[nodiscard]] SweepPoint with_grid(u32 blocks) const {
        Scene scene = scene_;
        scene.launch.grid = {blocks};
        return point(blocks, 1, scene);
    }

    /// Buffers of the largest size grow, with the numbers that equal its count or its sides, and the grid.
    [[nodiscard]] std::vector<SweepPoint> sizes() const {
        const bool flat = largest_.columns == 0;
        const std::array<u64, 2> sides{flat ? largest_.count : largest_.columns, largest_.rows()};
        std::vector<SweepPoint> points;
        // Work may grow faster than the data, as in a matrix product, so two dimensions stop sooner.
        for (u64 side = flat ? 64 : 8; side <= (flat ? 1U << 24 : 2048); side *= flat ? 4 : 2) {
            Scene scene = scene_;
            const u64 count = flat ? side : side * side;
            bool told = false;
            for (auto& [name, argument] : scene.arguments) {
                if (auto* buffer = std::get_if<BufferSpec>(&argument)) {
                    if (buffer->shape.count != largest_.count) continue;
                    buffer->shape.count = count;
                    buffer->shape.columns = buffer->shape.columns == 0 ? 0 : side;
                    if (buffer->fill == Fill::list) *buffer = {.shape = buffer->shape, .fill = Fill::random};
                } else if (std::string& number = std::get<std::string>(argument);
                           number == std::to_string(largest_.count)) {
                    number = std::to_string(count);
                    told = true;
                } else if (!flat && (number == std::to_string(sides[0]) || number == std::to_string(sides[1]))) {
                    number = std::to_string(side);
                    told = true;
                }
            }
            if (!told)
                throw InputError(
                    tr("a sweep over n needs an argument that equals the size of the largest buffer, or its sides"));
            scale_grid(scene.launch, sides, side, count);
            points.push_back(point(count, 1, scene));
            points.back().probe =
                scene.launch.threads() > (1U << 16) && points.size() > 1 ? points[points.size() - 2].probe : scene;
        }
        return points;
    }

private:
    void scale_grid(Launch& launch, const std::array<u64, 2>& sides, u64 side, u64 count) const {
        const bool flat = launch.grid.rank() == 1 && launch.block.rank() == 1;
        for (size_t axis = 0; axis < (flat ? 1 : 2); ++axis) {
            const u64 each = divide_up(flat ? largest_.count : sides.at(axis),
                                       std::max<u64>(u64{launch.grid[axis]} * launch.block[axis], 1));
            launch.grid[axis] =
                static_cast<u32>(divide_up(flat ? count : side, std::max<u64>(each * launch.block[axis], 1)));
        }
    }

    [[nodiscard]] SweepPoint point(u64 x, u64 y, const Scene& scene) const {
        SweepPoint point{x, y, scene, scene, setup_};
        set_grid(point.chosen, scene.launch.grid);
        set_block(point.chosen, scene.launch.block);
        if (scene.launch.shared_bytes != scene_.launch.shared_bytes)
            point.chosen.shared_bytes = scene.launch.shared_bytes;
        for (const auto& [name, argument] : scene.arguments) {
            if (argument != scene_.arguments.at(name)) set_argument(point.chosen, name, argument);
        }
        return point;
    }

    Setup setup_;
    const Scene& scene_;
    Shape largest_;
};

/// From too few threads to fill any GPU, up to one for each element.
std::vector<u32> grids_for(u64 elements, u64 block_threads) {
    constexpr u64 most_passes = 16384;
    std::vector<u32> grids;
    for (u64 blocks = std::bit_ceil(elements / most_passes / block_threads);
         grids.empty() || blocks * block_threads < 2 * elements; blocks *= 2)
        grids.push_back(static_cast<u32>(blocks));
    return grids;
}

}  // namespace

std::vector<SweepKind> sweeps_for(const Setup& setup, const Plan& plan) {
    const Launch& launch = plan.scene.launch;
    const size_t axes =
        std::max<size_t>({setup.code().covers.size(), plan.dimensions, launch.block.rank(), launch.grid.rank()});
    if (axes > 2 || setup.code().varies) return {};
    if (axes == 2) return {SweepKind::shape, SweepKind::size};
    const bool loops = plan.scene.code.text.find("gridDim") != std::string::npos;
    if (loops) return {SweepKind::grid, SweepKind::block, SweepKind::size};
    return {SweepKind::block, SweepKind::size};
}

std::vector<Dim3> recorded_blocks(const Setup& setup) {
    const Dim3 opening = open_variant(setup.lesson, setup.variant).block;
    const Dim3 usual = setup.code().covers.size() == 2 ? Dim3{32, 8} : Dim3{256};
    return opening == usual ? std::vector{usual} : std::vector{usual, opening};
}

Sweep plan_sweep(const Setup& setup, const Plan& plan, SweepKind kind, CacheState cache) {
    std::vector<std::string> suited;
    for (const SweepKind other : sweeps_for(setup, plan))
        suited.emplace_back(sweep_names.at(static_cast<size_t>(other)));
    if (std::ranges::count(suited, sweep_names.at(static_cast<size_t>(kind))) == 0) {
        throw InputError(
            suited.empty()
                ? tr("sweeps are for launches of one or two dimensions whose results do not depend on the hardware")
                : tr("the sweeps that suit this kernel are {}", listed(suited)));
    }
    const Dim3 block = plan.scene.launch.block;
    if (const auto refusal = refusal_of({{}, block}, 0)) throw InputError(refusal->reason);
    Sweep sweep{.kind = kind, .request = {plan.cpu_loop, cache, kind != SweepKind::size}};
    const std::optional<Setup> large = filling_the_gpu(setup);
    const std::optional<LessonSizes> lesson =
        large ? std::optional<LessonSizes>(std::in_place, setup, *large) : std::nullopt;
    const OwnSizes own(setup, plan);
    const u64 elements = lesson ? lesson->elements() : own.elements();
    if (kind == SweepKind::size) {
        sweep.points = lesson ? lesson->sizes() : own.sizes();
    } else if (kind == SweepKind::grid) {
        for (const u32 blocks : grids_for(elements, block.count()))
            sweep.points.push_back(lesson ? lesson->point(blocks, 1, [&](Setup& it) { set_grid(it, {blocks}); })
                                          : own.with_grid(blocks));
    } else {
        for (const Dim3 tried : blocks_of(kind))
            sweep.points.push_back(lesson ? lesson->point(tried.x, tried.y, [&](Setup& it) { set_block(it, tried); })
                                          : own.with_block(tried.x, tried));
    }
    if (!lesson && kind != SweepKind::size) sweep.first = plan.scene;
    std::vector<std::string> fixed{plan.scene.code.file_name};
    if (kind != SweepKind::size) fixed.push_back(counted(elements, "element"));
    if (kind == SweepKind::size || kind == SweepKind::grid) fixed.push_back(block_words(block));
    sweep.title = joined(fixed, " · ");
    return sweep;
}

}  // namespace warplens
