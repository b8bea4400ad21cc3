#include "program/script/host_script.h"

#include <algorithm>

#include "program/reading/library.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;

constexpr size_t npos = std::string_view::npos;
constexpr i64 most_rounds = 64;
constexpr i64 most_microseconds = 100'000;

/// From the first `open` to the last `close`.
std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
    const size_t start = text.find(open);
    const size_t end = text.rfind(close);
    if (start == npos || end == npos || end < start + open.size())
        throw InputError(tr("'{}' or '{}' is missing", open, close));
    return text.substr(start + open.size(), end - start - open.size());
}

std::vector<std::string> parts_of(std::string_view list, size_t fewest) {
    const host::Words words = host::words_of(list);
    std::vector<std::string> parts(words.empty() ? 1 : 0);
    for (const host::WordSpan part : host::parts_of(words)) parts.push_back(joined({part.begin(), part.end()}, " "));
    if (parts.size() < fewest) throw InputError(tr("this call takes {}", counted(fewest, "value")));
    return parts;
}

bool is_declaration(std::string_view text) {
    return (text.starts_with("int") || text.starts_with("size_t")) && text.find("malloc(") == npos &&
           text.find("<<<") == npos;
}

/// Swaps a copy's two arrays and its direction. Any other line stays as it is.
std::string turned_round(const std::string& line) {
    const size_t open = line.find('(', line.find("cudaMemcpy"));
    const size_t first_comma = line.find(", ", open);
    const size_t second_comma = first_comma == npos ? npos : line.find(',', first_comma + 1);
    if (second_comma == npos) return line;

    const std::string to = line.substr(open + 1, first_comma - open - 1);
    const std::string from = line.substr(first_comma + 2, second_comma - first_comma - 2);
    std::string turned = line.substr(0, open + 1) + from + ", " + to + line.substr(second_comma);

    constexpr std::string_view inward = "HostToDevice";
    constexpr std::string_view outward = "DeviceToHost";
    const bool was_inward = turned.find(inward) != npos;
    const size_t direction = turned.find(was_inward ? inward : outward);
    return direction == npos ? line : turned.replace(direction, inward.size(), was_inward ? outward : inward);
}

class StatementReader final : public host::NameLookup {
public:
    StatementReader(const HostScript& script, const BoundLaunch& bound)
        : script_(script), bound_(bound), names_(script.numbers) {
        names_.emplace("blocks", bound.launch().grid.count());
        names_.emplace("threads", bound.launch().block.count());
        const auto holds_ints = [&](const Parameter& it) {
            return !it.is_pointer || bound.regions[it.buffer].shape.type == Scalar::i32;
        };
        if (bound.parameters.empty() || !bound.parameters[0].is_pointer ||
            !std::ranges::all_of(bound.parameters, holds_ints))
            throw InputError(
                tr("the host program needs a kernel whose first parameter, and every other pointer, is an int*"));
        // The model would start each launch with the variable's first value, where a GPU keeps the last.
        if (const Region& last = bound.regions[bound.buffers.back()]; !last.symbol.empty())
            throw InputError(tr("the host program's kernel cannot use a variable outside it, such as {}", last.name));
    }

    /// What is no number is one of the script's arrays, of which sizeof may ask the type.
    host::Value look_up(const std::string& name) override {
        return names_.contains(name) ? host::Value::of(static_cast<double>(names_[name])) : host::Value{.type = "int"};
    }
    host::Value call(const std::string&, const std::vector<host::WordSpan>&) override { return {}; }
    std::optional<double> size_of_type(host::WordSpan type) override { return host::size_of_built_in(type); }

    /// Throws InputError, with what `evaluate` finds wrong.
    i64 number(std::string_view expression) {
        const std::optional<i64> known = known_number(host::words_of(expression));
        return known ? *known : evaluate(expression, names_);
    }

    /// Absent for a declaration.
    std::optional<HostCall> read(std::string_view text) {
        if (is_declaration(text)) {
            declare(text);
            return std::nullopt;
        }
        HostCall call{.checked = text.starts_with("CHECK(")};
        if (call.checked) text = between(text, "(", ")");
        if (text.find("malloc(") != npos) {
            call = read_malloc(text);
        } else {
            call = text.find("<<<") != npos ? read_launch(call, text) : read_function(call, text);
        }
        call.unread = std::exchange(unread_, "");
        return call;
    }

private:
    std::optional<i64> known_number(host::WordSpan expression) {
        const std::optional<double> value = host::evaluate(expression, *this).number;
        return value ? std::optional(static_cast<i64>(std::clamp(*value, -1e18, 1e18))) : std::nullopt;
    }

    /// Absent where the lesson's value stands in. A name that nothing defines asks for that; anything longer is noted.
    std::optional<i64> script_value(std::string_view expression) {
        const host::Words words = host::words_of(expression);
        const std::optional<i64> value = known_number(words);
        if (!value && words.size() > 1) unread_ = expression;
        return value;
    }

    [[nodiscard]] u64 lesson_bytes() const { return bound_.regions[bound_.parameters[0].buffer].shape.bytes(); }

    /// The bytes of so many units.
    u64 bytes_of(std::string_view expression, u64 unit) {
        const std::optional<i64> count = script_value(expression);
        if (!count) return lesson_bytes();
        if (*count < 0 || static_cast<u64>(*count) > limits::buffer_bytes / unit)
            throw InputError(tr("a size must lie between 0 and {}", format_bytes(limits::buffer_bytes)));
        return *count * unit;
    }

    /// `size_t bytes = n * sizeof(int);` defines a name. Declaring pointers does nothing.
    void declare(std::string_view text) {
        const host::Words words = host::words_of(split(text, ';')[0]);
        for (const host::WordSpan declarator : host::parts_of(words)) {
            const size_t equals = host::find_outside(declarator, "=");
            if (equals == 0 || equals == declarator.size() || host::mentions(declarator.first(equals), "*")) continue;
            if (const auto value = known_number(declarator.subspan(equals + 1)))
                names_[declarator[equals - 1]] = *value;
        }
    }

    HostCall read_malloc(std::string_view text) {
        const std::string_view target = trimmed(split(text, '=')[0]);
        return {.kind = Kind::allocate,
                .function = "malloc",
                .array = std::string(target.substr(target.find_last_of(" *") + 1)),
                .bytes = bytes_of(between(text, "malloc(", ")"), 1)};
    }

    HostCall read_launch(HostCall call, std::string_view text) {
        const std::vector<std::string> shape = parts_of(between(text, "<<<", ">>>"), 2);
        const auto size = [&](const std::string& word, const char* name, Dim3 from_slider) {
            return word == name ? from_slider : Dim3{static_cast<u32>(number(word))};
        };
        call.kind = Kind::launch;
        call.function = text.substr(0, text.find("<<<"));
        call.launch = {size(shape[0], "blocks", bound_.launch().grid),
                       size(shape[1], "threads", bound_.launch().block)};
        if (shape.size() > 2)
            call.launch.shared_bytes = static_cast<u32>(script_value(shape[2]).value_or(bound_.launch().shared_bytes));
        call.microseconds = script_.kernel_microseconds;
        call.bytes = lesson_bytes();

        // A number that the script does not give keeps the lesson's value.
        const std::vector<std::string> given = parts_of(between(text, ">>>(", ")"), 1);
        call.array = given[0];
        call.argument_texts = given;
        for (const Parameter& parameter : bound_.parameters) {
            const bool is_given = parameter.position < given.size() && parameter.struct_name.empty();
            if (parameter.is_pointer && !is_given)
                throw InputError(tr("this call takes {}", counted(bound_.argument_regions().size(), "value")));
            if (parameter.is_pointer) {
                call.arguments[parameter.name] = PointerInto{given[parameter.position]};
            } else if (const auto value = is_given ? script_value(given[parameter.position]) : std::nullopt) {
                call.arguments[parameter.name] = std::to_string(*value);
            }
        }
        return call;
    }

    HostCall read_function(HostCall call, std::string_view text) {
        static const std::map<std::string_view, std::pair<Kind, MemoryKind>> functions{
            {"cudaMalloc", {Kind::allocate, MemoryKind::device}},
            {"cudaMallocHost", {Kind::allocate, MemoryKind::pinned}},
            {"cudaMallocManaged", {Kind::allocate, MemoryKind::managed}},
            {"free", {Kind::release, MemoryKind::pageable}},
            {"cudaFree", {Kind::release, MemoryKind::device}},
            {"cudaFreeHost", {Kind::release, MemoryKind::pinned}},
            {"fill", {Kind::fill, {}}},
            {"print", {Kind::print, {}}},
            {"host_work", {Kind::work, {}}},
            {"cudaMemcpy", {Kind::copy, {}}},
            {"cudaMemcpyAsync", {Kind::copy, {}}},
            {"cudaDeviceSynchronize", {Kind::synchronise, {}}},
            {"cudaGetLastError", {Kind::last_error, {}}}};
        call.function = text.substr(0, text.find('('));
        const auto known = functions.find(call.function);
        if (known == functions.end()) throw InputError(tr("a host program cannot call '{}'", call.function));
        std::tie(call.kind, call.memory) = known->second;

        const std::vector<std::string> arguments = parts_of(between(text, "(", ")"), call.kind == Kind::copy ? 4 : 1);
        call.argument_texts = arguments;
        const std::string second = arguments.size() > 1 ? arguments[1] : "";
        call.array = trimmed(std::string_view(arguments[0]).substr(arguments[0].starts_with('&') ? 1 : 0));
        if (call.kind == Kind::allocate) call.bytes = bytes_of(second, 1);
        if (call.kind == Kind::fill || call.kind == Kind::print) call.bytes = bytes_of(second, sizeof(i32));
        if (call.kind == Kind::work) call.microseconds = std::clamp<i64>(number(arguments[0]), 0, most_microseconds);
        if (call.kind != Kind::copy) return call;

        call.source = second;
        call.bytes = bytes_of(arguments[2], 1);
        call.is_async = call.function.ends_with("Async");
        call.to_device = arguments[3] == "cudaMemcpyHostToDevice";
        if (!call.to_device && arguments[3] != "cudaMemcpyDeviceToHost")
            throw InputError(tr("a copy must go from host to device, or from device to host"));
        return call;
    }

    const HostScript& script_;
    const BoundLaunch& bound_;
    Numbers names_;
    std::string unread_;
};

}  // namespace

std::vector<std::string> edited_lines(const Code& script, const HostEdits& edits) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trimmed(script.text), '\n')) {
        const int number = static_cast<int>(lines.size()) + 1;
        lines.emplace_back(edits.reversed.contains(number) ? turned_round(std::string(line)) : std::string(line));
        if (edits.left_out.contains(number)) lines.back().insert(0, "// ");
    }
    return lines;
}

bool is_call(std::string_view line) {
    line = trimmed(line);
    return line.find('(') != npos && !is_declaration(line) && !line.starts_with("for") && !line.starts_with("//");
}

bool is_copy(std::string_view line) {
    return line.find("cudaMemcpy") != npos;
}

std::vector<HostCall> read_host_script(const HostScript& script, const BoundLaunch& lesson_launch) {
    StatementReader reader(script, lesson_launch);
    std::vector<HostCall> calls;
    std::vector<HostCall> loop_body;
    std::optional<i64> rounds;  // Present inside a loop.
    int number = 0;
    try {
        for (const std::string& line : edited_lines(script.code, script.edits)) {
            ++number;
            const std::string_view text = trimmed(std::string_view(line).substr(0, line.find("//")));
            if (text.empty()) continue;
            if (text.starts_with("for") && !rounds) {
                rounds = std::clamp<i64>(reader.number(between(text, "<", ";")), 0, most_rounds);
            } else if (text == "}" && rounds) {
                for (i64 round = 0; round < *rounds; ++round)
                    calls.insert(calls.end(), loop_body.begin(), loop_body.end());
                loop_body.clear();
                rounds.reset();
            } else if (std::optional<HostCall> call = reader.read(text)) {
                call->line = number;
                std::vector<HostCall>& list = rounds ? loop_body : calls;
                list.push_back(*call);
            }
        }
        if (rounds) throw InputError(tr("a bracket is not closed"));
    } catch (const InputError& error) {
        throw InputError(tr("{}, line {}: {}", script.code.file_name, number, error.message));
    }
    return calls;
}

}  // namespace warplens
