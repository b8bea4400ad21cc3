#include "program/native/build.h"

#include <future>
#include <regex>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "compiler/source/source_set.h"
#include "core/limits.h"
#include "platform/child.h"
#include "platform/paths.h"
#include "program/native/build_cache.h"
#include "program/native/compiler_log.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Debug PTX as plain text, with nothing of CUDA's own runtime.
constexpr const char* device_flags = "-G -g --fmad=false -arch=compute_75 -code=compute_75 --no-compress";
/// Arrays of a mebibyte get a warning, which names them should the stack overflow.
constexpr const char* host_flags =
    "-Xcompiler=-O0,-fsanitize=address,-fsanitize-recover=address,-fstack-clash-protection,-Wformat,-Wlarger-than="
    "1048575,-U_"
    "FORTIFY_SOURCE";
/// kernels/stand_in/host_code.cpp has what stands in for the wrapped functions.
constexpr const char* link_flags =
    "-fsanitize=address -static-libasan -pthread -ldl "
    "-Wl,--wrap=free,--wrap=_ZdlPv,--wrap=_ZdlPvm,--wrap=_ZdaPv,--wrap=printf,--wrap=puts,"
    "--wrap=_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc";

void append(Words& words, std::string_view flags) {
    for (const std::string_view flag : split(flags, ' ')) words.emplace_back(flag);
}

class Builder {
public:
    Builder(const ProgramSource& source, fs::path nvcc, const std::stop_token& stop)
        : source_(source), nvcc_(std::move(nvcc)), stop_(stop) {
        const fs::path beside = nvcc_.parent_path() / "g++";
        compiler_ = fs::exists(beside) ? beside.string() : "g++";
        std::set<fs::path> files;
        for (const auto& entry : fs::directory_iterator(platform::data_path("kernels/stand_in")))
            files.insert(entry.path());
        for (const fs::path& file : files) stand_in_[file.filename().string()] = read_file(file);
    }

    BuiltProgram run() {
        std::string tools =
            fmt::format("{} {} {} {} {}", nvcc_.string(), fs::last_write_time(nvcc_).time_since_epoch().count(),
                        device_flags, host_flags, link_flags);
        for (const auto& [name, text] : stand_in_) tools += text;
        std::string key = tools;
        for (size_t index = 0; index < source_.files.size(); ++index) key += digest(text_of(index));
        for (const fs::path& folder : source_.folders()) key += digest(folder.string());
        for (const auto& [name, text] : source_.headers) key += digest(name) + digest(text);
        if (std::optional<BuiltProgram> known = find_build(digest(key))) return *known;

        const platform::TemporaryFolder scratch;
        lay_out(scratch.path());
        std::future<fs::path> stand_in = std::async(std::launch::async, [&] { return build_stand_in(digest(tools)); });
        Words objects;
        std::set<fs::path> headers;
        std::string log;
        for (size_t index = 0; index < source_.files.size(); ++index) objects.push_back(compile(index, log, headers));
        objects.push_back(stand_in.get());
        link(objects);
        return keep_build(digest(key), {folder_ / "program", log}, headers);
    }

private:
    struct Finished {
        bool succeeded = false;
        std::string log;
    };

    [[nodiscard]] Finished execute(const Words& command) const {
        constexpr size_t longest_log = 1 << 20;
        Finished finished;
        platform::Child child(
            {command, folder_, {"TMPDIR=" + folder_.parent_path().string(), "LC_ALL=C"}, "/dev/null"},
            [&](std::string_view text, bool) { finished.log += text.substr(0, longest_log - finished.log.size()); });
        const auto deadline = Clock::now() + std::chrono::seconds(limits::program_compile_seconds);
        std::optional<int> status;
        while (!(status = child.wait())) {
            if (stop_.stop_requested()) throw Cancelled();
            if (Clock::now() > deadline)
                throw InputError(tr("{} takes over {} seconds to compile", source_.files.front().name,
                                    limits::program_compile_seconds));
        }
        finished.succeeded = status == 0;
        return finished;
    }

    [[nodiscard]] std::string text_of(size_t index) const {
        std::string text;
        for (const auto& [name, value] : source_.defines) text += fmt::format("#define {} {}\n", name, value);
        return text + fmt::format("#line 1 {:?}\n", source_.files[index].name) + tidy_source(source_.files[index].text);
    }

    void lay_out(const fs::path& scratch) {
        folder_ = scratch / build_folder_name;
        make_folder(folder_);
        const std::vector<fs::path> folders = source_.folders();
        for (size_t index = 0; index < folders.size(); ++index) {
            if (!folders[index].empty()) fs::create_directory_symlink(folders[index], folder_ / link_name(index));
        }
        make_folder(scratch / "stand_in");
        for (const auto& [name, text] : stand_in_) write_file(scratch / "stand_in" / name, text);
        for (const auto& [name, text] : source_.headers) write_file(folder_ / fs::path(name).filename(), text);
    }

    [[nodiscard]] Words nvcc_command() const { return {nvcc_.string(), "-ccbin", compiler_, "-c"}; }

    [[nodiscard]] fs::path build_stand_in(const std::string& key) const {
        if (const std::optional<BuiltProgram> known = find_build(key)) return known->executable;
        const fs::path folder = folder_.parent_path() / "stand_in";
        std::string whole;
        for (const auto& [name, text] : stand_in_) {
            if (name.ends_with(".cpp")) whole += fmt::format("#include \"{}\"\n", name);
        }
        write_file(folder / "whole.cpp", whole);
        Words command = nvcc_command();
        append(command, "-std=c++17 -w ../stand_in/whole.cpp -o ../stand_in/whole.o");
        const Finished finished = execute(command);
        if (!finished.succeeded)
            throw InputError(tr("{} cannot compile programs for warplens, which needs that of CUDA 13, with g++:\n{}",
                                nvcc_.string(), abridged(finished.log, 600)));
        return keep_build(key, {folder / "whole.o"}, {}).executable;
    }

    std::string compile(size_t index, std::string& log, std::set<fs::path>& headers) {
        const std::string ending = lower_case(fs::path(source_.files[index].name).extension().string());
        const bool is_host_code = (ending == ".c" || ending == ".cpp" || ending == ".cc") &&
                                  source_.files[index].text.find("__global__") == std::string::npos &&
                                  source_.files[index].text.find("<<<") == std::string::npos;
        const std::string stem = fmt::format("source{}", index);
        const std::string file = stem + (is_host_code ? ending : ".cu");
        write_file(folder_ / file, text_of(index));

        Words command = nvcc_command();
        append(command, fmt::format("{} {} {} -o {}.o -MMD -MF {}.d -I{}", device_flags, host_flags, file, stem, stem,
                                    link_name(index)));
        for (size_t folder = 0; folder < source_.folders().size(); ++folder)
            command.push_back("-I" + link_name(folder));
        if (!is_host_code) append(command, "--pre-include ../stand_in/tex.cuh");
        if (uses_openmp()) command.emplace_back("-Xcompiler=-fopenmp");
        const Finished finished = execute(command);
        if (!finished.succeeded) throw_compile_error(source_, finished.log);
        log += finished.log;

        // A rule for make, in which a backslash keeps a space.
        const std::string rule = read_file(folder_ / (stem + ".d"));
        static const std::regex word(R"((\\ |\S)+)");
        for (std::sregex_iterator found(rule.begin(), rule.end(), word), end; found != end; ++found) {
            if (const auto header = linked_file(source_, std::regex_replace(found->str(), std::regex(R"(\\ )"), " ")))
                headers.insert(*header);
        }
        return stem + ".o";
    }

    [[nodiscard]] bool uses_openmp() const {
        return std::ranges::any_of(source_.files, [](const ProgramSource::File& file) {
            return file.text.find("omp.h") != std::string::npos;
        });
    }

    void link(const Words& objects) const {
        Words command{compiler_, "-o", "program"};
        command.insert(command.end(), objects.begin(), objects.end());
        append(command, link_flags);
        if (uses_openmp()) command.emplace_back("-fopenmp");
        Finished finished = execute(command);
        if (finished.succeeded) return;

        // What warplens lacks of CUDA is refused when it is called, with its line. A program may never get there.
        std::string stubs = "extern \"C\" void warplens_refuse(const char*);\n";
        for (const std::string& name : missing_cuda_functions(finished.log))
            stubs += fmt::format("extern \"C\" void {0}() {{ warplens_refuse(\"{0}\"); }}\n", name);
        write_file(folder_ / "refused.cpp", stubs);
        command.emplace_back("refused.cpp");
        finished = execute(command);
        if (!finished.succeeded) throw_link_error(source_, finished.log);
    }

    const ProgramSource& source_;
    fs::path nvcc_;
    const std::stop_token& stop_;
    std::string compiler_;
    std::map<std::string, std::string> stand_in_;
    fs::path folder_;
};

}  // namespace

BuiltProgram build_program(const ProgramSource& source, const std::stop_token& stop) {
    for (const auto& [name, value] : source.defines) {
        if ((name + value).find_first_of("\r\n") != std::string::npos)
            throw InputError(tr("a kernel's name and a definition must each be one line, without #"));
    }
    const std::optional<fs::path> nvcc = platform::find_nvcc();
    if (!nvcc) {
        throw InputError(
            tr("running a whole program needs nvcc and g++, and there is no nvcc here. Install the CUDA Toolkit 13, or "
               "conda-forge's cuda-nvcc, "
               "and put nvcc on the PATH. A kernel alone runs without it"));
    }
    return Builder(source, *nvcc, stop).run();
}

}  // namespace warplens
