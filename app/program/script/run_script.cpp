#include "program/script/run_script.h"

#include <chrono>
#include <numeric>

#include "backends/cuda/real_runtime.h"
#include "platform/process.h"
#include "program/runtime/runtime_model.h"

namespace warplens {

namespace {

using Kind = HostCall::Kind;
using Clock = std::chrono::steady_clock;
using gpu::RealRuntime;

/// Makes one pass through a program's calls.
class Caller {
public:
    /// Each step has a mark before and after it, and one more is the origin of time.
    Caller(const BoundLaunch& bound, size_t steps)
        : bound_(bound),
          runtime_(*bound.kernel, 2 * steps + 1),
          origin_mark_(2 * steps),
          prints_(bound.kernel->flat.uses("printf")) {}

    /// Reads every array after every call, which makes the device wait and so spoils the times.
    void look_at_arrays(std::vector<HostStep>& steps) {
        for (HostStep& step : steps) {
            HostStep scratch = step;
            perform(scratch);
            for (HostArray& array : step.arrays) read_values(array);
        }
    }

    void time_calls(std::vector<HostStep>& steps) {
        std::optional<Clock::time_point> origin;
        const auto now = [&] { return std::chrono::duration<double>(Clock::now() - *origin).count(); };
        for (size_t index = 0; index < steps.size(); ++index) {
            HostStep& step = steps[index];
            if (step.on_host && !origin) {
                runtime_.mark(origin_mark_);
                RealRuntime::synchronise();
                origin = Clock::now();
            }
            step.output.clear();
            const auto timed_call = [&] {
                if (step.on_host) step.on_host->start = now();
                if (step.on_device) runtime_.mark(2 * index);
                step.error = perform(step);
                if (step.on_device) runtime_.mark(2 * index + 1);
                if (step.on_host) step.on_host->end = now();
            };
            // A kernel's output reaches standard output at the next call that waits for the device.
            if (prints_ && step.call.function.starts_with("cuda")) {
                step.output += platform::capture_output(timed_call);
            } else {
                timed_call();
            }
            if (step.call.checked && !step.error.empty())
                step.output += fmt::format("line {}: {}\n", step.call.line, step.error);
        }

        platform::capture_output([] { RealRuntime::synchronise(); });
        for (size_t index = 0; index < steps.size(); ++index) {
            if (!steps[index].on_device) continue;
            steps[index].on_device = {runtime_.seconds_between(origin_mark_, 2 * index),
                                      runtime_.seconds_between(origin_mark_, 2 * index + 1)};
        }
    }

private:
    /// What the model knows to be garbage stays so, whatever happens to lie there.
    void read_values(HostArray& array) {
        if (array.first_elements.empty()) return;
        std::vector<i32> values(array.first_elements.size());
        RealRuntime::read(values.data(), arrays_[array.name], values.size() * sizeof(i32));
        for (size_t index = 0; index < values.size(); ++index) {
            if (array.first_elements[index].value) array.first_elements[index].value = values[index];
        }
    }

    /// It touches every page, as printing the whole array would.
    static std::string print(std::span<const i32> values) {
        constexpr size_t ints_a_page = 1024;
        for (size_t index = 0; index < values.size(); index += ints_a_page)
            std::ignore = *static_cast<const volatile i32*>(&values[index]);
        std::vector<HostArray::Element> first;
        for (const i32 value : values.first(std::min(values.size(), values_shown))) first.push_back({value});
        return printed_values(first, values.size());
    }

    void launch(const HostCall& call) {
        std::vector<Bytes> arguments;
        for (const u32 region : bound_.argument_regions())
            arguments.emplace_back(bound_.regions[region].contents->as<u8>());
        for (const Parameter& parameter : bound_.parameters) {
            const auto given = call.arguments.find(parameter.name);
            if (given == call.arguments.end()) continue;
            u8* const place = arguments[parameter.position].data() + parameter.offset;
            if (const auto* pointer = std::get_if<PointerInto>(&given->second)) {
                store_bits(place, std::bit_cast<u64>(arrays_[pointer->allocation]), sizeof(u64));
            } else {
                const Scalar type = parameter.value.value().type;
                store_bits(place, parse_value(type, std::get<std::string>(given->second)), size_of(type));
            }
        }
        std::vector<void*> pointers;
        pointers.reserve(arguments.size());
        for (Bytes& argument : arguments) pointers.push_back(argument.data());
        runtime_.launch(call.launch, pointers);
    }

    static void keep_busy(std::chrono::microseconds length) {
        const Clock::time_point end = Clock::now() + length;
        while (Clock::now() < end) continue;
    }

    RealRuntime::Status perform(HostStep& step) {
        const HostCall& call = step.call;
        void*& array = arrays_[call.array];
        const auto ints = [&] { return std::span(static_cast<i32*>(array), call.bytes / sizeof(i32)); };
        switch (call.kind) {
        case Kind::allocate:
            runtime_.release(array);
            array = runtime_.allocate(call.memory, call.bytes);
            break;
        case Kind::release: return runtime_.release(std::exchange(array, nullptr));
        case Kind::fill: std::iota(ints().begin(), ints().end(), 1); break;
        case Kind::print: step.output = print(ints()); break;
        case Kind::copy:
            return RealRuntime::copy(array, arrays_[call.source], call.bytes, call.to_device, call.is_async);
        case Kind::launch: launch(call); break;
        case Kind::synchronise: return RealRuntime::synchronise();
        case Kind::last_error: return RealRuntime::last_error();
        case Kind::work: keep_busy(std::chrono::microseconds(call.microseconds)); break;
        }
        return "";
    }

    const BoundLaunch& bound_;
    RealRuntime runtime_;
    size_t origin_mark_;
    bool prints_;
    std::map<std::string, void*> arrays_;
};

/// Makes the calls of a modelled run on the GPU, and puts what they gave in place of the model's errors, times, values
/// and output. The model must have found them safe. Throws GpuError.
ProgramTrace with_real_calls(ProgramTrace modelled, const BoundLaunch& optimised) {
    std::vector<HostStep>& steps = modelled.steps;
    // The first pass also warms the GPU up for the second.
    const auto look = [&] { Caller(optimised, steps.size()).look_at_arrays(steps); };
    if (optimised.kernel->flat.uses("printf")) {
        platform::capture_output(look);
    } else {
        look();
    }
    Caller(optimised, steps.size()).time_calls(steps);
    return modelled;
}

}  // namespace

ProgramTrace run_host_script(Launcher& launcher, const HostScript& script, const LaunchSpec& spec,
                             const std::stop_token& stop) {
    ProgramTrace trace = model_calls(launcher, read_host_script(script, *launcher.bind(spec)), spec, stop);
    if (!launcher.has_gpu()) trace.why_not_real = launcher.gpu_lack();
    if (trace.is_real()) {
        const LaunchPtr optimised = launcher.bind(spec, Build::optimised);
        const Message failure = launcher.with_gpu([&] { trace = with_real_calls(trace, *optimised); });
        trace.why_not_real = failure;
    }
    trace.origin = trace.is_real() ? tr("Real CUDA calls on the {}", launcher.device().name)
                                   : tr("A model, not real calls: {}", trace.why_not_real);
    return trace;
}

}  // namespace warplens
