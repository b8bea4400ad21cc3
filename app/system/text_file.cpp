#include "system/text_file.h"

#include <algorithm>

#include "model/language.h"
#include "platform/platform.h"
#include "system/files.h"

namespace warplens {
namespace {

/// By its byte-order mark, or by the zero bytes that ASCII gets in it.
const char* utf16_form(std::string_view bytes) {
    if (bytes.starts_with("\xFF\xFE")) return "UTF-16LE";
    if (bytes.starts_with("\xFE\xFF")) return "UTF-16BE";
    if (bytes.size() < 4 || static_cast<size_t>(std::ranges::count(bytes, '\0')) < bytes.size() / 4) return nullptr;
    return bytes[0] == '\0' ? "UTF-16BE" : "UTF-16LE";
}

}  // namespace

std::string decode_text(std::string bytes) {
    std::optional<std::string> text;
    if (const char* form = utf16_form(bytes)) {
        text = platform::to_utf8(bytes, form);
    } else {
        for (const char* encoding : {"UTF-8", "CP949", "CP1252", "ISO-8859-1"}) {
            if (!text) text = platform::to_utf8(bytes, encoding);
        }
    }
    if (!text || text->find('\0') != std::string::npos) throw InputError(tr("it is not a text file"));
    bytes.clear();
    const std::string_view whole = *text;
    for (size_t at = whole.starts_with("\xEF\xBB\xBF") ? 3 : 0; at < whole.size(); ++at) {
        const bool ends_line_later = whole.substr(at).starts_with("\r\n") || whole.substr(at).starts_with("\r\r\n");
        if (!ends_line_later && whole[at] != '\x1A') bytes += whole[at] == '\r' ? '\n' : whole[at];
    }
    return bytes;
}

std::string read_text(const std::filesystem::path& path, u64 max_bytes) {
    std::string bytes = read_file(path, max_bytes);
    try {
        return decode_text(std::move(bytes));
    } catch (const InputError& error) {
        throw InputError(tr("cannot read {}: {}", path.string(), error.what()));
    }
}

}  // namespace warplens
