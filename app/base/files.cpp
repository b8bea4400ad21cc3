#include "base/files.h"

#include <cerrno>
#include <fstream>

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

bool write_to(const fs::path& path, std::string_view contents) {
    std::ofstream file(path, std::ios::binary);
    file.write(contents.data(), static_cast<std::streamsize>(contents.size()));
    file.close();
    return file.good();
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

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) throw InputError(tr("cannot write {}: {}", folder.string(), with_way_out(error)));
}

void write_file(const fs::path& path, std::string_view contents, bool durably) {
    std::error_code error;
    // Renaming over a link or a device such as /dev/stdout would replace it.
    const fs::file_status status = fs::symlink_status(path, error);
    const bool in_place = fs::exists(status) && !fs::is_regular_file(status);
    const fs::path draft = in_place ? path : fs::path(path.string() + ".partial");

    // Renaming needs no right to the file itself, so that is tested here.
    const bool replaces = fs::is_regular_file(status);
    const fs::file_status target = fs::status(path, error);
    if (fs::is_regular_file(target) &&
        (!platform::may_write(path) || (target.permissions() & fs::perms::owner_write) == fs::perms::none))
        throw InputError(tr("cannot write {}: {}", path.string(), tr("it is read-only. Choose another name")));

    Message cause;
    if (!write_to(draft, contents)) {
        cause = with_way_out({errno, std::generic_category()});
    } else if (!in_place) {
        if (replaces) fs::permissions(draft, status.permissions(), error);
        if (durably) platform::flush_to_disk(draft);
        fs::rename(draft, path, error);
        if (error) cause = with_way_out(error);
    }
    if (cause.empty()) return;
    if (!in_place) fs::remove(draft, error);
    throw InputError(tr("cannot write {}: {}", path.string(), cause));
}

}  // namespace warplens
