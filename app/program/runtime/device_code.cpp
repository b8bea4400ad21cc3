#include "program/runtime/device_code.h"

#include "compiler/passes/passes.h"
#include "compiler/ptx/link.h"
#include "compiler/ptx/regions.h"
#include "core/limits.h"

namespace warplens {
namespace {

constexpr u64 default_heap_bytes = u64{8} << 20;
constexpr u64 heap_unit = 16;

u32 most_block_threads(const gpu::Device& device, u32 registers) {
    u32 threads = max_block_threads;
    while (threads > warp_size && gpu::occupancy_of(device, threads, registers, 0).blocks == 0) threads -= warp_size;
    return threads;
}

}  // namespace

Shape plain_shape(u64 bytes) {
    return bytes % 4 == 0 ? Shape{Scalar::u32, 1, bytes / 4} : Shape{.count = bytes};
}

void DeviceModules::make_heap() {
    heap_ = memory_.allocate({.name = "heap", .shape = {Scalar::u32, 4}, .holds_structs = true},
                             {.is_variable = true, .in_library = true});
    memory_.allocate({.name = "heap state", .shape = {Scalar::u64, 1, sizeof(HeapState) / sizeof(u64)}},
                     {.bytes = sizeof(HeapState), .is_variable = true, .in_library = true});
    set_heap_limit(default_heap_bytes);
}

void DeviceModules::write_heap_state(const HeapState& state) {
    memory_[heap_.value() + 1].write(0, {reinterpret_cast<const u8*>(&state), sizeof state});
}

void DeviceModules::set_heap_limit(u64 bytes) {
    constexpr u64 spare_factor = 4;
    if (!heap_) make_heap();
    if (memory_[*heap_].contents) return;
    const u64 arena_bytes = align_up(std::min(bytes, limits::buffer_bytes / spare_factor) * spare_factor, heap_unit);
    memory_[*heap_].shape.count = arena_bytes / heap_unit;
    memory_.record(*heap_).bytes = arena_bytes;
    write_heap_state({.arena_bytes = arena_bytes, .limit = std::min(bytes, arena_bytes)});
}

void DeviceModules::tidy_heap() {
    if (!heap_) return;
    const HeapState state = memory_[*heap_ + 1].contents->as<HeapState>()[0];
    if (state.taken_bytes == 0 || state.used_bytes > 0) return;
    write_heap_state({.arena_bytes = state.arena_bytes, .limit = state.limit});
    memory_[*heap_].contents = memory_[*heap_].set_bytes = nullptr;
}

void DeviceModules::add_module(u64 handle, std::string ptx) {
    const size_t number = modules_.size();
    Module& module = modules_[handle];
    module.ptx = std::move(ptx);
    if (!optimised_ || number >= optimised_->size()) return;
    module.optimised_ptx = {optimised_, &(*optimised_)[number].ptx};
    module.registers = registers_in_log((*optimised_)[number].log);
}

void DeviceModules::read(Module& module) {
    ptx::Module parsed = parse_with_heap(module.ptx);
    module.image = linked_ ? linked_ : std::make_shared<Image>();
    ptx::DebugInfo debug = *module.image->debug;
    ptx::link_into(module.image->parsed, debug, std::move(parsed));
    module.image->debug = std::make_shared<ptx::DebugInfo>(std::move(debug));
}

void DeviceModules::place_variables(Image& image) {
    if (!heap_) make_heap();
    image.placement.insert(
        {{"warplens_heap", memory_[*heap_].address}, {"warplens_heap_state", memory_[*heap_ + 1].address}});
    const ptx::Module& parsed = image.parsed;
    std::map<AllocationId, const ptx::Storage*> placed;
    for (const auto& [symbol, storage] : parsed.variables) {
        if (storage.space == Space::shared || storage.is_extern || image.placement.contains(symbol)) continue;
        const auto declared = image.debug->globals.find(symbol);
        const bool has_source = declared != image.debug->globals.end() && parsed.files.contains(declared->second.file);
        const std::optional<OwnFile> file =
            has_source ? find_file_(parsed.files.at(declared->second.file)) : std::nullopt;
        const Region region = ptx::describe_storage(*image.debug, storage);
        const AllocationId id =
            memory_.allocate({.name = region.name, .shape = region.shape, .space = storage.space, .is_internal = !file},
                             {.bytes = region.shape.bytes(),
                              .allocated_at = file ? SourceLine{file->index, declared->second.line} : SourceLine{},
                              .is_variable = true});
        image.placement[symbol] = memory_[id].address;
        placed[id] = &storage;
    }
    for (const auto& [id, storage] : placed) {
        const SharedBytes contents =
            ptx::initial_contents(parsed, *storage, [&](const std::string& symbol) { return image.placement[symbol]; });
        memory_[id].write(0, contents->as<u8>().first(memory_[id].shape.bytes()));
        first_values_[id] = memory_[id].contents;
    }
}

void DeviceModules::reset_variables() {
    for (const auto& [id, values] : first_values_) {
        memory_[id].contents = values;
        memory_[id].set_bytes = nullptr;
        memory_.record(id).is_host_behind = true;
        memory_.protect(id, Protection::open);
    }
}

std::pair<DeviceModules::Module*, std::string> DeviceModules::find(u64 host_address) {
    const auto symbol = symbols_.find(host_address);
    if (symbol == symbols_.end() || !modules_.contains(symbol->second.first)) return {};
    Module& module = modules_.at(symbol->second.first);
    if (!module.image) {
        for (auto& [handle, other] : modules_) {
            if (!other.image && (linked_ || &other == &module)) read(other);
        }
        place_variables(*module.image);
    }
    return {&module, symbol->second.second};
}

std::optional<AllocationId> DeviceModules::variable(u64 host_address) {
    const auto [module, symbol] = find(host_address);
    if (module == nullptr || !module->image->placement.contains(symbol)) return std::nullopt;
    return memory_.near(module->image->placement.at(symbol));
}

ProgramKernel* DeviceModules::kernel(u64 host_address) {
    if (const auto known = kernels_.find(host_address); known != kernels_.end()) return &known->second;
    const auto [module, symbol] = find(host_address);
    if (module == nullptr || !module->image->parsed.functions.contains(symbol)) return nullptr;
    return &(kernels_[host_address] = compile(host_address, limits::recursion_depth));
}

bool DeviceModules::deepen(const ProgramKernel& kernel) try {
    constexpr u64 least_frame_bytes = 8;  // A return address.
    constexpr u64 growth = 4;
    constexpr u64 most_registers = 32768;  // The emulator holds them all, for each thread of a block.
    const ptx::Kernel& flat = kernel.code->flat;
    const u64 depth =
        std::min({growth * flat.recursion_depth, stack_bytes_ / least_frame_bytes, u64{limits::program_recursion_depth},
                  flat.recursion_depth * most_registers / std::max<u64>(flat.registers.size(), 1)});
    if (depth <= flat.recursion_depth) return false;
    kernels_.at(kernel.host_address).code = compile(kernel.host_address, static_cast<u32>(depth)).code;
    return true;
} catch (const InputError&) {
    return false;  // It would pass another limit, and the finding says how deep it went.
}

ProgramKernel DeviceModules::compile(u64 host_address, u32 recursion_depth) {
    const auto [module, symbol] = find(host_address);
    const ptx::Module& parsed = module->image->parsed;
    const ptx::Function& function = parsed.functions.at(symbol);

    // A kernel's lines count in the file that defines it. A library's kernel has only those of the program's functors.
    const auto first =
        std::ranges::find_if(function.body, [&](const ptx::Instruction& it) { return parsed.files.contains(it.file); });
    std::string path = first == function.body.end() ? "" : parsed.files.at(first->file);
    ProgramKernel kernel{.in_library = !find_file_(path), .host_address = host_address};
    for (const auto& [number, other] : parsed.files) {
        if (!find_file_(path)) path = other;
    }
    const OwnFile file = find_file_(path).value_or(OwnFile{});

    constexpr u64 most_ptx_shown = u64{1} << 20;
    CompiledKernel code{.ptx = module->ptx.size() <= most_ptx_shown ? module->ptx : "",
                        .flat = ptx::flatten(parsed, *module->image->debug, symbol, find_file_(path) ? path : "",
                                             module->image->placement, recursion_depth),
                        .device_text = std::string(file.text),
                        .return_lines = return_lines_of(file.text)};
    ptx::fuse_products(code.flat);
    if (const auto use = module->registers.find(symbol); use != module->registers.end()) {
        kernel.use = use->second;
        if (!kernel.in_library)
            code.source = std::make_shared<KernelSource>(Code{}, symbol, path, module->image->debug,
                                                         module->image->placement, module->optimised_ptx, kernel.use);
    }
    kernel.rules = {.registers = kernel.use.registers,
                    .most_threads = most_block_threads(device_, kernel.use.registers),
                    .is_before_cuda_13 = is_before_cuda_13_};
    BoundLaunch layout{.regions = code.flat.regions};
    kernel.static_shared_bytes = lay_out_arenas(layout);
    for (const u32 parameter : function.parameters)
        kernel.argument_bytes.push_back(function.storage.at(parameter).bytes);
    kernel.file = file.index;
    kernel.code = std::make_shared<CompiledKernel>(std::move(code));
    return kernel;
}

}  // namespace warplens
