#include "program/compile/build.h"

#include <future>

#include "base/clock.h"
#include "base/files.h"
#include "base/text.h"
#include "compiler/nvrtc/nvrtc.h"
#include "compiler/source/tokens.h"
#include "core/limits.h"
#include "platform/child.h"
#include "platform/paths.h"
#include "platform/private_files.h"
#include "program/compile/build_cache.h"
#include "program/compile/compiler_environment.h"
#include "program/compile/compiler_log.h"
#include "program/compile/own_headers.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

/// Debug PTX as plain text, with nothing of CUDA's own runtime.
constexpr const char* device_flags = "-G -g -arch=compute_75 -code=compute_75 --no-compress";
/// nvcc's default build does not optimise host code. With this much optimisation, and no call or computation left out,
/// checked code is about as fast as that, so a program's timers see a fair time for its own loops.
/// Arrays of a mebibyte get a warning, which names them should the stack overflow.
constexpr const char* host_flags =
    "-Xcompiler=-Og,-fno-inline,-fno-tree-dce,-fno-dce,-fno-tree-dse,-fno-dse,-fno-ipa-pure-const,-fno-ipa-modref,"
    "-fno-ipa-reference-addressable,-fstack-clash-protection,-Wformat,-Wlarger-than=1048575,-U_FORTIFY_SOURCE,"
    "-D_GLIBCXX_ASSERTIONS,-D_GLIBCXX_SANITIZE_VECTOR";
/// For -O1 and up. Each call still has its own place in the code, from which its line is found.
constexpr const char* optimised_host_flags =
    "-Xcompiler=-O2,-finline,-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf";
/// For a program that does not compile without: what Visual Studio and older toolkits would have given it.
constexpr const char* supplied_headers =
    "-I../stand_in/supplied --pre-include ../stand_in/supplied/visual_studio.h --pre-include "
    "../stand_in/supplied/older_cuda.h";
/// stand_in/host_code.cpp, clock.cpp and vectors.cpp have what stands in for the wrapped functions.
constexpr const char* link_flags =
    "-pthread -ldl -Wl,--wrap=free,--wrap=_ZdlPv,--wrap=_ZdlPvm,--wrap=_ZdaPv,--wrap=printf,--wrap=puts,--wrap=system,"
    "--wrap=_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc,--wrap=clock_gettime,--wrap=timespec_get,"
    "--wrap=gettimeofday,--wrap=clock,--wrap=time,--wrap=omp_get_wtime,--wrap=_ZNSt6chrono3_V212steady_clock3nowEv,"
    "--wrap=_ZNSt6chrono3_V212system_clock3nowEv,--wrap=pthread_cond_clockwait,--wrap=pthread_cond_timedwait,"
    "--wrap=fread,--wrap=fwrite,--wrap=read,--wrap=write,--wrap=_ZNSi4readEPcl,--wrap=_ZNSo5writeEPKcl,"
    "--wrap=pthread_mutex_timedlock,--wrap=pthread_mutex_clocklock,--wrap=sem_timedwait,--wrap=sem_clockwait,"
    "--wrap=_ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_"
    "IlS3_ILl1ELl1000000000EEEE,--wrap=_ZNSt28__atomic_futex_unsigned_base26_M_futex_wait_until_steadyEPjjbNSt6chrono8"
    "durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE,"
    "--wrap=__sanitizer_annotate_contiguous_container,--wrap=_ZSt21__glibcxx_assert_failPKciS0_S0_";

struct SanitizerFlags {
    const char* compile;
    const char* link;
};
constexpr SanitizerFlags with_sanitizer{"-Xcompiler=-fsanitize=address,-fsanitize-recover=address",
                                        "-fsanitize=address -static-libasan"};
/// No code is checked. The other sanitizer's library only gives each call's line, and needs no more addresses.
constexpr SanitizerFlags without_sanitizer{
    "", "-fsanitize=undefined -static-libubsan -Wl,-u,_ZN7__ubsan27InitAsStandaloneIfNecessaryEv"};

void append(Words& words, std::string_view flags) {
    for (const std::string_view flag : split(flags, ' ')) {
        if (!flag.empty()) words.emplace_back(flag);
    }
}

/// A string literal's text, whatever its bytes are.
std::string escaped(const std::string& text) {
    std::string octal;
    for (const char letter : text) octal += fmt::format("\\{:03o}", static_cast<u8>(letter));
    return octal;
}

/// Visual Studio allows `void main`.
std::string with_int_main(std::string text) {
    std::vector<Token> tokens = tokenize(text);
    std::erase_if(tokens, [](const Token& token) { return !token.is_code(); });
    const auto found = std::ranges::search(tokens, std::array{"void", "main", "("}, {}, &Token::text);
    if (found.empty()) return text;
    text.insert(static_cast<size_t>(found[1].text.data() - text.data()), "warplens_");
    return text + "\nint main(int count, char** words) { warplens_start(warplens_main, count, words); }\n";
}

/// The files in a rule for make, in which a backslash keeps a space.
std::vector<std::string> files_in_rule(std::string_view rule) {
    std::vector<std::string> files(1);
    for (size_t at = 0; at < rule.size(); ++at) {
        const bool is_kept_space = rule.substr(at).starts_with("\\ ");
        if (is_kept_space) ++at;
        if (is_kept_space || (rule[at] != ' ' && rule[at] != '\n')) {
            files.back() += rule[at];
        } else if (!files.back().empty()) {
            files.emplace_back();
        }
    }
    return files;
}

struct Toolchain {
    explicit Toolchain(const fs::path& nvcc_path) : nvcc(nvcc_path), compiler(nvcc_path.parent_path() / "g++") {
        if (!fs::exists(compiler)) compiler = platform::find_on_path("g++").value_or("g++");
        const fs::path folder = platform::data_path("stand_in");
        for (const auto& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.is_regular_file())
                stand_in[entry.path().lexically_relative(folder).string()] = read_file(entry.path());
        }
    }

    /// Changes with any tool, with their environment, and with the stand-in.
    [[nodiscard]] std::string key() const {
        Words parts = compiler_environment().settings;
        parts.insert(parts.end(), compiler_environment().flags.begin(), compiler_environment().flags.end());
        std::error_code ignored;
        for (const fs::path& tool : {nvcc, compiler})
            parts.push_back(fmt::format("{} {}", fs::canonical(tool, ignored).string(),
                                        fs::last_write_time(tool, ignored).time_since_epoch().count()));
        for (const auto& [name, text] : stand_in) parts.push_back(quick_digest(text));
        return joined(parts, "\n");
    }

    fs::path nvcc;
    fs::path compiler;
    std::map<std::string, std::string> stand_in;
};

/// One run of the compiler and the linker.
class Builder {
public:
    Builder(const ProgramSource& source, const Toolchain& tools, SanitizerFlags sanitizer, bool supplies_headers,
            const std::stop_token& stop)
        : source_(source), tools_(tools), sanitizer_(sanitizer), supplies_headers_(supplies_headers), stop_(stop) {}

    CompilerOutput run() {
        make_folder(folder_);
        make_folder(scratch_.path() / "stand_in" / "supplied");
        headers_.lay_out(folder_);
        // Such as that of --options-file.
        for (const std::string& flag : compiler_environment().flags) {
            if (const size_t root = flag.find('/'); root != std::string::npos) inputs_.note(flag.substr(root));
        }
        for (const auto& [name, text] : tools_.stand_in) write_file(scratch_.path() / "stand_in" / name, text);
        for (const auto& [name, text] : source_.headers)
            write_file(folder_ / fs::path(name).filename(), headers_.for_compiler(text));

        std::future<std::string> stand_in = std::async(std::launch::async, [&] { return build_stand_in(); });
        Words objects;
        std::string log;
        for (size_t index = 0; index < source_.files.size(); ++index) objects.push_back(compile(index, log));
        objects.push_back(stand_in.get());
        link(objects);
        CompilerOutput output{read_file(folder_ / "program", ~u64{0}), log};
        for (std::future<OptimisedModule>& module : optimising_) output.optimised.push_back(module.get());
        return output;
    }

    [[nodiscard]] const BuildInputs& inputs() const { return inputs_; }
    /// Then the compiler may have read the old text, the new, or each in one of its passes.
    [[nodiscard]] bool was_overtaken_by_edit() const {
        return !inputs_.are_current() || inputs_.were_saved_since(start_);
    }

private:
    struct Finished {
        bool succeeded = false;
        std::string log;
    };

    [[nodiscard]] Finished execute(const Words& command) const {
        constexpr size_t longest_log = 1 << 20;
        Words settings = compiler_environment().settings;
        settings.push_back("TMPDIR=" + scratch_.path().string());
        Finished finished;
        platform::Child child({command, folder_, settings, "/dev/null"}, [&](std::string_view text, bool) {
            finished.log += text.substr(0, longest_log - finished.log.size());
        });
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

    [[nodiscard]] Words nvcc_command(std::string_view flags) const {
        Words command{tools_.nvcc.string(), "-ccbin", tools_.compiler.string()};
        command.insert(command.end(), compiler_environment().flags.begin(), compiler_environment().flags.end());
        append(command, flags);
        return command;
    }

    /// Returns its object file.
    [[nodiscard]] std::string build_stand_in() const {
        constexpr const char* object = "../stand_in/whole.o";
        if (const std::optional<CompilerOutput> known = find_build(tools_.key())) {
            write_file(folder_ / object, known->binary);
            return object;
        }
        std::string whole;
        for (const auto& [name, text] : tools_.stand_in) {
            if (name.ends_with(".cpp")) whole += fmt::format("#include \"{}\"\n", name);
        }
        write_file(folder_ / "../stand_in/whole.cpp", whole);
        const Finished finished =
            execute(nvcc_command(fmt::format("-c -std=c++17 -w ../stand_in/whole.cpp -o {}", object)));
        if (!finished.succeeded)
            throw InputError(tr("{} cannot compile programs for warplens, which needs that of CUDA 13, with g++:\n{}",
                                tools_.nvcc.string(), abridged(finished.log, 600)));
        keep_build(tools_.key(), {read_file(folder_ / object)}, {});
        return object;
    }

    /// For one of the source files.
    [[nodiscard]] Words command_for(size_t index, std::string_view flags) const {
        Words command = nvcc_command(fmt::format("{} -I{}", flags, link_name(index)));
        const size_t searched_folders = source_.folders().size() - 1;
        for (size_t folder = 0; folder < searched_folders; ++folder)
            append(command, fmt::format("-I{0} -Xcompiler=-fmacro-prefix-map={0}/=", link_name(folder)));
        command.emplace_back("-I.");
        command.insert(command.end(), source_.flags.begin(), source_.flags.end());
        if (supplies_headers_)
            append(command,
                   extension_of(source_.files[index].name) == ".c" ? "-I../stand_in/supplied" : supplied_headers);
        if (!source_.fuses_products) command.emplace_back("--fmad=false");
        if (headers_.is_named("omp.h")) command.emplace_back("-Xcompiler=-fopenmp");
        return command;
    }

    /// Takes a file's device code through nvcc's real build, up to ptxas. That gives the kernels' times and registers.
    [[nodiscard]] OptimisedModule optimise(size_t index) const {
        // Optimising a library's kernels takes long, and they get no estimate.
        const std::string& text = source_.files[index].text;
        if (!std::ranges::any_of(std::array{"__global__", "<<<", "Launch", "#include \""},
                                 [&](const char* sign) { return text.find(sign) != std::string::npos; }))
            return {};
        const std::string kept = fmt::format("../optimised{}", index);
        make_folder(folder_ / kept);
        const Finished finished =
            execute(command_for(index, fmt::format("-cubin -lineinfo -arch=compute_75 -code=sm_{0} -Xptxas -v --keep "
                                                   "--keep-dir {1} source{2}.cu -o {1}/code.cubin",
                                                   source_.capability, kept, index)));
        if (finished.succeeded)
            return {read_file(folder_ / kept / fmt::format("source{}.ptx", index), ~u64{0}), finished.log};
        throw_if_ptxas_refuses(source_, finished.log);
        return {};
    }

    /// Returns its object file.
    std::string compile(size_t index, std::string& log) {
        const ProgramSource::File& source = source_.files[index];
        const std::string ending = extension_of(source.name);
        const bool is_host_code = (ending == ".c" || ending == ".cpp" || ending == ".cc") &&
                                  source.text.find("__global__") == std::string::npos &&
                                  source.text.find("<<<") == std::string::npos;
        const std::string stem = fmt::format("source{}", index);
        const std::string file = stem + (is_host_code ? ending : ".cu");
        const std::string text = headers_.for_compiler(source.text);
        write_file(folder_ / file, fmt::format("{}#line 1 \"{}\"\n{}", source_.definitions(), escaped(source.name),
                                               supplies_headers_ ? with_int_main(text) : text));

        if (!is_host_code)
            optimising_.push_back(std::async(std::launch::async, [this, index] { return optimise(index); }));
        Words command = command_for(index, fmt::format("-c {0} {1} {2} {3} -o {4}.o -MD -MF {4}.d", device_flags,
                                                       host_flags, sanitizer_.compile, file, stem));
        if (source_.optimises_host) append(command, optimised_host_flags);
        if (!is_host_code) append(command, "--pre-include ../stand_in/tex.cuh");
        const Finished finished = execute(command);
        if (!finished.succeeded) throw_compile_error(source_, finished.log);
        log += finished.log;
        note_inputs(read_file(folder_ / (stem + ".d")));
        return stem + ".o";
    }

    /// The compiler lists what it has read, which includes the system's headers and those that a macro names.
    void note_inputs(std::string_view rule) {
        std::vector<fs::path> searched = source_.folders();
        searched.pop_back();
        std::erase(searched, fs::path());
        const std::vector<fs::path>& libraries = compiler_environment().library_folders;
        searched.insert(searched.end(), libraries.begin(), libraries.end());
        for (const std::string& name : files_in_rule(rule)) {
            const fs::path header = linked_file(source_, name).value_or(name);
            if (!header.is_absolute()) continue;
            inputs_.note(header);
            for (const fs::path& folder : searched) inputs_.note_rivals(header, folder);
        }
    }

    void link(const Words& objects) const {
        Words command{tools_.compiler.string(), "-o", "program"};
        command.insert(command.end(), objects.begin(), objects.end());
        append(command, sanitizer_.link);
        append(command, link_flags);
        if (headers_.is_named("omp.h") || std::ranges::count(source_.flags, "-Xcompiler=-fopenmp") > 0)
            command.emplace_back("-fopenmp");
        Finished finished = execute(command);
        if (finished.succeeded) return;

        // What warplens lacks of CUDA is refused when it is called, with its line. A program may never get there.
        std::string stubs = "extern \"C\" void warplens_refuse(const char*);\n";
        for (const std::string& name : missing_cuda_functions(finished.log))
            stubs += fmt::format("extern \"C\" void {0}() {{ warplens_refuse(\"{0}\"); }}\n", name);
        write_file(folder_ / "refused.cpp", stubs);
        command.emplace_back("refused.cpp");
        command.insert(command.end(), source_.libraries.begin(), source_.libraries.end());
        finished = execute(command);
        if (!finished.succeeded) throw_link_error(source_, finished.log);
    }

    const ProgramSource& source_;
    const Toolchain& tools_;
    SanitizerFlags sanitizer_;
    bool supplies_headers_;
    const std::stop_token& stop_;
    std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
    platform::TemporaryFolder scratch_;
    fs::path folder_ = scratch_.path() / build_folder_name;
    BuildInputs inputs_;
    OwnHeaders headers_{source_, inputs_};
    std::vector<std::future<OptimisedModule>> optimising_;  ///< Last, since they use the other members.
};

std::string key_of(const ProgramSource& source, const Toolchain& tools, SanitizerFlags sanitizer) {
    Words parts{tools.key(),       device_flags,   host_flags,          link_flags,
                sanitizer.compile, sanitizer.link, source.definitions()};
    parts.push_back(fmt::format("{} {} {}", source.capability, source.fuses_products, source.optimises_host));
    parts.insert(parts.end(), {joined(source.flags, " "), joined(source.libraries, " ")});
    for (const ProgramSource::File& file : source.files)
        parts.insert(parts.end(), {file.name, quick_digest(file.text)});
    for (const auto& [name, text] : source.headers) parts.insert(parts.end(), {name, quick_digest(text)});
    for (const fs::path& folder : source.folders()) parts.push_back(folder);
    return joined(parts, "\n");
}

/// An editor's autosave may come in the middle of a compile, which then starts again.
CompilerOutput find_or_compile(const ProgramSource& source, const Toolchain& tools, SanitizerFlags sanitizer,
                               const std::stop_token& stop) {
    constexpr int most_tries = 3;
    const std::string key = key_of(source, tools, sanitizer);
    if (std::optional<CompilerOutput> known = find_build(key)) return std::move(*known);
    bool supplies_headers = false;
    for (int tries = 1;; ++tries) {
        Builder builder(source, tools, sanitizer, supplies_headers, stop);
        try {
            CompilerOutput output = builder.run();
            const bool is_stale = builder.was_overtaken_by_edit();
            if (!is_stale) keep_build(key, output, builder.inputs());
            if (!is_stale || tries == most_tries) return output;
        } catch (const InputError& error) {
            if (tries < most_tries && builder.was_overtaken_by_edit()) continue;
            // They come only now, so that a name of theirs can never clash with one of a program that needs none.
            if (dynamic_cast<const CompileError*>(&error) == nullptr || std::exchange(supplies_headers, true)) throw;
            --tries;
        }
    }
}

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
               "conda-forge's cuda-nvcc, and put nvcc on the PATH. A kernel alone runs without it"));
    }
    const bool has_sanitizer = platform::can_run_sanitizer();
    CompilerOutput output =
        find_or_compile(source, Toolchain(*nvcc), has_sanitizer ? with_sanitizer : without_sanitizer, stop);
    return {std::move(output.binary), std::move(output.log), has_sanitizer,
            std::make_shared<std::vector<OptimisedModule>>(std::move(output.optimised))};
}

}  // namespace warplens
