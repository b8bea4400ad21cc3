#include <thread>
#include "base/files.h"
#include "base/text_file.h"
#include "cli/commands.h"
#include "cli/pages/pages.h"
#include "cli/print.h"
#include "cli/progress_line.h"
#include "cli/reports/program_report.h"
#include "core/inputs/notation.h"
#include "formats/source_file.h"
#include "platform/child.h"
#include "program/native/run_program.h"
#include "program/sources/nvcc_line.h"
#include "program/sources/project_folder.h"
#include "session/document_files.h"
#include "session/program/compare_launches.h"
#include "session/program/program_session.h"
#include "timing/program_timer.h"

namespace warplens::cli {
namespace {

namespace fs = std::filesystem;

/// A source file, a notebook or a scene.
ProgramSource read_program_file(const fs::path& path) {
    if (extension_of(path) == ".toml") return program_source_of(open_target(path));
    const Code code = read_source(path);
    return {.files = {{code.file_name, code.text, fs::absolute(path).parent_path()}}, .headers = code.headers};
}

ProgramSource source_of(const Options& options) {
    const ProjectFolder found = sources_in({options.files.begin(), options.files.end()},
                                           {options.include_folders.begin(), options.include_folders.end()});
    ProgramSource source;
    for (const fs::path& path : found.sources) {
        ProgramSource part = read_program_file(path);
        for (ProgramSource::File& file : part.files) {
            if (std::ranges::count(source.files, file.name, &ProgramSource::File::name) > 0)
                file.name = decode_name(fs::absolute(path).parent_path().filename()) + "/" + file.name;
            source.files.push_back(std::move(file));
        }
        source.headers.merge(part.headers);
        source.defines.merge(part.defines);
        if (!part.scratch) continue;
        if (source.scratch) throw InputError(tr("{} is a second project. Give one", path.string()));
        source.scratch = part.scratch;
        source.include_folders = part.include_folders;
    }
    std::ranges::copy(found.include_folders, std::back_inserter(source.include_folders));
    // A folder and a scene come with no compile line.
    source.links_device_code = source.has_several_cuda_files() && source.files.size() > options.files.size();
    for (const std::string& define : options.defines) {
        const auto [name, value] = parse_define(define);
        source.defines[name] = value;
    }
    return source;
}

int run_and_report(const Options& options, ProgramSource& source) {
    Pipeline pipeline(options.backend);
    Launcher& launcher = pipeline.launcher();
    launcher.set_drawn(false);
    const model::GpuPtr gpu = model::chosen_gpu(launcher, options.gpu);
    source.capability = capability_for(launcher, *gpu);
    apply_nvcc_options(options.nvcc_options, source);
    if (!options.reference.empty()) require_reference(source, options.reference);
    platform::catch_interrupts();
    std::stop_source cancel;
    const std::jthread watch([&](const std::stop_token& ended) {
        while (!ended.stop_requested() && !platform::is_interrupted())
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        cancel.request_stop();
    });

    const BuiltProgram built = build_program(source, cancel.get_token());
    ProgramTimer timer(launcher);

    const bool has_page = !options.page.empty();
    KeptOutput printed;
    bool is_line_open = false;
    const auto pass_on = [&](std::string_view text, bool is_error) {
        std::FILE* const stream = is_error ? stderr : stdout;
        if (std::fwrite(text.data(), 1, text.size(), stream) < text.size() || std::fflush(stream) != 0)
            throw ProgramStopped(
                tr("its output could not be written ({})", std::generic_category().message(errno)),
                errno == EPIPE || errno == EBADF ? Message() : tr("Free some space, or use another disk") + ".");
        is_line_open = !text.ends_with('\n');
        if (has_page) printed.add(text);
    };
    std::optional<ProgressLine> progress(launcher.progress());
    ProgramTrace trace = run_program(launcher, source, built,
                                     {.arguments = options.program_arguments,
                                      .output = pass_on,
                                      .seconds = options.time_limit,
                                      .runtime = {.gpu = gpu,
                                                  .shows_times = has_page || !options.output.empty(),
                                                  .timer = timer.if_usable(),
                                                  .max_steps = options.max_steps,
                                                  .checks_all = options.checks_all,
                                                  .keeps_launches = has_page || !options.reference.empty(),
                                                  .stop = cancel.get_token()}});
    if (!options.reference.empty()) compare_launches(launcher, source, options.reference, trace, cancel.get_token());
    progress.reset();

    print_to(stderr, "{}\n{}", is_line_open ? "\n" : "", program_text(trace));
    std::string page;
    if (has_page) {
        launcher.set_drawn(true);
        const ProgramPictures pictures = draw_program(options, pipeline, source, trace);
        if (!pictures.chart.image && !pictures.chart.note.empty()) print_to(stderr, "{}\n", pictures.chart.note);
        page = program_page(source, trace, printed, pictures);
    }
    if (!options.output.empty()) {
        // Programs that read JSON get the same words on every machine, unless they ask for others.
        if (options.language.empty()) use_catalogue(nullptr);
        write_output(options.output, Output::report, program_json(trace, launcher.has_gpu()));
    }
    if (has_page) write_output(options.page, Output::page, page);
    if (trace.exit_status != 0 || trace.has_error()) return exit_finding;
    return options.reference.empty() || !trace.comparisons.empty() ? exit_clean : exit_unusable;
}

}  // namespace

int exec_command(const Options& options) {
    ProgramSource source = source_of(options);
    ui::use_theme(options.theme == "light");
    try {
        return run_and_report(options, source);
    } catch (const InputError& error) {
        // An earlier run's page would otherwise be handed in as this one's.
        if (!options.page.empty()) write_output(options.page, Output::page, failure_page(source, error.message));
        throw;
    }
}

}  // namespace warplens::cli
