#include "program/compile/toolchain.h"

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "core/limits.h"
#include "platform/child.h"
#include "platform/paths.h"
#include "program/compile/build_cache.h"
#include "program/compile/compiler_environment.h"
#include "program/sources/program_source.h"

namespace warplens {

namespace fs = std::filesystem;

void append_flags(std::vector<std::string>& command, std::string_view flags) {
    for (const std::string_view flag : split(flags, ' ')) {
        if (!flag.empty()) command.emplace_back(flag);
    }
}

Toolchain::Toolchain(const fs::path& nvcc_path) : nvcc(nvcc_path), compiler(nvcc_path.parent_path() / "g++") {
    // nvcc's own way to name another, for an nvcc that is older than the system's compiler.
    if (const auto named = platform::environment("NVCC_CCBIN")) {
        compiler = fs::is_directory(*named) ? fs::path(*named) / "g++" : fs::path(*named);
        compiler = platform::find_on_path(compiler).value_or(fs::absolute(compiler));
        if (!fs::exists(compiler)) throw InputError(tr("NVCC_CCBIN names {}, which is not there", *named));
    }
    if (!fs::exists(compiler)) compiler = platform::find_on_path("g++").value_or("g++");
    const fs::path folder = platform::data_path("stand_in");
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
            stand_in[entry.path().lexically_relative(folder).string()] = read_file(entry.path());
    }
}

std::string Toolchain::key() const {
    std::vector<std::string> parts = compiler_environment().settings;
    parts.insert(parts.end(), compiler_environment().flags.begin(), compiler_environment().flags.end());
    std::error_code ignored;
    for (const fs::path& tool : {nvcc, compiler})
        parts.push_back(fmt::format("{} {}", fs::canonical(tool, ignored).string(),
                                    fs::last_write_time(tool, ignored).time_since_epoch().count()));
    for (const auto& [name, text] : stand_in) parts.push_back(quick_digest(text));
    return joined(parts, "\n");
}

std::vector<std::string> Toolchain::nvcc_command(std::string_view flags) const {
    std::vector<std::string> command{nvcc.string(), "-ccbin", compiler.string()};
    command.insert(command.end(), compiler_environment().flags.begin(), compiler_environment().flags.end());
    append_flags(command, flags);
    return command;
}

BuildFolder::BuildFolder(const Toolchain& tools, std::string program_name, std::stop_token stop)
    : tools_(tools),
      program_name_(std::move(program_name)),
      stop_(std::move(stop)),
      path_(scratch_.path() / build_folder_name) {
    make_folder(path_);
    for (const auto& [name, text] : tools_.stand_in) {
        const fs::path file = scratch_.path() / "stand_in" / name;
        make_folder(file.parent_path());
        write_file(file, text);
    }
}

BuildFolder::Finished BuildFolder::execute(const std::vector<std::string>& command) const {
    constexpr size_t longest_log = 1 << 20;
    std::vector<std::string> settings = compiler_environment().settings;
    settings.push_back("TMPDIR=" + scratch_.path().string());
    Finished finished;
    platform::Child child({command, path_, settings, "/dev/null"}, [&](std::string_view text, bool) {
        finished.log += text.substr(0, longest_log - finished.log.size());
    });
    const auto deadline = Clock::now() + std::chrono::seconds(limits::program_compile_seconds);
    std::optional<int> status;
    while (!(status = child.wait())) {
        if (stop_.stop_requested()) throw Cancelled();
        if (Clock::now() > deadline)
            throw InputError(tr("{} takes over {} seconds to compile", program_name_, limits::program_compile_seconds));
    }
    finished.succeeded = status == 0;
    return finished;
}

std::string BuildFolder::stand_in_object(const std::string& library) const {
    const std::string stem = "../stand_in/whole" + library;
    const std::string key = tools_.key() + library;
    if (const std::optional<CompilerOutput> known = find_build(key)) {
        write_file(path_ / (stem + ".o"), known->binary);
        return stem + ".o";
    }
    std::string whole;
    for (const auto& [name, text] : tools_.stand_in) {
        const bool of_runtime = name.ends_with(".cpp") && !fs::path(name).has_parent_path();
        if (library.empty() ? of_runtime : name == "libraries/" + library + ".cpp")
            whole += fmt::format("#include \"{}\"\n", name);
    }
    write_file(path_ / (stem + ".cpp"), whole);
    const Finished finished = execute(tools_.nvcc_command(fmt::format("-c -std=c++17 -w {0}.cpp -o {0}.o", stem)));
    if (!finished.succeeded)
        throw InputError(tr("{} cannot compile programs for warplens, which needs that of CUDA 12 or 13, with g++:\n{}",
                            tools_.nvcc.string(), abridged(finished.log, 600)));
    keep_build(key, {read_file(path_ / (stem + ".o"))}, {});
    return stem + ".o";
}

}  // namespace warplens
