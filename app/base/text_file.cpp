#include "base/text_file.h"

#include <iconv.h>
#include <uchardet.h>

#include <optional>

#include "base/files.h"

namespace warplens {
namespace {

/// Absent when the bytes are not valid in that encoding.
std::optional<std::string> to_utf8(std::string bytes, const std::string& encoding) {
    constexpr size_t most_growth = 3;
    iconv_t converter = iconv_open("UTF-8", encoding.c_str());
    if (std::bit_cast<std::intptr_t>(converter) == -1) return std::nullopt;

    std::string text(most_growth * bytes.size(), '\0');
    char* in = bytes.data();
    char* out = text.data();
    size_t unread = bytes.size();
    size_t room = text.size();
    iconv(converter, &in, &unread, &out, &room);
    iconv_close(converter);
    text.resize(text.size() - room);
    return unread == 0 ? std::optional(text) : std::nullopt;
}

std::string detect_encoding(const std::string& bytes) {
    const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(), uchardet_delete);
    // uchardet discounts an encoding until it has seen several of its letters, and one short comment has too few.
    constexpr int readings = 8;
    for (int reading = 0; reading < readings; ++reading)
        uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    std::string name = uchardet_get_charset(detector.get());
    return name.starts_with("MAC-") ? name.erase(3, 1) : name;  // As libiconv spells it.
}

}  // namespace

std::string with_plain_newlines(std::string_view text) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    constexpr char dos_end_of_file = '\x1A';
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        // A file that was converted to Windows line ends twice has \r\r\n.
        const bool newline_follows = text.substr(at).starts_with("\r\n") || text.substr(at).starts_with("\r\r\n");
        if (!newline_follows && text[at] != dos_end_of_file) plain += text[at] == '\r' ? '\n' : text[at];
    }
    return plain;
}

std::string decode_text(const std::string& bytes) {
    // Valid UTF-8 needs no detection, which can only say what is likely.
    std::optional<std::string> text = to_utf8(bytes, "UTF-8");
    if (!text) text = to_utf8(bytes, detect_encoding(bytes));
    if (!text || text->find('\0') != std::string::npos)
        throw InputError(tr("it is not a text file, or its encoding cannot be told. Save it as UTF-8"));
    return with_plain_newlines(*text);
}

std::string decode_name(const std::filesystem::path& name) {
    if (to_utf8(name, "UTF-8")) return name;
    std::string escaped;
    for (const u8 byte : name.string())
        escaped += byte < 0x80 ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
    return escaped;
}

std::string read_text(const std::filesystem::path& path, u64 max_bytes) {
    const std::string bytes = read_file(path, max_bytes);
    try {
        return decode_text(bytes);
    } catch (const InputError& error) {
        throw InputError(tr("cannot read {}: {}", path.string(), error.message));
    }
}

}  // namespace warplens
