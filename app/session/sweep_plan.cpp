#include "session/sweep_plan.h"

namespace warplens {
namespace {

struct PlannedPoint {
    SweepPoint timed;
    Document chosen;
};

/// Whether the lesson's kernels are written for square blocks of a side that they know.
bool has_block_side(const Document& document) {
    return document.lesson() && std::ranges::any_of(document.lesson()->numbers, &LessonNumber::is_block_side);
}

std::vector<Dim3> blocks_of(SweepKind kind, const Document& document) {
    if (has_block_side(document)) return {{4, 4}, {8, 8}, {16, 16}, {32, 32}};
    if (kind == SweepKind::block)
        return {{8}, {16}, {32}, {48}, {64}, {96}, {128}, {192}, {256}, {384}, {512}, {768}, {1024}};
    std::vector<Dim3> blocks;
    for (u32 y = 1; y <= 32; y *= 2) {
        for (u32 x = 1; x <= 256; x *= 2) {
            if (x * y >= 16 && x * y <= max_block_threads) blocks.push_back({x, y});
        }
    }
    return blocks;
}

/// A lesson's numbers say what size means for it.
class LessonSizes {
public:
    LessonSizes(const Document& document, Document large) : document_(document), large_(std::move(large)) {
        for (const LessonNumber& number : document.lesson()->numbers) {
            if (number.large) names_.push_back(number.name);
        }
    }

    [[nodiscard]] u64 elements() const {
        u64 product = 1;
        for (const std::string& name : names_) product *= large_.numbers.at(name);
        return is_square() ? product * product : product;
    }

    [[nodiscard]] PlannedPoint point(u64 x, u64 y, const std::function<void(Document&)>& change) const {
        Document timed = large_;
        PlannedPoint point{{x, y}, document_};
        change(timed);
        change(point.chosen);
        point.timed.spec = spec_of(timed);
        // Not a multiple of any block, so that the edges are tried.
        const i64 side = is_flat() ? 20'036 : 288;
        for (const std::string& name : names_) timed.numbers[name] = std::min(timed.numbers[name], side);
        timed.grid.x = std::min(timed.grid.x, 8U);
        point.timed.probe = spec_of(timed);
        return point;
    }

    [[nodiscard]] std::vector<PlannedPoint> sizes() const {
        std::vector<PlannedPoint> points;
        const i64 highest = document_.lesson()->number_named(names_[0])->highest;
        i64 smallest = is_flat() ? 64 : 8;
        if (is_square()) smallest = std::max<i64>(highest / 64, 1);
        for (i64 side = smallest; side <= highest; side *= names_.size() == 1 ? 4 : 2) {
            points.push_back(point(is_flat() ? side : side * side, 1, [&](Document& document) {
                for (const std::string& name : names_) document.numbers[name] = side;
                document.picture.reset();
                document.fit = Fit::round_up;
                if (large_.fit == Fit::off) set_grid(document, {std::min(launch_of(document).grid.x, large_.grid.x)});
            }));
        }
        return points;
    }

private:
    /// One number is an array's length.
    [[nodiscard]] bool is_flat() const {
        const Lesson& lesson = *document_.lesson();
        const auto is_matrix = [&](const LessonBuffer& buffer) {
            return std::ranges::count(buffer.size, names_[0]) == 2;
        };
        return names_.size() == 1 && lesson.variants.front().covers.size() < 2 &&
               std::ranges::none_of(lesson.buffers, is_matrix);
    }
    /// One number is both sides of a matrix.
    [[nodiscard]] bool is_square() const { return names_.size() == 1 && !is_flat(); }

    const Document& document_;
    Document large_;
    std::vector<std::string> names_;
};

/// The learner's own kernel has only its arguments to go by.
class OwnSizes {
public:
    OwnSizes(const Document& document, const ResolvedLaunch& resolved)
        : document_(pinned(document, resolved)), spec_(resolved.spec) {
        for (const auto& [name, argument] : spec_.arguments) {
            const auto* buffer = std::get_if<BufferSpec>(&argument);
            if (buffer != nullptr && buffer->shape.count > largest_.count) largest_ = buffer->shape;
        }
    }

    [[nodiscard]] u64 elements() const { return largest_.count; }

    /// With as many threads as before, and as much dynamic shared memory for each.
    [[nodiscard]] PlannedPoint with_block(u64 x, Dim3 block) const {
        LaunchSpec spec = spec_;
        LaunchConfig& launch = spec.launch;
        for (size_t axis = 0; axis < 3; ++axis)
            launch.grid[axis] = static_cast<u32>(divide_up(u64{launch.grid[axis]} * launch.block[axis], block[axis]));
        launch.shared_bytes =
            static_cast<u32>(divide_up(launch.shared_bytes * block.count(), std::max<u64>(launch.block.count(), 1)));
        launch.block = block;
        return point(x, block.y, spec);
    }

    [[nodiscard]] PlannedPoint with_grid(u32 blocks) const {
        LaunchSpec spec = spec_;
        spec.launch.grid = {blocks};
        return point(blocks, 1, spec);
    }

    /// Buffers of the largest size grow, with the numbers that equal its count or its sides, and the grid.
    [[nodiscard]] std::vector<PlannedPoint> sizes() const {
        const bool flat = largest_.columns == 0;
        const std::array<u64, 2> sides{flat ? largest_.count : largest_.columns, largest_.rows()};
        std::vector<PlannedPoint> points;
        // Work may grow faster than the data, as in a matrix product, so two dimensions stop sooner.
        for (u64 side = flat ? 64 : 8; side <= (flat ? 1U << 24 : 2048); side *= flat ? 4 : 2) {
            LaunchSpec spec = spec_;
            const u64 count = flat ? side : side * side;
            bool told = false;
            for (auto& [name, argument] : spec.arguments) {
                if (auto* buffer = std::get_if<BufferSpec>(&argument)) {
                    if (buffer->shape.count != largest_.count) continue;
                    buffer->shape.count = count;
                    buffer->shape.columns = buffer->shape.columns == 0 ? 0 : side;
                    if (buffer->fill == Fill::list) {
                        buffer->fill = Fill::random;
                        buffer->list.clear();
                    }
                } else if (std::holds_alternative<PointerInto>(argument)) {
                    continue;
                } else if (auto& number = std::get<std::string>(argument); number == std::to_string(largest_.count)) {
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
            scale_grid(spec.launch, sides, side, count);
            points.push_back(point(count, 1, spec));
            // A large size is checked through the last small one.
            if (spec.launch.threads() > (1U << 16) && points.size() > 1)
                points.back().timed.probe = points[points.size() - 2].timed.probe;
        }
        return points;
    }

private:
    void scale_grid(LaunchConfig& launch, const std::array<u64, 2>& sides, u64 side, u64 count) const {
        const bool flat = launch.grid.rank() == 1 && launch.block.rank() == 1;
        for (size_t axis = 0; axis < (flat ? 1 : 2); ++axis) {
            const u64 each = divide_up(flat ? largest_.count : sides.at(axis),
                                       std::max<u64>(u64{launch.grid[axis]} * launch.block[axis], 1));
            launch.grid[axis] =
                static_cast<u32>(divide_up(flat ? count : side, std::max<u64>(each * launch.block[axis], 1)));
        }
    }

    [[nodiscard]] PlannedPoint point(u64 x, u64 y, const LaunchSpec& spec) const {
        PlannedPoint point{{x, y, spec, spec}, document_};
        set_grid(point.chosen, spec.launch.grid);
        set_block(point.chosen, spec.launch.block);
        if (spec.launch.shared_bytes != spec_.launch.shared_bytes) point.chosen.shared_bytes = spec.launch.shared_bytes;
        for (const auto& [name, argument] : spec.arguments) {
            if (argument != spec_.arguments.at(name)) set_argument(point.chosen, name, argument);
        }
        return point;
    }

    Document document_;
    const LaunchSpec& spec_;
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

std::vector<SweepKind> sweeps_for(const Document& document, const ResolvedLaunch& resolved) {
    const LaunchConfig& launch = resolved.spec.launch;
    const size_t axes =
        std::max<size_t>({document.covers().size(), resolved.dimensions, launch.block.rank(), launch.grid.rank()});
    if (axes > 2 || document.opened || (!document.is_users() && document.variant()->varies)) return {};
    if (has_block_side(document) && document.variant()->overrides.block) return {SweepKind::size};
    if (axes == 2) return {SweepKind::shape, SweepKind::size};
    const bool loops = resolved.spec.code.text.find("gridDim") != std::string::npos;
    if (loops) return {SweepKind::grid, SweepKind::block, SweepKind::size};
    return {SweepKind::block, SweepKind::size};
}

std::vector<Dim3> recorded_blocks(const Document& document) {
    const Dim3 opening = opening_sliders(*document.lesson(), *document.variant()).block;
    const Dim3 plane = has_block_side(document) ? Dim3{16, 16} : Dim3{32, 8};
    const Dim3 usual = document.covers().size() == 2 ? plane : Dim3{256};
    return opening == usual ? std::vector{usual} : std::vector{usual, opening};
}

namespace {

/// `large` is a lesson's document at the size to sweep at.
SweepPlan plan_at(const Document& document, const std::optional<Document>& large, const ResolvedLaunch& resolved,
                  SweepKind kind, CacheState cache) {
    std::vector<std::string> suited;
    for (const SweepKind other : sweeps_for(document, resolved)) suited.emplace_back(name_in(sweep_names, other));
    if (std::ranges::count(suited, name_in(sweep_names, kind)) == 0) {
        throw InputError(
            suited.empty()
                ? tr("sweeps are for launches of one or two dimensions whose results do not depend on the hardware")
                : tr("the sweeps that suit this kernel are {}", listed(suited)));
    }
    const Dim3 block = resolved.spec.launch.block;
    if (const auto refusal = refusal_of({{}, block}, 0)) throw InputError(refusal->reason);
    Sweep sweep{.kind = kind, .request = {resolved.cpu_loop, cache, kind != SweepKind::size, document.hardware.gpu}};
    const std::optional<LessonSizes> lesson =
        large ? std::optional<LessonSizes>(std::in_place, document, *large) : std::nullopt;
    const OwnSizes own(document, resolved);
    const u64 elements = lesson ? lesson->elements() : own.elements();
    std::vector<PlannedPoint> points;
    if (kind == SweepKind::size) {
        points = lesson ? lesson->sizes() : own.sizes();
    } else if (kind == SweepKind::grid) {
        for (const u32 blocks : grids_for(elements, block.count()))
            points.push_back(lesson ? lesson->point(blocks, 1, [&](Document& it) { set_grid(it, {blocks}); })
                                    : own.with_grid(blocks));
    } else {
        for (const Dim3 tried : blocks_of(kind, document))
            points.push_back(lesson ? lesson->point(tried.x, tried.y, [&](Document& it) { set_block(it, tried); })
                                    : own.with_block(tried.x, tried));
    }
    if (!lesson && kind != SweepKind::size) sweep.first = resolved.spec;
    sweep.title = resolved.spec.code.file_name;
    if (kind != SweepKind::size) sweep.title += " · " + counted(elements, "element");
    if (kind == SweepKind::size || kind == SweepKind::grid) sweep.title += " · " + block_words(block);

    SweepPlan plan{std::move(sweep)};
    for (PlannedPoint& point : points) {
        plan.sweep.points.push_back(std::move(point.timed));
        plan.documents.push_back(std::move(point.chosen));
    }
    return plan;
}

}  // namespace

SweepPlan plan_sweep(const Document& document, const ResolvedLaunch& resolved, SweepKind kind, CacheState cache) {
    return plan_at(document, filling_the_gpu(document), resolved, kind, cache);
}

SweepPlan plan_alternatives(const Document& document, const Document& timed, const ResolvedLaunch& resolved,
                            SweepKind kind, CacheState cache) {
    SweepPlan plan =
        plan_at(document, filling_the_gpu(document) ? std::optional(timed) : std::nullopt, resolved, kind, cache);
    plan.sweep.only_estimates = true;
    return plan;
}

}  // namespace warplens
