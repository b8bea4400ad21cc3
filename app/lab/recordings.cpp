#include "lab/recordings.h"

#include <fmt/chrono.h>

#include "lab/timing_json.h"
#include "model/language.h"
#include "model/words.h"
#include "platform/platform.h"
#include "scene/specs.h"
#include "system/files.h"

namespace warplens {
namespace {

constexpr int format = 1;

/// Empty for a scene with a picture of the learner's.
std::string fingerprint(const Scene& scene, const TimingRequest& request) {
    std::string all = fmt::format("{}|{}|{}|{}|{}", scene.code.text, scene.code.kernel, chevrons(scene.launch),
                                  static_cast<int>(request.cache), request.kernel_only);
    for (const auto& [name, value] : scene.code.defines) all += fmt::format("|{}={}", name, value);
    for (const auto& [name, text] : scene.code.headers) all += "|" + text;
    for (const auto& [name, argument] : scene.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument); buffer != nullptr && buffer->picture) return "";
        all += fmt::format("|{}={}", name, format_argument(argument));
    }
    return digest(all);
}

void record_launch(Lab& lab, const Setup& setup, bool also_large, Recordings& recordings) {
    const Verdict verdict = lab.engine().run(scene_of(setup)).verdict.value();
    const TimingRequest request{setup.lesson->cpu_loop};
    for (const Scene& scene :
         {scene_of(setup), scene_of(also_large ? filling_the_gpu(setup).value_or(setup) : setup)}) {
        if (!recordings.find(scene, request)) recordings.add(scene, request, lab.time(scene, verdict, request));
    }
}

void record_sweeps(Lab& lab, Setup setup, Recordings& recordings) {
    const std::vector<Dim3> blocks = recorded_blocks(setup);
    for (const Dim3 block : blocks) {
        set_block(setup, block);
        const Plan plan = make_plan(setup, lab.engine().workshop(), Strictness::strict);
        record_launch(lab, setup, true, recordings);
        for (const SweepKind kind : sweeps_for(setup, plan)) {
            if (block != blocks.front() && (kind == SweepKind::block || kind == SweepKind::shape)) continue;
            Sweep sweep = plan_sweep(setup, plan, kind, CacheState::warm);
            run_sweep(lab, sweep);
            for (const SweepPoint& point : sweep.points) recordings.add(point.scene, sweep.request, point.timing);
        }
    }
}

}  // namespace

std::string Recordings::label() const {
    return tr("recorded on an {}, {}", device.name, date);
}

std::optional<Timing> Recordings::find(const Scene& scene, const TimingRequest& request) const {
    const auto entry = timings.find(fingerprint(scene, request));
    return entry == timings.end() ? std::nullopt : std::optional(entry->second);
}

void Recordings::add(const Scene& scene, const TimingRequest& request, const Timing& timing) {
    timings[fingerprint(scene, request)] = timing;
}

Recordings load_recordings(const std::filesystem::path& file) {
    try {
        const Json json = Json::parse(read_file(file));
        if (json.at("format") != format) throw InputError(tr("{} holds recordings of another format", file.string()));
        const Json& gpu = json.at("device");
        Recordings recordings{{gpu.at("name"), gpu.at("major"), gpu.at("minor"), gpu.at("sms"), gpu.at("memory_bytes"),
                               gpu.at("l2_bytes"), gpu.at("threads_an_sm"), gpu.at("blocks_an_sm"),
                               gpu.at("registers_an_sm"), gpu.at("shared_an_sm"), gpu.at("shared_reserved")},
                              json.at("date")};
        for (const Json& entry : json.at("timings")) recordings.timings[entry.at("fingerprint")] = timing_from(entry);
        return recordings;
    } catch (const Json::exception& error) {
        throw InputError(tr("{} is damaged: {}", file.string(), error.what()));
    }
}

void save_recordings(const std::filesystem::path& file, const Recordings& recordings) {
    const gpu::Device& gpu = recordings.device;
    const Json device{{"name", gpu.name},
                      {"major", gpu.major},
                      {"minor", gpu.minor},
                      {"sms", gpu.multiprocessors},
                      {"memory_bytes", gpu.memory_bytes},
                      {"l2_bytes", gpu.l2_bytes},
                      {"threads_an_sm", gpu.threads_an_sm},
                      {"blocks_an_sm", gpu.blocks_an_sm},
                      {"registers_an_sm", gpu.registers_an_sm},
                      {"shared_an_sm", gpu.shared_an_sm},
                      {"shared_reserved", gpu.shared_reserved}};
    std::vector<std::string> lines;
    for (const auto& [key, timing] : recordings.timings) {
        Json entry{{"fingerprint", key}};
        entry.update(as_json(timing));
        lines.push_back(entry.dump());
    }
    write_file(file, fmt::format("{{\"format\": {}, \"date\": \"{}\", \"device\": {},\n\"timings\": [\n{}\n]}}\n",
                                 format, recordings.date, device.dump(), joined(lines, ",\n")));
}

const Recordings& shipped_recordings() {
    static const Recordings recordings = [] {
        const std::filesystem::path file = platform::data_path("assets/recordings.json");
        return std::filesystem::exists(file) ? load_recordings(file) : Recordings{};
    }();
    return recordings;
}

Recordings record_lessons(Lab& lab, const std::function<void(const std::string&, const Recordings&)>& report) {
    if (!lab.engine().has_gpu()) throw InputError(tr("recording needs a GPU: {}", lab.engine().gpu_lack()));
    Recordings recordings{lab.engine().device(), fmt::format("{:%F}", std::chrono::system_clock::now())};
    for (const LessonPtr& lesson : built_in_lessons()) {
        for (size_t variant = 0; variant < lesson->variants.size(); ++variant) {
            // With the count of SMs that a machine without a GPU assumes, so that it asks for the same launches.
            const Setup setup = open_variant(lesson, variant);
            if (!setup.code().settings.expects.empty()) continue;
            report(lesson->id + " " + setup.code().id, recordings);
            record_launch(lab, setup, false, recordings);
            if (setup.code().is_recorded && filling_the_gpu(setup)) record_sweeps(lab, setup, recordings);
        }
        for (const Preset& preset : lesson->presets) {
            if (preset.settings.expects.empty())
                record_launch(lab, open_preset(lesson, preset), preset.large, recordings);
        }
    }
    return recordings;
}

}  // namespace warplens
