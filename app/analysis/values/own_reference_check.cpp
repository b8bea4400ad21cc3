#include "analysis/values/own_reference_check.h"

#include <cmath>
#include <cstring>
#include <limits>
#include <ranges>

#include "analysis/values/reference_check.h"
#include "analysis/values/wrong_pattern.h"
#include "compiler/kernel_cache.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// One array, among the buffers of the launch and among those of its reference.
struct Twins {
    size_t own = 0;
    size_t other = 0;
};

bool holds_whole_numbers(Scalar type, std::span<const u8> values) {
    const double exact_below = type == Scalar::f32 ? 0x1p24 : 0x1p53;
    for (size_t at = 0; is_float(type) && at < values.size(); at += size_of(type)) {
        const double value = number_at(type, &values[at]);
        if (value != std::floor(value) || std::abs(value) >= exact_below) return false;
    }
    return true;
}

bool makes_integers_of_floats(const ptx::Kernel& kernel) {
    return std::ranges::any_of(kernel.code, [](const ptx::Instruction& it) {
        return it.opcode == "cvt" && it.types().size() == 2 && !is_float(it.types()[0]) && is_float(it.types()[1]);
    });
}

/// How a reduction's partial results make its total.
enum class Combination : u8 { sum, maximum, minimum };

double combined(Combination how, const Shape& shape, const Bytes& values, const BitSet& elements) {
    std::optional<double> total;
    elements.for_runs([&](u64 first, u64 end) {
        for (u64 element = first; element < end; ++element) {
            const double value = number_at(shape.type, values.data() + element * shape.element_bytes());
            if (how == Combination::sum || !total) {
                total = total.value_or(0) + value;
            } else {
                total = how == Combination::maximum ? std::max(*total, value) : std::min(*total, value);
            }
        }
    });
    return total.value_or(0);
}

class OwnComparison {
public:
    OwnComparison(RunResult& result, const RunResult& reference, const PreciseValues& precise)
        : result_(result),
          reference_(reference),
          precise_(precise),
          bound_(result.bound()),
          name_(bound_.spec.own_reference.value().name) {}

    Message run() {
        const std::optional<size_t> returns_into = bound_.spec.own_reference.value().returns_into;
        const auto returned = std::ranges::find(bound_.parameters, returns_into, &Parameter::position);
        for (size_t own = 0; own < bound_.buffers.size(); ++own) {
            const std::optional<size_t> other = twin_of(bound_.buffer(own));
            // A function that returns its result may use its input as scratch space.
            const bool is_result = returned == bound_.parameters.end() || returned->buffer == bound_.buffers[own];
            if (!other || !is_result || reference_.maps.totals[*other].writes == 0) continue;
            const Twins twins{own, *other};
            const Message fault = has_partial_results(twins) ? compare_totals(twins) : compare_elements(twins);
            if (!fault.empty()) return fault;
        }
        if (compared_ == 0) return {};
        if (largest_ == 0)
            return tr_count(compared_, "The result is the same as that of {1}.",
                            "All {} elements are the same as those of {}.", name_);
        if (rounded_by_one_)
            return tr("The kernel is right: it differs from {} only by rounding, by 1 in {}.", name_,
                      counted(*rounded_by_one_, "element"));
        return tr("The kernel is right: it differs from {} only by rounding, by at most {:.1e} of a value.", name_,
                  largest_);
    }

private:
    [[nodiscard]] std::optional<size_t> twin_of(const Region& region) const {
        const BoundLaunch& other = reference_.bound();
        const std::optional<size_t> variable = other.buffer_named(region.name);
        if (variable && !other.buffer(*variable).symbol.empty()) return variable;
        return region.symbol.empty() ? other.buffer_of(other.allocation_at(region.address)) : std::nullopt;
    }

    /// Whether the launch leaves a result for each block, or each warp, and the reference fewer or more.
    [[nodiscard]] bool has_partial_results(Twins twins) const {
        const u64 own = result_.maps.totals[twins.own].written;
        const u64 other = reference_.maps.totals[twins.other].written;
        const u64 blocks = bound_.launch().grid.count();
        const bool is_total = other == 1 && reference_.maps.used[twins.other].written.contains(0);
        const bool is_by_block = own == blocks && other == reference_.bound().launch().grid.count();
        return own > 0 && own != other && bound_.buffer(twins.own).shape.channels == 1 && (is_total || is_by_block) &&
               (own == blocks || own == blocks * bound_.launch().block_warps() ||
                bound_.spec.own_reference.value().returns_into);
    }

    /// Sums and products of whole numbers are not rounded at all, so there one missing term shows in any total.
    [[nodiscard]] double tolerance_for(Twins twins) const {
        const Scalar type = bound_.buffer(twins.own).shape.type;
        const auto is_exact = [&](size_t buffer) {
            const Region& region = bound_.buffer(buffer);
            return result_.maps.totals[buffer].reads == 0 || !region.contents ||
                   holds_whole_numbers(region.shape.type, region.contents->as<u8>());
        };
        if (!is_float(type) || (holds_whole_numbers(type, result_.maps.values(twins.own).as<u8>()) &&
                                holds_whole_numbers(type, reference_.maps.values(twins.other).as<u8>()) &&
                                std::ranges::all_of(std::views::iota(size_t{0}, bound_.buffers.size()), is_exact)))
            return 0;
        // A sum in memory, as by atomicAdd, is rounded at each update.
        const auto updates = [](const BufferTotals& totals) {
            return static_cast<double>(totals.writes) / static_cast<double>(std::max(totals.written, 1ULL));
        };
        const double most_updates =
            std::max(updates(result_.maps.totals[twins.own]), updates(reference_.maps.totals[twins.other]));
        return type == Scalar::f64
                   ? 1e-9
                   : std::max(1e-5, 2 * std::numeric_limits<float>::epsilon() * std::sqrt(most_updates));
    }

    Message compare_totals(Twins twins) {
        const Region& region = bound_.buffer(twins.own);
        const BitSet& parts = result_.maps.used[twins.own].written;
        const BitSet& others = reference_.maps.used[twins.other].written;
        const double tolerance = tolerance_for(twins);
        const auto totals = [&](Combination how, const Bytes& own, const Bytes& other) {
            const auto in_type = [&](double total) {
                return is_float(region.shape.type) ? total
                                                   : to_double(region.shape.type, bits_of(region.shape.type, total));
            };
            return std::pair(in_type(combined(how, region.shape, own, parts)),
                             in_type(combined(how, region.shape, other, others)));
        };
        const auto difference = [](std::pair<double, double> both) {
            return both.first == both.second ? 0 : std::abs(both.first / both.second - 1);
        };
        const auto as_run = [&](Combination how) {
            return totals(how, result_.maps.values(twins.own), reference_.maps.values(twins.other));
        };
        const std::string name = lower_case(name_);
        Combination how = name.find("max") != std::string::npos ? Combination::maximum : Combination::sum;
        if (name.find("min") != std::string::npos) how = Combination::minimum;
        for (const Combination other : {Combination::maximum, Combination::minimum}) {
            if (as_run(other).first != 0 && difference(as_run(other)) == 0) how = other;
        }
        const auto [got, wanted] = as_run(how);
        ++compared_;
        largest_ = std::max(largest_, difference({got, wanted}));
        if (difference({got, wanted}) <= tolerance) return {};
        if (tolerance > 0 && difference(totals(how, precise_(bound_, twins.own),
                                               precise_(reference_.bound(), twins.other))) <= tolerance)
            return {};
        const Message results = tr("{} in {}", counted(parts.count(), "partial result"), region.name);
        const Message words = how == Combination::sum
                                  ? tr("The {} add up to {:.8g}, where {} gives {:.8g}.", results, got, name_, wanted)
                                  : tr("The {} come to {:.8g}, where {} gives {:.8g}.", results, got, name_, wanted);
        const u64 first = parts.find(0, true);
        Finding finding{.kind = FindingKind::wrong_result,
                        .message = words,
                        .fix = tr("Select a partial result to see which inputs went into it."),
                        .region = bound_.buffers[twins.own],
                        .element = static_cast<i64>(first)};
        if (const auto writer =
                result_.maps.has_owners ? writer_of(result_.maps.write_record(twins.own, first)) : std::nullopt)
            finding.culprits = {{*writer, 0}};
        result_.report.findings.push_back(finding);
        return words;
    }

    /// Whether a few small integers, made from floats, have fallen to the other side of a whole number.
    [[nodiscard]] bool are_rounded_by_one(Twins twins, const std::vector<u64>& wrong, u64 judged) const {
        constexpr u64 one_in = 20;
        const Shape& shape = bound_.buffer(twins.own).shape;
        if (size_of(shape.type) > 2 || wrong.size() * one_in > judged || !makes_integers_of_floats(bound_.kernel->flat))
            return false;
        return std::ranges::all_of(wrong, [&](u64 element) {
            bool is_near = true;
            for (u64 at = element * shape.element_bytes(); at < (element + 1) * shape.element_bytes();
                 at += size_of(shape.type))
                is_near &= std::abs(number_at(shape.type, result_.maps.values(twins.own).data() + at) -
                                    number_at(shape.type, reference_.maps.values(twins.other).data() + at)) <= 1;
            return is_near;
        });
    }

    Message compare_elements(Twins twins) {
        const Shape& shape = bound_.buffer(twins.own).shape;
        const u64 size = shape.element_bytes();
        const Bytes& values = result_.maps.values(twins.own);
        const Bytes& expected = reference_.maps.values(twins.other);
        // A reference that updates an array means what it leaves alone too. One that only fills it does not.
        const bool means_all = reference_.maps.totals[twins.other].reads > 0 && bound_.buffer(twins.own).contents;
        const BitSet& meant = reference_.maps.used[twins.other].written;
        const u64 judged = means_all ? shape.count : meant.count();
        compared_ += judged;
        if (std::ranges::equal(values.as<u8>(), expected.as<u8>())) return {};
        const double tolerance = tolerance_for(twins);
        const Comparison comparison(shape, expected, tolerance, 1);
        std::vector<u64> wrong;
        for (u64 element = 0; element < shape.count; ++element) {
            if (!means_all && !meant.contains(element)) continue;
            const double difference =
                comparison.difference(values.data() + element * size, expected.data() + element * size);
            largest_ = std::max(largest_, difference);
            if (difference > tolerance) wrong.push_back(element);
        }
        // A long sum in floats loses more than the tolerance, and most often it is the reference that does.
        constexpr double beyond_rounding = 0.9;
        if (!wrong.empty() && tolerance > 0 && shape.type == Scalar::f32 && largest_ < beyond_rounding) {
            const Bytes own = precise_(bound_, twins.own);
            const Bytes other = precise_(reference_.bound(), twins.other);
            std::erase_if(wrong, [&](u64 element) {
                return comparison.accepts(own.data() + element * size, other.data() + element * size);
            });
        }
        if (wrong.empty()) return {};
        if (are_rounded_by_one(twins, wrong, judged) && place_of_wrong(result_, twins.own, wrong).empty()) {
            rounded_by_one_ = wrong.size();
            return {};
        }
        const Message pattern = report_wrong(result_, twins.own, wrong, expected);
        if (judged == 1) return result_.report.findings.back().message;
        return tr_count(wrong.size(), "{} of {} differs from {}.", "{} of {} differ from {}.",
                        counted(judged, is_image(shape) ? "pixel" : "element"), name_) +
               (pattern.empty() ? "" : " ") + pattern;
    }

    RunResult& result_;
    const RunResult& reference_;
    const PreciseValues& precise_;
    const BoundLaunch& bound_;
    std::string name_;
    u64 compared_ = 0;
    double largest_ = 0;  ///< Of the differences, as a share.
    std::optional<u64> rounded_by_one_;
};

}  // namespace

void compare_with_own_reference(RunResult& result, const RunResult& reference, const PreciseValues& precise) {
    result.report.comparison = OwnComparison(result, reference, precise).run();
    result.report.is_compared = !result.report.comparison.empty();
}

}  // namespace warplens
