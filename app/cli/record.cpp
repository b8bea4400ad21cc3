#include "cli/commands.h"
#include "cli/print.h"
#include "session/whole_lessons/whole_lessons.h"
#include "timing/calibration/calibrate.h"

namespace warplens::cli {

int record_command(const Options& options) {
    Pipeline pipeline(BackendChoice::automatic);
    // What is done so far is kept beside the file, which changes only once all is.
    const std::string unfinished = options.output + ".unfinished";
    require_replaceable(unfinished, Output::recordings);
    const auto on_progress = [&](const std::string& next, const Recordings& so_far) {
        save_recordings(unfinished, so_far);
        print_to(stderr, "{}\n", next);
    };
    const Recordings earlier = options.keeps ? load_recordings(options.output) : Recordings{};
    save_recordings(options.output, record_lessons(pipeline.profiler(), earlier, on_progress));
    std::filesystem::remove(unfinished);
    return exit_clean;
}

int calibrate_command(const Options& options) {
    Pipeline pipeline(BackendChoice::automatic);
    const model::Gpu gpu =
        calibrate(pipeline.profiler(), [](const Message& next) { print_to(stderr, "{}\n", tr("Measuring {}", next)); });
    write_output(options.output, Output::gpu_model, model::as_text(gpu));
    print_to(
        stdout, "{}\n",
        tr("Wrote the figures of the {} to {}. Give that file to --gpu, or copy it into {} to make it the default.",
           gpu.device.name, options.output, model::own_gpus_folder().string()));
    return exit_clean;
}

}  // namespace warplens::cli
