#include <CLI/CLI.hpp>

#include "cli/commands.h"
#include "formats/catalogue.h"
#include "formats/lesson_library.h"
#include "formats/preferences.h"
#include "platform/paths.h"
#include "ui/views/view_table.h"

namespace warplens::cli {
namespace {

void add_repeated(CLI::App& command, const char* name, auto& values, const char* form, const char* help) {
    command.add_option(name, values, help)->type_name(form)->allow_extra_args(false)->take_all();
}

void add_launch_options(CLI::App& command, Options& options, bool needs_target) {
    const std::map<std::string, BackendChoice> backends{
        {"auto", BackendChoice::automatic}, {"gpu", BackendChoice::gpu}, {"emulator", BackendChoice::emulator}};
    command.add_option("TARGET", options.target, "A lesson id, a .cu file or a scene .toml")
        ->required(needs_target)
        ->type_name("");
    command
        .add_option_function<std::string>(
            "--backend", [&options, backends](const std::string& name) { options.backend = backends.at(name); },
            "Where the kernel runs")
        ->check(CLI::IsMember(backends))
        ->type_name("");
    command.add_option("--grid", options.grid, "Blocks; a lesson fits them to its data otherwise")
        ->type_name("X[,Y[,Z]]");
    command.add_option("--block", options.block, "Threads a block")->type_name("X[,Y[,Z]]");
    command.add_option("--shared", options.shared, "Dynamic shared memory")->type_name("BYTES");
    command.add_option("--kernel", options.kernel, "Which kernel of the file")->type_name("NAME");
    command.add_option("--variant", options.variant, "Which kernel of the lesson")->type_name("ID");
    command.add_option("--preset", options.step, "One of the lesson's prepared launches")->type_name("ID");
    add_repeated(command, "--define", options.defines, "NAME=VALUE", "A macro for the compiler");
    add_repeated(command, "--arg", options.arguments, "NAME=SPEC", "A number, or a buffer such as f32[4,8]=iota");
    command.add_option("--image", options.image, "A PNG or JPEG for a lesson that takes a picture")->type_name("FILE");
    command.add_option("--image-side", options.image_side, "Scale the picture down to at most this many pixels a side")
        ->type_name("N");
    command.add_option("--order", options.order, "in-order, reversed, random or lane-by-lane")->type_name("ORDER");
    command.add_option("--seed", options.seed, "For --order random")->type_name("N");
    command.add_option("--max-steps", options.max_steps, "Loop iterations before a thread counts as stuck")
        ->type_name("N");
    add_repeated(command, "--leave-out", options.left_out, "LINE", "Leave out a line of a lesson's host program");
    add_repeated(command, "--reverse", options.reversed, "LINE", "Turn round the copy on a line of it");
    add_repeated(command, "--dump", options.dumps, "BUFFER=FILE.npy", "Save a buffer's final values");
    add_repeated(command, "--owners", options.owners, "BUFFER=FILE.npy", "Save each element's last writer");
}

void add_window_options(CLI::App& command, Options& options) {
    command.add_option("--size", options.size, "The window's size")->type_name("WxH");
    command.add_option("--select", options.select, "The element to open on")->type_name("BUFFER:INDEX");
    command.add_option("--transcript", options.transcript, "Keep the window's text and controls in a JSON file")
        ->type_name("FILE");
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
    CLI::App& shot = *app.add_subcommand("shot", "Save a picture of the window once it has settled");
    CLI::App& time = *app.add_subcommand("time", "Time a launch on the GPU, beside a CPU loop");
    CLI::App& exporter =
        *app.add_subcommand("export", "Write a launch as a .cu program, a .toml scene, a .png for slides, or frames");
    CLI::App& check = *app.add_subcommand("check", "Grade an answer to an exercise");
    CLI::App& exercises = *app.add_subcommand("exercises", "List the exercises, or print one to fill in");
    CLI::App& record = *app.add_subcommand("record", "Time the lessons on this GPU, for machines that have none");
    CLI::App& lessons = *app.add_subcommand("lessons", "List the lessons");
    CLI::App& doctor = *app.add_subcommand("doctor", "Report on the GPU, the driver and the display");
    for (CLI::App* command : {&app, &run, &shot, &time, &exporter})
        add_launch_options(*command, options, command != &app);
    for (CLI::App* command : {&app, &run, &shot, &time, &exporter, &check, &exercises, &lessons, &doctor}) {
        add_choice(*command, "--lang", options.language, {"en", "ko"}, "The language; the locale's otherwise");
        add_repeated(*command, "--lessons", options.lesson_folders, "FOLDER", "Load your own lessons too");
    }
    for (CLI::App* command : {&app, &shot, &exporter}) {
        add_window_options(*command, options);
        add_choice(*command, "--theme", options.theme, {"dark", "light"}, "The colours");
    }
    for (CLI::App* command : {&app, &shot})
        command->add_flag("--present", options.presents, "Only the picture, the code and the launch");
    CLI::Option* frames =
        exporter.add_flag("--frames", options.frames, "Write the playback as numbered PNG files into the folder -o");
    add_choice(exporter, "--step", options.step_by, {"line", "access", "barrier"},
               "Play the selected block, not the launch");
    exporter.get_option("--step")->needs(frames);
    check.add_option("EXERCISE", options.target, "Its id")->required()->type_name("");
    check.add_option("FILE", options.answer, "Your kernel")->required()->type_name("");
    exercises.add_option("EXERCISE", options.target, "Print its task and the kernel to start from")->type_name("");
    exercises.add_option("--hints", options.hints, "With so many hints")->type_name("N");
    lessons.add_flag("--verify", options.verify, "Run every variant and step, and compare with what each expects");
    for (CLI::App* command : {&run, &time, &check}) command->add_flag("--json", options.json, "Report as JSON");
    shot.add_option("-o,--output", options.output, "The file to write")->required()->type_name("FILE.png");
    exporter.add_option("-o,--output", options.output, "The file to write")->required()->type_name("FILE");
    time.add_flag("--large", options.large, "Time the lesson at a size that fills the GPU");
    app.add_flag("--first-picture-only", options.first_picture_only)->group("");
    time.add_flag("--cold", options.cold, "Empty the L2 cache before each run");
    time.add_flag("--csv", options.csv, "Report as CSV")->excludes("--json");
    for (CLI::App* command : {&app, &shot, &time, &exporter})
        add_choice(*command, "--sweep", options.sweep, all_names(sweep_names), "Time many launches");
    record.add_option("-o,--output", options.output, "The file to write; warplens reads assets/recordings.json")
        ->required()
        ->type_name("FILE.json");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_clean : exit_unusable;
    }
    load_language_and_lessons(options);
    if (check.parsed()) return check_command(options);
    if (exercises.parsed()) return exercises_command(options);
    if (run.parsed()) return run_command(options);
    if (shot.parsed()) return shot_command(options);
    if (time.parsed()) return time_command(options);
    if (record.parsed()) return record_command(options);
    if (exporter.parsed()) return export_command(options);
    if (lessons.parsed()) return lessons_command(options);
    return doctor.parsed() ? doctor_command() : window_command(options);
}

}  // namespace
}  // namespace warplens::cli

int main(int argc, char** argv) {
    try {
        const int status = warplens::cli::dispatch(argc, argv);
        if (std::fflush(stdout) != 0)
            throw std::system_error(errno, std::generic_category(), "cannot write the report");
        return status;
    } catch (const std::bad_alloc&) {
        std::fputs("warplens: this machine has too little memory for that launch. Try a smaller size.\n", stderr);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "warplens: %s\n", error.what());
    }
    return warplens::cli::exit_unusable;
}
