#include "analysis/checks/reference_check.h"

#include <cmath>
#include "core/finding.h"

namespace warplens {
namespace {

/// Tells whether an element is near enough to the reference's.
class Comparison {
public:
    Comparison(const Shape& shape, const Bytes& expected, double tolerance) : shape_(shape), tolerance_(tolerance) {
        const u64 values = shape.count * shape.channels;
        for (u64 index = 0; tolerance > 0 && index < values; ++index) {
            const double size = std::abs(value_at(expected.data(), index));
            if (std::isfinite(size)) floor_ += share_of_mean * size / static_cast<double>(values);
        }
    }

    [[nodiscard]] bool accepts(const u8* got, const u8* wanted) const {
        if (std::memcmp(got, wanted, shape_.element_bytes()) == 0) return true;
        if (tolerance_ == 0 && !is_float(shape_.type)) return false;
        for (u64 channel = 0; channel < shape_.channels; ++channel) {
            const double one = value_at(got, channel);
            const double other = value_at(wanted, channel);
            const bool is_near =
                std::isfinite(other) && std::abs(one - other) <= tolerance_ * std::max(std::abs(other), floor_);
            if (!is_near && one != other && !(std::isnan(one) && std::isnan(other))) return false;
        }
        return true;
    }

private:
    /// A sum whose terms cancel is small, but its error is not. So no value counts as smaller than this.
    static constexpr double share_of_mean = 0.1;

    [[nodiscard]] double value_at(const u8* values, u64 index) const {
        return number_at(shape_.type, values + index * size_of(shape_.type));
    }

    Shape shape_;
    double tolerance_;
    double floor_ = 0;
};

}  // namespace

double tolerance_of(const LaunchSpec& spec, Scalar type) {
    if (spec.tolerance) return *spec.tolerance;
    if (type == Scalar::f32) return 1e-4;
    return type == Scalar::f64 ? 1e-9 : 0;
}

void compare_with_reference(RunResult& result, Bytes expected) {
    const BoundLaunch& bound = result.bound();
    const AccessMaps& maps = result.maps;
    const std::optional<size_t> buffer = bound.buffer_named(bound.spec.output);
    if (!buffer) return;
    const Region& region = bound.buffer(*buffer);
    const Bytes& values = maps.values(*buffer);
    const u64 size = region.shape.element_bytes();
    if (std::ranges::equal(values.as<u8>(), expected.as<u8>())) return;
    const Comparison comparison(region.shape, expected, tolerance_of(bound.spec, region.shape.type));
    const BitSet& written = maps.used[*buffer].written;
    std::optional<Finding> finding;
    for (u64 element = 0; element < region.shape.count; ++element) {
        const u8* got = values.data() + element * size;
        u8* const wanted = expected.data() + element * size;
        const bool is_written = written.size() > 0 && written.contains(element);
        if (!is_written && !bound.spec.sparse_output) continue;
        if (comparison.accepts(got, wanted)) {
            // The picture marks every element whose bits differ.
            std::memcpy(wanted, got, size);
            continue;
        }
        const std::optional<ThreadId> writer =
            maps.has_owners ? writer_of(maps.write_record(*buffer, element)) : std::nullopt;
        if (writer) result.report.faulty_blocks.insert(bound.launch().block_of(*writer));
        if (finding) {
            ++finding->count;
            continue;
        }
        const auto index = static_cast<i64>(element);
        finding = {.kind = FindingKind::wrong_result,
                   .message = tr("{} leaves {} in {}, where the reference has {}.",
                                 writer ? capitalised(thread_name(bound.launch(), *writer)) : tr("The launch"),
                                 format_element(region.shape, got), element_name(region, index),
                                 format_element(region.shape, wanted)),
                   .fix = tr("Mend any other finding first. Then select the element to see what went into it."),
                   .culprits = writer ? std::vector<ThreadAtLine>{{*writer, 0}} : std::vector<ThreadAtLine>{},
                   .region = bound.buffers[*buffer],
                   .element = index};
    }
    if (!finding) return;
    result.report.findings.push_back(*finding);
    result.report.expected_output = std::make_shared<const Bytes>(std::move(expected));
}

}  // namespace warplens
