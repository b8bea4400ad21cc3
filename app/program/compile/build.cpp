#include "program/compile/build.h"

#include <future>

#include "base/files.h"
#include "base/text.h"
#include "compiler/nvrtc/nvrtc.h"
#include "compiler/source/tokens.h"
#include "platform/child.h"
#include "platform/cores.h"
#include "platform/paths.h"
#include "program/compile/build_cache.h"
#include "program/compile/compiler_environment.h"
#include "program/compile/compiler_log.h"
#include "program/compile/link.h"
#include "program/compile/own_headers.h"
#include "program/sources/deep_loops.h"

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
    "-Xcompiler=-O2,-finline,-ftree-dce,-fdce,-fvect-cost-model=dynamic,"
    "-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge,-fno-ipa-icf";
/// For a program that does not compile without: what Visual Studio and older toolkits would have given it.
constexpr const char* supplied_headers =
    "-I../stand_in/supplied --pre-include ../stand_in/supplied/visual_studio.h --pre-include "
    "../stand_in/supplied/older_cuda.h";
struct SanitizerFlags {
    const char* compile;
    const char* link;
};
constexpr SanitizerFlags with_sanitizer{"-Xcompiler=-fsanitize=address,-fsanitize-recover=address",
                                        "-fsanitize=address -static-libasan"};
/// No code is checked. The other sanitizer's library only gives each call's line, and needs no more addresses.
constexpr SanitizerFlags without_sanitizer{
    "", "-fsanitize=undefined -static-libubsan -Wl,-u,_ZN7__ubsan27InitAsStandaloneIfNecessaryEv"};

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

/// One run of the compiler and the linker.
class Builder {
public:
    Builder(const ProgramSource& source, const Toolchain& tools, SanitizerFlags sanitizer, bool supplies_headers,
            const std::stop_token& stop)
        : source_(source),
          sanitizer_(sanitizer),
          supplies_headers_(supplies_headers),
          build_(tools, source.files.front().name, stop) {}

    CompilerOutput run() {
        headers_.lay_out(folder_);
        // Such as that of --options-file.
        for (const std::string& flag : compiler_environment().flags) {
            if (const size_t root = flag.find('/'); root != std::string::npos) inputs_.note(flag.substr(root));
        }
        note_libraries();
        for (const auto& [name, text] : source_.headers)
            write_file(folder_ / fs::path(name).filename(), headers_.for_compiler(text));

        std::future<std::string> stand_in = std::async(std::launch::async, [&] { return build_.stand_in_object(); });
        Words objects;
        std::string log;
        std::vector<std::future<Finished>> compiling;
        for (size_t index = 0; index < source_.files.size(); ++index) {
            while (compiling.size() < std::min<size_t>(index + platform::usable_cores(), source_.files.size()))
                compiling.push_back(start_compiling(compiling.size()));
            const Finished finished = compiling[index].get();
            if (!finished.succeeded) throw_compile_error(source_, index, finished.log);
            log += finished.log;
            note_inputs(read_file(folder_ / fmt::format("source{}.d", index)));
            objects.push_back(fmt::format("source{}.o", index));
        }
        objects.push_back(stand_in.get());
        append_flags(objects, sanitizer_.link);
        if (headers_.is_named("omp.h") || std::ranges::count(source_.flags, "-Xcompiler=-fopenmp") > 0)
            objects.emplace_back("-fopenmp");
        link_program(build_, source_, objects);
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
    using Finished = BuildFolder::Finished;

    /// For one of the source files.
    [[nodiscard]] Words command_for(size_t index, std::string_view flags) const {
        Words command = build_.tools().nvcc_command(fmt::format("{} -I{}", flags, link_name(index)));
        const size_t searched_folders = source_.folders().size() - 1;
        for (size_t folder = 0; folder < searched_folders; ++folder)
            append_flags(command, fmt::format("-I{0} -Xcompiler=-fmacro-prefix-map={0}/=", link_name(folder)));
        // The toolkit's own cublas_v2.h comes first, if it has one.
        append_flags(command, "-I. -Xcompiler=-idirafter,../stand_in/libraries");
        if (source_.links_device_code) command.emplace_back("-rdc=true");
        command.insert(command.end(), source_.flags.begin(), source_.flags.end());
        if (supplies_headers_)
            append_flags(command,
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
        const Finished finished = build_.execute(
            command_for(index, fmt::format("-cubin -lineinfo -arch=compute_75 -code=sm_{0} -Xptxas -v --keep "
                                           "--keep-dir {1} source{2}.cu -o {1}/code.cubin",
                                           source_.capability, kept, index)));
        if (finished.succeeded)
            return {read_file(folder_ / kept / fmt::format("source{}.ptx", index), ~u64{0}), finished.log};
        throw_if_ptxas_refuses(source_, finished.log);
        return {};
    }

    std::future<Finished> start_compiling(size_t index) {
        const ProgramSource::File& source = source_.files[index];
        const std::string ending = extension_of(source.name);
        const bool is_host_code = (ending == ".c" || ending == ".cpp" || ending == ".cc") &&
                                  source.text.find("__global__") == std::string::npos &&
                                  source.text.find("<<<") == std::string::npos;
        const std::string stem = fmt::format("source{}", index);
        const std::string file = stem + (is_host_code ? ending : ".cu");
        const std::string text =
            headers_.for_compiler(source_.optimises_host ? exempt_deep_loops(source.text).text : source.text);
        write_file(folder_ / file, fmt::format("{}#line 1 \"{}\"\n{}", source_.definitions(), escaped(source.name),
                                               supplies_headers_ ? with_int_main(text) : text));

        if (!is_host_code)
            optimising_.push_back(std::async(std::launch::async, [this, index] { return optimise(index); }));
        Words command = command_for(index, fmt::format("-c {0} {1} {2} {3} -o {4}.o -MD -MF {4}.d", device_flags,
                                                       host_flags, sanitizer_.compile, file, stem));
        if (source_.optimises_host) append_flags(command, optimised_host_flags);
        if (!is_host_code) append_flags(command, "--pre-include ../stand_in/tex.cuh");
        return std::async(std::launch::async, [this, command] { return build_.execute(command); });
    }

    /// Each place in a folder of -L at which the linker looks for a library of -l.
    void note_libraries() {
        for (const std::string& folder : source_.libraries) {
            for (const std::string& library : source_.libraries) {
                if (!folder.starts_with("-L") || !library.starts_with("-l")) continue;
                for (const char* ending : {".so", ".a"})
                    inputs_.note(fs::path(folder.substr(2)) / ("lib" + library.substr(2) + ending));
            }
        }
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

    const ProgramSource& source_;
    SanitizerFlags sanitizer_;
    bool supplies_headers_;
    std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
    BuildFolder build_;
    fs::path folder_ = build_.path();
    BuildInputs inputs_;
    OwnHeaders headers_{source_, inputs_};
    std::vector<std::future<OptimisedModule>> optimising_;  ///< Last, since they use the other members.
};

std::string key_of(const ProgramSource& source, const Toolchain& tools, SanitizerFlags sanitizer) {
    Words parts{
        tools.key(),       optimised_host_flags, device_flags,        host_flags, std::string(common_link_flags()),
        sanitizer.compile, sanitizer.link,       source.definitions()};
    parts.push_back(fmt::format("{} {} {} {}", source.capability, source.fuses_products, source.optimises_host,
                                source.links_device_code));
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
            tr("running a whole program needs nvcc and g++, and there is no nvcc here. Install the CUDA Toolkit 12 or "
               "13, or "
               "conda-forge's cuda-nvcc, and put nvcc on the PATH. A kernel alone runs without it"));
    }
    const bool has_sanitizer = platform::can_run_sanitizer();
    CompilerOutput output =
        find_or_compile(source, Toolchain(*nvcc), has_sanitizer ? with_sanitizer : without_sanitizer, stop);
    std::vector<std::string> unchecked_functions;
    for (const ProgramSource::File& file : source.files) {
        if (source.optimises_host)
            std::ranges::copy(exempt_deep_loops(file.text).functions, std::back_inserter(unchecked_functions));
    }
    return {std::move(output.binary), std::move(output.log), has_sanitizer, std::move(unchecked_functions),
            std::make_shared<std::vector<OptimisedModule>>(std::move(output.optimised))};
}

}  // namespace warplens
