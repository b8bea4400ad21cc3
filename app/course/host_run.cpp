#include "course/host_run.h"

#include "model/words.h"

namespace warplens {

std::string printed_values(const std::vector<i32>& values, u64 count) {
    std::string text;
    for (size_t index = 0; index < std::min<u64>(count, values_shown); ++index)
        text += (index < values.size() ? std::to_string(values[index]) : "?") + " ";
    return text + (count > values_shown ? "...\n" : "\n");
}

HostRun run_host_program(Engine& engine, const Setup& setup, const Scene& scene, const std::stop_token& stop) {
    const std::vector<HostCall> calls =
        read_host_program(setup.code().host.value(), setup.edits, setup.numbers, scene.launch);
    HostRun run =
        model_calls(engine, calls, scene, setup.numbers.contains("pause") ? setup.numbers.at("pause") : 0, stop);
    std::string obstacle = engine.has_gpu() ? run.unsafe : engine.gpu_lack();
    if (obstacle.empty()) {
        const auto optimised = engine.workshop().prepare(scene, Build::optimised);
        HostRun real = run;
        obstacle = engine.with_gpu([&] {
            HostRun warm_up = run;
            make_calls(warm_up, *optimised, false);
            make_calls(real, *optimised, setup.view() == ViewKind::memories);
        });
        if (obstacle.empty()) run = std::move(real);
    }
    run.is_real = obstacle.empty();
    run.origin = run.is_real ? tr("Real CUDA calls on the {}", engine.device().name)
                             : tr("A model, not real calls: {}", obstacle);
    return run;
}

std::string summarise(const HostRun& run) {
    if (!run.problems.empty()) return run.problems.front().message;
    double end = 0;
    double copying = 0;
    double computing = 0;
    for (const HostStep& step : run.steps) {
        end = std::max({end, step.on_host.value_or(Stretch{}).end, step.on_device.value_or(Stretch{}).end});
        if (step.on_device)
            (step.call.kind == HostCall::Kind::copy ? copying : computing) +=
                step.on_device->end - step.on_device->start;
    }
    return tr("{} in all: {} of copies and {} of kernels.", format_seconds(end),
              copying > 0 ? format_seconds(copying) : "0 s", format_seconds(computing));
}

}  // namespace warplens
