#include "program/compile/compiler_log.h"

#include <list>
#include <regex>

#include "base/text.h"
#include "core/finding.h"

namespace warplens {
namespace {

/// `file(12): warning #174-D: text` from nvcc, or `file:12:5: warning: text` from g++.
struct Remark {
    std::string path;
    int line = 0;
    bool is_error = false;
    int number = 0;
    std::string text;
};

/// The lines are cut short, since std::regex needs stack for each letter.
std::vector<std::smatch> matches_in(const std::string& log, const std::regex& pattern, std::list<std::string>& lines) {
    constexpr size_t longest = 1000;
    std::vector<std::smatch> matches;
    for (const std::string_view line : split(log, '\n')) {
        std::smatch match;
        if (std::regex_search(std::as_const(lines.emplace_back(line.substr(0, longest))), match, pattern))
            matches.push_back(match);
    }
    return matches;
}

std::vector<Remark> remarks_in(const std::string& log) {
    static const std::regex pattern(
        R"(^(\S.*?)(?:\((\d{1,8})\)|:(\d{1,8}):\d+): (?:fatal |catastrophic )?(error|warning)(?: #(\d{1,8})-D)?: (.*)$)");
    std::list<std::string> lines;
    std::vector<Remark> remarks;
    for (const std::smatch& match : matches_in(log, pattern, lines))
        remarks.push_back({match[1], std::stoi(match[2].str() + match[3].str()), match[4] == "error",
                           match[5].matched ? std::stoi(match[5]) : 0, match[6]});
    return remarks;
}

std::string with_real_paths(const std::string& log) {
    return std::regex_replace(log, std::regex(R"((/\S*/warplens-program/)|(\./)?\binclude\d+/)"), "");
}

bool is_of_cuda(const std::string& name) {
    static const std::regex pattern(
        "^(_*cuda|cu[A-Z]|cublas|cufft|curand|cusparse|cusolver|cudnn|nvtx|nvrtc|nvml|nccl|npp)");
    return std::regex_search(name, pattern);
}

std::set<std::string> missing_functions(const std::string& log) {
    static const std::regex pattern("undefined reference to `([^']+)'");
    std::list<std::string> lines;
    std::set<std::string> names;
    for (const std::smatch& match : matches_in(log, pattern, lines)) names.insert(match[1]);
    return names;
}

/// A format of printf's that prints nonsense. One that only has the wrong width of integer seldom does.
bool garbles_output(const Remark& remark) {
    const std::string& text = remark.text;
    const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
    if (remark.number != 0)
        return has("format string") && (has("\"double\"") || has("ends before") || has("additional arguments"));
    const bool has_one_double = has("double") && text.find("double") == text.rfind("double");
    return has("[-Wformat=]") && (has_one_double || has("'%s'") || has("expects a matching"));
}

/// By nvcc's number for the warning.
bool is_likely_cause(int number) {
    // These of C++'s change what a program computes: a division by zero, an expression with no effect, an index out of
    // range, = for ==, a variable used before it is set, and a missing return.
    static const std::set<int> of_cpp{39, 174, 175, 187, 549, 940};
    // CUDA's own are all shown, except those about an ignored or repeated annotation, an extern variable, a __shared__
    // object's constructor, long double, and a pragma.
    constexpr int first_of_cuda = 20000;
    static const std::set<int> noise{20012, 20040, 20044, 20054, 20199, 20208, 20236};
    return number < first_of_cuda ? of_cpp.contains(number) : !noise.contains(number);
}

Message feature_of(const std::string& name) {
    const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
    if (has("cublas")) return tr("this part of cuBLAS");
    if (has("cufft")) return "cuFFT";
    if (has("cusparse")) return "cuSPARSE";
    if (has("cusolver")) return "cuSOLVER";
    if (has("cudnn")) return "cuDNN";
    if (has("Graph") && !has("Graphics")) return tr("graphs");
    if (has("Capture")) return tr("graphs");
    if (has("Cooperative")) return tr("grid-wide synchronisation");
    if (has("Texture") || has("Surface") || has("Array") || has("ChannelDesc"))
        return tr("surfaces, and textures other than plain ones in 1D and 2D");
    return "";
}

/// Without that header, an undefined name of cuBLAS's is the program's own mistake.
bool includes_cublas(const ProgramSource& source) {
    return std::ranges::any_of(source.files,
                               [](const auto& it) { return it.text.find("cublas_v2.h") != std::string::npos; });
}

/// One warning for all that stand_in/supplied/older_cuda.h has stood in for.
void add_dropped_names(const std::string& log, OwnFiles& files, ProgramTrace& trace) {
    static const std::regex dropped(R"(warplens dropped: (.*?) -> (\w+(\(.*?\))?))");
    std::vector<SourceLine> lines;
    std::vector<std::string> changes;
    for (const Remark& remark : remarks_in(log)) {
        std::smatch names;
        const std::optional<OwnFile> file =
            std::regex_search(remark.text, names, dropped) ? files.find(remark.path) : std::nullopt;
        if (!file) continue;
        const std::string change = names[1].str() + " → " + names[2].str();
        if (std::ranges::count(changes, change) == 0) changes.push_back(change);
        if (std::ranges::count(lines, SourceLine{file->index, remark.line}) == 0)
            lines.push_back({file->index, remark.line});
    }
    if (lines.empty()) return;
    trace.findings.push_back(
        {.kind = FindingKind::compiler_warning,
         .severity = Severity::warning,
         .line = lines.front(),
         .related = {lines.begin() + 1, lines.end()},
         .message = tr("The program uses what CUDA 13 has dropped. It runs here, but nvcc 13 would refuse it."),
         .fix = tr("Replace: {}.", joined(changes, "; "))});
}

}  // namespace

InputError refusal_of_feature(const std::string& where, const std::string& name) {
    const Message feature = feature_of(name);
    return InputError{
        tr("{}: warplens does not support {}", where, feature.empty() ? Message(name) : feature + " (" + name + ")")};
}

void throw_compile_error(const ProgramSource& source, size_t file, const std::string& log) {
    std::vector<Diagnostic> diagnostics;
    for (const Remark& remark : remarks_in(log)) {
        if (!remark.is_error) continue;
        const std::string where = fmt::format("{}:{}", with_real_paths(remark.path), remark.line);
        const size_t missing = remark.text.find(": No such file");
        if (missing != std::string::npos && is_of_cuda(remark.text) && !remark.text.starts_with("cuda"))
            throw refusal_of_feature(where, remark.text.substr(0, missing));
        static const std::regex of_cublas(
            R"re((?:identifier "|^')((?:cublas|CUBLAS_)\w+)(?:" is undefined|' was not declared))re");
        if (std::smatch name; std::regex_search(remark.text, name, of_cublas) && includes_cublas(source))
            throw refusal_of_feature(where, name[1]);
        if (remark.text.find("requires separate compilation mode") != std::string::npos ||
            remark.text.find("calling a __global__ function") != std::string::npos ||
            (source.links_device_code &&
             remark.text.starts_with("calling a __host__ function(\"cudaDeviceSynchronize\")")))
            throw InputError(tr("{}: warplens does not support {}", where, tr("launches from the device")));
        if (remark.text == "texture is not a template")
            throw InputError(
                tr("{}: warplens does not support {}", where,
                   tr("texture references, which CUDA 12 removed. Use a texture object, in a whole program")));
        diagnostics.push_back({remark.path == source.files.front().name ? remark.line : 0, true, remark.text});
    }
    constexpr size_t longest_shown = 6000;
    // nvcc's last line counts the errors in our copy of the file.
    const std::string errors =
        std::regex_replace(abridged(std::string(trimmed(log)), longest_shown),
                           std::regex(R"(\s*\d+ .* detected in the compilation of "source\d+.*)"), "");
    throw CompileError(tr("{} does not compile:\n{}", source.files[file].name, with_real_paths(errors)), diagnostics);
}

void throw_if_ptxas_refuses(const ProgramSource& source, const std::string& log) {
    static const std::regex pattern(R"(^ptxas.*?\berror +: (.*))");
    std::list<std::string> lines;
    std::vector<std::string> errors;
    for (const std::smatch& match : matches_in(log, pattern, lines)) errors.push_back(match[1]);
    if (errors.empty()) return;
    const std::string all = abridged(joined(errors, "\n"), 2000);
    Message message = tr("{} does not compile:\n{}", source.files.front().name, "ptxas: " + all);
    if (all.find("constant data") != std::string::npos)
        message += "\n" + tr("All __constant__ variables share 64 KiB. Make a larger table __device__, or allocate it "
                             "with cudaMalloc.");
    if (all.find("shared data") != std::string::npos)
        message += "\n" + tr("A block's __shared__ arrays may take 48 KiB together. Use a smaller tile.");
    throw CompileError(message, {});
}

void throw_link_error(const ProgramSource& source, const std::string& log) {
    const std::string& name = source.files.front().name;
    const std::set<std::string> missing = missing_functions(log);
    if (missing.contains("main"))
        throw InputError(tr("{} has no main function. To run a kernel alone, use `warplens run`", name));
    if (!missing.empty())
        throw InputError(tr(
            "the program uses {}, which none of its files defines. Give all of its source files, or open their folder",
            listed({missing.begin(), missing.end()})));
    static const std::regex twice("multiple definition of `((?!__device_stub)[^']+)'");
    std::list<std::string> lines;
    if (const std::vector<std::smatch> found = matches_in(log, twice, lines); !found.empty())
        throw InputError(tr("two of the program's files define {}. Keep one of them", found.front()[1].str()));
    throw InputError(tr("{} does not compile:\n{}", name, with_real_paths(abridged(log, 2000))));
}

std::set<std::string> missing_cuda_functions(const std::string& log) {
    std::set<std::string> names = missing_functions(log);
    std::erase_if(names, [](const std::string& name) {
        return !is_of_cuda(name) || name.find_first_of("(:< ") != std::string::npos;
    });
    return names;
}

void add_compiler_warnings(const std::string& log, OwnFiles& files, ProgramTrace& trace) {
    add_dropped_names(log, files, trace);
    static const std::regex large_array(R"(size of '(\w+)' (\d{1,18}) bytes)");
    constexpr size_t most_warnings = 10;

    std::vector<ProgramFinding>& findings = trace.findings;
    std::set<SourceLine> warned;
    for (const Remark& remark : remarks_in(log)) {
        const std::optional<OwnFile> file = files.find(remark.path);
        if (!file) continue;
        const SourceLine line{file->index, remark.line};
        const auto overflow = std::ranges::find(findings, FindingKind::stack_overflow, &ProgramFinding::kind);
        if (std::smatch array; overflow != findings.end() && overflow->related.empty() &&
                               overflow->line.file == line.file && overflow->line <= line &&
                               std::regex_search(remark.text, array, large_array)) {
            overflow->related = {std::exchange(overflow->line, line)};
            overflow->message = tr("{} on {} is a local array of {}, and the host's stack overflows.", array[1].str(),
                                   trace.name_of(line), format_bytes(std::stoull(array[2])));
        }
        const bool is_cause = is_likely_cause(remark.number);
        if ((!is_cause && !garbles_output(remark)) || warned.size() == most_warnings || !warned.insert(line).second)
            continue;
        findings.push_back({.kind = FindingKind::compiler_warning,
                            .severity = Severity::warning,
                            .line = line,
                            .message = tr("The compiler warns of {}: {}.", trace.name_of(line),
                                          remark.text.substr(0, remark.text.find(" [-W"))),
                            .fix = remark.number == 174 || remark.number == 187
                                       ? tr("Check for == in place of =, or the other way round.")
                                       : Message(),
                            .comes_first = is_cause});
    }
}

}  // namespace warplens
