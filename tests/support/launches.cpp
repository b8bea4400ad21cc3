#include "support/launches.h"

#include "analysis/checks/gpu_safety.h"
#include "core/finding.h"
#include "core/inputs/notation.h"
#include "platform/paths.h"

namespace warplens::testing {
namespace {

std::vector<double> as_numbers(const Shape& shape, const Bytes& bytes) {
    std::vector<double> numbers;
    const u32 size = size_of(shape.type);
    for (u64 at = 0; at < bytes.size(); at += size)
        numbers.push_back(to_double(shape.type, load_bits(bytes.data() + at, size)));
    return numbers;
}

}  // namespace

std::filesystem::path test_data(const std::string& relative) {
    return std::filesystem::canonical(platform::data_path("assets")).parent_path() / "tests" / relative;
}

Pipeline& emulator_pipeline() {
    static Pipeline pipeline(BackendChoice::emulator);
    return pipeline;
}

Pipeline& gpu_pipeline() {
    static Pipeline pipeline(BackendChoice::automatic);
    return pipeline;
}

void OnEachBackend::SetUp() {
    if (on_gpu() && !gpu_launcher().device().usable()) GTEST_SKIP() << "no GPU: " << gpu_launcher().gpu_lack();
}

RunResult run_on(const std::string& backend, const LaunchSpec& spec) {
    const bool on_gpu = backend == "gpu";
    RunResult result = (on_gpu ? gpu_launcher() : emulator_launcher()).run(spec);
    const bool could_hang = result.bound().kernel->flat.waits_for_lanes() && !why_not_guarded(result.report).empty();
    EXPECT_EQ(result.maps.backend, on_gpu && !could_hang ? BackendKind::gpu : BackendKind::emulator)
        << result.why_emulated;
    return result;
}

LaunchSpec kernel_spec(const std::string& source, Dim3 grid, Dim3 block, const Arguments& arguments) {
    LaunchSpec spec{.code = {.file_name = "test.cu", .text = source}, .launch = {grid, block}};
    for (const auto& [name, notation] : arguments) spec.arguments[name] = parse_argument(notation);
    return spec;
}

LaunchSpec body_spec(const std::string& body, u32 blocks, u32 threads, const std::string& before) {
    return kernel_spec(before + "__global__ void k(int* out) { int t = threadIdx.x;\n" + body + "\n}", {blocks},
                       {threads}, {{"out", "i32[64]=zeros"}});
}

LaunchSpec lesson_spec(const std::string& lesson, const std::string& variant, const Numbers& numbers,
                       std::optional<Dim3> block, std::optional<Dim3> grid) {
    const LessonPtr opened = lesson_named(lesson);
    Document document = open_variant(opened, opened->variant_named(variant));
    for (const auto& [name, value] : numbers) document.numbers.at(name) = value;
    document.block = block.value_or(document.block);
    document.grid = grid.value_or(document.grid);
    if (grid) document.fit = Fit::off;
    return spec_of(document);
}

std::vector<double> values_of(const RunResult& result, const std::string& buffer) {
    const size_t index = result.bound().require_buffer(buffer);
    return as_numbers(result.bound().buffer(index).shape, result.maps.values(index));
}

std::vector<double> inputs_of(const RunResult& result, const std::string& buffer) {
    const Region& region = result.bound().buffer(result.bound().require_buffer(buffer));
    return as_numbers(region.shape, *region.contents);
}

std::vector<i64> owners_of(const RunResult& result, const std::string& buffer) {
    const size_t index = result.bound().require_buffer(buffer);
    std::vector<i64> owners;
    for (u64 element = 0; element < result.bound().buffer(index).shape.count; ++element) {
        const auto writer = writer_of(result.maps.write_record(index, element));
        owners.push_back(writer ? i64{*writer} : -1);
    }
    return owners;
}

const BufferTotals& totals_of(const RunResult& result, const std::string& buffer) {
    return result.maps.totals[result.bound().require_buffer(buffer)];
}

void expect_same_maps(const AccessMaps& seen, const AccessMaps& wanted) {
    ASSERT_FALSE(wanted.data.empty());
    ASSERT_EQ(seen.data.size(), wanted.data.size());
    for (size_t plane = 0; plane < seen.data.size(); ++plane) {
        std::array both{Bytes(seen.data[plane].as<u8>()), Bytes(wanted.data[plane].as<u8>())};
        for (size_t side = 0; side < 2 && plane % maps_per_buffer == static_cast<size_t>(MapKind::writes); ++side) {
            // Of a record's `order`, only the thread is the same on both; the guards rank writes with the rest.
            for (WriteRecord& record : both.at(side).as<WriteRecord>())
                record = {record.order & rank_mask, record.block_start, record.count > 1 ? 0 : record.pass,
                          record.count};
        }
        EXPECT_TRUE(std::ranges::equal(both[0].as<u8>(), both[1].as<u8>())) << "plane " << plane;
    }
}

Kinds kinds_of(const RunResult& result) {
    Kinds kinds;
    for (const Finding& finding : result.report.findings) kinds.emplace(id_of(finding.kind));
    return kinds;
}

u64 count_of(const RunResult& result, FindingKind kind) {
    return total_count(result.report.findings, kind);
}

std::string refusal_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

}  // namespace warplens::testing
