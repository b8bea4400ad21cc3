#include <future>
#include <thread>
#include "base/files.h"
#include "cli/commands.h"
#include "cli/print.h"
#include "cli/progress_line.h"
#include "cli/reports/program_report.h"
#include "core/inputs/notation.h"
#include "formats/source_file.h"
#include "platform/child.h"
#include "program/native/run_program.h"

namespace warplens::cli {
namespace {

namespace fs = std::filesystem;

ProgramSource source_of(const Options& options) {
    ProgramSource source;
    for (const fs::path path : options.files) {
        const Code code = read_source(path);
        const bool is_taken = std::ranges::count(source.files, code.file_name, &ProgramSource::File::name) > 0;
        const fs::path folder = fs::absolute(path).parent_path();
        source.files.push_back(
            {is_taken ? (folder.filename() / code.file_name).string() : code.file_name, code.text, folder});
        source.headers.insert(code.headers.begin(), code.headers.end());
    }
    for (const std::string& folder : options.include_folders) {
        if (!fs::is_directory(folder)) throw InputError(tr("-I {}: there is no such folder", folder));
        source.include_folders.push_back(fs::absolute(folder));
    }
    for (const std::string& define : options.defines) {
        const auto [name, value] = parse_define(define);
        source.defines[name] = value;
    }
    return source;
}

}  // namespace

int exec_command(const Options& options) {
    const ProgramSource source = source_of(options);
    platform::catch_interrupts();
    std::stop_source cancel;
    const std::jthread watch([&](const std::stop_token& ended) {
        while (!ended.stop_requested() && !platform::is_interrupted())
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        cancel.request_stop();
    });

    // Starting CUDA takes a while, and need not wait for the compiler.
    auto starting = std::async(std::launch::async, [&] { return std::make_unique<Launcher>(options.backend); });
    const BuiltProgram built = build_program(source, cancel.get_token());
    const std::unique_ptr<Launcher> launcher = starting.get();
    launcher->draw_nothing();

    bool is_line_open = false;
    const auto pass_on = [&](std::string_view text, bool is_error) {
        std::FILE* const stream = is_error ? stderr : stdout;
        std::fwrite(text.data(), 1, text.size(), stream);
        std::fflush(stream);
        is_line_open = !text.ends_with('\n');
    };
    std::optional<ProgressLine> progress(launcher->progress());
    const ProgramTrace trace = run_program(
        *launcher, source, built,
        {.arguments = options.program_arguments,
         .output = pass_on,
         .seconds = options.time_limit,
         .runtime = {.max_steps = options.max_steps, .checks_all = options.checks_all, .stop = cancel.get_token()}});
    progress.reset();

    print_to(stderr, "{}\n{}", is_line_open ? "\n" : "", program_text(trace));
    if (!options.output.empty()) {
        // Programs that read JSON get the same words on every machine, unless they ask for others.
        if (options.language.empty()) use_catalogue(nullptr);
        write_file(options.output, program_json(trace, launcher->has_gpu()));
    }
    return trace.exit_status == 0 && !trace.has_error() ? exit_clean : exit_finding;
}

}  // namespace warplens::cli
