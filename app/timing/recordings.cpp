#include "timing/recordings.h"

#include <fmt/chrono.h>

#include "base/files.h"
#include "core/inputs/notation.h"
#include "platform/paths.h"
#include "timing/timing_json.h"

namespace warplens {
namespace {

constexpr int format = 1;

/// Empty for a launch with a picture of the learner's, or one that a program made.
std::string fingerprint(const LaunchSpec& spec, const TimingRequest& request) {
    if (spec.recorded) return "";
    std::string all = fmt::format("{}|{}|{}|{}|{}", spec.code.text, spec.code.kernel, chevrons(spec.launch),
                                  static_cast<int>(request.cache), request.kernel_only);
    for (const auto& [name, value] : spec.code.defines) all += fmt::format("|{}={}", name, value);
    for (const auto& [name, text] : spec.code.headers) all += "|" + text;
    for (const auto& [name, argument] : spec.arguments) {
        if (const auto* buffer = std::get_if<BufferSpec>(&argument); buffer != nullptr && buffer->picture) return "";
        all += fmt::format("|{}={}", name, format_argument(argument));
    }
    return digest(all);
}

}  // namespace

Message Recordings::label() const {
    return tr("recorded on an {}, {}", device.name, date);
}

std::optional<Timing> Recordings::find(const LaunchSpec& spec, const TimingRequest& request) const {
    if (request.gpu && request.gpu->device.name != device.name) return std::nullopt;
    const auto entry = timings.find(fingerprint(spec, request));
    return entry == timings.end() ? std::nullopt : std::optional(entry->second);
}

void Recordings::add(const LaunchSpec& spec, const TimingRequest& request, const Timing& timing) {
    timings[fingerprint(spec, request)] = timing;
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
        throw InputError(tr("{} is damaged: {}", file.string(), message_of(error)));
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

}  // namespace warplens
