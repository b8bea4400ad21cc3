#include "backends/cuda/guarded_ptx.h"

#include <fmt/format.h>

#include "compiler/kernel_cache.h"
#include "compiler/passes/passes.h"
#include "support/guard_table.h"

namespace warplens::gpu {
namespace {

using ptx::Instruction;
using ptx::Operand;

static_assert(guard_buffers == limits::buffers);

std::string spell(const std::vector<Operand>& operands, std::string_view separator = ", ");

std::string spell(const Operand& operand) {
    switch (operand.kind) {
    case Operand::Kind::reg: return fmt::format("{}%v{}", operand.negated ? "!" : "", operand.index);
    case Operand::Kind::integer: return std::to_string(static_cast<i64>(operand.bits));
    case Operand::Kind::label: return fmt::format("$L_{}", operand.index);
    case Operand::Kind::storage: return fmt::format("[argument_{}+{}]", operand.index, operand.offset);
    case Operand::Kind::list: return "{" + spell(operand.items) + "}";
    case Operand::Kind::pair: return spell(operand.items, "|");
    case Operand::Kind::sink: return "_";
    default:
        // A launch that is made in parts must still see its whole grid. The prologue fills these registers.
        if (operand.name.starts_with("%ctaid.")) return std::string("%block_") + operand.name.back();
        if (operand.name.starts_with("%nctaid.")) return std::string("%grid_") + operand.name.back();
        return operand.name;
    }
}

std::string spell(const std::vector<Operand>& operands, std::string_view separator) {
    std::vector<std::string> items;
    items.reserve(operands.size());
    for (const Operand& operand : operands) items.push_back(spell(operand));
    return joined(items, separator);
}

class Writer {
public:
    Writer(const ptx::Kernel& kernel, const BoundLaunch& bound)
        : kernel_(kernel), bound_(bound), constants_(ptx::constant_registers(kernel)) {}

    GuardedPtx run(const std::string& guards) {
        out_.text = guards;
        write_prologue();
        for (const Instruction& instruction : kernel_.code) {
            // Each instruction may become several, so its predicate turns into a jump over them.
            const std::string skip = fmt::format("$S_{}", &instruction - kernel_.code.data());
            if (instruction.guard)
                line("@{}%v{} bra {};", instruction.guard->negated ? "" : "!", instruction.guard->index, skip);
            write(instruction);
            write_positions(instruction);
            if (instruction.guard) line("{}:", skip);
        }
        line("$L_end:");
        call("end", {});
        line("ret;\n}}");
        return std::move(out_);
    }

private:
    template <class... Values>
    void line(fmt::format_string<Values...> format, Values&&... values) {
        out_.text += fmt::format(format, std::forward<Values>(values)...) + "\n";
    }

    std::string site(const Site& wanted) {
        const auto known = std::ranges::find(out_.sites, wanted);
        const auto index = known - out_.sites.begin();
        if (known == out_.sites.end()) out_.sites.push_back(wanted);
        return std::to_string(index);
    }

    /// With `answers`, leaves the result in %answer, and in %ok whether that is not zero.
    void call(std::string_view function, std::vector<std::string> arguments, bool answers = false) {
        arguments.insert(arguments.begin(), "%self");
        line("{{");
        for (size_t index = 0; index < arguments.size(); ++index) {
            line(".param .b64 p{0}; st.param.b64 [p{0}], {1};", index, arguments[index]);
            arguments[index] = fmt::format("p{}", index);
        }
        if (answers) {
            line(".param .b64 r; call (r), warplens_{}, ({});", function, joined(arguments, ", "));
            line("ld.param.b64 %answer, [r]; setp.ne.u64 %ok, %answer, 0;");
        } else {
            line("call warplens_{}, ({});", function, joined(arguments, ", "));
        }
        line("}}");
    }

    void write_prologue() {
        line(".extern .shared .align 16 .b8 warplens_shared[];");
        line(".visible .entry {}(", guarded_symbol);
        for (const u32 region : bound_.argument_regions()) {
            const Region& storage = kernel_.regions[region];
            line(".param .align {} .b8 argument_{}[{}],", storage.alignment, region, storage.shape.bytes());
        }
        // With more registers than this, a block of 1,024 threads would not fit on an SM.
        line(".param .u64 table)\n.maxnreg 64\n{{");
        line(".local .align 16 .b8 state[{}];", sizeof(GuardThread));
        line(".local .align 16 .b8 frames[{}];", bound_.local_bytes + 16);
        line(".reg .b64 %self, %answer, %wide, %shared, %local;\n.reg .pred %ok;");
        for (size_t index = 0; index < kernel_.registers.size(); ++index)
            line(".reg .{} %v{};", kernel_.registers[index].type, index);
        line("cvta.local.u64 %self, state; cvta.local.u64 %local, frames; cvta.shared.u64 %shared, warplens_shared;");
        line("ld.param.u64 %wide, [table];");
        call("begin", {"%wide", "%shared", "%local"}, true);
        line("@!%ok ret;");
        for (size_t axis = 0; axis < 3; ++axis) {
            line(".reg .b32 %block_{0}, %grid_{0};", "xyz"[axis]);
            line("ld.u32 %block_{}, [%self+{}];", "xyz"[axis], offsetof(GuardThread, block_index) + 4 * axis);
            line("ld.u32 %grid_{}, [%self+{}];", "xyz"[axis], offsetof(GuardThread, grid) + 4 * axis);
        }
    }

    void write_as(const std::string& mnemonic, const Instruction& instruction) {
        line("{} {};", mnemonic, spell(instruction.operands));
    }

    void write_zero(const Instruction& instruction, std::string_view predicate) {
        for (const u32 result : instruction.results())
            line("{} mov.b{} %v{}, 0;", predicate, 8 * kernel_.registers[result].bytes(), result);
    }

    /// Its place in local memory, for a load or store that is known to be aligned and in bounds. The debug build keeps
    /// every struct there, so most accesses of a kernel that works with structs are of this kind, and need no guard.
    [[nodiscard]] std::optional<u64> local_place(const Instruction& access) const {
        const Operand& operand = access.address();
        const std::optional<u64> base = operand.is_reg() ? constants_[operand.index] : operand.bits;
        if (!base || (access.opcode != "ld" && access.opcode != "st")) return std::nullopt;
        const u64 target = *base + static_cast<u64>(operand.offset);
        const Region& region = bound_.regions[bound_.region_at(target)];
        const auto offset = static_cast<u64>(offset_in(region, target));
        const u64 bytes = access.access_bytes();
        const bool is_inside = bytes <= region.shape.bytes() && offset <= region.shape.bytes() - bytes;
        if (region.space != Space::local || !is_inside || (region.arena_offset + offset) % bytes != 0)
            return std::nullopt;
        return region.arena_offset + offset;
    }

    void write_access(Instruction access) {
        if (const std::optional<u64> place = local_place(access)) {
            access.operands[access.address_index()] = {.kind = Operand::Kind::special,
                                                       .name = fmt::format("[%local+{}]", *place)};
            write_as(access.mnemonic(), access);
            return;
        }
        const bool ordered_store = access.opcode == "st" && (access.has("relaxed") || access.has("release"));
        const u32 use =
            (access.opcode != "st" || ordered_store ? guard_reads : 0) | (access.opcode != "ld" ? guard_writes : 0);
        const Operand& address = access.address();
        const bool is_narrow = address.is_reg() && kernel_.registers[address.index].bytes() == sizeof(u32);
        if (is_narrow) line("cvt.u64.u32 %wide, {};", spell(address));
        line("add.s64 %wide, {}, {};", is_narrow ? "%wide" : spell(address), address.offset);
        call("resolve",
             {"%wide", std::to_string(access.access_bytes()), std::to_string(use),
              site({access.line, access.access_bytes()})},
             true);
        access.operands[access.address_index()] = {.kind = Operand::Kind::special, .name = "[%answer]"};
        write_as("@%ok " + access.mnemonic(), access);
        write_zero(access, "@!%ok");
    }

    void write_stop(int source_line, StopCause cause) {
        call("stop", {site({source_line, 0, cause})});
        line("bra $L_end;");
    }

    void write(const Instruction& instruction) {
        const std::string& name = instruction.opcode;
        if (name == "label") {
            passed_labels_.insert(instruction.operands[0].index);
            line("{}:", spell(instruction.operands[0]));
        } else if (name == "bra" && passed_labels_.contains(instruction.operands[0].index)) {
            call("step", {site({instruction.line, 0, StopCause::step_limit})}, true);
            line("@%ok bra {};\nbra $L_end;", spell(instruction.operands[0]));
        } else if (name == "exit") {
            line("bra $L_end;");
        } else if (name == "assertfail" || name == "trap") {
            write_stop(instruction.line, name == "trap" ? StopCause::trap : StopCause::assertion);
        } else if (name == "stop") {
            write_stop(instruction.line, StopCause::recursion);
        } else if (name == "printf") {
            write_zero(instruction, "");  // The emulator's run supplies the output.
        } else if (instruction.is_access() && instruction.address().kind == Operand::Kind::storage) {
            write_as("ld.param" + instruction.mnemonic().substr(2), instruction);
        } else if (instruction.is_access()) {
            write_access(instruction);
        } else if (name == "bar" || name == "barrier") {
            // A divergent bar.sync hangs the GPU. barrier.sync, without .aligned, lets lanes arrive from anywhere.
            Instruction barrier = instruction;
            const bool whole_block = !instruction.has("warp");
            if (whole_block) barrier.opcode = "barrier";
            std::erase(barrier.modifiers, "aligned");
            if (whole_block) barrier.operands.at(barrier.has("red") ? 1 : 0) = Operand::integer(0);
            write_as(barrier.mnemonic(), barrier);
            call("synced", {whole_block ? "1" : "0"});
        } else {
            write_as(instruction.mnemonic(), instruction);
        }
    }

    void write_positions(const Instruction& instruction) {
        for (const u32 result : instruction.results()) {
            const auto [first, last] = kernel_.assigned_by_register.equal_range(result);
            for (auto entry = first; entry != last; ++entry) {
                const auto axis = std::ranges::find(bound_.position, entry->second);
                if (axis == bound_.position.end()) continue;
                line("cvt.u64.u{} %wide, %v{};", 8 * kernel_.registers[result].bytes(), result);
                call("place", {std::to_string(axis - bound_.position.begin()), "%wide"});
            }
        }
    }

    const ptx::Kernel& kernel_;
    const BoundLaunch& bound_;
    std::vector<std::optional<u64>> constants_;
    GuardedPtx out_;
    std::set<u32> passed_labels_;
};

}  // namespace

const SupportCode& support_code() {
    static const SupportCode code{support_ptx("guards.cu"), support_ptx("totals.cu")};
    return code;
}

GuardedPtx guard(const ptx::Kernel& kernel, const BoundLaunch& bound, const std::string& guards) {
    return Writer(kernel, bound).run(guards);
}

}  // namespace warplens::gpu
