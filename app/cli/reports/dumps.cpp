#include "cli/reports/report.h"
#include "core/inputs/notation.h"
#include "formats/exports.h"

namespace warplens::cli {
namespace {

std::pair<size_t, std::string> buffer_and_file(const BoundLaunch& bound, std::string_view option,
                                               const std::string& request) {
    try {
        const auto [name, file] = parse_assignment(request);
        return {bound.require_buffer(name), file};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", option, request, message_of(error)));
    }
}

}  // namespace

void write_dumps(const Options& options, const RunResult& result) {
    const BoundLaunch& bound = result.bound();
    for (const std::string& request : options.dumps) {
        const auto [buffer, file] = buffer_and_file(bound, "--dump", request);
        save_npy(file, bound.buffer(buffer).shape, result.maps.values(buffer));
    }
    for (const std::string& request : options.owners) {
        const auto [buffer, file] = buffer_and_file(bound, "--owners", request);
        if (!result.maps.has_owners)
            throw InputError(tr("--owners: this launch is too large to record who writes each element"));
        const Shape shape{.type = Scalar::i64,
                          .count = bound.buffer(buffer).shape.count,
                          .columns = bound.buffer(buffer).shape.columns};
        Bytes owners(shape.bytes());
        for (u64 element = 0; element < shape.count; ++element) {
            const std::optional<ThreadId> writer = writer_of(result.maps.write_record(buffer, element));
            owners.as<i64>()[element] = writer ? i64{*writer} : -1;
        }
        save_npy(file, shape, owners);
    }
}

}  // namespace warplens::cli
