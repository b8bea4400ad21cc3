#include "cli/exports.h"

#include <fmt/format.h>

#include "scene/npy.h"
#include "scene/specs.h"

namespace warplens::cli {
namespace {

std::pair<size_t, std::string> buffer_and_file(const Job& job, std::string_view option, const std::string& request) {
    try {
        const auto [name, file] = parse_assignment(request);
        return {job.require_buffer(name), file};
    } catch (const InputError& error) {
        throw InputError(fmt::format("{} {}: {}", option, request, error.what()));
    }
}

}  // namespace

void write_exports(const Options& options, const Outcome& outcome) {
    const Job& job = outcome.job();
    for (const std::string& request : options.dumps) {
        const auto [buffer, file] = buffer_and_file(job, "--dump", request);
        save_npy(file, job.buffer(buffer).shape, outcome.picture.planes[plane_index(buffer, Plane::values)]);
    }
    for (const std::string& request : options.owners) {
        const auto [buffer, file] = buffer_and_file(job, "--owners", request);
        const Shape shape{
            .type = Scalar::i64, .count = job.buffer(buffer).shape.count, .columns = job.buffer(buffer).shape.columns};
        Bytes owners(shape.bytes());
        for (u64 element = 0; element < shape.count; ++element) {
            const std::optional<ThreadId> writer = writer_of(outcome.picture.write_record(buffer, element));
            owners.as<i64>()[element] = writer ? i64{*writer} : -1;
        }
        save_npy(file, shape, owners);
    }
}

}  // namespace warplens::cli
