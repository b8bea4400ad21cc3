#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "formats/catalogue.h"
#include "formats/lessons/lesson_library.h"
#include "formats/preferences.h"
#include "platform/paths.h"
#include "platform/private_files.h"
#include "platform/process.h"
#include "program/sources/nvcc_line.h"
#include "ui/views/view_table.h"

namespace warplens::cli {
namespace {

/// `form` stands for the value in the help.
CLI::Option* add_value(CLI::App& command, const char* name, auto& value, const char* form, const char* help) {
    return command.add_option(name, value, help)->type_name(form);
}

void add_repeated(CLI::App& command, const char* name, auto& values, const char* form, const char* help) {
    add_value(command, name, values, form, help)->allow_extra_args(false)->take_all();
}

void add_backend(CLI::App& command, Options& options) {
    const std::map<std::string, BackendChoice> backends{
        {"auto", BackendChoice::automatic}, {"gpu", BackendChoice::gpu}, {"emulator", BackendChoice::emulator}};

    command
        .add_option_function<std::string>(
            "--backend", [&options, backends](const std::string& name) { options.backend = backends.at(name); },
            "Where the kernel runs")
        ->check(CLI::IsMember(backends))
        ->type_name("");
}

void add_exec_options(CLI::App& command, Options& options) {
    add_value(command, "FILE", options.files, "",
              "The program's source files, or its folder. Its own arguments follow --")
        ->required()
        ->take_all();
    add_repeated(command, "-I", options.include_folders, "DIR", "A folder of headers");
    add_repeated(command, "-D,--define", options.defines, "NAME=VALUE", "A macro for the compiler");
    command.footer("nvcc's own options may stand among these, such as -O3, -std=c++20, -lm and --fmad=false.");
    add_backend(command, options);
    add_value(command, "--report", options.output, "FILE.json", "Write the report as JSON too");
    add_value(command, "--html", options.page, "FILE.html", "Write a page too, with the source and the pictures");
    add_value(command, "--reference", options.reference, "NAME",
              "A function or kernel to compare the launches' results with");
    command.add_flag("--check-all", options.checks_all, "Check every block of every launch, however long that takes");
    add_value(command, "--time-limit", options.time_limit, "SECONDS", "When to stop the program")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    add_value(command, "--max-steps", options.max_steps, "N", "The loop iterations that a thread may take");
}

void add_launch_options(CLI::App& command, Options& options, bool needs_target) {
    add_value(command, "TARGET", options.target, "", "A lesson id, a .cu file, a scene .toml or a project's folder")
        ->required(needs_target);
    add_value(command, "FILE", options.files, "", "The other source files of a project")->take_all();
    add_repeated(command, "-I", options.include_folders, "DIR", "A folder of the project's headers");
    add_backend(command, options);
    add_value(command, "--grid", options.grid, "X[,Y[,Z]]", "Blocks; a lesson fits them to its data otherwise");
    add_value(command, "--block", options.block, "X[,Y[,Z]]", "Threads a block");
    add_value(command, "--shared", options.shared, "BYTES", "Dynamic shared memory");
    add_value(command, "--reference", options.reference, "NAME",
              "A function or kernel of the file to compare the results with");
    add_value(command, "--kernel", options.kernel, "NAME", "Which kernel of the file");
    add_value(command, "--variant", options.variant, "ID", "Which kernel of the lesson");
    add_value(command, "--preset", options.step, "ID", "One of the lesson's prepared launches");
    add_repeated(command, "--define", options.defines, "NAME=VALUE", "A macro for the compiler");
    add_repeated(command, "--arg", options.arguments, "NAME=SPEC", "A number, or a buffer such as f32[4,8]=iota");
    add_value(command, "--image", options.image, "FILE", "A PNG or JPEG for a lesson or a kernel that takes a picture");
    add_value(command, "--image-side", options.image_side, "N",
              "Scale the picture down to at most this many pixels a side");
    add_value(command, "--order", options.order, "ORDER", "in-order, reversed, random or lane-by-lane");
    add_value(command, "--seed", options.seed, "N", "For --order random, and for --sample");
    add_value(command, "--max-steps", options.max_steps, "N", "The loop iterations that a thread may take");
    add_repeated(command, "--leave-out", options.left_out, "LINE", "Leave out a line of a lesson's host program");
    add_repeated(command, "--reverse", options.reversed, "LINE", "Turn round the copy on a line of it");
    add_repeated(command, "--dump", options.dumps, "BUFFER=FILE.npy", "Save a buffer's final values");
    add_repeated(command, "--owners", options.owners, "BUFFER=FILE.npy", "Save each element's last writer");
}

void add_window_options(CLI::App& command, Options& options) {
    add_value(command, "--size", options.size, "WxH", "The window's size");
    add_value(command, "--select", options.select, "BUFFER:INDEX", "The element to open on");
    add_value(command, "--view", options.view, "ID", "The view for your own kernel, such as tree");
    add_value(command, "--transcript", options.transcript, "FILE",
              "Keep the window's text and controls in a JSON file");
}

void add_choice(CLI::App& command, const char* name, std::string& value, const std::vector<std::string>& choices,
                const char* help) {
    command.add_option(name, value, help)->check(CLI::IsMember(choices))->type_name("");
}

/// Settings that cannot be read do not stop a command. The window says what is wrong with them.
void load_language_and_lessons(const Options& options) {
    std::string language = options.language;
    try {
        if (language.empty()) language = load_preferences().language;
    } catch (const InputError&) {
        language.clear();
    }
    // Programs that read JSON get the same words on every machine, unless they ask for others.
    const std::string for_programs = options.language.empty() ? "en" : options.language;
    use_language(options.json || options.csv ? for_programs : language_for(language));
    if (const auto folder = platform::environment("WARPLENS_LESSONS")) add_lessons(*folder, ui::view_names());
    for (const std::string& folder : options.lesson_folders) add_lessons(folder, ui::view_names());
}

int dispatch(int argc, char** argv) {
    Options options;
    CLI::App app("See which CUDA thread touches which data. With no command, warplens opens its window.", "warplens");
    app.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    app.set_version_flag("--version", "warplens " WARPLENS_VERSION);
    app.require_subcommand(0, 1);
    CLI::App& run = *app.add_subcommand("run", "Run and check a launch, with no window");
    CLI::App& exec =
        *app.add_subcommand("exec", "Compile a whole program, run it and check it. Its host code really runs");
    CLI::App& shot = *app.add_subcommand("shot", "Save a picture of the window once it has settled");
    CLI::App& time = *app.add_subcommand("time", "Time or estimate a launch, and say what limits it");
    CLI::App& exporter = *app.add_subcommand(
        "export", "Write a .cu program, a .toml scene, a .png or .gif for slides, or a lesson's .html");
    CLI::App& check = *app.add_subcommand("check", "Grade an answer to an exercise, or a folder of them");
    CLI::App& exercises = *app.add_subcommand("exercises", "List the exercises, or print one to fill in");
    CLI::App& record = *app.add_subcommand("record", "Time the lessons on this GPU, for machines that have none");
    CLI::App& calibrate = *app.add_subcommand("calibrate", "Measure this GPU, so that times can be estimated for it");
    CLI::App& lessons = *app.add_subcommand("lessons", "List the lessons");
    CLI::App& doctor = *app.add_subcommand("doctor", "Report on the GPU, the driver and the display");
    for (CLI::App* command : {&app, &run, &shot, &time, &exporter})
        add_launch_options(*command, options, command != &app);
    add_exec_options(exec, options);
    run.add_flag("--sample", options.samples, "Check only a sample of the blocks, which is much quicker")
        ->excludes("--owners");
    for (CLI::App* command :
         {&app, &run, &exec, &shot, &time, &exporter, &check, &exercises, &calibrate, &lessons, &doctor}) {
        add_choice(*command, "--lang", options.language, {"en", "ko"}, "The language; the locale's otherwise");
        add_repeated(*command, "--lessons", options.lesson_folders, "FOLDER", "Load your own lessons too");
    }
    for (CLI::App* command : {&app, &shot, &exporter}) add_window_options(*command, options);
    for (CLI::App* command : {&app, &shot, &exporter, &exec})
        add_choice(*command, "--theme", options.theme, {"dark", "light"}, "The colours");
    CLI::Option* browser =
        app.add_flag("--browser", options.in_browser, "Show the window in a browser tab, with no display");
    add_value(app, "--port", options.port, "N", "For --browser; any that is free otherwise")->needs(browser);
    doctor.add_flag("--opengl", options.tests_opengl, "Only exit with 0 if pictures can be drawn, and 1 if not");
    for (CLI::App* command : {&app, &shot}) {
        command->add_flag("--present", options.presents, "Only the picture, the code and the launch");
        command->add_flag("--question", options.asks, "Ask the --preset's question, with its results hidden")
            ->needs("--preset");
    }
    exporter.add_flag("--frames", options.frames, "Write the playback as numbered PNG files into the folder -o");
    add_choice(exporter, "--step", options.step_by, {"line", "access", "barrier"},
               "Play the selected block, not the launch");
    add_value(exporter, "--slider", options.slider, "NAME[=FROM..TO]",
              "Sweep block, grid or a number, in place of the playback")
        ->excludes("--step");
    add_value(check, "EXERCISE", options.target, "", "Its id")->required();
    add_value(check, "FILE", options.answer, "", "Your kernel, or a folder of answers")->required();
    add_value(check, "-o,--output", options.output, "FILE.csv", "Where a folder's grades go");
    check.add_flag("--by-student", options.by_student, "One row for each sub-folder of the folder");
    add_value(check, "--time-limit", options.time_limit, "SECONDS", "When to give up on each answer in a folder")
        ->check(CLI::PositiveNumber)
        ->capture_default_str();
    add_value(exercises, "EXERCISE", options.target, "", "Print its task and the kernel to start from");
    add_value(exercises, "--hand-out", options.hand_out, "FOLDER", "Write it out for learners, without its reference")
        ->needs("EXERCISE");
    add_value(exercises, "--hints", options.hints, "N", "With so many hints");
    lessons.add_flag("--verify", options.verify, "Run every variant and step, and compare with what each expects");
    for (CLI::App* command : {&run, &time, &check}) command->add_flag("--json", options.json, "Report as JSON");
    add_value(shot, "-o,--output", options.output, "FILE.png", "The file to write")->required();
    add_value(exporter, "-o,--output", options.output, "FILE", "The file to write")->required();
    for (CLI::App* command : {&app, &shot, &time, &exporter})
        command->add_flag("--large", options.large, "Time the lesson at a size that fills the GPU");
    app.add_flag("--first-picture-only", options.first_picture_only)->group("");
    time.add_flag("--cold", options.cold, "Empty the L2 cache before each run");
    time.add_flag("--csv", options.csv, "Report as CSV")->excludes("--json");
    for (CLI::App* command : {&app, &shot, &time, &exporter})
        add_choice(*command, "--sweep", options.sweep, all_names(sweep_names), "Time many launches");
    for (CLI::App* command : {&app, &shot, &exporter})
        command->add_flag("--speed", options.speed, "Open the Speed view")->excludes("--sweep");
    for (CLI::App* command : {&app, &shot, &time, &exporter, &exec})
        add_value(*command, "--gpu", options.gpu, "ID",
                  "The GPU to estimate for: h100, h200, t4, rtx4060-laptop or a file");
    add_value(record, "-o,--output", options.output, "FILE.json",
              "The file to write; warplens reads assets/recordings.json")
        ->required();
    add_value(calibrate, "-o,--output", options.output, "FILE.json", "The file to write, for --gpu")->required();
    record.add_flag("--keep", options.keeps, "Time only what the file lacks, on the same kind of GPU");
    std::vector<std::string> words(argv + 1, argv + argc);
    // What follows -- is the program's own.
    const auto dashes = std::ranges::find(words, "--");
    if (std::find(words.begin(), dashes, "exec") != dashes) {
        if (dashes != words.end()) options.program_arguments.assign(dashes + 1, words.end());
        words.erase(dashes, words.end());
        options.nvcc_options = take_nvcc_options(words, [&](const std::string& word) {
            const CLI::Option* own = word.starts_with('-') ? exec.get_option_no_throw(word) : nullptr;
            return own != nullptr && own->get_items_expected_min() > 0;
        });
    }
    try {
        std::ranges::reverse(words);  // As CLI11 takes them.
        app.parse(words);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_clean : exit_unusable;
    }
    platform::remove_abandoned_folders();
    load_language_and_lessons(options);
    std::optional<Output> output = exporter.parsed() ? exported_kind(options) : std::nullopt;
    for (const auto& [command, kind] : {std::pair{&exec, Output::report},
                                        {&shot, Output::picture},
                                        {&check, Output::grades},
                                        {&record, Output::recordings},
                                        {&calibrate, Output::gpu_model}}) {
        if (command->parsed()) output = kind;
    }
    check_outputs(options, output);
    if (std::error_code ignored; check.parsed() && std::filesystem::is_directory(options.answer, ignored))
        return check_folder_command(options);
    if (check.parsed()) return check_command(options);
    if (exercises.parsed()) return exercises_command(options);
    if (run.parsed()) return run_command(options);
    if (exec.parsed()) return exec_command(options);
    if (shot.parsed()) return shot_command(options);
    if (time.parsed()) return time_command(options);
    if (record.parsed()) return record_command(options);
    if (calibrate.parsed()) return calibrate_command(options);
    if (exporter.parsed()) return export_command(options);
    if (lessons.parsed()) return lessons_command(options);
    return doctor.parsed() ? doctor_command(options) : window_command(options);
}

}  // namespace
}  // namespace warplens::cli

int main(int argc, char** argv) {
    warplens::platform::guard_writes();
    try {
        const int status = warplens::cli::dispatch(argc, argv);
        if (std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot write the report");
        return status;
    } catch (const std::bad_alloc&) {
        std::fputs("warplens: this machine has too little memory for that launch. Try a smaller size.\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "warplens: %s\n", warplens::printable(error.what()).c_str());
    }
    return warplens::cli::exit_unusable;
}
