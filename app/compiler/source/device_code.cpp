#include "compiler/source/device_code.h"

#include <algorithm>
#include <ranges>

#include <utility>
#include "base/text.h"
#include "compiler/source/includes.h"
#include "core/limits.h"

namespace warplens {
namespace {

using Kind = Declaration::Kind;
using File = SourceSet::File;

/// Changes to a file's text that move no line.
class Edits {
public:
    explicit Edits(const std::string& text) : original_(text), text_(text) {}

    void blank(std::string_view part) {
        for (size_t at = offset_of(part); at < offset_of(part) + part.size(); ++at)
            text_[at] = text_[at] == '\n' ? '\n' : ' ';
    }
    /// Directives between the tokens stay, so that every #if keeps its #endif. Comments between them go.
    void blank(Tokens tokens) {
        for (const Token& token : tokens) blank(token.text);
    }
    void insert_before(std::string_view part, std::string words) { insertions_[offset_of(part)] = std::move(words); }

    std::string apply() {
        for (const auto& [offset, words] : std::views::reverse(insertions_)) text_.insert(offset, words);
        return std::move(text_);
    }

private:
    [[nodiscard]] size_t offset_of(std::string_view part) const {
        return static_cast<size_t>(part.data() - original_.data());
    }

    const std::string& original_;
    std::string text_;
    std::map<size_t, std::string> insertions_;
};

class Extractor {
public:
    explicit Extractor(const Code& program) : program_(program), sources_(program), result_{.code = program} {}

    DeviceCode run() {
        for (const File& file : sources_.files()) edits_.try_emplace(&file, file.text);
        // What is kept may name further types and constants, which are then needed too.
        while (keep_what_is_needed()) {
        }
        for (const File& file : sources_.files()) {
            for (const Declaration& declaration : file.declarations) {
                if (!kept_.contains(&declaration)) set_aside(file, declaration);
            }
            const std::set<int> approved = filter_directives(file);
            std::string text = edits_.at(&file).apply();
            disarm_includes(text, approved);
            const bool is_header = &file != &sources_.files().back();
            std::string& target = is_header ? result_.code.headers[file.name] : result_.code.text;
            target = std::move(text);
        }
        if (!host_functions_.empty()) {
            constexpr size_t most_named = 4;
            const size_t more = host_functions_.size() - std::min(host_functions_.size(), most_named);
            host_functions_.resize(host_functions_.size() - more);
            const Message names = more == 0 ? listed(host_functions_)
                                            : tr("{} and {}", joined(host_functions_, ", "), tr("{} more", more));
            result_.notes.insert(result_.notes.begin(),
                                 tr("This is the kernel alone. Host code is set aside: {}.", names));
        }
        return std::move(result_);
    }

private:
    /// Notes every word of the tokens as needed, and those of the macros that they use.
    void need(Tokens tokens) {
        std::vector<Tokens> todo{tokens};
        while (!todo.empty()) {
            const Tokens some = todo.back();
            todo.pop_back();
            for (const Token& token : some) {
                if (token.kind != TokenKind::word || !needed_.insert(token.text).second) continue;
                if (const auto macro = sources_.macros().find(token.text); macro != sources_.macros().end())
                    todo.emplace_back(macro->second.body);
            }
        }
    }

    [[nodiscard]] bool is_needed(const Declaration& declaration) const {
        if (declaration.kind == Kind::device) return true;
        if (declaration.kind == Kind::host_function || declaration.kind == Kind::host_variable) return false;
        const Tokens tokens = declaration.tokens;
        if (tokens.size() > 2 && tokens[0].text == "using" && tokens[1].text == "namespace") {
            const std::string_view name = tokens[2].text;
            if (name == "std") return tokens.size() == 4;
            return name == "cooperative_groups" || name == "nvcuda" ||
                   std::ranges::any_of(sources_.files(),
                                       [&](const File& file) { return file.outline.namespaces().contains(name); });
        }
        return std::ranges::any_of(declaration.names, [&](std::string_view name) {
            return needed_.contains(name) || program_.kernel.find(name, program_.kernel.find('<')) != std::string::npos;
        });
    }

    /// Returns whether it kept anything more.
    bool keep_what_is_needed() {
        const size_t before = kept_.size();
        for (const File& file : sources_.files()) {
            for (const Declaration& declaration : file.declarations) {
                if (!kept_.contains(&declaration) && is_needed(declaration)) {
                    kept_.insert(&declaration);
                    keep(file, declaration, 0);
                    if (declaration.kind == Kind::neutral) note_constants(file, declaration);
                }
            }
        }
        return kept_.size() != before;
    }

    void note_constants(const File& file, const Declaration& declaration) {
        const int line = &file == &sources_.files().back() ? declaration.tokens.front().line : 0;
        for (const std::string_view name : declaration.names) result_.host_constants.emplace(name, line);
    }

    /// A struct keeps its data and its device functions.
    void keep(const File& file, const Declaration& declaration, int depth) {
        constexpr int deepest = 16;
        if (declaration.kind == Kind::constexpr_function) {
            edits_.at(&file).insert_before(declaration.tokens[declaration.specifiers].text,
                                           std::string(constexpr_mark));
        }
        if (declaration.kind == Kind::device && declaration.is_function && &file == &sources_.files().back())
            result_.function_lines.emplace_back(declaration.tokens.front().line, declaration.tokens.back().line);
        if (declaration.is_function || declaration.kind != Kind::neutral || declaration.body.empty() ||
            depth == deepest) {
            need(declaration.tokens);
            return;
        }
        need(declaration.tokens.first(static_cast<size_t>(declaration.body.data() - declaration.tokens.data())));
        for (const Declaration& member : file.outline.declarations(declaration.body, sources_.device_words())) {
            if (member.kind == Kind::host_function) {
                edits_.at(&file).blank(member.tokens);
            } else {
                keep(file, member, depth + 1);
            }
        }
    }

    void set_aside(const File& file, const Declaration& declaration) {
        edits_.at(&file).blank(declaration.tokens);
        if (declaration.kind != Kind::host_function && declaration.kind != Kind::host_variable) return;
        for (const std::string_view name : declaration.names) result_.host_names.emplace(name);
        if (declaration.is_function && !declaration.body.empty() && !declaration.names.empty()) {
            host_functions_.emplace(declaration.names[0] == "main" ? host_functions_.begin() : host_functions_.end(),
                                    declaration.names[0]);
        }
    }

    /// Returns the lines whose #include the compiler may follow.
    std::set<int> filter_directives(const File& file) {
        std::set<int> approved;
        Edits& edits = edits_.at(&file);
        for (const Directive& directive : file.outline.directives()) {
            if (directive.name == "line" || directive.name == "include") edits.blank(directive.text);
            if (directive.name != "include") continue;
            const std::string name = included_name(directive);
            const IncludeKind kind = kind_of_include(name, program_);
            if (kind == IncludeKind::own || kind == IncludeKind::toolkit) {
                // The line is written afresh, so that nothing but the checked name reaches the compiler.
                edits.insert_before(directive.text,
                                    kind == IncludeKind::own ? "#include \"" + name + "\"" : "#include <" + name + ">");
                approved.insert(directive.line);
            } else if (kind == IncludeKind::foreign && file.outline.is_active(directive.line)) {
                result_.notes.push_back(
                    tr("{} on line {} of {} is skipped unread: only CUDA's device headers and files beside "
                       "the source are included.",
                       name.empty() ? tr("The #include") : Message(name), directive.line, file.name));
            }
        }
        return approved;
    }

    const Code& program_;
    SourceSet sources_;
    DeviceCode result_;
    std::map<const File*, Edits> edits_;
    std::set<std::string_view> needed_;
    std::set<const Declaration*> kept_;
    std::vector<std::string> host_functions_;
};

}  // namespace

void require_within_limits(const Code& program) {
    if (program.text.size() > limits::source_bytes ||
        std::cmp_greater_equal(std::ranges::count(program.text, '\n'), limits::source_lines)) {
        throw InputError(tr("{} is over the limit of {} or {} lines", program.file_name,
                            format_bytes(limits::source_bytes), grouped(limits::source_lines)));
    }
    // These reach the compiler as lines of source, and so could smuggle a directive in.
    std::string one_liners = program.kernel;
    for (const auto& [name, value] : program.defines) one_liners += name + value;
    if (one_liners.find_first_of("\r\n#") != std::string::npos)
        throw InputError(tr("a kernel's name and a definition must each be one line, without #"));
}

DeviceCode extract_device_code(const Code& program) {
    require_within_limits(program);
    return Extractor(program).run();
}

}  // namespace warplens
