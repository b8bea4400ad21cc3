// The plain C++ twins of the lessons' kernels, which a lesson names with its `cpu_loop` key. Each reads that lesson's
// own parameters by name. This file is compiled into warplens.
#include <algorithm>

#include "platform/wide.h"
#include "timing/cpu/cpu_loops.h"

namespace warplens {

namespace {

i64 number(const BoundLaunch& bound, const std::string& name) {
    const auto parameter = std::ranges::find(bound.parameters, name, &Parameter::name);
    return parameter == bound.parameters.end()
               ? 0
               : sign_extend(load_bits(bound.regions[parameter->storage].contents->data(), 4), 4);
}

/// Null unless the buffer is there with that many bytes, and with contents if it `is_read`.
const Region* buffer(const BoundLaunch& bound, std::string_view name, i64 bytes, bool is_read) {
    const std::optional<size_t> index = bound.buffer_named(name);
    const bool fits = index && bytes >= 0 && std::cmp_greater_equal(bound.buffer(*index).shape.bytes(), bytes);
    return fits && (!is_read || bound.buffer(*index).contents) ? &bound.buffer(*index) : nullptr;
}

// Sums are unsigned so that they wrap, as they do on the GPU.
WARPLENS_WIDE void add_elements(const u32* a, const u32* b, u32* c, i64 first, i64 end) {
    for (i64 i = first; i < end; ++i) c[i] = a[i] + b[i];
}

WARPLENS_WIDE void double_elements(u32* data, i64 first, i64 end) {
    for (i64 i = first; i < end; ++i) data[i] *= 2;
}

WARPLENS_WIDE void brighten_pixels(u8* bytes, bool has_alpha, u8 amount, i64 first, i64 end) {
    const auto lift = [](u8 value, u8 by) {
        return static_cast<u8>(value + std::min<u8>(by, static_cast<u8>(~value)));
    };
    if (!has_alpha) {
        for (i64 i = first; i < end; ++i) bytes[i] = lift(bytes[i], amount);
        return;
    }
    const std::array<u8, 4> amounts{amount, amount, amount, 0};
    for (i64 i = first; i < end; ++i) {
        for (i64 channel = 0; channel < 4; ++channel)
            bytes[4 * i + channel] = lift(bytes[4 * i + channel], amounts[channel]);
    }
}

// A CPU slides the window along: one element enters and one leaves.
void sum_windows(const u32* in, u32* out, i64 n, i64 radius, i64 first, i64 end) {
    u32 sum = 0;
    for (i64 i = std::max<i64>(first - radius - 1, 0); i < std::min(first + radius, n); ++i) sum += in[i];
    for (i64 i = first; i < end; ++i) {
        sum += (i + radius < n ? in[i + radius] : 0) - (i > radius ? in[i - radius - 1] : 0);
        out[i] = sum;
    }
}

const u32* words_of(const Region* input) {
    return input->contents->as<u32>().data();
}

CpuLoop add(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const Region* a = buffer(bound, "a", 4 * n, true);
    const Region* b = buffer(bound, "b", 4 * n, true);
    if (a == nullptr || b == nullptr) return {};
    const auto run = [=](u8* c, i64 first, i64 end) {
        add_elements(words_of(a), words_of(b), reinterpret_cast<u32*>(c), first, end);
    };
    return {run, buffer(bound, "c", 4 * n, false), n, 12 * static_cast<u64>(n)};
}

CpuLoop brighten(const BoundLaunch& bound) {
    const auto image = std::ranges::find(bound.parameters, "img", &Parameter::name);
    const i64 channels = image != bound.parameters.end() && image->value ? image->value->channels : 1;
    const i64 pixels = number(bound, "W") * number(bound, "H");
    const auto amount = static_cast<u8>(std::clamp<i64>(number(bound, "amount"), 0, 255));
    const auto run = [=](u8* bytes, i64 first, i64 end) { brighten_pixels(bytes, channels == 4, amount, first, end); };
    return {run, buffer(bound, "img", pixels * channels, true), pixels, static_cast<u64>(2 * pixels * channels)};
}

CpuLoop stencil(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const Region* in = buffer(bound, "in", 4 * n, true);
    if (in == nullptr || !bound.spec.code.defines.contains("RADIUS")) return {};
    const auto radius = static_cast<i64>(parse_value(Scalar::u32, bound.spec.code.defines.at("RADIUS")));
    const auto run = [=](u8* out, i64 first, i64 end) {
        sum_windows(words_of(in), reinterpret_cast<u32*>(out), n, radius, first, end);
    };
    return {run, buffer(bound, "out", 4 * n, false), n, 8 * static_cast<u64>(n)};
}

CpuLoop twice(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const auto run = [](u8* data, i64 first, i64 end) { double_elements(reinterpret_cast<u32*>(data), first, end); };
    return {run, buffer(bound, "data", 4 * n, true), n, 8 * static_cast<u64>(n)};
}

}  // namespace

CpuLoop cpu_loop_named(const std::string& name, const BoundLaunch& bound) {
    if (name == "twice") return twice(bound);
    if (name == "add") return add(bound);
    if (name == "brighten") return brighten(bound);
    return name == "stencil" ? stencil(bound) : CpuLoop{};
}

}  // namespace warplens
