#include "engine/binding.h"

#include <fmt/format.h>

#include <cmath>

#include "model/limits.h"
#include "model/words.h"

namespace warplens {
namespace {

/// A number, or a vector's numbers with commas between them.
SharedBytes parse_numbers(const std::string& text, const Shape& shape) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (parts.size() != u64{shape.channels} * shape.count) {
        throw InputError(tr("it takes {}, not '{}'", counted(shape.channels * shape.count, "number"), text));
    }
    const u64 size = size_of(shape.type);
    Bytes bytes(shape.bytes());
    for (size_t index = 0; index < parts.size(); ++index)
        store_bits(bytes.data() + index * size, parse_value(shape.type, trimmed(parts[index])), size);
    return std::make_shared<Bytes>(std::move(bytes));
}

void require_type(Scalar wanted, Scalar given) {
    if (!is_alike(wanted, given)) {
        throw InputError(tr("it holds {}, but the buffer given is {}", name_of(wanted), name_of(given)));
    }
}

SharedBytes contents_of(BufferSpec spec, const std::string& name, const InputSource& inputs) {
    if (spec.fill == Fill::uninitialised) return nullptr;
    // Two random buffers of one size should differ.
    for (const char letter : spec.fill == Fill::random ? name : "")
        spec.start = std::fmod(spec.start * 31 + static_cast<u8>(letter), 1000003);
    return inputs(spec);
}

void bind_parameter(Job& job, const Parameter& parameter, const Argument& argument, const InputSource& inputs) {
    Region& storage = job.regions[parameter.storage];
    Bytes bytes = storage.contents ? Bytes(storage.contents->as<u8>()) : Bytes(storage.shape.bytes());
    const auto* spec = std::get_if<BufferSpec>(&argument);
    if (parameter.buffer != 0) {
        if (spec == nullptr)
            throw InputError(tr("it is {}, so it takes a buffer such as f32[100]=iota", parameter.type_name));
        if (parameter.value) require_type(parameter.value->type, spec->shape.type);
        job.regions[parameter.buffer].shape = spec->shape;
        job.regions[parameter.buffer].contents = contents_of(*spec, parameter.name, inputs);
        store_bits(bytes.data() + parameter.offset,
                   address::base_of(Space::global, parameter.buffer) + spec->skip * spec->shape.element_bytes(),
                   sizeof(u64));
    } else if (spec != nullptr) {
        throw InputError(tr("it is {}, so it takes a number, not a buffer", parameter.type_name));
    } else {
        const Scalar type = parameter.value.value().type;
        store_bits(bytes.data() + parameter.offset, parse_value(type, std::get<std::string>(argument)), size_of(type));
    }
    storage.contents = std::make_shared<Bytes>(std::move(bytes));
}

/// Before anything is allocated.
void require_room(const Job& job, bool drawn) {
    u64 total = 0;
    for (const u32 buffer : job.buffers) {
        const Region& region = job.regions[buffer];
        const auto argument = job.scene.arguments.find(region.name);
        const bool given =
            argument != job.scene.arguments.end() && std::holds_alternative<BufferSpec>(argument->second);
        const Shape& shape =
            given && region.symbol.empty() ? std::get<BufferSpec>(argument->second).shape : region.shape;
        total += shape.bytes();
        if (drawn && shape.count > limits::mapped_elements) {
            throw InputError(tr("{} has {}, and the limit is {}", region.name, counted(shape.count, "element"),
                                grouped(limits::mapped_elements)));
        }
    }
    if (const u64 limit = drawn ? limits::all_buffer_bytes : limits::all_timed_bytes; total > limit) {
        throw InputError(
            tr("the buffers take {} together, and the limit is {}", format_bytes(total), format_bytes(limit)));
    }
}

/// A __constant__ or __device__ variable keeps its declared size. A shorter buffer fills its start.
void bind_variable(Region& region, const Argument& argument, const InputSource& inputs) {
    const auto* spec = std::get_if<BufferSpec>(&argument);
    if (spec == nullptr) {
        region.contents = parse_numbers(std::get<std::string>(argument), region.shape);
        return;
    }
    if (region.shape.type != Scalar::u8) require_type(region.shape.type, spec->shape.type);
    if (spec->shape.bytes() > region.shape.bytes()) {
        throw InputError(tr("it is declared with {}, and {} were given", counted(region.shape.bytes(), "byte"),
                            grouped(spec->shape.bytes())));
    }
    const SharedBytes given = contents_of(*spec, region.name, inputs);
    if (!given) return;
    Bytes contents(region.contents->as<u8>());
    std::memcpy(contents.data(), given->data(), given->size());
    region.contents = std::make_shared<Bytes>(std::move(contents));
}

void bind_arguments(Job& job, const InputSource& inputs) {
    std::vector<std::string> known;
    std::vector<std::string> missing;
    for (const Parameter& parameter : job.parameters) {
        known.push_back(parameter.name);
        if (job.scene.arguments.contains(parameter.name)) continue;
        const std::string_view type = name_of(parameter.value ? parameter.value->type : Scalar::u8);
        missing.push_back(fmt::format("--arg '{}={}'", parameter.name,
                                      parameter.buffer != 0 ? fmt::format("{}[32]=iota", type) : "32"));
    }
    for (const u32 buffer : job.buffers) {
        if (!job.regions[buffer].symbol.empty()) known.push_back(job.regions[buffer].name);
    }
    for (const auto& [name, argument] : job.scene.arguments) {
        const auto parameter = std::ranges::find(job.parameters, name, &Parameter::name);
        const std::optional<size_t> variable = job.buffer_named(name);
        if (parameter == job.parameters.end() && !variable) {
            throw InputError(tr("{} has no parameter '{}', and uses no such variable. It takes {}", job.kernel_name,
                                name, known.empty() ? tr("none") : listed(known)));
        }
        try {
            parameter != job.parameters.end() ? bind_parameter(job, *parameter, argument, inputs)
                                              : bind_variable(job.regions[job.buffers[*variable]], argument, inputs);
        } catch (const InputError& error) {
            throw InputError(tr("the argument {}: {}", name, error.what()));
        }
    }
    if (!missing.empty())
        throw InputError(tr("{} needs more arguments. For example: {}", job.kernel_name, joined(missing, " ")));
}

ThreadMapShape thread_map_of(const Job& job) {
    if (job.refusal) return {};
    const Launch& launch = job.launch();
    const std::optional<size_t> output = job.buffer_named(job.scene.output);
    if (job.position.size() < 2 || !output || job.buffer(*output).shape.columns == 0) {
        return {.width = static_cast<u32>(std::min(launch.threads(), limits::mapped_threads))};
    }
    // Room for threads that hang over the edge, whichever way round the kernel takes x and y.
    const u64 reach = std::max(u64{launch.grid.x} * launch.block.x, u64{launch.grid.y} * launch.block.y);
    const u64 spare = std::max<u64>({launch.block.x, launch.block.y, 512});
    const auto side = [&](u64 pixels) { return static_cast<u32>(std::clamp(reach, pixels, pixels + spare)); };
    const Shape& shape = job.buffer(*output).shape;
    return {.by_position = true, .width = side(shape.columns), .height = side(shape.rows())};
}

}  // namespace

u64 lay_out_arenas(Job& job) {
    constexpr u64 widest_access = 16;
    for (Region& region : job.regions) {
        if (region.is_dynamic || (region.space != Space::shared && region.space != Space::local)) continue;
        u64& end = region.space == Space::shared ? job.shared_bytes : job.local_bytes;
        region.arena_offset = align_up(end, region.alignment);
        end = region.arena_offset + region.shape.bytes();
    }
    job.local_bytes = align_up(job.local_bytes, widest_access);
    if (job.local_bytes > limits::local_bytes) {
        throw InputError(tr("each thread needs {} of local memory, and the limit is {}", format_bytes(job.local_bytes),
                            format_bytes(limits::local_bytes)));
    }
    const u64 static_bytes = align_up(job.shared_bytes, widest_access);
    job.shared_bytes = static_bytes + job.launch().shared_bytes;
    for (Region& region : job.regions) {
        if (!region.is_dynamic) continue;
        region.arena_offset = static_bytes;
        region.shape.count = job.launch().shared_bytes / region.shape.element_bytes();
    }
    return static_bytes;
}

Job bind(const ptx::Kernel& kernel, const Scene& scene, const InputSource& inputs, bool drawn) {
    Job job{.scene = scene,
            .kernel_name = kernel.name,
            .parameters = kernel.parameters,
            .variables = kernel.variables,
            .regions = kernel.regions,
            .syncs_warps = kernel.syncs_warps(),
            .has_fences = kernel.has_fences()};
    for (u32 region = 0; region < job.regions.size(); ++region) {
        if (job.regions[region].is_buffer) job.buffers.push_back(region);
    }
    if (job.buffers.size() > limits::buffers)
        throw InputError(tr("the kernel has {} buffers, and the limit is {}", job.buffers.size(), limits::buffers));
    job.refusal = refusal_of(scene.launch, lay_out_arenas(job));
    if (!job.refusal && scene.launch.grid.count() > limits::threads / scene.launch.block_threads()) {
        throw InputError(
            tr("CUDA allows this launch, but warplens follows at most {} threads", grouped(limits::threads)));
    }
    require_room(job, drawn);
    bind_arguments(job, inputs);

    for (const std::string& name : scene.position) {
        const auto variable = std::ranges::find(job.variables, name, &Variable::name);
        if (variable == job.variables.end() || is_float(variable->type) || job.position.size() == 2) break;
        job.position.push_back(static_cast<u32>(variable - job.variables.begin()));
    }
    job.thread_map = thread_map_of(job);
    u64 steps = limits::block_steps;
    for (const u32 buffer : job.buffers)
        steps = std::max(steps, limits::steps_an_element * job.regions[buffer].shape.count);
    job.max_steps = scene.max_steps.value_or(job.refusal ? 0 : steps / scene.launch.block_warps());
    return job;
}

}  // namespace warplens
