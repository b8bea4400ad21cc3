#include "session/program/program_session.h"

#include <iomanip>
#include <sstream>

#include "base/files.h"
#include "compiler/source/tokens.h"
#include "core/finding.h"
#include "platform/private_files.h"
#include "program/native/run_program.h"
#include "program/values/array_history.h"
#include "session/program/project_document.h"
#include "timing/program_timer.h"

namespace warplens {
namespace {

std::vector<std::string> words_in(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; stream >> std::quoted(word);) words.push_back(word);
    return words;
}

std::vector<std::string> names_in_document(const ProgramTrace& trace, const ProgramSource& source,
                                           const Project* project) {
    if (project == nullptr) return trace.files;
    std::error_code ignored;
    const auto root =
        std::filesystem::weakly_canonical(source.scratch ? source.scratch->path() : project->root, ignored);
    std::vector<std::string> names;
    names.reserve(trace.paths.size());
    for (const std::filesystem::path& path : trace.paths)
        names.push_back((std::filesystem::weakly_canonical(path.parent_path(), ignored) / path.filename())
                            .lexically_relative(root));
    return names;
}

}  // namespace

bool ProgramRun::is_of(const Document& document, const std::string& typed) const {
    return std::ranges::all_of(texts, [&](const auto& then) {
        const std::string* now = then.first == open_file_name(document) ? &typed : text_of_file(document, then.first);
        return now == nullptr || *now == then.second;
    });
}

void ProgramSession::start(const Document& document, const ProgramInput& input) {
    forget();
    started_at_ = Clock::now();
    is_compiling_ = true;
    max_steps_ = document.max_steps;
    running_ = worker_.post([this, document, input](const std::stop_token& stop) {
        ProgramSource source = program_source_of(document);
        source.capability = capability_for(launcher_, *document.hardware.gpu);
        const BuiltProgram built = build_program(source, stop);
        is_compiling_ = false;
        // Code that is in no folder runs in one that goes with it.
        const platform::TemporaryFolder scratch;
        const std::filesystem::path folder = working_folder(document);
        write_file(scratch.path() / ".input", input.standard_input.empty() ? "" : input.standard_input + "\n");
        ProgramTimer timer(launcher_);
        ProgramTrace trace = run_program(launcher_, source, built,
                                         {.arguments = words_in(input.arguments),
                                          .folder = folder.empty() ? scratch.path() : folder,
                                          .input = scratch.path() / ".input",
                                          .runtime = {.gpu = document.hardware.gpu,
                                                      .shows_times = true,
                                                      .timer = timer.if_usable(),
                                                      .max_steps = document.max_steps,
                                                      .keeps_launches = true,
                                                      .stop = stop}});
        auto run = std::make_unique<ProgramRun>(ProgramRun{.trace = std::move(trace)});
        for (const std::string& name : file_names(document)) run->texts[name] = *text_of_file(document, name);
        run->file_names = names_in_document(run->trace, source, document.project());
        return run;
    });
}

void ProgramSession::forget() {
    worker_.cancel();
    running_ = {};
    checking_ = {};
    run_.reset();
    error_ = {};
}

bool ProgramSession::update() {
    if (!is_ready(running_) && !is_ready(checking_)) return false;
    try {
        if (is_checking()) {
            checking_.get().add_to(run_->trace);
            return true;
        }
        run_ = running_.get();
        if (run_->trace.exit_status && awaits_full_check(run_->trace)) {
            checking_ = worker_.post(
                [this, launches = run_->trace.launches, max_steps = max_steps_](const std::stop_token& stop) {
                    return check_in_full(launcher_, launches, max_steps, stop);
                });
        }
    } catch (const Cancelled&) {
        error_ = tr("it was cancelled");
    } catch (const std::exception& error) {
        error_ = message_of(error);
    }
    return true;
}

std::filesystem::path working_folder(const Document& document) {
    const Project* project = document.project();
    if (project == nullptr) return std::get<UserSource>(document.source).folder;
    if (project->root.empty()) return {};
    const std::filesystem::path& target = project->places.targets.front();
    return std::filesystem::is_directory(target) ? target : target.parent_path();
}

ProgramSource program_source_of(const Document& document) {
    if (document.project() != nullptr) {
        ProgramSource source = source_of(with_edits(document));
        source.defines = document.defines;
        return source;
    }
    const Code& code = document.original();
    const auto* user = std::get_if<UserSource>(&document.source);
    const std::filesystem::path folder = user != nullptr ? user->folder : "";
    ProgramSource source{.files = {{code.file_name, document.text(), folder}}, .defines = document.defines};
    for (const auto& header : code.headers) {
        if (std::error_code ignored; folder.empty() || !std::filesystem::exists(folder / header.first, ignored))
            source.headers.insert(header);
    }
    return source;
}

int capability_for(const Launcher& launcher, const model::Gpu& estimated) {
    const gpu::Device& device = launcher.has_gpu() ? launcher.device() : estimated.device;
    return device.major * 10 + device.minor;
}

bool is_whole_program(const Document& document) {
    return document.project() != nullptr || (document.is_users() && has_main(document.text()));
}

void open_launch(Document& document, const ProgramTrace& trace, u32 launch) {
    forget_arguments(document);
    OpenedLaunch opened{trace.launches.at(launch), launch + 1};
    opened.leaves_holes = std::ranges::any_of(trace.findings, [&](const ProgramFinding& finding) {
        const auto is_its_output = [&](const KeptArray& it) { return it.is_written && it.array == finding.array; };
        return finding.kind == FindingKind::unwritten_output &&
               std::ranges::any_of(opened.launch.arrays, is_its_output);
    });
    opened.launch.recorded = std::make_shared<RecordedLaunch>(launch_to_draw(trace, launch));
    document.opened = std::make_shared<OpenedLaunch>(std::move(opened));
}

}  // namespace warplens
