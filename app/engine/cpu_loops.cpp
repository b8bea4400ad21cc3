#include "engine/cpu_loops.h"

#include <algorithm>
#include <chrono>

namespace warplens {
namespace {

struct Loop {
    std::function<void(u8* output)> run;
    const Region* output = nullptr;
    u64 bytes = 0;
};

i64 number(const Job& job, const std::string& name) {
    const auto parameter = std::ranges::find(job.parameters, name, &Parameter::name);
    return sign_extend(load_bits(job.regions[parameter->storage].contents->data(), 4), 4);
}

const Region& buffer(const Job& job, std::string_view name) {
    return job.buffer(job.buffer_named(name).value());
}

bool holds(const Region& input, u64 bytes) {
    return input.contents && input.shape.bytes() >= bytes;
}

// Sums are unsigned so that they wrap, as they do on the GPU.
Loop add(const Job& job) {
    const auto n = static_cast<u64>(number(job, "n"));
    const Region& a = buffer(job, "a");
    const Region& b = buffer(job, "b");
    if (!holds(a, 4 * n) || !holds(b, 4 * n) || buffer(job, "c").shape.count < n) return {};
    const auto run = [n, a = a.contents->as<u32>().data(), b = b.contents->as<u32>().data()](u8* output) {
        u32* c = reinterpret_cast<u32*>(output);
        for (u64 i = 0, end = n; i < end; ++i) c[i] = a[i] + b[i];
    };
    return {run, &buffer(job, "c"), 12 * n};
}

Loop brighten(const Job& job) {
    const Region& image = buffer(job, "img");
    const u64 channels = std::ranges::find(job.parameters, "img", &Parameter::name)->value.value().channels;
    const u64 bytes = static_cast<u64>(number(job, "W") * number(job, "H")) * channels;
    if (!holds(image, bytes)) return {};
    const auto amount = static_cast<u8>(std::clamp<i64>(number(job, "amount"), 0, 255));
    const auto run = [=](u8* pixels) {
        const u8 colour = amount;
        const u8 fourth = channels == 4 ? 0 : amount;
        const u64 end = bytes;
        const auto lift = [](u8 value, u8 by) {
            return static_cast<u8>(value + std::min<u8>(by, static_cast<u8>(~value)));
        };
        for (u64 i = 0; i + 4 <= end; i += 4) {
            for (u64 channel = 0; channel < 4; ++channel)
                pixels[i + channel] = lift(pixels[i + channel], channel == 3 ? fourth : colour);
        }
        for (u64 i = end - end % 4; i < end; ++i) pixels[i] = lift(pixels[i], colour);
    };
    return {run, &image, 2 * bytes};
}

Loop stencil(const Job& job) {
    const i64 n = number(job, "n");
    const i64 radius = std::stoll(job.scene.code.defines.at("RADIUS"));
    const Region& input = buffer(job, "in");
    if (!holds(input, 4 * static_cast<u64>(n)) || std::cmp_less(buffer(job, "out").shape.count, n)) return {};
    const auto run = [=, in = input.contents->as<u32>().data()](u8* output) {
        // A CPU slides the window along: one element enters and one leaves.
        u32* out = reinterpret_cast<u32*>(output);
        u32 sum = 0;
        for (i64 i = 0; i < std::min(radius, n); ++i) sum += in[i];
        for (i64 i = 0; i < n; ++i) {
            sum += (i + radius < n ? in[i + radius] : 0) - (i > radius ? in[i - radius - 1] : 0);
            out[i] = sum;
        }
    };
    return {run, &buffer(job, "out"), 8 * static_cast<u64>(n)};
}

Loop loop_named(const std::string& name, const Job& job) {
    if (name == "add") return add(job);
    if (name == "brighten") return brighten(job);
    return name == "stencil" ? stencil(job) : Loop{};
}

Bytes fresh_output(const Loop& loop) {
    return loop.output->contents ? Bytes(loop.output->contents->as<u8>()) : Bytes(loop.output->shape.bytes());
}

}  // namespace

Bytes run_cpu_loop(const std::string& name, const Job& job) {
    const Loop loop = loop_named(name, job);
    if (!loop.run) return {};
    Bytes output = fresh_output(loop);
    loop.run(output.data());
    return output;
}

std::optional<Measurement> time_cpu_loop(const std::string& name, const Job& job, const std::stop_token& stop) {
    const Loop loop = loop_named(name, job);
    if (!loop.run) return std::nullopt;
    Bytes output = fresh_output(loop);
    // A small loop ends within one tick of the clock, so each sample repeats it.
    const u64 repeats = std::clamp<u64>((u64{1} << 20) / (loop.bytes + 1), 1, 1000);
    const auto sample = [&] {
        const auto start = std::chrono::steady_clock::now();
        for (u64 repeat = 0; repeat < repeats; ++repeat) loop.run(output.data());
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
               static_cast<double>(repeats);
    };
    Measurement time = measure(sample, stop);
    time.bytes = loop.bytes;
    return time;
}

}  // namespace warplens
