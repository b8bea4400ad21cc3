#include "base/files.h"

#include <cerrno>
#include <fstream>
#include <random>

#include "base/text.h"
#include "platform/process.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

std::string last_error() {
    return std::generic_category().message(errno);
}

Message with_way_out(std::error_code error) {
    const bool is_full = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
    return error.message() + ". " +
           (is_full ? tr("Free some space, or use another disk")
                    : tr("Use a folder that exists, and that you may write to"));
}

/// `mode` is fopen's. A failure leaves its cause in errno.
bool write_to(const fs::path& path, const char* mode, std::string_view contents) {
    std::FILE* const file = std::fopen(path.c_str(), mode);
    if (file == nullptr) return false;
    const bool is_whole = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size();
    return std::fclose(file) == 0 && is_whole;
}

/// Renaming over a link would replace the link, and not its file.
fs::path behind_links(fs::path path) {
    constexpr int most_links = 40;
    std::error_code ignored;
    for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links)
        path = path.parent_path() / fs::read_symlink(path, ignored);
    return path;
}

}  // namespace

std::string read_file(const fs::path& path, u64 max_bytes) {
    const auto fail = [&](const Message& cause) { return InputError(tr("cannot read {}: {}", path.string(), cause)); };
    std::error_code error;
    const u64 size = fs::file_size(path, error);
    if (error) throw fail(error.message());
    if (size > max_bytes) {
        throw fail(tr("it holds {}, and the limit is {}", format_bytes(size), format_bytes(max_bytes)));
    }
    std::string contents(size, '\0');
    std::ifstream file(path, std::ios::binary);
    if (!file.read(contents.data(), static_cast<std::streamsize>(size))) throw fail(last_error());
    return contents;
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError(tr("cannot write {}: {}", folder.string(), with_way_out(error)));
}

bool is_stream(const fs::path& path) {
    std::error_code ignored;
    const fs::path folder = path.lexically_normal().parent_path();
    return fs::is_other(fs::status(path, ignored)) || folder == "/dev" || folder == "/dev/fd" ||
           folder == "/proc/self/fd";
}

void write_file(const fs::path& path, std::string_view contents, bool durably) {
    const auto fail = [&](const Message& cause) { return InputError(tr("cannot write {}: {}", path.string(), cause)); };
    if (is_stream(path)) {
        if (!write_to(path, "abe", contents)) throw fail(with_way_out({errno, std::generic_category()}));
        return;
    }
    // Renaming needs no right to the file itself, so that is tested here.
    std::error_code ignored;
    const fs::path target = behind_links(path);
    const fs::file_status old = fs::status(target, ignored);
    if (fs::is_regular_file(old) &&
        (!platform::may_write(target) || (old.permissions() & fs::perms::owner_write) == fs::perms::none))
        throw fail(tr("it is read-only. Choose another name"));

    const fs::path draft = target.parent_path() / fmt::format(".warplens-{:08x}.partial", std::random_device()());
    std::error_code error;
    if (write_to(draft, "wbxe", contents)) {
        if (fs::is_regular_file(old)) fs::permissions(draft, old.permissions(), ignored);
        if (durably) platform::flush_to_disk(draft);
        fs::rename(draft, target, error);
    } else {
        error = {errno, std::generic_category()};
    }
    if (!error) return;
    fs::remove(draft, ignored);
    throw fail(with_way_out(error));
}

}  // namespace warplens
