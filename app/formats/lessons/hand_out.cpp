#include "formats/lessons/hand_out.h"

#include <sstream>

#include "base/files.h"
#include "course/grading.h"
#include "formats/base64.h"
#include "formats/lessons/lesson_library.h"
#include "formats/outputs.h"
#include "formats/toml/toml_reader.h"

namespace warplens {
namespace {

namespace fs = std::filesystem;

/// Whether the right values change with the grid or the block.
bool depends_on_launch(const Lesson& exercise) {
    const auto names_launch = [](const std::string& size) {
        return size.find("grid.") != std::string::npos || size.find("block.") != std::string::npos;
    };
    return follows_launch(exercise.variants[0].reference.value()) ||
           std::ranges::any_of(exercise.buffers,
                               [&](const LessonBuffer& it) { return std::ranges::any_of(it.size, names_launch); });
}

/// The output, and any input that the reference changes.
toml::table reference_results(Launcher& launcher, const LaunchSpec& spec) {
    const LaunchPtr launch = launcher.bind(spec);
    toml::table results;
    for (size_t buffer = 0; buffer < launch->buffers.size(); ++buffer) {
        const Region& region = launch->buffer(buffer);
        if (!spec.arguments.contains(region.name)) continue;
        const Bytes values = launcher.reference_values(*launch, region.name, {});
        const bool is_changed = region.contents && !std::ranges::equal(region.contents->as<u8>(), values.as<u8>());
        if (region.name == spec.output || is_changed)
            results.insert(region.name, to_base64({reinterpret_cast<const char*>(values.data()), values.size()}));
    }
    return results;
}

/// For the launch that the exercise opens with, and for each that an answer must pass.
toml::array expected_results(Launcher& launcher, const Lesson& exercise) {
    const Variant& variant = exercise.variants[0];
    std::vector<Sliders> launches = launches_to_pass(exercise);
    launches.push_back(opening_sliders(exercise, variant));

    const auto as_text = [](Dim3 size) { return fmt::format("{}x{}x{}", size.x, size.y, size.z); };
    std::vector<toml::table> known;
    toml::array results;
    for (const Sliders& sliders : launches) {
        const LaunchSpec spec = spec_of(exercise, variant, sliders);
        toml::table result{{"set", toml::table()}};
        for (const auto& [name, value] : sliders.numbers) result["set"].as_table()->insert(name, value);
        if (depends_on_launch(exercise)) {
            result.insert("grid", as_text(spec.launch.grid));
            result.insert("block", as_text(spec.launch.block));
        }
        if (std::ranges::count(known, result) > 0) continue;
        known.push_back(result);
        result.insert("values", reference_results(launcher, spec));
        results.push_back(std::move(result));
    }
    return results;
}

/// Only the first variant stays, since any other, and any step, may give the answer away.
std::string lesson_text(Launcher& launcher, const Lesson& exercise, const std::string& id) {
    toml::table top = parse_toml(exercise.file);
    toml::table variant = *top["variant"][0].as_table();
    variant.erase("reference");
    variant.insert_or_assign("file", exercise.variants[0].code.file_name);
    if (const std::optional<Code>& host = exercise.variants[0].host) variant.insert_or_assign("host", host->file_name);
    for (const char* key : {"reference", "preset", "compare"}) top.erase(key);
    top.insert_or_assign("id", id);
    top.insert_or_assign("variant", toml::array{variant});
    top["exercise"].as_table()->insert_or_assign("expected", expected_results(launcher, exercise));
    std::ostringstream text;
    text << top << '\n';
    return text.str();
}

}  // namespace

std::string hand_out(Launcher& launcher, const LessonPtr& exercise, const fs::path& folder) {
    const Variant& variant = exercise->variants[0];
    if (!variant.reference) throw InputError(tr("{} has no reference kernel: it is a hand-out already", exercise->id));
    // The learner's warplens has the built-in exercise too.
    std::string id = is_built_in(exercise) ? exercise->id + "-homework" : exercise->id;

    std::map<std::string, std::string> files = variant.code.headers;
    files[variant.code.file_name] = variant.code.text;
    if (variant.host) files[variant.host->file_name] = variant.host->text;
    files[id + ".toml"] = lesson_text(launcher, *exercise, id);
    for (const auto& [name, text] : files) {
        const fs::path place = fs::path(name).lexically_normal();
        if (place.is_absolute() || *place.begin() == "..")
            throw InputError(tr("the starting code includes {}, which lies outside its folder", name));
        if (!fs::exists(folder / name) || read_file(folder / name) != text)
            require_replaceable(folder / name, Output::new_file);
    }
    for (const auto& [name, text] : files) {
        make_folder((folder / name).parent_path());
        write_file(folder / name, text);
    }
    return id;
}

}  // namespace warplens
