#include "formats/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "base/files.h"
#include "compiler/source/device_code.h"
#include "platform/paths.h"

namespace warplens {
namespace {

std::string_view c_type(Scalar type) {
    constexpr EnumNames<Scalar, 10> names{{{Scalar::u8, "uint8_t"},
                                           {Scalar::i8, "int8_t"},
                                           {Scalar::u16, "uint16_t"},
                                           {Scalar::i16, "int16_t"},
                                           {Scalar::u32, "unsigned"},
                                           {Scalar::i32, "int"},
                                           {Scalar::u64, "uint64_t"},
                                           {Scalar::i64, "int64_t"},
                                           {Scalar::f32, "float"},
                                           {Scalar::f64, "double"}}};
    return name_in(names, type);
}

std::string literal(Scalar type, u64 bits) {
    if (!is_float(type)) return format_value(type, bits) + (type == Scalar::u64 ? "u" : "");
    const double value = to_double(type, bits);
    if (!std::isfinite(value)) return std::isnan(value) ? "NAN" : (value < 0 ? "-INFINITY" : "INFINITY");
    return type == Scalar::f32 ? fmt::format("{:#}f", static_cast<float>(value)) : fmt::format("{:#}", value);
}

/// Device code with its headers put in place, and without the gaps that host code left.
std::string device_source(const Code& code, const std::string& text, std::set<std::string>& included) {
    std::string source;
    for (const std::string_view line : split(text, '\n')) {
        const std::string_view bare = trimmed(line);
        const std::string name(bare.starts_with("#include \"") ? split(bare, '"')[1] : "");
        if (code.headers.contains(name)) {
            if (included.insert(name).second) source += device_source(code, code.headers.at(name), included);
        } else if (bare != "#pragma once" && (!bare.empty() || !source.ends_with("\n\n"))) {
            source += std::string(line.substr(0, line.find_last_not_of(' ') + 1)) + "\n";
        }
    }
    return source;
}

constexpr std::string_view checksum_mark = "\n// Checksum, so that no later export replaces your edits: ";

/// It ends the opening comment.
std::string with_checksum(std::string program) {
    const std::string line = std::string(checksum_mark) + digest(program);
    return program.insert(std::min(program.find("\n#"), program.size()), line);
}

class Writer {
public:
    explicit Writer(const BoundLaunch& bound) : bound_(bound) {}

    std::string run() {
        const Code code = extract_device_code(bound_.spec.code).code;
        std::string defines;
        for (const auto& [name, value] : code.defines) defines += fmt::format("#define {} {}\n", name, value);
        std::set<std::string> included;
        const std::string kernels = std::regex_replace(std::string(trimmed(device_source(code, code.text, included))),
                                                       std::regex(std::string(constexpr_mark)), "__host__ __device__ ");
        for (const u32 buffer : bound_.buffers) write_upload(bound_.regions[buffer]);
        write_launch();
        for (const u32 buffer : bound_.buffers) write_download(bound_.regions[buffer]);
        // From the last mark to the first, so that no mark is looked for in the learner's text.
        std::string program = read_file(platform::data_path("kernels/support/exported_program.txt"));
        for (const auto& [mark, text] : {std::pair{"@MAIN@", out_}, {"@KERNELS@", kernels}, {"@DEFINES@", defines}})
            program.replace(program.find(mark), std::strlen(mark), text);
        return program;
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        out_ += "    " + fmt::format(format, std::forward<Values>(values)...) + "\n";
    }

    static std::string identifier(std::string name) {
        std::ranges::replace(name, '.', '_');
        return name;
    }

    void write_values(const Region& region, const std::string& host) {
        const Scalar type = region.shape.type;
        const u32 size = size_of(type);
        const auto argument = bound_.spec.arguments.find(region.name);
        const auto* buffer_spec = region.symbol.empty() && argument != bound_.spec.arguments.end()
                                      ? std::get_if<BufferSpec>(&argument->second)
                                      : nullptr;
        if (region.contents && (buffer_spec == nullptr || buffer_spec->fill != Fill::sequence)) {
            std::string values;
            for (u64 at = 0; at < region.contents->size(); at += size)
                values += (at / size % 16 == 0 ? "\n        " : " ") +
                          literal(type, load_bits(region.contents->data() + at, size)) + ",";
            line("static const {} {}_values[] = {{{}\n    }};", c_type(type), host, values);
            line("std::vector<{0}> {1}({1}_values, {1}_values + {2});", c_type(type), host,
                 region.shape.bytes() / size);
            return;
        }
        line("std::vector<{}> {}({});", c_type(type), host, region.shape.bytes() / size);
        if (!region.contents || buffer_spec == nullptr) return;
        const std::string index = buffer_spec->period == 0 ? "i" : fmt::format("(i % {})", buffer_spec->period);
        line("for (size_t i = 0; i < {0}.size(); i++) {0}[i] = {1}({2:#} + {3:#} * {4});", host,
             is_float(type) ? "" : "(long long)", buffer_spec->start, buffer_spec->step, index);
    }

    void write_upload(const Region& region) {
        const std::string name = identifier(region.name);
        const std::string bytes = fmt::format("h_{}.size() * sizeof({})", name, c_type(region.shape.type));
        write_values(region, "h_" + name);
        if (!region.symbol.empty()) {
            line("CHECK_CUDA(cudaMemcpyToSymbol({}, h_{}.data(), {}));\n", region.name, name, bytes);
            return;
        }
        line("{}* d_{};", c_type(region.shape.type), name);
        line("CHECK_CUDA(cudaMalloc(&d_{}, {}));", name, bytes);
        if (region.contents)
            line("CHECK_CUDA(cudaMemcpy(d_{0}, h_{0}.data(), {1}, cudaMemcpyHostToDevice));", name, bytes);
        out_ += "\n";
    }

    [[nodiscard]] std::string value_of(const Parameter& parameter) const {
        const u8* bytes = bound_.regions[parameter.storage].contents->data() + parameter.offset;
        if (!parameter.is_pointer)
            return literal(parameter.value.value().type, load_bits(bytes, size_of(parameter.value.value().type)));
        const Region& buffer = bound_.regions[parameter.buffer];
        const Shape& shape = buffer.shape;
        const i64 skip =
            offset_in(bound_.regions[parameter.buffer], load_bits(bytes, sizeof(u64))) / size_of(shape.type);
        const std::string pointer = "d_" + identifier(buffer.name) + (skip == 0 ? "" : fmt::format(" + {}", skip));
        if (parameter.type_name.ends_with('&')) return fmt::format("({})*({})", parameter.type_name, pointer);
        const bool same_type = parameter.type_name.ends_with(fmt::format(" {}*", c_type(shape.type))) ||
                               parameter.type_name == fmt::format("{}*", c_type(shape.type));
        return same_type && parameter.type_name.find("unsigned") == std::string::npos
                   ? pointer
                   : fmt::format("({})({})", parameter.type_name, pointer);
    }

    void write_launch() {
        std::vector<std::string> arguments;
        for (const Parameter& parameter : bound_.parameters) {
            const size_t dot = parameter.name.find('.');
            if (dot == std::string::npos) {
                arguments.push_back(value_of(parameter));
                continue;
            }
            if (arguments.size() == parameter.position)
                line("{} {};", parameter.struct_name, arguments.emplace_back("h_" + parameter.name.substr(0, dot)));
            line("h_{} = {};", parameter.name, value_of(parameter));
        }
        line("{}{}({});", bound_.spec.code.kernel.empty() ? bound_.kernel_name : bound_.spec.code.kernel,
             chevrons(bound_.launch()), joined(arguments, ", "));
        line("CHECK_CUDA(cudaGetLastError());       // A launch that was refused.");
        line("CHECK_CUDA(cudaDeviceSynchronize());  // A fault while it ran.\n");
    }

    void write_download(const Region& region) {
        const std::string name = identifier(region.name);
        const std::string bytes = fmt::format("h_{}.size() * sizeof({})", name, c_type(region.shape.type));
        if (!region.is_const) {
            if (region.symbol.empty()) {
                line("CHECK_CUDA(cudaMemcpy(h_{0}.data(), d_{0}, {1}, cudaMemcpyDeviceToHost));", name, bytes);
            } else {
                line("CHECK_CUDA(cudaMemcpyFromSymbol(h_{}.data(), {}, {}));", name, region.name, bytes);
            }
            line("print_values(\"{}\", h_{}, argc > 1);", region.name, name);
        }
        if (region.symbol.empty()) line("CHECK_CUDA(cudaFree(d_{}));", name);
    }

    const BoundLaunch& bound_;
    std::string out_;
};

}  // namespace

bool is_unedited_export(std::string_view text) {
    const size_t mark = text.find(checksum_mark);
    if (mark == std::string_view::npos) return false;
    const size_t end = std::min(text.find('\n', mark + 1), text.size());
    return with_checksum(std::string(text.substr(0, mark)).append(text.substr(end))) == text;
}

std::string export_program(const BoundLaunch& bound) {
    return with_checksum(Writer(bound).run());
}

}  // namespace warplens
