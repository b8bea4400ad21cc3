#include "compiler/ptx/parser.h"

#include <fmt/format.h>

#include <charconv>
#include <ranges>
#include <set>
#include <unordered_map>

#include "base/text.h"

namespace warplens::ptx {
namespace {

using Kind = Operand::Kind;

/// A file name's bytes beyond ASCII come as octal escapes.
std::string unescaped(std::string_view text) {
    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        const std::string_view digits = text.substr(at + 1, 3);
        unsigned byte = 0;
        const bool is_octal =
            text[at] == '\\' && std::from_chars(digits.begin(), digits.end(), byte, 8).ptr == digits.begin() + 3;
        if (text[at] == '\\' && at + 1 < text.size()) at += is_octal ? 3 : 1;
        plain += is_octal ? static_cast<char>(byte) : text[at];
    }
    return plain;
}

class FunctionParser {
public:
    FunctionParser(Scanner& scanner, bool is_kernel) : scanner_(scanner) { function_.is_kernel = is_kernel; }

    /// Empty for a declaration without a body.
    std::optional<Function> parse() {
        if (scanner_.peek() == "(") function_.results = parse_parameters();
        function_.name = scanner_.take();
        if (scanner_.peek() == "(") function_.parameters = parse_parameters();
        while (!scanner_.accept("{")) {
            const std::string_view word = scanner_.take();
            if (word == ";") return std::nullopt;
            if (word == ".maxntid") function_.most_threads = take_block_size();
        }
        while (!scopes_.empty()) parse_statement();
        return std::move(function_);
    }

private:
    u32 take_block_size() {
        u64 threads = 1;
        do {
            threads = std::min<u64>(threads * static_cast<u32>(scanner_.take_number()), max_block_threads);
        } while (scanner_.accept(","));
        return static_cast<u32>(threads);
    }

    std::vector<u32> parse_parameters() {
        std::vector<u32> parameters;
        scanner_.expect("(");
        while (!scanner_.accept(")")) {
            scanner_.expect(".param");
            parameters.push_back(declare_storage(Space::parameter));
            scanner_.accept(",");
        }
        return parameters;
    }

    u32 declare_storage(Space space) {
        const auto index = static_cast<u32>(function_.storage.size());
        function_.storage.push_back(parse_storage(scanner_, space));
        scopes_.back()[function_.storage.back().name] = {.kind = Kind::storage, .index = index};
        return index;
    }

    void declare_registers(std::string_view type) {
        const auto declare = [&](const std::string& name) {
            if (function_.registers.size() > limits::instructions) scanner_.fail(tr("too many registers"));
            scopes_.back()[name] = Operand::reg(static_cast<u32>(function_.registers.size()));
            function_.registers.push_back({name, std::string(type.substr(1))});
        };
        do {
            const std::string name(scanner_.take());
            if (scanner_.accept("<")) {
                const u64 count = scanner_.take_number();
                for (u64 number = 0; number < count; ++number) declare(name + std::to_string(number));
                scanner_.expect(">");
            } else {
                declare(name);
            }
        } while (scanner_.accept(","));
        scanner_.expect(";");
    }

    SourcePlace take_location() {
        const auto number = [&] { return static_cast<int>(scanner_.take_number()); };
        return {number(), number(), number()};
    }

    /// ".loc FILE LINE COLUMN, function_name LABEL, inlined_at FILE LINE COLUMN". The call has had a .loc of its own.
    void parse_location() {
        location_ = take_location();
        std::vector<SourcePlace> calls;
        if (scanner_.accept(",")) {
            scanner_.skip_past("inlined_at");
            calls.push_back(take_location());
            std::ranges::copy(inlined_at_[calls[0]] | std::views::take(limits::bracket_depth),
                              std::back_inserter(calls));
        }
        inlined_at_[location_] = std::move(calls);
    }

    void parse_statement() {
        const std::string_view word = scanner_.take();
        if (word == "{") {
            scopes_.emplace_back();
        } else if (word == "}") {
            scopes_.pop_back();
        } else if (word.starts_with(".reg")) {
            declare_registers(word == ".reg" ? scanner_.take() : word.substr(4));
        } else if (word == ".loc") {
            parse_location();
        } else if (const auto space = space_named(word)) {
            declare_storage(*space);
            scanner_.expect(";");
        } else if (word.starts_with('.')) {
            if (scanner_.peek() == "\"nounroll\"" && !function_.body.empty() && function_.body.back().opcode == "label")
                function_.body.back().modifiers = {"nounroll"};
            scanner_.skip_past(";");
        } else if (scanner_.accept(":")) {
            function_.body.push_back(
                {.opcode = "label", .operands = {{.kind = Kind::symbol, .name = std::string(word)}}});
        } else if (word != ";") {
            parse_instruction(word);
        }
    }

    void parse_instruction(std::string_view word) {
        Instruction instruction{.file = location_.file, .line = location_.line, .inlined_at = inlined_at_[location_]};
        if (word == "@") {
            instruction.guard = parse_operand();
            word = scanner_.take();
        }
        const std::vector<std::string_view> parts = split(word, '.');
        instruction.opcode = parts.front();
        instruction.modifiers.assign(parts.begin() + 1, parts.end());
        instruction.operands = parse_operands(";");
        require_form(instruction);
        function_.body.push_back(std::move(instruction));
    }

    /// NVRTC passes inline asm on unread, so anything may stand here. Later steps rely on what this checks.
    void require_form(const Instruction& instruction) const {
        static const std::map<std::string_view, size_t> fewest_operands{
            {"ld", 2},    {"ldu", 2},        {"st", 2},       {"red", 2},  {"atom", 3},    {"mov", 2},  {"cvt", 2},
            {"cvta", 2},  {"bra", 1},        {"call", 1},     {"bar", 1},  {"barrier", 1}, {"shfl", 4}, {"vote", 2},
            {"match", 3}, {"activemask", 1}, {"isspacep", 2}, {"setp", 3}, {"and", 3}};
        static const std::set<std::string_view> ours{"label", "printf", "assertfail", "stop", "probe"};
        const auto fewest = fewest_operands.find(instruction.opcode);
        const bool is_short = fewest != fewest_operands.end() && instruction.operands.size() < fewest->second;
        const bool is_untyped =
            (instruction.is_access() || instruction.opcode == "mov") && instruction.modifiers.empty();
        const bool has_bad_guard = instruction.guard && !instruction.guard->is_reg();
        if (is_short || is_untyped || has_bad_guard || ours.contains(instruction.opcode))
            throw InputError(
                tr("line {}: the PTX instruction {} is malformed", instruction.line, instruction.mnemonic()));
    }

    std::vector<Operand> parse_operands(std::string_view closer, u32 depth = 0) {
        scanner_.check_depth(depth);
        std::vector<Operand> operands;
        while (!scanner_.accept(closer)) {
            Operand operand = parse_operand(depth);
            if (scanner_.accept("|")) operand = {.kind = Kind::pair, .items = {operand, parse_operand(depth)}};
            operands.push_back(std::move(operand));
            scanner_.accept(",");
        }
        return operands;
    }

    Operand parse_number() {
        const bool negative = scanner_.accept("-");
        const std::string text(scanner_.peek());
        if (text.find('.') != std::string::npos) {
            double value = 0;
            std::from_chars(text.data(), text.data() + text.size(), value);
            scanner_.take();
            const u64 bits = std::bit_cast<u64>(negative ? -value : value);
            return {.kind = Kind::real, .bits = bits, .name = fmt::format("0d{:016X}", bits)};
        }
        const u64 bits = scanner_.take_number();
        if (text.starts_with("0f") || text.starts_with("0F")) {
            return {.kind = Kind::real, .bits = bits, .name = "0f" + text.substr(2)};
        }
        if (text.starts_with("0d") || text.starts_with("0D")) return {.kind = Kind::real, .bits = bits, .name = text};
        return Operand::integer(negative ? 0 - bits : bits);
    }

    Operand parse_operand(u32 depth = 0) {
        if (scanner_.accept("{")) return {.kind = Kind::list, .items = parse_operands("}", depth + 1)};
        if (scanner_.accept("(")) return {.kind = Kind::list, .items = parse_operands(")", depth + 1)};
        if (scanner_.accept("[")) {
            // Only texture instructions have more than one item here, and those are refused by name later.
            std::vector<Operand> items = parse_operands("]", depth + 1);
            if (items.empty()) scanner_.fail(tr("an address is empty"));
            items.front().in_brackets = true;
            return items.front();
        }
        if (scanner_.at_number()) return parse_number();
        const bool negated = scanner_.accept("!");
        Operand operand = look_up(std::string(scanner_.take()));
        operand.negated = negated;
        operand.offset = scanner_.take_offset();
        return operand;
    }

    [[nodiscard]] Operand look_up(const std::string& name) const {
        for (const auto& scope : std::views::reverse(scopes_)) {
            if (const auto found = scope.find(name); found != scope.end()) return found->second;
        }
        if (name == "_") return {};
        if (name == "WARP_SZ") return Operand::integer(warp_size);
        return {.kind = name.starts_with('%') ? Kind::special : Kind::symbol, .name = name};
    }

    Scanner& scanner_;
    Function function_;
    std::vector<std::unordered_map<std::string, Operand>> scopes_{1};
    SourcePlace location_;
    std::map<SourcePlace, std::vector<SourcePlace>> inlined_at_;
};

}  // namespace

Module parse(std::string_view text) try {
    Scanner scanner(text);
    Module module;
    while (!scanner.at_end()) {
        const bool is_extern = scanner.accept(".extern");
        const std::string_view word = scanner.take();
        if (word == ".visible" || word == ".weak" || word == ".common") continue;
        if (word == ".version" || word == ".target" || word == ".address_size") {
            scanner.skip_line();
        } else if (word == ".file") {
            const auto index = static_cast<int>(scanner.take_number());
            module.files[index] = unescaped(scanner.peek().substr(1, scanner.peek().size() - 2));
            scanner.skip_line();
        } else if (word == ".section") {
            const std::string name(scanner.take());
            module.sections[name] = parse_section(scanner);
        } else if (word == ".entry" || word == ".func") {
            if (auto function = FunctionParser(scanner, word == ".entry").parse()) {
                const std::string name = function->name;
                module.functions[name] = std::move(*function);
            }
        } else if (const auto space = space_named(word)) {
            Storage storage = parse_storage(scanner, *space);
            storage.is_extern = is_extern;
            module.variables[storage.name] = storage;
            scanner.expect(";");
        } else if (word.starts_with('.')) {
            scanner.skip_past(";");
        } else {
            scanner.fail(tr("'{}' is no directive", word));
        }
    }
    return module;
} catch (const std::out_of_range&) {
    throw malformed();
}

}  // namespace warplens::ptx
