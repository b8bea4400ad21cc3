#include "program/reading/library.h"

#include <algorithm>
#include <cmath>

namespace warplens::host {
namespace {

bool is_whole_of(const Value& pointer, std::optional<double> bytes) {
    return pointer.offset == 0 && bytes && pointer.memory->bytes && *bytes >= *pointer.memory->bytes;
}

void copy_memory(const Value& to, const Value& from, const Value& bytes) {
    if (from.memory)
        from.memory->bytes_copied_back = std::max(from.memory->bytes_copied_back.value_or(0), bytes.number.value_or(0));
    if (!to.memory || to.memory == from.memory) return;
    Memory& memory = *to.memory;
    memory.is_guess = false;
    memory.values.clear();
    memory.rest = from.number;  // A scalar's address was passed.
    memory.is_unknown = !from.number;
    if (!from.memory || from.offset != 0 || !is_whole_of(to, bytes.number)) return;
    memory.values = from.memory->values;
    memory.rest = from.memory->rest;
    memory.is_guess = from.memory->is_guess;
    memory.is_unknown = from.memory->is_unknown || (memory.values.empty() && !memory.rest);
}

std::optional<Value> call_maths(std::string name, const std::vector<Value>& arguments) {
    static const std::map<std::string, double (*)(double, double)> functions{
        {"ceil", [](double a, double) { return std::ceil(a); }},
        {"floor", [](double a, double) { return std::floor(a); }},
        {"sqrt", [](double a, double) { return std::sqrt(a); }},
        {"log2", [](double a, double) { return std::log2(a); }},
        {"sin", [](double a, double) { return std::sin(a); }},
        {"cos", [](double a, double) { return std::cos(a); }},
        {"pow", [](double a, double b) { return std::pow(a, b); }},
        {"min", [](double a, double b) { return std::min(a, b); }},
        {"max", [](double a, double b) { return std::max(a, b); }},
        {"cuda::ceil_div", [](double a, double b) { return std::ceil(a / b); }}};
    if (name.ends_with('f')) name.pop_back();
    if (!functions.contains(name)) return std::nullopt;
    if (arguments.empty() || !arguments.front().number || !arguments.back().number) return Value{};
    const bool keeps_type = name.starts_with('m') || name.starts_with("cuda");
    return Value::of(functions.at(name)(arguments.front().number.value_or(0), arguments.back().number.value_or(0)),
                     !keeps_type || arguments[0].is_real);
}

}  // namespace

std::optional<double> product(std::optional<double> a, std::optional<double> b) {
    return a && b ? std::optional(*a * *b) : std::nullopt;
}

Value allocate(std::optional<double> bytes) {
    return {.memory = std::make_shared<Memory>(Memory{.bytes = bytes})};
}

std::optional<Value> call_library(const std::string& name, const std::vector<Value>& arguments, Value& target) {
    const auto argument = [&](size_t index) { return index < arguments.size() ? arguments[index] : Value{}; };
    const auto named = [&](std::initializer_list<std::string_view> starts) {
        return std::ranges::any_of(starts, [&](std::string_view start) { return name.starts_with(start); });
    };
    if (name == "dim3" || name.starts_with("make_")) {
        if (!argument(0).members.empty()) return argument(0);  // A copy of another.
        const size_t axes = name == "dim3" ? 3 : std::min<size_t>(arguments.size(), 4);
        const std::string_view type = name == "dim3" ? "int" : "";
        Value vector;
        for (size_t axis = 0; axis < axes; ++axis) {
            vector.member(std::string(1, "xyzw"[axis])) =
                axis < arguments.size() ? converted(arguments[axis], type) : Value::of(1);
        }
        return vector;
    }
    if (name == "malloc") return allocate(argument(0).number);
    if (name == "calloc") {
        Value zeroed = allocate(product(argument(0).number, argument(1).number));
        zeroed.memory->rest = 0;
        return zeroed;
    }
    if (name == "thrust::raw_pointer_cast") return argument(0);
    if (named({"cudaMalloc", "cudaHostAlloc"})) {
        target.memory = allocate(argument(1).number).memory;
        target.memory->is_managed = name == "cudaMallocManaged" || name == "cudaMallocHost" || name == "cudaHostAlloc";
        target.offset = 0;
    } else if (named({"cudaMemcpy", "memcpy"})) {
        copy_memory(argument(0), argument(1), argument(2));
    } else if (named({"cudaMemset", "memset"}) && argument(0).memory) {
        const bool zeroes = argument(1).number == 0 && is_whole_of(argument(0), argument(2).number);
        Memory& memory = *argument(0).memory;
        memory.values.clear();
        memory.rest = 0;
        memory.is_unknown = !zeroes;
    } else if (!named({"cuda", "printf", "fprintf", "free", "assert", "exit"}) || name.starts_with("cuda::")) {
        return call_maths(name, arguments);
    }
    return name.starts_with("cuda") ? Value::of(0) : Value{};  // Every CUDA call is taken to succeed.
}

std::string type_name(WordSpan type) {
    if (type.size() < 2 || type.back() == "*" || !size_of_built_in(type.last(1)) || type.back() == "double")
        return type.empty() ? "" : type.back();
    std::string name = type.back() == "unsigned" || type.back() == "signed" ? "int" : type.back();
    if (mentions(type, "short")) name = "short";
    if (mentions(type, "long")) name = std::ranges::count(type, "long") > 1 ? "long long" : "long";
    return mentions(type, "unsigned") ? "unsigned " + name : name;
}

std::optional<double> size_of_built_in(WordSpan type) {
    if (!type.empty() && type.back() == "*") return sizeof(void*);
    static const std::map<std::string, double> sizes{
        {"bool", 1},   {"char", 1},    {"uchar", 1},    {"int8_t", 1},   {"uint8_t", 1}, {"short", 2},
        {"ushort", 2}, {"int16_t", 2}, {"uint16_t", 2}, {"int", 4},      {"uint", 4},    {"unsigned", 4},
        {"signed", 4}, {"float", 4},   {"int32_t", 4},  {"uint32_t", 4}, {"long", 8},    {"ulong", 8},
        {"double", 8}, {"size_t", 8},  {"int64_t", 8},  {"uint64_t", 8}, {"dim3", 12}};
    std::optional<double> size;
    for (const std::string& spelled : type) {
        const std::string word = spelled.substr(spelled.rfind(' ') + 1);
        const bool is_vector = !sizes.contains(word) && !word.empty() && word.back() >= '2' && word.back() <= '4';
        const auto known = sizes.find(is_vector ? word.substr(0, word.size() - 1) : word);
        if (word == "const") continue;
        if (known == sizes.end()) return std::nullopt;
        if (!size || word != "int") size = known->second * (is_vector ? word.back() - '0' : 1);
    }
    return size;
}

}  // namespace warplens::host
