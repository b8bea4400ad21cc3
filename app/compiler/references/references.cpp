#include "compiler/references/references.h"

#include <algorithm>
#include <ranges>

#include "base/errors.h"
#include "compiler/references/signature.h"
#include "compiler/source/source_set.h"

namespace warplens {
namespace {

using Kind = Declaration::Kind;

/// Without its namespace and its template arguments.
std::string bare_name(const std::string& name) {
    const std::string head = name.substr(0, name.find('<'));
    return head.substr(head.rfind(':') + 1);
}

std::string in_full(const Declaration& function, const std::string& as_given) {
    return function.scope + std::string(function.names[0]) +
           as_given.substr(std::min(as_given.find('<'), as_given.size()));
}

/// Whether it allocates on the device, launches, or makes up data, as no reference does.
bool is_host_work(const Declaration& function) {
    const Tokens body = function.body;
    const auto is_angle = [](const Token& token, int /*unused*/) { return token.text == "<"; };
    return !std::ranges::search_n(body, 3, 0, is_angle).empty() || std::ranges::any_of(body, [](const Token& it) {
        return it.text.starts_with("cudaM") || it.text.starts_with("cublas") || it.text == "rand";
    });
}

class References {
public:
    explicit References(const Code& program) : program_(program), sources_(program) {
        for (const SourceSet::File& file : sources_.files()) {
            for (const Declaration& it : file.declarations) {
                if (!it.names.empty() && file.outline.is_active(it.tokens[0].line)) declarations_.push_back(&it);
            }
        }
        kernel_ = function_named(program.kernel, true);
        if (kernel_ == nullptr) return;
        given_ = parameters_of(*kernel_);
        kernel_parameters_ = given_.size();
        // A host's function takes as a parameter the filter that a kernel finds in constant memory.
        for (const Declaration* it : declarations_) {
            if (it->kind == Kind::device && !it->is_function &&
                std::ranges::count(kernel_->body, it->names[0], &Token::text) > 0)
                given_.push_back(variable_of(*it));
        }
    }

    [[nodiscard]] std::vector<std::string> fitting() const {
        std::vector<std::string> names;
        for (const Declaration* it : declarations_) {
            const bool needs_arguments = it->is_kernel && it->specifiers > 0;
            if (it == kernel_ || !it->is_function || it->body.empty() || needs_arguments || is_host_work(*it)) continue;
            const bool has_results =
                returns_value(*it) || std::ranges::any_of(parameters_of(*it), &DeclaredParameter::is_written);
            const bool is_helper = it->kind == Kind::device && !it->is_kernel &&
                                   std::ranges::count(it->tokens, "__host__", &Token::text) == 0;
            if (has_results && !is_helper && call_of(*it) && it == function_named(std::string(it->names[0]), false))
                names.emplace_back(it->names[0]);
        }
        return names;
    }

    ReferenceCode code_for(const std::string& name) {
        const Declaration* function = function_named(name, false);
        const std::optional<Call> call = function != nullptr ? call_of(*function) : std::nullopt;
        const std::vector<std::string> others = fitting();
        const Message offer = others.empty() ? tr("No function of the code fits") : tr("These fit: {}", listed(others));
        if (function == nullptr) throw InputError(tr("there is no function '{}' to compare with. {}", name, offer));
        if (function == kernel_) throw InputError(tr("{} cannot be compared with itself. {}", name, offer));
        if (!call)
            throw InputError(tr("the parameters of {} do not fit those of {}. {}", name, program_.kernel, offer));
        move_to_device(*function, name);
        ReferenceCode reference{program_, function->is_kernel, call->returns_into, call->unsure_numbers};
        for (const SourceSet::File& file : sources_.files())
            (&file == &sources_.files().back() ? reference.code.text : reference.code.headers[file.name]) =
                edited(file);
        reference.code.text += "\n" + caller_of(*function, name, *call);
        reference.code.kernel = "warplens_call_reference";
        reference.code.defines["WARPLENS_REFERENCE"] = "1";
        return reference;
    }

private:
    struct Call {
        std::vector<size_t>
            arguments;  ///< Places in `given_`. The one after its last is the length of the first array.
        std::optional<size_t> returns_into;
        std::map<size_t, std::string> unsure_numbers;
    };

    [[nodiscard]] const Declaration* function_named(const std::string& name, bool is_kernel) const {
        const auto found = std::ranges::find_if(declarations_, [&](const Declaration* it) {
            return it->is_function && !it->body.empty() && (it->is_kernel || !is_kernel) &&
                   it->names[0] == bare_name(name);
        });
        return found == declarations_.end() ? nullptr : *found;
    }

    /// A reference takes all of the kernel's arrays, apart from one for the value that it returns.
    [[nodiscard]] std::optional<Call> call_of(const Declaration& function) const {
        if (kernel_ == nullptr || function.parameters.empty()) return std::nullopt;
        const std::vector<DeclaredParameter> wanted = parameters_of(function);
        std::vector<DeclaredParameter> given = given_;
        Call call;
        for (size_t place = 0; place < kernel_parameters_ && returns_value(function); ++place) {
            if (given[place].is_written) call.returns_into = place;
        }
        if (call.returns_into) given[*call.returns_into] = {.type = "taken"};
        // A kernel that goes by its launch alone may have no n.
        if (std::ranges::none_of(given, &DeclaredParameter::is_whole_number)) given.push_back({.type = "long"});
        const auto partners = match_parameters(wanted, given);
        if (!partners || (returns_value(function) && !call.returns_into)) return std::nullopt;
        for (size_t index = 0; index < partners->size(); ++index) {
            const auto [place, is_sure] = (*partners)[index];
            if (place == given_.size() && wanted[index].has_default) break;
            call.arguments.push_back(place);
            if (!is_sure && place < kernel_parameters_ && wanted[index].is_whole_number())
                call.unsure_numbers[place] = wanted[index].name;
        }
        for (size_t place = 0; place < kernel_parameters_; ++place) {
            if (given[place].is_array && std::ranges::count(call.arguments, place) == 0) return std::nullopt;
        }
        const auto is_array = [&](size_t place) { return place < given_.size() && given_[place].is_array; };
        return std::ranges::any_of(call.arguments, is_array) || std::ranges::count(call.arguments, given_.size()) == 0
                   ? std::optional(call)
                   : std::nullopt;
    }

    /// The device's variable that the program copies that one of the host's to. Empty if there is none.
    [[nodiscard]] std::string_view copy_of(std::string_view name) const {
        for (const Declaration* function : declarations_) {
            const Tokens body = function->body;
            for (size_t at = 0; at + 5 < body.size(); ++at) {
                if (body[at].text == "cudaMemcpyToSymbol" && body[at + (body[at + 4].text == "&" ? 5 : 4)].text == name)
                    return body[at + 2].text;
            }
        }
        return "";
    }

    /// Whether the variable keeps the value that it is declared with, as far as the text shows.
    [[nodiscard]] bool keeps_its_value(const Declaration& variable, std::string_view name) const {
        const auto is_changed_in = [&](const Declaration* other) {
            const Tokens body = other->body;
            const auto text = [&](size_t at) { return at < body.size() ? body[at].text : ""; };
            for (size_t at = 0; at < body.size(); ++at) {
                const std::string_view after = text(at + 1);
                const bool is_assigned =
                    after.ends_with('=') && after != "==" && after != "!=" && after != "<=" && after != ">=";
                const bool steps = ((after == "+" || after == "-") && after == text(at + 2)) ||
                                   (text(at - 1) == "+" && text(at - 2) == "+");
                const bool is_handed_out = text(at - 1) == "&" || (text(at - 1) == ">" && text(at - 2) == ">");
                if (body[at].text == name && (is_assigned || steps || is_handed_out || after == "[")) return true;
            }
            return false;
        };
        return std::ranges::count(variable.tokens, "=", &Token::text) > 0 &&
               std::ranges::none_of(declarations_, is_changed_in);
    }

    void move_to_device(const Declaration& reference, const std::string& name) {
        std::vector<std::string_view> todo{reference.names[0]};
        std::set<std::string_view> seen{reference.names[0]};
        const auto need = [&](Tokens tokens, Tokens parameters) {
            for (size_t at = 0; at < tokens.size(); ++at) {
                const std::string_view word = tokens[at].text;
                // A name that follows a type is declared here, and hides any other of that name.
                const bool is_own = (at > 0 && tokens[at - 1].kind == TokenKind::word &&
                                     tokens[at - 1].text != "return" && tokens[at - 1].text != "else") ||
                                    std::ranges::count(parameters, word, &Token::text) > 0;
                if (tokens[at].kind == TokenKind::word && seen.insert(word).second && !is_own) todo.push_back(word);
            }
        };
        while (!todo.empty()) {
            const std::string_view word = todo.back();
            todo.pop_back();
            if (const auto macro = sources_.macros().find(word); macro != sources_.macros().end())
                need(macro->second.body, {});
            for (const Declaration* it : declarations_) {
                if (std::ranges::count(it->names, word) == 0) continue;
                const bool may_change = it->kind == Kind::host_variable && !keeps_its_value(*it, word);
                if (may_change && !copy_of(word).empty()) {
                    copies_ += fmt::format("memcpy(&{0}, &{1}, min(sizeof {0}, sizeof {1})); ", word, copy_of(word));
                } else if (may_change) {
                    throw InputError(
                        tr("{} uses the host's variable {}, whose value only the running program knows. Pass it as a "
                           "parameter",
                           name, word));
                }
                mark_for_device(*it);
                if (it->is_function) need(it->body, it->parameters);
            }
        }
    }

    void mark_for_device(const Declaration& declaration) {
        const Tokens tokens = declaration.tokens;
        const bool is_table = declaration.kind == Kind::neutral && declaration.body.empty() &&
                              tokens[0].text != "typedef" && std::ranges::count(tokens, "[", &Token::text) > 0 &&
                              std::ranges::count(tokens, "=", &Token::text) > 0;
        if (declaration.is_kernel) {
            for (size_t at = 0; &tokens[at] != declaration.parameters.data() && at < tokens.size(); ++at) {
                if (tokens[at].text == "__global__")
                    edits_[tokens[at].text.data()] = {tokens[at].text.size(), "__device__"};
                // An empty macro, since only a kernel may have these.
                if (tokens[at].text == "__launch_bounds__")
                    edits_[tokens[at].text.data()] = {tokens[at].text.size(), "WARPLENS_NOTHING"};
            }
        } else if (is_table || (declaration.kind != Kind::device && declaration.kind != Kind::neutral)) {
            const bool is_extern = tokens[0].text == "extern" && tokens[1].kind == TokenKind::literal;
            edits_[tokens[is_extern ? 2 : declaration.specifiers].text.data()] = {0, "__device__ "};
        }
    }

    [[nodiscard]] std::string edited(const SourceSet::File& file) const {
        std::string text = file.text;
        const char* const start = file.text.data();
        for (const auto& [place, edit] :
             std::ranges::subrange(edits_.lower_bound(start), edits_.lower_bound(start + text.size())) |
                 std::views::reverse)
            text.replace(static_cast<size_t>(place - start), edit.first, edit.second);
        return text;
    }

    [[nodiscard]] std::string caller_of(const Declaration& function, const std::string& name, const Call& call) const {
        const auto type = [](size_t place, const std::string& owner) {
            return fmt::format("warplens_reference::Parameter<{}, decltype({})>::Type", place, owner);
        };
        std::vector<std::string> parameters;
        parameters.reserve(2 * kernel_parameters_);
        for (size_t place = 0; place < kernel_parameters_; ++place)
            parameters.push_back(fmt::format("{} warplens_{}", type(place, in_full(*kernel_, program_.kernel)), place));
        for (size_t place = 0; place < kernel_parameters_; ++place)
            parameters.push_back(fmt::format("size_t warplens_bytes_{}", place));
        const std::string callee = in_full(function, name);
        std::vector<std::string> arguments;
        for (const size_t place : call.arguments) {
            if (place == given_.size()) {
                const size_t array = *std::ranges::find_if(
                    call.arguments, [&](size_t it) { return it < given_.size() && given_[it].is_array; });
                arguments.push_back(fmt::format("warplens_bytes_{0} / sizeof *warplens_{0}", array));
                continue;
            }
            const bool is_variable = place >= kernel_parameters_;
            const std::string value = is_variable ? given_[place].name : fmt::format("warplens_{}", place);
            const std::string bytes = is_variable ? "sizeof " + value : fmt::format("warplens_bytes_{}", place);
            if (function.specifiers == 0 || callee.ends_with('>')) {
                arguments.push_back(fmt::format("warplens_reference::Argument<{}>({}, {}).get()",
                                                type(arguments.size(), callee), value, bytes));
            } else {
                arguments.push_back(given_[place].is_array ? "warplens_reference::without_const(" + value + ")"
                                                           : value);
            }
        }
        std::string body = fmt::format("{}({})", callee, joined(arguments, ", "));
        if (call.returns_into)
            body = fmt::format("warplens_reference::store(warplens_{}, {})", *call.returns_into, body);
        return fmt::format("__global__ void warplens_call_reference({}) {{ {}{}; }}\n", joined(parameters, ", "),
                           copies_, body);
    }

    const Code& program_;
    SourceSet sources_;
    std::vector<const Declaration*> declarations_;
    const Declaration* kernel_ = nullptr;
    std::vector<DeclaredParameter> given_;  ///< The kernel's parameters, and then the variables that it uses.
    size_t kernel_parameters_ = 0;
    std::string copies_;  ///< Statements that give the host's variables the values of their copies on the device.
    std::map<const char*, std::pair<size_t, std::string>> edits_;  ///< How many letters go there, and what comes.
};

}  // namespace

std::vector<std::string> fitting_references(const Code& program) {
    return References(program).fitting();
}

ReferenceCode reference_code(const Code& program, const std::string& name) {
    return References(program).code_for(name);
}

}  // namespace warplens
