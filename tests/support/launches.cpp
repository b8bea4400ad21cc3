#include "support/launches.h"

#include "platform/platform.h"
#include "scene/specs.h"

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

Engine& emulator_engine() {
    static Engine engine(BackendChoice::emulator);
    return engine;
}

Engine& gpu_engine() {
    static Engine engine(BackendChoice::automatic);
    return engine;
}

void OnEachBackend::SetUp() {
    if (on_gpu() && !gpu_engine().device().usable()) GTEST_SKIP() << "no GPU: " << gpu_engine().gpu_lack();
}

Outcome OnEachBackend::run(const Scene& scene) {
    Outcome outcome = engine().run(scene);
    EXPECT_EQ(outcome.picture.backend, on_gpu() ? Backend::gpu : Backend::emulator) << outcome.why_emulated;
    return outcome;
}

Scene kernel_scene(const std::string& source, Dim3 grid, Dim3 block, const Arguments& arguments) {
    Scene scene{.code = {.file_name = "test.cu", .text = source}, .launch = {grid, block}};
    for (const auto& [name, spec] : arguments) scene.arguments[name] = parse_argument(spec);
    return scene;
}

Scene lesson_scene(const std::string& lesson, const std::string& variant, const Numbers& numbers,
                   std::optional<Dim3> block, std::optional<Dim3> grid) {
    const LessonPtr opened = lesson_named(lesson);
    Setup setup = open_variant(opened, opened->variant_named(variant));
    for (const auto& [name, value] : numbers) setup.numbers.at(name) = value;
    setup.block = block.value_or(setup.block);
    setup.grid = grid.value_or(setup.grid);
    if (grid) setup.fit = Fit::off;
    return scene_of(setup);
}

std::vector<double> values_of(const Outcome& outcome, const std::string& buffer) {
    const size_t index = outcome.job().require_buffer(buffer);
    return as_numbers(outcome.job().buffer(index).shape, outcome.picture.planes[plane_index(index, Plane::values)]);
}

std::vector<double> inputs_of(const Outcome& outcome, const std::string& buffer) {
    const Region& region = outcome.job().buffer(outcome.job().require_buffer(buffer));
    return as_numbers(region.shape, *region.contents);
}

std::vector<i64> owners_of(const Outcome& outcome, const std::string& buffer) {
    const size_t index = outcome.job().require_buffer(buffer);
    std::vector<i64> owners;
    for (u64 element = 0; element < outcome.job().buffer(index).shape.count; ++element) {
        const auto writer = writer_of(outcome.picture.write_record(index, element));
        owners.push_back(writer ? i64{*writer} : -1);
    }
    return owners;
}

const BufferTotals& totals_of(const Outcome& outcome, const std::string& buffer) {
    return outcome.picture.totals[outcome.job().require_buffer(buffer)];
}

void expect_same_planes(const Picture& seen, const Picture& wanted) {
    ASSERT_EQ(seen.planes.size(), wanted.planes.size());
    for (size_t plane = 0; plane < seen.planes.size(); ++plane) {
        std::array both{Bytes(seen.planes[plane].as<u8>()), Bytes(wanted.planes[plane].as<u8>())};
        for (size_t side = 0; side < 2 && plane % planes_per_buffer == static_cast<size_t>(Plane::writes); ++side) {
            // Of a record's `order`, only the thread is the same on both; the guards rank writes with the rest.
            for (WriteRecord& record : both.at(side).as<WriteRecord>())
                record = {record.order & rank_mask, record.block_start, record.count > 1 ? 0 : record.pass,
                          record.count};
        }
        EXPECT_TRUE(std::ranges::equal(both[0].as<u8>(), both[1].as<u8>())) << "plane " << plane;
    }
}

Kinds kinds_of(const Outcome& outcome) {
    Kinds kinds;
    for (const Finding& finding : outcome.findings) kinds.emplace(id_of(finding.kind));
    return kinds;
}

u64 count_of(const Outcome& outcome, FindingKind kind) {
    return total_count(outcome.findings, kind);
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
