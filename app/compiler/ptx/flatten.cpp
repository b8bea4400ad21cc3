#include "compiler/ptx/passes.h"
#include "compiler/ptx/regions.h"

namespace warplens::ptx {
namespace {

using Kind = Operand::Kind;

/// `call (results), callee, (arguments)`, where either list may be missing.
struct Call {
    std::vector<Operand> results;
    std::string callee;
    std::vector<Operand> arguments;

    explicit Call(const Instruction& instruction) {
        std::vector<Operand>* next_list = &results;
        for (const Operand& operand : instruction.operands) {
            if (operand.kind == Kind::list) {
                *next_list = operand.items;
            } else if (next_list == &results) {
                callee = operand.name;
                next_list = &arguments;
            }
        }
    }
};

/// The registers and memory of a function. A thread is inside a function at most once at a time, so all of its
/// expansions share one frame. A recursive function gets a frame, and one copy of its code, for each depth.
struct Frame {
    const Function* function = nullptr;
    u32 depth = 0;
    u32 first_register = 0;
    std::map<u32, u32> regions;  ///< By index into the function's storage.
    u32 entry_label = 0;
    u32 exit_label = 0;
    u32 caller_register = 0;  ///< Holds the label that a recursive call returns to.
    std::vector<u32> return_labels;
    int call_line = 0;
};

/// The state of one expansion of a function's body.
struct Expansion {
    Frame& frame;
    u32 depth;
    int line;
    std::optional<u32> exit_label;  ///< Absent in the kernel itself.
    std::map<std::string, u32> labels;
};

class Flattener {
public:
    Flattener(const Module& module, const DebugInfo& debug, const std::string& source_file)
        : module_(module), debug_(debug), regions_(module, debug, kernel_) {
        for (const auto& [index, path] : module.files) {
            if (path == source_file || path.ends_with("/" + source_file)) kernel_.source_file = index;
        }
    }

    Kernel run(const std::string& symbol) {
        const Function& function = module_.functions.at(symbol);
        kernel_.symbol = symbol;
        kernel_.name = debug_.name_of(symbol);
        regions_.add_parameters(function);
        Frame& frame = frame_of(function, 0);
        for (const Parameter& parameter : kernel_.parameters)
            frame.regions[function.parameters[parameter.position]] = parameter.storage;
        expand({frame, 0, 0, std::nullopt, {}});
        emit(kernel_.code.empty() ? 0 : kernel_.code.back().line, "exit");
        expand_recursive_frames();
        merge_vector_stores(kernel_, argument_regions_);
        promote_arguments(kernel_, argument_regions_);
        mark_loads(kernel_);
        mark_written_buffers(kernel_);
        return std::move(kernel_);
    }

private:
    void emit(Instruction instruction) {
        if (kernel_.code.size() >= limits::instructions) {
            throw InputError(tr("the kernel has over {} instructions", grouped(limits::instructions)));
        }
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

    bool is_recursive(const Function& function) {
        if (const auto known = recursive_.find(&function); known != recursive_.end()) return known->second;
        std::set<const Function*> seen;
        std::vector todo{&function};
        while (!todo.empty()) {
            const Function* current = todo.back();
            todo.pop_back();
            for (const Instruction& instruction : current->body) {
                if (instruction.opcode != "call") continue;
                const auto callee = module_.functions.find(Call(instruction).callee);
                if (callee != module_.functions.end() && seen.insert(&callee->second).second)
                    todo.push_back(&callee->second);
            }
        }
        recursive_[&function] = seen.contains(&function);
        return seen.contains(&function);
    }

    Frame& frame_of(const Function& function, u32 caller_depth) {
        const u32 depth = is_recursive(function) ? caller_depth + 1 : 0;
        const auto [entry, fresh] = frames_.try_emplace({&function, depth});
        Frame& frame = entry->second;
        if (!fresh) return frame;
        frame = {.function = &function, .depth = depth, .first_register = static_cast<u32>(kernel_.registers.size())};
        kernel_.registers.insert(kernel_.registers.end(), function.registers.begin(), function.registers.end());
        add_variables(frame);
        if (depth > 0) {
            frame.entry_label = kernel_.labels++;
            frame.exit_label = kernel_.labels++;
            frame.caller_register = add_register("b32");
            recursive_frames_.push_back(&frame);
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
        if (debug == debug_.functions.end() || !module_.sections.contains(".debug_info")) return;
        const auto& storage = frame.function->storage;
        const auto& registers = frame.function->registers;
        for (const DebugVariable& source : debug->second.variables) {
            if (source.file != kernel_.source_file || !source.type.dimensions.empty()) continue;
            const auto home = std::ranges::find(storage, source.location.symbol, &Storage::name);
            const bool in_memory = home != storage.end() && home->space == Space::local;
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
                kernel_.variables.push_back(
                    {.name = source.name + field.suffix,
                     .type = field.type,
                     .line = source.line,
                     .is_parameter = source.is_parameter && frame.function->is_kernel,
                     .region = in_memory ? region_of(frame, static_cast<u32>(home - storage.begin())) : 0,
                     .offset = source.location.offset + field.offset});
            }
        }
    }

    /// Renumbers a register for its frame, and turns a variable into its address. A kernel parameter stays symbolic.
    Operand translate(Operand operand, Expansion& in) {
        for (Operand& item : operand.items) item = translate(item, in);
        if (operand.is_reg()) operand.index += in.frame.first_register;
        if (operand.kind != Kind::storage && operand.kind != Kind::symbol) return operand;

        const std::optional<u32> region =
            operand.kind == Kind::storage ? region_of(in.frame, operand.index) : regions_.variable(operand.name);
        if (!region) {
            throw InputError(tr("line {}: warplens does not support function pointers or virtual calls", in.line));
        }
        if (operand.in_brackets && kernel_.regions[*region].space == Space::parameter) {
            operand.index = *region;
            return operand;
        }
        Operand address = Operand::integer(regions_.address_of(*region) + static_cast<u64>(operand.offset));
        address.in_brackets = operand.in_brackets;
        return address;
    }

    /// A caller writes its arguments straight into the callee's parameters.
    void link_arguments(Expansion& in) {
        for (const Instruction& instruction : in.frame.function->body) {
            if (instruction.opcode != "call") continue;
            const Call call(instruction);
            const auto callee = module_.functions.find(call.callee);
            if (callee == module_.functions.end()) continue;
            if (is_recursive(callee->second) && in.depth == limits::recursion_depth) continue;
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

    void expand(Expansion in) {
        link_arguments(in);
        for (const Instruction& source : in.frame.function->body) {
            if (source.line > 0 && source.file == kernel_.source_file) in.line = source.line;
            std::optional<Operand> guard;
            if (source.guard) guard = translate(*source.guard, in);
            if (source.opcode == "label" || source.opcode == "bra") {
                const auto [label, fresh] = in.labels.try_emplace(source.operands.at(0).name, kernel_.labels);
                if (fresh) ++kernel_.labels;
                if (source.opcode == "bra") {
                    emit_jump(label->second, in.line, guard);
                } else {
                    emit_label(label->second);
                }
            } else if (source.opcode == "ret" && in.exit_label) {
                emit_jump(*in.exit_label, in.line, guard);
            } else if (source.opcode == "call") {
                expand_call(Call(source), guard, in);
            } else {
                Instruction instruction{source.opcode, source.modifiers, {}, guard, 0, in.line};
                instruction.in_source = source.file == kernel_.source_file;
                for (const Operand& operand : source.operands) instruction.operands.push_back(translate(operand, in));
                emit_generic(std::move(instruction));
            }
        }
    }

    /// Made-up addresses carry their space, so converting between spaces changes nothing.
    void emit_generic(Instruction instruction) {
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
            instruction.modifiers = {"eq", "u64"};
            instruction.operands = {instruction.operands[0], space, Operand::integer(static_cast<u64>(asked))};
        } else if (instruction.is_access()) {
            static const std::set<std::string> hints{"nc", "ca", "cg", "cs", "lu", "cv", "wb", "wt"};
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
        if (callee == module_.functions.end()) {
            expand_system_call(call, in);
        } else if (!is_recursive(callee->second)) {
            expand({frame_of(callee->second, 0), in.depth, in.line, after, {}});
        } else if (in.depth == limits::recursion_depth) {
            emit(in.line, "stop");
        } else {
            Frame& frame = frame_of(callee->second, in.depth);
            frame.return_labels.push_back(after);
            frame.call_line = in.line;
            emit(in.line, "mov", {"u32"}, {Operand::reg(frame.caller_register), Operand::integer(after)});
            emit_jump(frame.entry_label, in.line);
        }
        emit_label(after);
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
        } else {
            const Message what = call.callee.empty() ? tr("function pointers or virtual calls")
                                                     : tr("calling {} on the device", call.callee);
            throw InputError(tr("line {}: warplens does not support {}", in.line, what));
        }
    }

    void expand_recursive_frames() {
        // Expanding one frame appends the next deeper one, so this cannot be a range-based loop.
        for (size_t done = 0; done != recursive_frames_.size();) {
            Frame& frame = *recursive_frames_[done++];
            emit_label(frame.entry_label);
            expand({frame, frame.depth, frame.call_line, frame.exit_label, {}});
        }
        // There are no indirect jumps, so a return compares the saved label with that of each call.
        for (const Frame* frame : recursive_frames_) {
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

    const Module& module_;
    const DebugInfo& debug_;
    Kernel kernel_;
    RegionTable regions_;

    std::set<u32> argument_regions_;
    std::map<const Function*, bool> recursive_;
    std::map<std::pair<const Function*, u32>, Frame> frames_;
    std::vector<Frame*> recursive_frames_;
};

}  // namespace

std::string find_kernel(const Module& module, const DebugInfo& debug, const std::string& name) {
    const size_t qualifier = name.rfind("::");
    const std::string bare = qualifier == std::string::npos ? name : name.substr(qualifier + 2);
    std::vector<std::string> names;
    std::vector<std::string> matches;
    for (const auto& [symbol, function] : module.functions) {
        if (!function.is_kernel) continue;
        if (symbol == name) return symbol;
        names.push_back(debug.name_of(symbol));
        if (name.empty() || names.back() == bare || names.back().starts_with(bare + "<")) matches.push_back(symbol);
    }
    if (matches.size() == 1) return matches.front();
    if (names.empty()) {
        throw InputError(
            tr("the file has no __global__ function to launch. For a template, give --kernel 'name<float>'"));
    }
    if (name.empty()) throw InputError(tr("the file has the kernels {}: choose one with --kernel", listed(names)));
    if (matches.empty()) throw InputError(tr("there is no kernel '{}'. The file has {}", name, listed(names)));
    throw InputError(tr("several kernels are called '{}': choose among {}", name, listed(matches)));
}

Kernel flatten(const Module& module, const DebugInfo& debug, const std::string& symbol,
               const std::string& source_file) try {
    return Flattener(module, debug, source_file).run(symbol);
} catch (const std::out_of_range&) {
    throw malformed();
}

}  // namespace warplens::ptx
