// A kept build is a checksum and then these, with a zero byte after each: the key's digest, the log, each input's path
// and state, an empty field, a mark with the PTX and the log of each optimised module, and another empty field. The
// binary follows.
#include "program/compile/build_cache.h"

#include "base/files.h"
#include "base/text.h"
#include "platform/paths.h"
#include "platform/private_files.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

fs::path builds_folder() {
    return platform::cache_folder() / "programs";
}

std::string_view take_field(std::string_view& rest) {
    const std::string_view field = rest.substr(0, rest.find('\0'));
    rest.remove_prefix(std::min(field.size() + 1, rest.size()));
    return field;
}

void drop_oldest() {
    constexpr size_t builds_kept = 48;
    std::error_code ignored;
    std::multimap<fs::file_time_type, fs::path> builds;
    for (const auto& entry : fs::directory_iterator(builds_folder(), ignored))
        builds.emplace(entry.last_write_time(ignored), entry.path());
    for (; builds.size() > builds_kept; builds.erase(builds.begin())) fs::remove_all(builds.begin()->second, ignored);
}

}  // namespace

std::optional<CompilerOutput> find_build(const std::string& key) {
    const fs::path file = builds_folder() / digest(key);
    const std::string kept = platform::read_own_file(file).value_or("");
    std::string_view rest = kept;
    const std::string_view checksum = take_field(rest);
    if (checksum != quick_digest(rest) || take_field(rest) != digest(key)) return std::nullopt;

    const std::string_view log = take_field(rest);
    BuildInputs inputs;
    for (std::string_view place; !(place = take_field(rest)).empty();) inputs.states.emplace(place, take_field(rest));
    if (!inputs.are_current()) return std::nullopt;
    std::error_code ignored;
    fs::last_write_time(file, fs::file_time_type::clock::now(), ignored);
    std::vector<OptimisedModule> optimised;
    while (!take_field(rest).empty())
        optimised.push_back({std::string(take_field(rest)), std::string(take_field(rest))});
    return CompilerOutput{std::string(rest), std::string(log), std::move(optimised)};
}

void keep_build(const std::string& key, const CompilerOutput& output, const BuildInputs& inputs) try {
    if (!platform::make_private_folder(builds_folder())) return;
    std::string fields;
    const auto add = [&](std::initializer_list<std::string_view> more) {
        for (const std::string_view field : more) (fields += field.substr(0, field.find('\0'))) += '\0';
    };
    add({digest(key), output.log});
    for (const auto& [place, state] : inputs.states) add({place, state});
    add({""});
    for (const OptimisedModule& module : output.optimised) add({"module", module.ptx, module.log});
    add({""});
    fields += output.binary;

    // Whatever lies there goes first, since writing would follow a link.
    const fs::path file = builds_folder() / digest(key);
    std::error_code ignored;
    fs::remove_all(file, ignored);
    write_file(file, quick_digest(fields) + '\0' + fields);
    fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write, ignored);
    drop_oldest();
} catch (const InputError&) {
    return;
}

}  // namespace warplens
