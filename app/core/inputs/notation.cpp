#include "core/inputs/notation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace warplens {
namespace {

void set_fill(BufferSpec& buffer, std::string_view fill) {
    buffer.fill = Fill::sequence;
    if (fill == "iota") {
        buffer.step = 1;
    } else if (fill.starts_with("iota(") && fill.ends_with(')')) {
        const std::vector<std::string_view> parts = split(fill.substr(5, fill.size() - 6), ',');
        const auto number = [&](size_t index) {
            return to_double(Scalar::f64, parse_value(Scalar::f64, trimmed(parts[index])));
        };
        if (parts.size() < 2 || parts.size() > 3 || !std::isfinite(number(0) + number(1)))
            throw InputError(tr("write iota(START,STEP) or iota(START,STEP,PERIOD)"));
        buffer.start = number(0);
        buffer.step = number(1);
        buffer.period = parts.size() == 3 ? parse_value(Scalar::u32, trimmed(parts[2])) : 0;
    } else if (fill == "picture") {
        if (!takes_picture(buffer.shape))
            throw InputError(tr("a picture fills u8[H,W], u8[H,W,3] or u8[H,W,4], or the same of f32"));
        buffer.fill = Fill::picture;
    } else if (fill == "ones") {
        buffer.start = 1;
    } else if (fill == "random") {
        buffer.fill = Fill::random;
    } else if (fill != "zeros") {
        if (fill.find_first_of("0123456789") == std::string_view::npos && !fill.ends_with("nan") &&
            !fill.ends_with("inf")) {
            throw InputError(tr("'{}' is no fill: use iota, zeros, ones, random or a list such as 1,2,3", fill));
        }
        buffer.fill = Fill::list;
        for (const std::string_view item : split(fill, ','))
            buffer.list.push_back(parse_value(buffer.shape.type, trimmed(item)));
        if (const double one = to_double(buffer.shape.type, buffer.list[0]);
            buffer.list.size() == 1 && std::abs(one) < 1e15) {
            // One value fills the buffer. A float keeps the digits that were written.
            const double start =
                is_float(buffer.shape.type) ? to_double(Scalar::f64, parse_value(Scalar::f64, fill)) : one;
            buffer = {.shape = buffer.shape, .fill = Fill::sequence, .start = start, .skip = buffer.skip};
        } else if (buffer.list.size() != buffer.shape.count * buffer.shape.channels && buffer.list.size() != 1) {
            throw InputError(tr("the list has {} for {}", counted(buffer.list.size(), "value"),
                                counted(buffer.shape.count, "element")));
        }
    }
}

/// "a", or "a+4".
PointerInto parse_pointer(std::string_view text) {
    const size_t plus = text.find('+');
    PointerInto pointer{std::string(trimmed(text.substr(0, plus)))};
    if (plus != std::string_view::npos) pointer.skip = parse_value(Scalar::u32, trimmed(text.substr(plus + 1)));
    return pointer;
}

std::string with_all_digits(Scalar type, u64 bits) {
    if (type == Scalar::f32) return fmt::format("{}", static_cast<float>(to_double(type, bits)));
    return type == Scalar::f64 ? fmt::format("{}", to_double(type, bits)) : format_value(type, bits);
}

std::string format_skip(u64 skip) {
    return skip > 0 ? fmt::format("+{}", skip) : "";
}

std::string format_fill(const BufferSpec& buffer) {
    const Scalar type = buffer.shape.type;
    std::vector<std::string> values;
    switch (buffer.fill) {
    case Fill::uninitialised: return "";
    case Fill::random: return "=random";
    case Fill::picture: return "=picture";
    case Fill::list:
        for (const u64 bits : buffer.list) values.push_back(with_all_digits(type, bits));
        return "=" + joined(values, ",");
    default:
        if (buffer.step == 0 && (buffer.start == 0 || buffer.start == 1)) return buffer.start == 0 ? "=zeros" : "=ones";
        if (buffer.step == 0 && std::abs(buffer.start) < 1e15 &&
            (is_float(type) || to_double(type, bits_of(type, buffer.start)) == buffer.start))
            return fmt::format("={}", buffer.start);
        if (buffer.start == 0 && buffer.step == 1 && buffer.period == 0) return "=iota";
        return fmt::format("=iota({},{}{})", buffer.start, buffer.step,
                           buffer.period > 0 ? fmt::format(",{}", buffer.period) : "");
    }
}

std::pair<std::string, std::string> name_and_value(std::string_view text, char separator) {
    const size_t at = text.find(separator);
    if (at == std::string_view::npos || at == 0 || at + 1 == text.size()) {
        throw InputError(tr("expected a name, then '{}' and a value", separator));
    }
    return {std::string(trimmed(text.substr(0, at))), std::string(trimmed(text.substr(at + 1)))};
}

}  // namespace

Dim3 parse_dimensions(std::string_view text) {
    std::string plain(trimmed(text));
    if (plain.starts_with("dim3")) plain.erase(0, 4);
    if (plain.starts_with('(') && plain.ends_with(')')) plain = plain.substr(1, plain.size() - 2);
    if (const size_t times = plain.find("×"); times != std::string::npos)
        plain.replace(times, std::string_view("×").size(), ",");
    std::ranges::replace_if(plain, [](char letter) { return letter == 'x' || letter == 'X'; }, ',');
    const std::vector<std::string_view> parts = split(plain, ',');
    if (parts.size() > 3) throw InputError(tr("'{}' has more than three dimensions", text));
    Dim3 size;
    for (size_t axis = 0; axis < parts.size(); ++axis)
        size[axis] = static_cast<u32>(parse_value(Scalar::u32, trimmed(parts[axis])));
    return size;
}

void set_extent(Shape& shape, i64 rows, i64 columns) {
    if (rows < 0 || columns < 0) throw InputError(tr("a buffer cannot have a negative size"));
    const double bytes =
        static_cast<double>(std::max<i64>(rows, 1)) * static_cast<double>(columns) * shape.element_bytes();
    if (bytes > static_cast<double>(limits::launch_bytes())) {
        throw InputError(tr("a buffer of {:.3g} GiB is over the limit of {}", bytes / (1U << 30),
                            format_bytes(limits::launch_bytes())));
    }
    shape.count = static_cast<u64>(std::max<i64>(rows, 1) * columns);
    shape.columns = rows == 0 ? 0 : static_cast<u64>(columns);
}

Argument parse_argument(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('@')) return parse_pointer(text.substr(1));
    const size_t open = text.find('[');
    if (open == std::string_view::npos) return std::string(text);
    const size_t close = text.find(']', open);
    std::string_view rest = close == std::string_view::npos ? "?" : trimmed(text.substr(close + 1));
    u64 skip = 0;
    if (rest.starts_with('+')) {
        skip = parse_value(Scalar::u32, trimmed(split(rest, '=')[0]));
        rest.remove_prefix(split(rest, '=')[0].size());
    }
    if (!rest.empty() && !rest.starts_with('='))
        throw InputError(tr("a buffer is written TYPE[N] or TYPE[H,W], then =FILL if it has one"));
    const std::optional<Scalar> type = scalar_named(trimmed(text.substr(0, open)));
    if (!type)
        throw InputError(
            tr("'{}' is no element type: use u8, i8, u16, i16, u32, i32, u64, i64, f32 or f64", text.substr(0, open)));

    std::vector<i64> sizes;
    for (const std::string_view size : split(text.substr(open + 1, close - open - 1), ',')) {
        sizes.push_back(static_cast<i64>(parse_value(Scalar::i64, trimmed(size))));
    }
    BufferSpec buffer{.shape = {.type = *type}, .skip = skip};
    if (sizes.size() == 3 && sizes[2] >= 1 && sizes[2] <= 4) {
        buffer.shape.channels = static_cast<u32>(sizes[2]);
        sizes.pop_back();
        if (sizes[0] == 1) sizes.erase(sizes.begin());
    }
    if (sizes.size() > 2) throw InputError(tr("a buffer has one or two dimensions, and then up to four channels"));
    if (sizes.size() == 2 && sizes[0] == 0) throw InputError(tr("a buffer needs at least one row"));

    set_extent(buffer.shape, sizes.size() == 2 ? sizes[0] : 0, sizes.back());
    if (!rest.empty()) set_fill(buffer, trimmed(rest.substr(1)));
    return buffer;
}

std::string format_argument(const Argument& argument) {
    if (const auto* pointer = std::get_if<PointerInto>(&argument))
        return "@" + pointer->allocation + format_skip(pointer->skip);
    const auto* buffer = std::get_if<BufferSpec>(&argument);
    if (buffer == nullptr) return std::get<std::string>(argument);
    const Shape& shape = buffer->shape;
    std::string sizes = std::to_string(shape.columns > 0 ? shape.columns : shape.count);
    if (shape.columns > 0 || shape.channels > 1) sizes = fmt::format("{},{}", shape.rows(), sizes);
    if (shape.channels > 1) sizes += fmt::format(",{}", shape.channels);
    return fmt::format("{}[{}]{}{}", name_of(shape.type), sizes, format_skip(buffer->skip), format_fill(*buffer));
}

std::pair<std::string, std::string> parse_assignment(std::string_view text) {
    return name_and_value(text, '=');
}

std::pair<std::string, i64> parse_element(std::string_view text) {
    const auto [array, index] = name_and_value(text, ':');
    return {array, static_cast<i64>(parse_value(Scalar::i64, index))};
}

WarpOrder parse_order(std::string_view text) {
    if (const auto order = value_in(order_names, text)) return *order;
    throw InputError(tr("the orders are {}", listed(all_names(order_names))));
}

}  // namespace warplens
