#include "model/gpu.h"

#include <nlohmann/json.hpp>

#include "base/text_file.h"
#include "platform/paths.h"

namespace warplens::model {
namespace {

using Json = nlohmann::ordered_json;

constexpr int gpu_format = 1;

/// Calls `visit` with the key and the member of each figure, so that reading and writing share one list.
template <class AGpu, class Visit>
void for_figures(AGpu& gpu, Visit visit) {
    visit("major", gpu.device.major);
    visit("sms", gpu.device.multiprocessors);
    visit("memory_bytes", gpu.device.memory_bytes);
    visit("l2_bytes", gpu.device.l2_bytes);
    visit("threads_an_sm", gpu.device.threads_an_sm);
    visit("blocks_an_sm", gpu.device.blocks_an_sm);
    visit("registers_an_sm", gpu.device.registers_an_sm);
    visit("shared_an_sm", gpu.device.shared_an_sm);
    const std::array<std::string, pipe_count> pipes{"fp32",    "integer",      "multiply",         "fp64",
                                                    "special", "int_to_float", "double_conversion"};
    const auto visit_pipe = [&](const std::string& name, auto& pipe) {
        visit(name + "_latency", pipe.latency);
        visit(name + "_interval", pipe.interval);
    };
    for (size_t index = 0; index < pipe_count; ++index) visit_pipe(pipes[index], gpu.pipes[index]);
    visit_pipe("shuffle", gpu.shuffle);
    visit_pipe("constant_hit", gpu.constant_hit);
    visit_pipe("constant_miss", gpu.constant_miss);
    visit("clock_hz", gpu.clock_hz);
    visit("launch_seconds", gpu.launch_seconds);
    visit("block_start_seconds", gpu.block_start_seconds);
    visit("block_swap_cycles", gpu.block_swap_cycles);
    visit("warp_start_cycles", gpu.warp_start_cycles);
    visit("fp64_issue_cycles", gpu.fp64_issue_cycles);
    visit("branch_issue_cycles", gpu.branch_issue_cycles);
    visit("test_cycles", gpu.test_cycles);
    visit("branch_cycles", gpu.branch_cycles);
    visit("barrier_cycles", gpu.barrier_cycles);
    visit("barrier_warp_cycles", gpu.barrier_warp_cycles);
    visit("fence_cycles", gpu.fence_cycles);
    visit("shared_latency", gpu.shared_latency);
    visit("shared_interval", gpu.shared_interval);
    visit("l1_latency", gpu.l1_latency);
    visit("l1_interval", gpu.l1_interval);
    visit("l1_line_cycles", gpu.l1_line_cycles);
    visit("wavefront_cycles", gpu.wavefront_cycles);
    visit("l1_bytes", gpu.l1_bytes);
    visit("shared_atomic_cycles", gpu.shared_atomic_cycles);
    visit("shared_retry_cycles", gpu.shared_retry_cycles);
    visit("dram_busy_cycles", gpu.dram_busy_cycles);
    visit("dram_busy_power", gpu.dram_busy_power);
    visit("sm_read_bytes_a_cycle", gpu.sm_read_bytes_a_cycle);
    visit("sm_write_bytes_a_cycle", gpu.sm_write_bytes_a_cycle);
    visit("sm_write_cycles", gpu.sm_write_cycles);
    visit("l2_read_bytes", gpu.l2_read_bytes);
    visit("l2_read_requests", gpu.l2_read_requests);
    visit("l2_write_bytes", gpu.l2_write_bytes);
    visit("l2_partial_writes", gpu.l2_partial_writes);
    visit("l2_keeps_bytes", gpu.l2_keeps_bytes);
    visit("l2_loses_bytes", gpu.l2_loses_bytes);
    visit("dram_read_bytes", gpu.dram_read_bytes);
    visit("dram_write_bytes", gpu.dram_write_bytes);
    visit("dram_pages", gpu.dram_pages);
    visit("atomic_int_seconds", gpu.atomic_int_seconds);
    visit("atomic_float_seconds", gpu.atomic_float_seconds);
    visit("atomic_sectors", gpu.atomic_sectors);
    visit("copy_in_seconds", gpu.copy_in_seconds);
    visit("copy_out_seconds", gpu.copy_out_seconds);
    visit("pageable_in_bytes", gpu.pageable_in_bytes);
    visit("pageable_out_bytes", gpu.pageable_out_bytes);
    visit("pinned_bytes", gpu.pinned_bytes);
    visit("launch_call_seconds", gpu.launch_call_seconds);
}

constexpr std::array<std::pair<const char*, std::vector<double> Gpu::*>, 3> figure_lists{
    {{"l2_latencies", &Gpu::l2_latencies},
     {"dram_latencies", &Gpu::dram_latencies},
     {"atomic_crowd_seconds", &Gpu::atomic_crowd_seconds}}};

/// Digits beyond these are noise.
template <class Number>
Json figure_json(Number value) {
    return std::is_integral_v<Number> ? Json(value)
                                      : Json(std::stod(fmt::format("{:.4g}", static_cast<double>(value))));
}

/// No figure of a GPU lies outside this range, and within it the model's arithmetic cannot overflow.
double checked_figure(const Json& value, const std::string& key, double most) {
    constexpr double least = 1e-15;
    if (!value.is_number() || value < least || value > most)
        throw InputError(tr("{} must be a number above 0, and at most {:g}", key, most));
    return value;
}

Gpu gpu_from(const Json& json) {
    constexpr double most_count = 1e6;
    constexpr double most_figure = 1e16;
    const auto entry = [&](const std::string& key) -> const Json& {
        if (!json.contains(key)) throw InputError(tr("it has no {}", key));
        return json[key];
    };
    if (entry("format") != gpu_format) throw InputError(tr("it is from a newer warplens"));
    Gpu gpu{.device = {.name = entry("name"), .minor = entry("minor"), .shared_reserved = entry("shared_reserved")},
            .calibrated_on = entry("calibrated_on")};
    for_figures(gpu, [&]<class Number>(const std::string& key, Number& figure) {
        const double value = checked_figure(entry(key), key, sizeof figure < sizeof(u64) ? most_count : most_figure);
        figure = static_cast<Number>(std::is_integral_v<Number> ? std::ceil(value) : value);
    });
    for (const auto& [key, list] : figure_lists) {
        for (const Json& figure : entry(key)) (gpu.*list).push_back(checked_figure(figure, key, most_count));
        if ((gpu.*list).empty()) throw InputError(tr("it has no {}", key));
    }
    return gpu;
}

}  // namespace

std::string as_text(const Gpu& gpu) {
    Json json{{"format", gpu_format},
              {"name", gpu.device.name},
              {"calibrated_on", gpu.calibrated_on},
              {"shared_reserved", gpu.device.shared_reserved},
              {"minor", gpu.device.minor}};
    for_figures(gpu, [&](const std::string& key, auto figure) { json[key] = figure_json(figure); });
    for (const auto& [key, list] : figure_lists) {
        for (const double figure : gpu.*list) json[key].push_back(figure_json(figure));
    }
    std::vector<std::string> lines;
    for (const auto& [key, value] : json.items()) lines.push_back(fmt::format("  \"{}\": {}", key, value.dump()));
    return "{\n" + joined(lines, ",\n") + "\n}\n";
}

GpuPtr load_gpu(const std::filesystem::path& file) {
    constexpr u64 most_bytes = u64{1} << 20;
    const std::string text = read_text(file, most_bytes);
    try {
        Gpu gpu = gpu_from(Json::parse(text));
        gpu.id = file.stem().string();
        return std::make_shared<Gpu>(std::move(gpu));
    } catch (const std::exception& error) {
        throw InputError(
            tr("{} is no GPU's file, as `warplens calibrate` writes one: {}", file.string(), message_of(error)));
    }
}

std::filesystem::path own_gpus_folder() {
    return platform::config_folder() / "gpus";
}

const std::vector<GpuPtr>& known_gpus() {
    static const std::vector<GpuPtr> known = [] {
        std::vector<GpuPtr> gpus;
        for (const auto& folder : {platform::data_path("assets/gpus"), own_gpus_folder()}) {
            std::error_code absent;
            const std::set<std::filesystem::path> files(std::filesystem::directory_iterator(folder, absent), {});
            for (const std::filesystem::path& file : files) {
                try {
                    if (file.extension() == ".json") gpus.push_back(load_gpu(file));
                } catch (const InputError&) {
                    continue;  // It must not stop every command. Asking for it by name says what is wrong.
                }
            }
        }
        return gpus;
    }();
    return known;
}

GpuPtr find_gpu(const std::string& choice, const std::string& device_name) {
    std::vector<std::string> ids;
    GpuPtr found;
    // The last match wins, so that the user's own file comes before ours.
    for (const GpuPtr& gpu : known_gpus()) {
        if (choice.empty() ? gpu->device.name == device_name : gpu->id == lower_case(choice) || gpu->id == choice)
            found = gpu;
        ids.push_back(gpu->id);
    }
    if (found) return found;
    if (choice.empty()) return find_gpu("h200");
    for (const std::filesystem::path& file : {std::filesystem::path(choice), own_gpus_folder() / (choice + ".json")}) {
        if (std::error_code ignored; std::filesystem::exists(file, ignored)) return load_gpu(file);
    }
    throw InputError(tr("there is no GPU '{}': choose among {}, or give a file that `warplens calibrate` wrote", choice,
                        listed(ids)));
}

}  // namespace warplens::model
