#include "analysis/values/reference_check.h"

#include <cmath>
#include <cstring>

#include "analysis/values/wrong_pattern.h"
#include "core/finding.h"

namespace warplens {

double tolerance_of(const LaunchSpec& spec, Scalar type) {
    if (spec.tolerance) return *spec.tolerance;
    if (type == Scalar::f32) return 1e-4;
    return type == Scalar::f64 ? 1e-9 : 0;
}

Comparison::Comparison(const Shape& shape, const Bytes& expected, double tolerance, double share_of_mean)
    : shape_(shape), tolerance_(tolerance) {
    const u64 values = shape.count * shape.channels;
    for (u64 index = 0; tolerance > 0 && index < values; ++index) {
        const double size = std::abs(number_at(shape.type, expected.data() + index * size_of(shape.type)));
        if (std::isfinite(size)) floor_ += share_of_mean * size / static_cast<double>(values);
    }
}

double Comparison::difference(const u8* got, const u8* wanted) const {
    if (std::memcmp(got, wanted, shape_.element_bytes()) == 0) return 0;
    if (tolerance_ == 0 && !is_float(shape_.type)) return HUGE_VAL;
    double largest = 0;
    for (u64 at = 0; at < shape_.element_bytes(); at += size_of(shape_.type)) {
        const double one = number_at(shape_.type, got + at);
        const double other = number_at(shape_.type, wanted + at);
        if (one == other || (std::isnan(one) && std::isnan(other))) continue;
        if (!std::isfinite(one) || !std::isfinite(other)) return HUGE_VAL;
        largest = std::max(largest, std::abs(one - other) / std::max(std::abs(other), floor_));
    }
    return largest;
}

Message report_wrong(RunResult& result, size_t buffer, const std::vector<u64>& wrong, const Bytes& expected) {
    const BoundLaunch& bound = result.bound();
    const Region& region = bound.buffer(buffer);
    const u64 size = region.shape.element_bytes();
    const auto writer_at = [&](u64 element) {
        return result.maps.has_owners ? writer_of(result.maps.write_record(buffer, element)) : std::nullopt;
    };
    // Those that are near enough stay the launch's, so that no right element is shown over another number.
    Bytes corrected(result.maps.values(buffer).as<u8>());
    for (const u64 element : wrong) {
        std::memcpy(corrected.data() + element * size, expected.data() + element * size, size);
        if (const std::optional<ThreadId> writer = writer_at(element))
            result.report.faulty_blocks.insert(bound.launch().block_of(*writer));
    }
    const u64 first = wrong.front();
    const std::optional<ThreadId> writer = writer_at(first);
    const Message pattern = pattern_of_wrong(result, buffer, wrong, expected);
    const Message message = tr("{} leaves {} in {}, where {} has {}.",
                               writer ? capitalised(thread_name(bound.launch(), *writer)) : tr("The launch"),
                               format_element(region.shape, result.maps.values(buffer).data() + first * size),
                               element_name(region, static_cast<i64>(first)),
                               bound.spec.own_reference ? Message(bound.spec.own_reference->name) : tr("the reference"),
                               format_element(region.shape, expected.data() + first * size));
    const bool says_pattern = !pattern.empty() && wrong.size() > 1 && !bound.spec.own_reference;
    result.report.findings.push_back(
        {.kind = FindingKind::wrong_result,
         .count = wrong.size(),
         .message =
             says_pattern ? tr("{} {} are wrong. {}", message, counted(wrong.size(), "element"), pattern) : message,
         .fix = tr("Mend any other finding first. Then select the element to see what went into it."),
         .culprits = writer ? std::vector<ThreadAtLine>{{*writer, 0}} : std::vector<ThreadAtLine>{},
         .region = bound.buffers[buffer],
         .element = static_cast<i64>(first)});
    result.report.expected_output = std::make_shared<const Bytes>(std::move(corrected));
    result.report.expected_buffer = buffer;
    result.report.wrong_elements = wrong;
    return pattern;
}

void compare_with_reference(RunResult& result, const Bytes& expected) {
    const BoundLaunch& bound = result.bound();
    const std::optional<size_t> buffer = bound.buffer_named(bound.spec.output);
    if (!buffer) return;
    const Shape& shape = bound.buffer(*buffer).shape;
    const Bytes& values = result.maps.values(*buffer);
    if (std::ranges::equal(values.as<u8>(), expected.as<u8>())) return;
    const Comparison comparison(shape, expected, tolerance_of(bound.spec, shape.type), 0.1);
    const BitSet& written = result.maps.used[*buffer].written;
    std::vector<u64> wrong;
    for (u64 element = 0; element < shape.count; ++element) {
        const u64 at = element * shape.element_bytes();
        const bool is_judged = bound.spec.sparse_output || (written.size() > 0 && written.contains(element));
        if (is_judged && !comparison.accepts(values.data() + at, expected.data() + at)) wrong.push_back(element);
    }
    if (!wrong.empty()) report_wrong(result, *buffer, wrong, expected);
}

}  // namespace warplens
