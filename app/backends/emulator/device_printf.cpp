#include <fmt/printf.h>

#include "backends/emulator/memory.h"

namespace warplens::emulator {
namespace {

class Formatter {
public:
    Formatter(const Memory& memory, u64 arguments, u32 rank) : memory_(memory), next_(arguments), rank_(rank) {}

    Printed run(std::string_view format) {
        for (size_t percent = format.find('%'); percent != std::string_view::npos; percent = format.find('%')) {
            printed_.text += format.substr(0, percent);
            format.remove_prefix(percent);
            const size_t end = format.find_first_not_of("-+ #0123456789.*hlzjtL", 1);
            if (end == std::string_view::npos) break;
            printed_.text += convert(format.substr(0, end + 1));
            format.remove_prefix(end + 1);
        }
        printed_.text += format;
        return printed_;
    }

private:
    u64 take(u32 bytes) {
        const u64 start = std::exchange(next_, align_up(next_, bytes) + bytes);
        printed_.bytes += next_ - start;
        ++printed_.arguments;
        const u8* value = memory_.find(next_ - bytes, bytes, rank_);
        return value == nullptr ? 0 : load_bits(value, bytes);
    }

    std::string convert(std::string_view written) {
        const char conversion = written.back();
        if (conversion == '%') return "%";
        // A GPU knows none of these. It prints them as they stand, or prints garbage.
        if (written.find_first_of("zjtL") != std::string_view::npos || written.find("hh") != std::string_view::npos ||
            written.find(".*") != std::string_view::npos) {
            printed_.unknown_format = written;
            return std::string(written);
        }
        std::string spec;
        u32 bytes = 4;
        size_t digits = 0;
        for (const char letter : written) {
            if (letter == 'l') {
                bytes = 8;
            } else if (letter == '*') {
                spec += std::to_string(static_cast<i32>(take(4)) % 1000);
            } else {
                spec += letter;
            }
            digits = letter >= '0' && letter <= '9' ? digits + 1 : 0;
            if (digits > 3) return std::string(written);  // A width of millions would only eat memory.
        }
        try {
            return format_one(spec, conversion, bytes);
        } catch (const fmt::format_error&) {
            return std::string(written);
        }
    }

    std::string format_one(const std::string& spec, char conversion, u32 bytes) {
        const auto among = [&](std::string_view letters) { return letters.find(conversion) != std::string_view::npos; };
        if (among("dic"))
            return bytes == 8 ? fmt::sprintf(spec, static_cast<i64>(take(8)))
                              : fmt::sprintf(spec, static_cast<i32>(take(4)));
        if (among("uoxX"))
            return bytes == 8 ? fmt::sprintf(spec, take(8)) : fmt::sprintf(spec, static_cast<u32>(take(4)));
        if (among("fFeEgGaA")) return fmt::sprintf(spec, std::bit_cast<double>(take(8)));
        if (!among("sp")) return spec;
        const u64 pointer = take(8);
        std::string text = pointer == 0 ? "(null)" : memory_.string_at(pointer, rank_);
        if (conversion == 'p') text = pointer == 0 ? "(nil)" : fmt::format("{:#x}", pointer);
        return fmt::sprintf(spec.substr(0, spec.size() - 1) + "s", text);
    }

    const Memory& memory_;
    u64 next_;
    u32 rank_;
    Printed printed_;
};

}  // namespace

Printed device_printf(const Memory& memory, u64 format, u64 arguments, u32 rank) {
    return Formatter(memory, arguments, rank).run(memory.string_at(format, rank));
}

}  // namespace warplens::emulator
