#include "backends/binding.h"

#include <fmt/format.h>

#include <cmath>

#include "backends/cuda/runtime_facts.h"
#include "core/inputs/notation.h"
#include "launch/observer.h"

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

SharedBytes contents_of(BufferSpec buffer_spec, const std::string& name, const InputSource& inputs) {
    if (buffer_spec.fill == Fill::uninitialised) return nullptr;
    if (buffer_spec.fill != Fill::random) return inputs(buffer_spec);
    // The name goes into the seed, since two random buffers of one size should differ.
    for (const char letter : name)
        buffer_spec.start = std::fmod(buffer_spec.start * 31 + static_cast<u8>(letter), 1000003);
    return inputs(buffer_spec);
}

/// Runs `work`, and blames the argument for whatever that refuses.
template <class Work>
void for_argument(const std::string& name, Work work) {
    try {
        work();
    } catch (const InputError& error) {
        throw InputError(tr("the argument {}: {}", name, error.message));
    }
}

const BufferSpec* new_buffer_for(const BoundLaunch& bound, const Parameter& parameter) {
    const auto argument = bound.spec.arguments.find(parameter.name);
    if (!parameter.is_pointer || argument == bound.spec.arguments.end()) return nullptr;
    return std::get_if<BufferSpec>(&argument->second);
}

/// Before anything is allocated.
void require_room(const BoundLaunch& bound, const DeviceMemory& memory) {
    std::vector<std::pair<std::string, Shape>> buffers;
    for (const Parameter& parameter : bound.parameters) {
        if (const BufferSpec* buffer = new_buffer_for(bound, parameter))
            buffers.emplace_back(parameter.name, buffer->shape);
    }
    for (AllocationId id = 0; id < memory.count(); ++id) {
        if (!memory[id].is_freed) buffers.emplace_back(memory[id].name, memory[id].shape);
    }
    for (const Region& region : bound.regions) {
        if (region.is_buffer) buffers.emplace_back(region.name, region.shape);
    }
    if (buffers.size() > limits::buffers)
        throw InputError(tr("the kernel has {} buffers, and the limit is {}", buffers.size(), limits::buffers));

    u64 total = 0;
    for (const auto& [name, shape] : buffers) total += shape.bytes();
    const u64 limit = limits::launch_bytes();
    if (total > limit)
        throw InputError(
            tr("the buffers take {} together, and the limit is {}", format_bytes(total), format_bytes(limit)));
}

void add_region(BoundLaunch& bound, const Allocation& allocation) {
    bound.regions.push_back({.name = allocation.name,
                             .space = allocation.space,
                             .shape = allocation.shape,
                             .address = allocation.address,
                             .reach = allocation.reach,
                             .is_buffer = !allocation.is_freed && !allocation.is_internal,
                             .is_const = allocation.space == Space::constant,
                             .holds_structs = allocation.holds_structs,
                             .may_be_written = !allocation.is_internal,
                             .contents = allocation.contents,
                             .set_bytes = allocation.set_bytes});
}

/// Allocates the spec's new buffers, and gives every allocation a region.
void add_allocations(BoundLaunch& bound, DeviceMemory& memory, const InputSource& inputs) {
    for (const Parameter& parameter : bound.parameters) {
        const BufferSpec* buffer = new_buffer_for(bound, parameter);
        if (buffer == nullptr) continue;
        for_argument(parameter.name, [&] {
            if (parameter.value) require_type(parameter.value->type, buffer->shape.type);
            memory.allocate({parameter.name, buffer->shape, contents_of(*buffer, parameter.name, inputs)});
        });
    }

    bound.first_allocation = static_cast<u32>(bound.regions.size());
    for (AllocationId id = 0; id < memory.count(); ++id) {
        add_region(bound, memory[id]);
        if (!memory[id].is_freed) bound.buffers.push_back(bound.first_allocation + id);
    }
    for (u32 region = 0; region < bound.first_allocation; ++region) {
        if (bound.regions[region].is_buffer) bound.buffers.push_back(region);
    }
}

/// The made-up address that a pointer parameter is passed.
u64 pointer_value(const Parameter& parameter, const Argument& argument, const DeviceMemory& memory) {
    PointerInto pointer;
    if (const auto* buffer = std::get_if<BufferSpec>(&argument)) {
        pointer = {parameter.name, buffer->skip};
    } else if (const auto* given = std::get_if<PointerInto>(&argument)) {
        pointer = *given;
    } else {
        throw InputError(tr("it is {}, so it takes a buffer such as f32[100]=iota", parameter.type_name));
    }
    const std::optional<AllocationId> id = memory.find(pointer.allocation);
    if (!id) throw InputError(tr("it points into '{}', but no argument of that name is a buffer", pointer.allocation));
    return memory[*id].address + pointer.skip * memory[*id].shape.element_bytes();
}

void bind_parameter(BoundLaunch& bound, Parameter& parameter, const Argument& argument, const DeviceMemory& memory) {
    // The members of a struct are bound one by one, into the same bytes.
    Region& storage = bound.regions[parameter.storage];
    Bytes bytes = storage.contents ? Bytes(storage.contents->as<u8>()) : Bytes(storage.shape.bytes());
    if (parameter.is_pointer) {
        const u64 pointer = pointer_value(parameter, argument, memory);
        parameter.buffer = bound.region_at(pointer);
        store_bits(bytes.data() + parameter.offset, pointer, sizeof(u64));
    } else if (const auto* number = std::get_if<std::string>(&argument)) {
        const Scalar type = parameter.value.value().type;
        store_bits(bytes.data() + parameter.offset, parse_value(type, *number), size_of(type));
    } else {
        throw InputError(tr("it is {}, so it takes a number, not a buffer", parameter.type_name));
    }
    storage.contents = std::make_shared<Bytes>(std::move(bytes));
}

/// An allocation is only read if that holds for every parameter that points into it. One that no parameter points
/// into can be reached only through a pointer in memory, so nothing is known of it.
void note_what_is_written(BoundLaunch& bound) {
    std::set<u32> seen;
    for (const Parameter& parameter : bound.parameters) {
        if (!parameter.is_pointer || parameter.buffer == 0) continue;
        Region& region = bound.regions[parameter.buffer];
        const bool is_first = seen.insert(parameter.buffer).second;
        region.is_const = parameter.points_to_const && (is_first || region.is_const);
        if (is_image(region.shape) && parameter.pointee_bytes % 2 == 1)
            region.stores_an_element = region.shape.channels;
        if (region.group == 1 && parameter.pointee_bytes == size_of(region.shape.type))
            region.indices_an_element = region.shape.channels;
        region.may_be_written = parameter.may_write || (!is_first && region.may_be_written);
    }
}

/// A __constant__ or __device__ variable keeps its declared size. A shorter buffer fills its start.
void bind_variable(Region& region, const Argument& argument, const InputSource& inputs) {
    const auto* buffer_spec = std::get_if<BufferSpec>(&argument);
    if (buffer_spec == nullptr) {
        region.contents = parse_numbers(format_argument(argument), region.shape);
        return;
    }
    const bool is_all_its_bytes =
        buffer_spec->shape.type == Scalar::u8 && buffer_spec->shape.bytes() == region.shape.bytes();
    if (region.shape.type != Scalar::u8 && !is_all_its_bytes) require_type(region.shape.type, buffer_spec->shape.type);
    if (buffer_spec->shape.bytes() > region.shape.bytes()) {
        throw InputError(tr("it is declared with {}, and {} were given", counted(region.shape.bytes(), "byte"),
                            grouped(buffer_spec->shape.bytes())));
    }
    const SharedBytes given = contents_of(*buffer_spec, region.name, inputs);
    if (!given) return;
    Bytes contents(region.contents->as<u8>());
    std::memcpy(contents.data(), given->data(), given->size());
    region.contents = std::make_shared<Bytes>(std::move(contents));
}

void bind_arguments(BoundLaunch& bound, const DeviceMemory& memory, const InputSource& inputs) {
    std::vector<std::string> known;
    std::vector<std::string> missing;
    for (const Parameter& parameter : bound.parameters) {
        known.push_back(parameter.name);
        if (bound.spec.arguments.contains(parameter.name)) continue;
        const std::string_view type = name_of(parameter.value ? parameter.value->type : Scalar::u8);
        missing.push_back(fmt::format("--arg '{}={}'", parameter.name,
                                      parameter.is_pointer ? fmt::format("{}[32]=iota", type) : "32"));
    }
    for (const u32 buffer : bound.buffers) {
        if (!bound.regions[buffer].symbol.empty()) known.push_back(bound.regions[buffer].name);
    }
    for (const auto& [name, argument] : bound.spec.arguments) {
        const auto parameter = std::ranges::find(bound.parameters, name, &Parameter::name);
        const std::optional<size_t> variable = bound.buffer_named(name);
        const bool is_variable = variable && !bound.buffer(*variable).symbol.empty();
        if (parameter == bound.parameters.end() && !is_variable) {
            throw InputError(tr("{} has no parameter '{}', and uses no such variable. It takes {}", bound.kernel_name,
                                name, known.empty() ? tr("none") : listed(known)));
        }
        for_argument(name, [&] {
            if (parameter != bound.parameters.end()) {
                bind_parameter(bound, *parameter, argument, memory);
            } else {
                bind_variable(bound.regions[bound.buffers[*variable]], argument, inputs);
            }
        });
    }
    if (!missing.empty())
        throw InputError(tr("{} needs more arguments. For example: {}", bound.kernel_name, joined(missing, " ")));
}

void bind_recorded(BoundLaunch& bound, const RecordedLaunch& recorded, bool groups_elements) {
    bound.first_allocation = static_cast<u32>(bound.regions.size());
    for (const Allocation& allocation : recorded.allocations) {
        add_region(bound, allocation);
        Region& region = bound.regions.back();
        while (groups_elements && region.shape.count > limits::mapped_elements && region.shape.count % 2 == 0 &&
               region.shape.bytes() <= limits::mapped_bytes) {
            region.shape = {region.shape.type, region.shape.channels * 2, region.shape.count / 2};
            region.group *= 2;
        }
    }
    std::set<u32> listed;
    const auto list = [&](u32 region) {
        if (bound.regions[region].is_buffer && listed.insert(region).second) bound.buffers.push_back(region);
    };
    for (Parameter& parameter : bound.parameters) {
        const SharedBytes& bytes = recorded.arguments.at(parameter.position);
        bound.regions[parameter.storage].contents = bytes;
        if (!parameter.is_pointer || parameter.offset + sizeof(u64) > bytes->size()) continue;
        parameter.buffer = bound.allocation_at(load_bits(bytes->data() + parameter.offset, sizeof(u64)));
        list(parameter.buffer);
    }
    for (u32 region = bound.first_allocation; region < bound.regions.size(); ++region) list(region);
}

/// The shape of the lesson's output, or else the one shape of all that the kernel may write. Otherwise it is empty.
Shape output_shape(const BoundLaunch& bound) {
    if (const auto output = bound.buffer_named(bound.spec.output)) return bound.buffer(*output).shape;
    std::optional<Shape> shape;
    for (const u32 buffer : bound.buffers) {
        const Region& region = bound.regions[buffer];
        if (!region.may_be_written || region.space == Space::constant) continue;
        if (shape && *shape != region.shape) return {};
        shape = region.shape;
    }
    return shape.value_or(Shape{});
}

ThreadMapShape thread_map_of(const BoundLaunch& bound) {
    if (bound.refusal) return {};
    const LaunchConfig& launch = bound.launch();
    const Shape shape = output_shape(bound);
    if (bound.position.size() < 2 || shape.columns == 0) {
        return {.width = static_cast<u32>(std::min(launch.threads(), limits::mapped_threads))};
    }
    // Room for threads that hang over the edge, whichever way round the kernel takes x and y.
    const u64 reach = std::max(u64{launch.grid.x} * launch.block.x, u64{launch.grid.y} * launch.block.y);
    const u64 spare = std::max<u64>({launch.block.x, launch.block.y, 512});
    const auto side = [&](u64 pixels) { return static_cast<u32>(std::clamp(reach, pixels, pixels + spare)); };
    return {.by_position = true, .width = side(shape.columns), .height = side(shape.rows())};
}

}  // namespace

u64 lay_out_arenas(BoundLaunch& bound) {
    for (Region& region : bound.regions) {
        if (region.is_dynamic || (region.space != Space::shared && region.space != Space::local)) continue;
        if (region.frame != 0) {
            region.arena_offset += bound.regions[region.frame].arena_offset;
            continue;
        }
        u64& end = region.space == Space::shared ? bound.shared_bytes : bound.local_bytes;
        region.arena_offset = align_up(end, region.alignment);
        end = region.arena_offset + region.shape.bytes();
    }
    bound.local_bytes = align_up(bound.local_bytes, max_access_bytes);
    if (bound.local_bytes > limits::local_bytes) {
        throw InputError(tr("each thread needs {} of local memory, and the limit is {}",
                            format_bytes(bound.local_bytes), format_bytes(limits::local_bytes)));
    }
    const u64 static_bytes = align_up(bound.shared_bytes, max_access_bytes);
    bound.shared_bytes = static_bytes + bound.launch().shared_bytes;
    for (Region& region : bound.regions) {
        if (!region.is_dynamic) continue;
        region.arena_offset = static_bytes;
        region.shape.count = bound.launch().shared_bytes / region.shape.element_bytes();
    }
    return static_bytes;
}

BoundLaunch bind_launch(const KernelPtr& kernel, const LaunchSpec& spec, DeviceMemory& memory,
                        const InputSource& inputs, bool groups_elements) {
    if (spec.recorded && (!spec.arguments.empty() || (spec.knows_right_values() && !spec.own_reference)))
        throw std::invalid_argument("a recorded launch has its arguments already");
    const ptx::Kernel& flat = kernel->flat;
    BoundLaunch bound{.spec = spec,
                      .kernel = kernel,
                      .kernel_name = flat.name,
                      .parameters = flat.parameters,
                      .variables = flat.variables,
                      .regions = flat.regions,
                      .return_lines = kernel->return_lines,
                      .syncs_warps = flat.syncs_warps(),
                      .has_fences = flat.has_fences()};
    bound.refusal = refusal_of(spec.launch, lay_out_arenas(bound), flat.most_threads,
                               spec.recorded ? spec.recorded->rules : LaunchRules{});
    if (bound.refusal) bound.refusal_error = gpu::error_name(static_cast<int>(bound.refusal->error));
    if (!bound.refusal && spec.launch.grid.count() > limits::threads / spec.launch.block_threads()) {
        throw InputError(
            tr("CUDA allows this launch, but warplens follows at most {} threads", grouped(limits::threads)));
    }
    if (spec.recorded) {
        bind_recorded(bound, *spec.recorded, groups_elements);
    } else {
        require_room(bound, memory);
        add_allocations(bound, memory, inputs);
        bind_arguments(bound, memory, inputs);
    }
    note_what_is_written(bound);

    for (const std::string& name : spec.position) {
        const auto variable = std::ranges::find(bound.variables, name, &Variable::name);
        if (variable == bound.variables.end() || is_float(variable->type) || bound.position.size() == 2) break;
        bound.position.push_back(static_cast<u32>(variable - bound.variables.begin()));
    }
    bound.thread_map = thread_map_of(bound);
    u64 steps = spec.recorded ? limits::program_block_steps : limits::block_steps;
    u64 largest = 0;
    for (const u32 buffer : bound.buffers) largest = std::max(largest, bound.regions[buffer].shape.count);
    steps = std::max(steps, limits::steps_an_element * largest);
    // Each thread may also go through a whole array by itself.
    if (!bound.refusal)
        steps = std::max(steps / spec.launch.block_warps(), std::min(2 * largest, limits::whole_array_steps));
    bound.max_steps = spec.max_steps.value_or(bound.refusal ? 0 : steps);
    return bound;
}

}  // namespace warplens
