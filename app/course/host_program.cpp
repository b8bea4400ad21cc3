#include "course/host_program.h"

#include "model/words.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;
constexpr size_t npos = std::string_view::npos;

std::string_view between(std::string_view text, std::string_view open, std::string_view close) {
    const size_t start = text.find(open);
    const size_t end = text.rfind(close);
    if (start == npos || end == npos || end < start + open.size())
        throw InputError(tr("'{}' or '{}' is missing", open, close));
    return text.substr(start + open.size(), end - start - open.size());
}

std::vector<std::string> parts_of(std::string_view list, size_t fewest) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(list, ',')) parts.emplace_back(trimmed(part));
    if (parts.size() < fewest) throw InputError(tr("this call takes {}", counted(fewest, "value")));
    return parts;
}

std::string turned_round(const std::string& line) {
    const size_t call = line.find("cudaMemcpy");
    const size_t open = line.find('(', call);
    const size_t first_comma = line.find(", ", open);
    const size_t second_comma = first_comma == npos ? npos : line.find(',', first_comma + 1);
    if (second_comma == npos) return line;
    std::string turned = line.substr(0, open + 1) + line.substr(first_comma + 2, second_comma - first_comma - 2) +
                         ", " + line.substr(open + 1, first_comma - open - 1) + line.substr(second_comma);
    const bool was_in = turned.find("HostToDevice") != npos;
    const size_t direction = turned.find(was_in ? "HostToDevice" : "DeviceToHost");
    return direction == npos ? line : turned.replace(direction, 12, was_in ? "DeviceToHost" : "HostToDevice");
}

void read_launch(HostCall& call, std::string_view text, const Numbers& numbers, const Launch& launch) {
    const std::vector<std::string> shape = parts_of(between(text, "<<<", ">>>"), 2);
    const auto size = [&](const std::string& word, const char* name, Dim3 chosen) {
        return word == name ? chosen : Dim3{static_cast<u32>(evaluate(word, numbers))};
    };
    call.kind = Kind::launch;
    call.function = text.substr(0, text.find("<<<"));
    call.launch = {size(shape[0], "blocks", launch.grid), size(shape[1], "threads", launch.block)};
    call.array = parts_of(between(text, ">>>(", ")"), 1)[0];
}

/// Absent for a declaration.
std::optional<HostCall> read_call(std::string_view text, const Numbers& numbers, const Launch& launch) {
    static const std::map<std::string_view, std::pair<Kind, HostMemory>> functions{
        {"cudaMalloc", {Kind::allocate, HostMemory::device}},
        {"cudaMallocHost", {Kind::allocate, HostMemory::pinned}},
        {"cudaMallocManaged", {Kind::allocate, HostMemory::managed}},
        {"free", {Kind::release, HostMemory::pageable}},
        {"cudaFree", {Kind::release, HostMemory::device}},
        {"cudaFreeHost", {Kind::release, HostMemory::pinned}},
        {"fill", {Kind::fill, {}}},
        {"print", {Kind::print, {}}},
        {"host_work", {Kind::work, {}}},
        {"cudaMemcpy", {Kind::copy, {}}},
        {"cudaMemcpyAsync", {Kind::copy, {}}},
        {"cudaDeviceSynchronize", {Kind::synchronise, {}}},
        {"cudaGetLastError", {Kind::last_error, {}}}};
    HostCall call{.checked = text.starts_with("CHECK(")};
    if (call.checked) text = between(text, "(", ")");
    if (text.find("malloc(") != npos)
        return HostCall{
            .kind = Kind::allocate, .function = "malloc", .array = std::string(trimmed(split(text, '=')[0]))};
    if (text.starts_with("int") || text.starts_with("size_t")) return std::nullopt;
    if (text.find("<<<") != npos) {
        read_launch(call, text, numbers, launch);
        return call;
    }
    call.function = text.substr(0, text.find('('));
    const auto known = functions.find(call.function);
    if (known == functions.end()) throw InputError(tr("a host program cannot call '{}'", call.function));
    std::tie(call.kind, call.memory) = known->second;
    const std::vector<std::string> arguments = parts_of(between(text, "(", ")"), call.kind == Kind::copy ? 4 : 1);
    call.array = arguments[0].substr(arguments[0].starts_with('&') ? 1 : 0);
    if (call.kind == Kind::work) call.microseconds = std::clamp<i64>(evaluate(arguments[0], numbers), 0, 100'000);
    if (call.kind != Kind::copy) return call;
    call.source = arguments[1];
    call.is_async = call.function.ends_with("Async");
    call.to_device = arguments[3] == "cudaMemcpyHostToDevice";
    if (!call.to_device && arguments[3] != "cudaMemcpyDeviceToHost")
        throw InputError(tr("a copy must go from host to device, or from device to host"));
    return call;
}

}  // namespace

std::vector<std::string> edited_lines(const Code& host, const HostEdits& edits) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(trimmed(host.text), '\n')) {
        const int number = static_cast<int>(lines.size()) + 1;
        lines.emplace_back(edits.reversed.contains(number) ? turned_round(std::string(line)) : std::string(line));
        if (edits.left_out.contains(number)) lines.back().insert(0, "// ");
    }
    return lines;
}

std::vector<HostCall> read_host_program(const Code& host, const HostEdits& edits, const Numbers& numbers,
                                        const Launch& launch) {
    constexpr i64 most_rounds = 64;
    std::vector<HostCall> calls;
    std::vector<HostCall> body;
    std::optional<i64> rounds;
    int number = 0;
    for (const std::string& line : edited_lines(host, edits)) {
        ++number;
        const std::string_view text = trimmed(std::string_view(line).substr(0, line.find("//")));
        try {
            if (text.starts_with("for") && !rounds) {
                rounds = std::clamp<i64>(evaluate(between(text, "<", ";"), numbers), 0, most_rounds);
            } else if (text == "}" && rounds) {
                for (i64 round = 0; round < *rounds; ++round) calls.insert(calls.end(), body.begin(), body.end());
                body.clear();
                rounds.reset();
            } else if (auto call = text.empty() ? std::nullopt : read_call(text, numbers, launch)) {
                call->line = number;
                (rounds ? body : calls).push_back(*call);
            }
        } catch (const InputError& error) {
            throw InputError(tr("{}, line {}: {}", host.file_name, number, error.what()));
        }
    }
    if (rounds) throw InputError(tr("{}, line {}: {}", host.file_name, number, tr("a bracket is not closed")));
    return calls;
}

}  // namespace warplens
