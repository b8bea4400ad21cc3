// The plain C++ twins of the lessons' kernels, which a lesson names with its `cpu_loop` key. Each reads that lesson's
// own parameters by name.
#include "timing/cpu/cpu_loops.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

#include "platform/wide.h"

namespace warplens {
namespace {

struct Loop {
    std::function<void(u8* output, i64 first, i64 end)> run;
    const Region* output = nullptr;
    i64 count = 0;
    u64 bytes = 0;

    void run_part(u8* out, u32 part, u32 parts) const { run(out, count * part / parts, count * (part + 1) / parts); }
};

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

Loop add(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const Region* a = buffer(bound, "a", 4 * n, true);
    const Region* b = buffer(bound, "b", 4 * n, true);
    if (a == nullptr || b == nullptr) return {};
    const auto run = [=](u8* c, i64 first, i64 end) {
        add_elements(words_of(a), words_of(b), reinterpret_cast<u32*>(c), first, end);
    };
    return {run, buffer(bound, "c", 4 * n, false), n, 12 * static_cast<u64>(n)};
}

Loop brighten(const BoundLaunch& bound) {
    const auto image = std::ranges::find(bound.parameters, "img", &Parameter::name);
    const i64 channels = image != bound.parameters.end() && image->value ? image->value->channels : 1;
    const i64 pixels = number(bound, "W") * number(bound, "H");
    const auto amount = static_cast<u8>(std::clamp<i64>(number(bound, "amount"), 0, 255));
    const auto run = [=](u8* bytes, i64 first, i64 end) { brighten_pixels(bytes, channels == 4, amount, first, end); };
    return {run, buffer(bound, "img", pixels * channels, true), pixels, static_cast<u64>(2 * pixels * channels)};
}

Loop stencil(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const Region* in = buffer(bound, "in", 4 * n, true);
    if (in == nullptr || !bound.spec.code.defines.contains("RADIUS")) return {};
    const auto radius = static_cast<i64>(parse_value(Scalar::u32, bound.spec.code.defines.at("RADIUS")));
    const auto run = [=](u8* out, i64 first, i64 end) {
        sum_windows(words_of(in), reinterpret_cast<u32*>(out), n, radius, first, end);
    };
    return {run, buffer(bound, "out", 4 * n, false), n, 8 * static_cast<u64>(n)};
}

Loop twice(const BoundLaunch& bound) {
    const i64 n = number(bound, "n");
    const auto run = [](u8* data, i64 first, i64 end) { double_elements(reinterpret_cast<u32*>(data), first, end); };
    return {run, buffer(bound, "data", 4 * n, true), n, 8 * static_cast<u64>(n)};
}

Loop loop_named(const std::string& name, const BoundLaunch& bound) {
    if (name == "twice") return twice(bound);
    if (name == "add") return add(bound);
    if (name == "brighten") return brighten(bound);
    return name == "stencil" ? stencil(bound) : Loop{};
}

Bytes fresh_output(const Loop& loop) {
    return loop.output->contents ? Bytes(loop.output->contents->as<u8>()) : Bytes(loop.output->shape.bytes());
}

/// Threads that spin between rounds, as OpenMP's do, so that neither starting nor waking them is timed.
class Team {
public:
    Team(u32 cores, std::function<void(u32)> work) : work_(std::move(work)) {
        for (u32 core = 1; core < cores; ++core) {
            helpers_.emplace_back([this, core](const std::stop_token& closing) {
                for (u64 done = 0; !closing.stop_requested(); std::this_thread::yield()) {
                    if (rounds_ == done) continue;
                    work_(core);
                    ++done;
                    --busy_;
                }
            });
        }
    }

    void run() {
        if (!helpers_.empty()) {
            busy_ = helpers_.size();
            ++rounds_;
        }
        work_(0);
        while (busy_ > 0) std::this_thread::yield();
    }

private:
    std::function<void(u32)> work_;
    std::atomic<u64> rounds_ = 0;
    std::atomic<u64> busy_ = 0;
    std::vector<std::jthread> helpers_;
};

}  // namespace

Bytes run_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 parts) {
    const Loop loop = loop_named(name, bound);
    if (loop.output == nullptr) return {};
    Bytes output = fresh_output(loop);
    for (u32 part = 0; part < parts; ++part) loop.run_part(output.data(), part, parts);
    return output;
}

std::optional<Measurement> time_cpu_loop(const std::string& name, const BoundLaunch& bound, u32 cores,
                                         const std::stop_token& stop) {
    const Loop loop = loop_named(name, bound);
    if (loop.output == nullptr) return std::nullopt;
    Bytes output = fresh_output(loop);
    Team team(cores, [&](u32 core) { loop.run_part(output.data(), core, cores); });
    // A small loop ends within one tick of the clock, so each sample repeats it.
    const u64 repeats = std::clamp<u64>((u64{1} << 20) / (loop.bytes + 1), 1, cores == 1 ? 1000 : 8);
    const auto sample = [&] {
        const auto start = std::chrono::steady_clock::now();
        for (u64 repeat = 0; repeat < repeats; ++repeat) team.run();
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
               static_cast<double>(repeats);
    };
    Measurement time = measure(sample, stop);
    time.bytes = loop.bytes;
    return time;
}

}  // namespace warplens
