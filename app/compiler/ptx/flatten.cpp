#include <cxxabi.h>
#include <numeric>
#include "base/text.h"
#include "compiler/passes/passes.h"
#include "compiler/ptx/call_graph.h"
#include "compiler/ptx/regions.h"
#include "core/limits.h"

namespace warplens::ptx {
namespace {

using Kind = Operand::Kind;

/// The registers and memory of a function. A thread is inside a function at most once at a time, so all of its
/// expansions share one frame. A recursive function gets a frame, and one copy of its code, for each depth.
/// One that is called through pointers gets one copy too. Such copies are "outlined": calls jump to them and back.
struct Frame {
    const Function* function = nullptr;
    u32 depth = 0;
    bool is_outlined = false;
    u32 first_register = 0;
    std::map<u32, u32> regions;     ///< By index into the function's storage.
    std::vector<u32> local_arrays;  ///< Their regions.
    u32 entry_label = 0;
    u32 exit_label = 0;
    u32 caller_register = 0;  ///< Holds the label that an outlined call returns to.
    std::vector<u32> return_labels;
    int call_line = 0;
};

/// "f(int)" for _Z1fi.
std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, decltype(&std::free)> name(
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
    return name && symbol.starts_with("_Z") ? name.get() : symbol;
}

/// An outlined frame has many callers, and counts as deeper than any of them.
constexpr u32 outlined_call_depth = 1000;

/// The state of one expansion of a function's body.
struct Expansion {
    Frame& frame;
    u32 depth;
    int line;
    std::optional<u32> exit_label;  ///< Absent in the kernel itself.
    std::map<std::string, u32> labels;
    std::map<u32, Instruction> narrow_addresses;  ///< By the register that they set. See `widen_shared_address`.
    std::map<std::string, u8> extern_arrays;      ///< By symbol, as in Instruction::extern_array.
};

class Flattener {
public:
    Flattener(const Module& module, const DebugInfo& debug, const std::string& source_file, const Placement& placement,
              u32 recursion_depth)
        : module_(module), debug_(debug), placement_(placement), calls_(module), regions_(module, debug, kernel_) {
        kernel_.recursion_depth = recursion_depth;
        for (const auto& [index, path] : module.files) {
            if (path == source_file || path.ends_with("/" + source_file)) kernel_.source_file = index;
        }
    }

    Kernel run(const std::string& symbol) {
        const Function& function = module_.functions.at(symbol);
        kernel_.symbol = symbol;
        kernel_.name = debug_.name_of(symbol);
        kernel_.most_threads = function.most_threads;
        regions_.add_parameters(function);
        Frame& frame = frame_of(function, 0);
        for (const Parameter& parameter : kernel_.parameters)
            frame.regions[function.parameters[parameter.position]] = parameter.storage;
        expand({frame, 0, 0, std::nullopt, {}});
        emit(kernel_.code.empty() ? 0 : kernel_.code.back().line, "exit");
        expand_outlined_frames();
        merge_vector_stores(kernel_, argument_regions_);
        spell_out_tensor_calls(kernel_);
        promote_arguments(kernel_, argument_regions_);
        if (module_.is_debug_build()) mark_flags(kernel_);
        mark_extern_arrays(kernel_);
        mark_loads(kernel_);
        mark_written_buffers(kernel_);
        find_assignments(kernel_);
        return std::move(kernel_);
    }

private:
    void emit(Instruction instruction) {
        if (kernel_.code.size() >= limits::instructions) {
            throw InputError(tr("the kernel has over {} instructions", grouped(limits::instructions)));
        }
        instruction.call_depth = call_depth_;
        kernel_.code.push_back(std::move(instruction));
    }
    void emit(int line, const char* opcode, std::vector<std::string> modifiers = {},
              std::vector<Operand> operands = {}) {
        emit({.opcode = opcode, .modifiers = std::move(modifiers), .operands = std::move(operands), .line = line});
    }
    void emit_label(u32 label) { emit(0, "label", {}, {Operand::label(label)}); }
    void emit_jump(u32 label, int line, const std::optional<Operand>& guard = {}) {
        emit({.opcode = "bra", .operands = {Operand::label(label)}, .guard = guard, .line = line});
    }
    u32 add_register(const char* type) {
        kernel_.registers.push_back({"temporary", type});
        return static_cast<u32>(kernel_.registers.size() - 1);
    }

    Frame& frame_of(const Function& function, u32 caller_depth) {
        const u32 depth = calls_.is_recursive(function) ? caller_depth + 1 : 0;
        const auto [entry, fresh] = frames_.try_emplace({&function, depth});
        Frame& frame = entry->second;
        if (!fresh) return frame;
        frame = {.function = &function,
                 .depth = depth,
                 .is_outlined = depth > 0 || calls_.is_pointed_at(function),
                 .first_register = static_cast<u32>(kernel_.registers.size())};
        kernel_.registers.insert(kernel_.registers.end(), function.registers.begin(), function.registers.end());
        add_variables(frame);
        if (frame.is_outlined) {
            frame.entry_label = kernel_.labels++;
            frame.exit_label = kernel_.labels++;
            frame.caller_register = add_register("b32");
            outlined_frames_.push_back(&frame);
        }
        return frame;
    }

    u32 region_of(Frame& frame, u32 storage_index) {
        const auto [entry, fresh] = frame.regions.try_emplace(storage_index);
        if (fresh) {
            const Storage& storage = frame.function->storage.at(storage_index);
            entry->second = regions_.add_storage(*frame.function, storage);
            if (storage.space == Space::parameter) argument_regions_.insert(entry->second);
        }
        return entry->second;
    }

    /// Lists the learner's numeric variables in this frame, each with the registers or the local memory that hold it.
    void add_variables(Frame& frame) {
        const auto debug = debug_.functions.find(frame.function->name);
        if (debug == debug_.functions.end() || !module_.is_debug_build()) return;
        const auto& storage = frame.function->storage;
        const auto& registers = frame.function->registers;
        for (const DebugVariable& source : debug->second.variables) {
            if (source.file != kernel_.source_file) continue;
            const auto home = std::ranges::find(storage, source.location.symbol, &Storage::name);
            const bool in_memory = home != storage.end() && home->space == Space::local;
            const u32 region = in_memory ? region_of(frame, static_cast<u32>(home - storage.begin())) : 0;
            if (!source.type.dimensions.empty()) {
                if (const auto array = regions_.add_local_array(region, source, debug->second))
                    frame.local_arrays.push_back(*array);
                continue;
            }
            if (!in_memory && source.type.fields.size() != 1) continue;
            for (const DebugType::Field& field : source.type.fields) {
                if (!field.pointer.empty() || field.suffix.find('[') != std::string::npos) continue;
                for (const std::string& name : source.location.registers) {
                    const auto found = std::ranges::find(registers, name, &Register::name);
                    if (found == registers.end()) continue;
                    kernel_.variables_in_register.emplace(
                        frame.first_register + static_cast<u32>(found - registers.begin()),
                        static_cast<u32>(kernel_.variables.size()));
                }
                kernel_.variables.push_back({.name = source.name + field.suffix,
                                             .type = field.type,
                                             .line = source.line,
                                             .is_parameter = source.is_parameter && frame.function->is_kernel,
                                             .region = region,
                                             .offset = source.location.offset + field.offset});
            }
        }
    }

    /// The address of what lies `offset` bytes from a register, if that is the stack pointer and this a local array.
    [[nodiscard]] std::optional<u64> in_local_array(const Operand& base, u64 offset, const Frame& frame) const {
        if (!base.is_reg() || !frame.function->registers.at(base.index).name.starts_with("%SP")) return std::nullopt;
        for (const u32 index : frame.local_arrays) {
            const Region& array = kernel_.regions[index];
            if (offset - array.arena_offset < array.shape.bytes()) return array.address + offset - array.arena_offset;
        }
        return std::nullopt;
    }

    Instruction translate(const Instruction& source, const std::optional<Operand>& guard, Expansion& in) {
        Instruction instruction{source.opcode, source.modifiers, {}, guard, 0, in.line};
        instruction.in_source = source.file == kernel_.source_file;
        instruction.starts_heap_block =
            in.frame.function->name == "malloc" && source.opcode == "st" && source.has("relaxed");
        for (const Operand& operand : source.operands) {
            instruction.operands.push_back(translate(operand, in));
            if (const auto array = in.extern_arrays.find(operand.name); array != in.extern_arrays.end())
                instruction.extern_array = array->second;
        }
        if (source.opcode == "add" && source.operands.size() == 3 && source.operands[2].kind == Kind::integer) {
            if (const auto address = in_local_array(source.operands[1], source.operands[2].bits, in.frame)) {
                instruction.opcode = "mov";
                instruction.operands = {instruction.operands[0], Operand::integer(*address)};
            }
        }
        widen_shared_address(instruction, in);
        return instruction;
    }

    /// Numbers the extern __shared__ arrays of a function that uses several.
    void note_extern_arrays(Expansion& in) {
        constexpr size_t most_named = 16;
        std::map<std::string, const Storage*> used;
        for (const Instruction& instruction : in.frame.function->body) {
            for (const Operand& operand : instruction.operands) {
                const auto variable =
                    operand.kind == Kind::symbol ? module_.variables.find(operand.name) : module_.variables.end();
                if (variable != module_.variables.end() && variable->second.space == Space::shared &&
                    variable->second.is_extern)
                    used[operand.name] = &variable->second;
            }
        }
        std::vector<std::string>& names = kernel_.extern_arrays;
        if (used.size() < 2 || names.size() + used.size() > most_named) return;
        for (const auto& [symbol, storage] : used) {
            const std::string name = describe_storage(debug_, *storage).name;
            if (std::ranges::count(names, name) == 0) names.push_back(name);
            in.extern_arrays[symbol] = static_cast<u8>(std::ranges::find(names, name) - names.begin() + 1);
        }
    }

    /// Renumbers a register for its frame, and turns a variable into its address. A kernel parameter stays symbolic.
    Operand translate(Operand operand, Expansion& in) {
        for (Operand& item : operand.items) item = translate(item, in);
        if (const auto address = operand.in_brackets ? in_local_array(operand, operand.offset, in.frame) : std::nullopt)
            return {.kind = Kind::integer, .bits = *address, .in_brackets = true};
        if (operand.is_reg()) operand.index += in.frame.first_register;
        if (operand.kind != Kind::storage && operand.kind != Kind::symbol) return operand;

        u64 start = 0;
        if (operand.kind == Kind::storage) {
            const u32 region = region_of(in.frame, operand.index);
            if (operand.in_brackets && kernel_.regions[region].space == Space::parameter) {
                operand.index = region;
                return operand;
            }
            start = regions_.address_of(region);
        } else {
            start = address_of(operand.name, in.line);
        }
        Operand address = Operand::integer(start + static_cast<u64>(operand.offset));
        address.in_brackets = operand.in_brackets;
        return address;
    }

    u64 address_of(const std::string& symbol, int line) {
        if (const auto placed = placement_.find(symbol); placed != placement_.end()) {
            kernel_.placed_variables.insert(placed->second);
            return placed->second;
        }
        if (const std::optional<u32> region = regions_.variable(symbol)) return regions_.address_of(*region);
        const auto function = module_.functions.find(symbol);
        if (function != module_.functions.end() && !function->second.is_kernel) return function_address(symbol);
        throw InputError(tr("line {}: warplens does not support {}", line,
                            function != module_.functions.end()
                                ? tr("launches from the device")
                                : tr("taking the address of {}", debug_.name_of(symbol))));
    }

    /// nvcc takes a __shared__ array's address in 32 bits and then widens it. A made-up address needs all 64.
    static void widen_shared_address(Instruction& instruction, Expansion& in) {
        if (instruction.opcode != "mov" && instruction.opcode != "cvt") return;
        Operand& source = instruction.operands[1];
        if (instruction.mnemonic() == "mov.u32" && source.kind == Kind::integer &&
            source.bits >> address::space_shift == static_cast<u64>(Space::shared)) {
            in.narrow_addresses[instruction.operands[0].index] = instruction;
            source.bits = static_cast<u32>(source.bits);
        } else if (instruction.mnemonic() == "cvt.u64.u32" && source.is_reg() &&
                   in.narrow_addresses.contains(source.index)) {
            instruction.opcode = "mov";
            instruction.modifiers = {"u64"};
            const Instruction& narrow = in.narrow_addresses.at(source.index);
            instruction.extern_array = narrow.extern_array;
            source = narrow.operands[1];
        }
    }

    bool is_too_deep(const Function& callee, const Expansion& in) {
        return calls_.is_recursive(callee) && in.depth == kernel_.recursion_depth;
    }

    /// A caller writes its arguments straight into the callee's parameters.
    void link_arguments(Expansion& in) {
        for (const Instruction& instruction : in.frame.function->body) {
            if (instruction.opcode != "call") continue;
            const Call call(instruction);
            const auto callee = module_.functions.find(call.callee);
            if (callee == module_.functions.end() || is_too_deep(callee->second, in)) continue;
            Frame& target = frame_of(callee->second, in.depth);
            const auto link = [&](const std::vector<Operand>& actual, const std::vector<u32>& formal) {
                for (size_t index = 0; index < std::min(actual.size(), formal.size()); ++index) {
                    in.frame.regions[actual[index].index] = region_of(target, formal[index]);
                }
            };
            link(call.results, callee->second.results);
            link(call.arguments, callee->second.parameters);
        }
    }

    /// The compiler has inlined grid.sync(), so it is known by the headers that its code comes from. Any group's sync()
    /// has that code in a branch, so the kernel must also have called this_grid().
    void refuse_grid_sync(const Instruction& source, int line) {
        const auto file = module_.files.find(source.file);
        if (file == module_.files.end()) return;
        has_grid_group_ |= file->second.ends_with("cooperative_groups/details/driver_abi.h");
        if (has_grid_group_ && source.opcode == "call" && file->second.ends_with("cooperative_groups/details/sync.h") &&
            Call(source).callee.find("__barrier_sync") != std::string::npos)
            throw InputError(tr("line {}: warplens does not support {}", line, tr("grid-wide synchronisation")));
    }

    /// In the learner's file: the instruction's own line, or that of the call which brought it in. 0 if neither is.
    [[nodiscard]] int source_line_of(const Instruction& source) const {
        if (source.file == kernel_.source_file) return source.line;
        const auto call = std::ranges::find(source.inlined_at, kernel_.source_file, &SourcePlace::file);
        return call == source.inlined_at.end() ? 0 : call->line;
    }

    void expand(Expansion in) {
        link_arguments(in);
        note_extern_arrays(in);
        for (const Instruction& source : in.frame.function->body) {
            if (const int line = source_line_of(source); line > 0) in.line = line;
            refuse_grid_sync(source, in.line);
            std::optional<Operand> guard;
            if (source.guard) guard = translate(*source.guard, in);
            if (source.opcode == "label" || source.opcode == "bra") {
                const auto [label, fresh] = in.labels.try_emplace(source.operands.at(0).name, kernel_.labels);
                if (fresh) ++kernel_.labels;
                if (source.opcode == "bra") {
                    emit_jump(label->second, in.line, guard);
                    kernel_.code.back().in_source = source.file == kernel_.source_file;
                } else {
                    emit_label(label->second);
                    kernel_.code.back().modifiers = source.modifiers;
                }
            } else if (source.opcode == "ret" && in.exit_label) {
                emit_jump(*in.exit_label, in.line, guard);
            } else if (source.opcode == "call") {
                expand_call(Call(source), guard, in);
            } else {
                emit_generic(translate(source, guard, in));
            }
        }
    }

    /// Made-up addresses carry their space, so converting between spaces changes nothing.
    void emit_generic(Instruction instruction) {
        if (instruction.opcode.starts_with("prefetch")) return;
        if (instruction.opcode == "ret") instruction.opcode = "exit";
        if (instruction.opcode == "ldu") instruction.opcode = "ld";
        if (instruction.opcode == "cvta") {
            instruction.opcode = "mov";
            instruction.modifiers = {"u64"};
        } else if (instruction.opcode == "isspacep") {
            const Operand space = Operand::reg(add_register("b64"));
            const Space asked = space_named("." + instruction.modifiers.at(0)).value_or(Space::nowhere);
            emit(instruction.line, "shr", {"u64"},
                 {space, instruction.operands.at(1), Operand::integer(address::space_shift)});
            instruction.opcode = "setp";
            instruction.modifiers = {asked == Space::global ? "le" : "eq", "u64"};  // An allocation's top byte is 0.
            instruction.operands = {instruction.operands[0], space, Operand::integer(static_cast<u64>(asked))};
        } else if (instruction.is_access()) {
            static const std::set<std::string> hints{"nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"};
            for (const std::string& modifier : instruction.modifiers)
                instruction.space = space_named("." + modifier).value_or(instruction.space);
            instruction.is_read_only = instruction.has("nc");
            instruction.skips_l1 = instruction.has("cg") || instruction.has("cv") || instruction.has("volatile");
            std::erase_if(instruction.modifiers, [](const std::string& modifier) {
                return space_named("." + modifier).has_value() || hints.contains(modifier);
            });
            if (instruction.types().empty()) {
                throw InputError(tr("line {}: warplens does not support {}", instruction.line, instruction.mnemonic()));
            }
        }
        emit(std::move(instruction));
    }

    void expand_call(const Call& call, std::optional<Operand> guard, Expansion& in) {
        const u32 after = kernel_.labels++;
        if (guard) {
            guard->negated = !guard->negated;
            emit_jump(after, in.line, guard);
        }
        const auto callee = module_.functions.find(call.callee);
        if (call.pointer) {
            expand_indirect_call(call, after, in);
        } else if (callee == module_.functions.end()) {
            expand_system_call(call, in);
        } else if (is_too_deep(callee->second, in)) {
            emit(in.line, "stop");
        } else if (Frame& frame = frame_of(callee->second, in.depth); frame.is_outlined) {
            jump_and_return(frame, after, in.line);
        } else {
            ++call_depth_;
            expand({frame, in.depth, in.line, after, {}});
            --call_depth_;
        }
        emit_label(after);
    }

    void jump_and_return(Frame& frame, u32 return_label, int line) {
        frame.return_labels.push_back(return_label);
        frame.call_line = line;
        emit(line, "mov", {"u32"}, {Operand::reg(frame.caller_register), Operand::integer(return_label)});
        emit_jump(frame.entry_label, line);
    }

    void copy_region(u32 to, u32 from, int line) {
        const u64 bytes = kernel_.regions[from].shape.bytes();
        const u64 alignment = std::min(kernel_.regions[from].alignment, kernel_.regions[to].alignment);
        const u64 size = std::gcd(bytes, std::gcd(alignment, sizeof(u64)));
        const std::string type = fmt::format("b{}", 8 * size);
        const Operand piece = Operand::reg(add_register(size == 1 ? "b16" : type.c_str()));
        for (u64 offset = 0; offset < bytes; offset += size) {
            const auto place = [&](u32 region) {
                return Operand{
                    .kind = Kind::integer, .bits = regions_.address_of(region) + offset, .in_brackets = true};
            };
            emit(line, "ld", {type}, {piece, place(from)});
            emit(line, "st", {type}, {place(to), piece});
        }
    }

    /// Compares the pointer with each function that it could point at.
    void expand_indirect_call(const Call& call, u32 after, Expansion& in) {
        kernel_.calls_through_pointers = true;
        const Operand pointer = translate(call.pointer.value(), in);
        const Operand differs = Operand::reg(add_register("pred"));
        for (const Function* callee : calls_.callees(*in.frame.function, call)) {
            const u32 next = kernel_.labels++;
            emit(in.line, "setp", {"ne", "u64"}, {differs, pointer, Operand::integer(function_address(callee->name))});
            emit_jump(next, in.line, differs);
            if (is_too_deep(*callee, in)) {
                emit(in.line, "stop");
            } else {
                Frame& frame = frame_of(*callee, in.depth);
                const u32 back = kernel_.labels++;
                for (size_t index = 0; index < call.arguments.size(); ++index)
                    copy_region(region_of(frame, callee->parameters[index]),
                                region_of(in.frame, call.arguments[index].index), in.line);
                jump_and_return(frame, back, in.line);
                emit_label(back);
                for (size_t index = 0; index < call.results.size(); ++index)
                    copy_region(region_of(in.frame, call.results[index].index),
                                region_of(frame, callee->results[index]), in.line);
                emit_jump(after, in.line);
            }
            emit_label(next);
        }
        // A pointer to no function is reported as the bad address that it is.
        Operand target = pointer;
        target.in_brackets = true;
        emit(in.line, "ld", {"u8"}, {Operand::reg(add_register("b16")), target});
        emit(in.line, "exit");
    }

    /// A call to a function with no body. printf and assert become instructions of our own, and the rest is refused.
    void expand_system_call(const Call& call, Expansion& in) {
        const auto in_memory = [&](Operand operand) {
            operand.in_brackets = true;
            return translate(operand, in);
        };
        const auto argument = [&](size_t index) {
            Operand value = Operand::reg(add_register("b64"));
            emit(in.line, "ld", {"u64"}, {value, in_memory(call.arguments.at(index))});
            return value;
        };
        if (call.callee == "vprintf") {
            const Operand result = Operand::reg(add_register("b32"));
            emit(in.line, "printf", {}, {result, argument(0), argument(1)});
            emit(in.line, "st", {"u32"}, {in_memory(call.results.at(0)), result});
        } else if (call.callee == "__assertfail") {
            emit(in.line, "assertfail", {}, {argument(0)});
        } else if (call.callee.starts_with("__cudaCDP")) {
            throw InputError(tr("line {}: warplens does not support {}", in.line, tr("launches from the device")));
        } else if (call.callee.starts_with("_Z") && !demangled(call.callee).starts_with("cuda")) {
            const Message lack =
                tr("line {} calls {}, a __device__ function whose body is not in this file or its headers", in.line,
                   demangled(call.callee));
            throw InputError(
                module_.is_debug_build()
                    ? lack + ". " + tr("If another file has it, use Run program, or give exec both files and -rdc=true")
                    : lack);
        } else {
            throw InputError(tr("line {}: warplens does not support {}", in.line,
                                tr("calling {} on the device", demangled(call.callee))));
        }
    }

    void expand_outlined_frames() {
        // Expanding one frame appends the next deeper one, so this cannot be a range-based loop.
        for (size_t done = 0; done != outlined_frames_.size();) {
            Frame& frame = *outlined_frames_[done++];
            emit_label(frame.entry_label);
            call_depth_ = static_cast<u16>(outlined_call_depth + frame.depth);
            expand({frame, frame.depth, frame.call_line, frame.exit_label, {}});
        }
        // There are no indirect jumps, so a return compares the saved label with that of each call.
        for (const Frame* frame : outlined_frames_) {
            emit_label(frame->exit_label);
            const Operand matches = Operand::reg(add_register("pred"));
            const Operand caller = Operand::reg(frame->caller_register);
            for (const u32 label : frame->return_labels) {
                emit(frame->call_line, "setp", {"eq", "u32"}, {matches, caller, Operand::integer(label)});
                emit_jump(label, frame->call_line, matches);
            }
            emit(frame->call_line, "exit");
        }
    }

    u16 call_depth_ = 0;
    const Module& module_;
    const DebugInfo& debug_;
    const Placement& placement_;
    CallGraph calls_;
    Kernel kernel_;
    RegionTable regions_;

    std::set<u32> argument_regions_;

    std::map<std::pair<const Function*, u32>, Frame> frames_;
    std::vector<Frame*> outlined_frames_;
    bool has_grid_group_ = false;
};

}  // namespace

Kernel flatten(const Module& module, const DebugInfo& debug, const std::string& symbol, const std::string& source_file,
               const Placement& placement, u32 recursion_depth) try {
    return Flattener(module, debug, source_file, placement, recursion_depth).run(symbol);
} catch (const std::out_of_range&) {
    throw malformed();
}

}  // namespace warplens::ptx
