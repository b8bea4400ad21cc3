#include "session/resolve/guessed_findings.h"

#include <ranges>

#include "core/finding.h"
#include "core/inputs/notation.h"

namespace warplens {
namespace {

using ptx::Instruction;

/// Finds the first instruction at which an argument's value, or its array's contents, may have changed what the threads
/// do: which way they branch, or which addresses they use.
class Influence {
public:
    /// `parameter` is null for a __device__ or __constant__ variable.
    Influence(const ptx::Kernel& kernel, const Parameter* parameter)
        : kernel_(kernel),
          parameter_(parameter),
          points_(kernel.registers.size()),
          holds_(kernel.registers.size()),
          any_load_(parameter == nullptr) {
        while (spread()) {
        }
    }

    [[nodiscard]] size_t first() const {
        const std::vector<Instruction>& code = kernel_.code;
        auto first = static_cast<size_t>(std::ranges::find_if(code, [&](const Instruction& it) { return steers(it); }) -
                                         code.begin());
        // If that instruction is in a loop, it affects the loop's earlier instructions too, in the next round.
        for (const auto& [start, end] : kernel_.loops() | std::views::reverse) {
            if (end >= first) first = std::min(first, start);
        }
        return first;
    }

private:
    [[nodiscard]] bool steers(const Instruction& it) const {
        if (it.is_access() && it.address().is_reg() && holds_[it.address().index]) return true;
        return it.in_source && it.guard && holds_[it.guard->index];
    }

    static bool mark(const Instruction& instruction, std::vector<bool>& marks) {
        bool changed = false;
        for (const u32 result : instruction.results()) {
            changed = changed || !marks[result];
            marks[result] = true;
        }
        return changed;
    }

    bool spread() {
        bool changed = false;
        for (const Instruction& it : kernel_.code) {
            const auto reads = [&](const std::vector<bool>& marks) {
                return std::ranges::any_of(it.sources(), [&](u32 source) { return marks[source]; });
            };
            if (!it.is_access()) {
                if (reads(points_)) changed |= mark(it, points_);
                if (reads(holds_)) changed |= mark(it, holds_);
            } else if (it.address().kind == ptx::Operand::Kind::storage) {
                if (parameter_ != nullptr && it.address().index == parameter_->storage)
                    changed |= mark(it, parameter_->is_pointer ? points_ : holds_);
            } else {
                // What goes through memory may come out of any load.
                const bool stores_pointer =
                    it.opcode == "st" && it.operands[1].is_reg() && points_[it.operands[1].index];
                if (it.opcode != "ld" && (reads(holds_) || stores_pointer)) changed |= !std::exchange(any_load_, true);
                if (any_load_ || reads(points_)) changed |= mark(it, holds_);
            }
        }
        return changed;
    }

    const ptx::Kernel& kernel_;
    const Parameter* parameter_;
    std::vector<bool> points_;  ///< By register: it may point into the array.
    std::vector<bool> holds_;   ///< It may depend on the value or the contents.
    bool any_load_;
};

/// The last instruction that may have a part in the finding.
size_t last_instruction(const Finding& finding, const ptx::Kernel& kernel) {
    size_t last = kernel.code.size() - 1;
    const auto has_part = [&](const Instruction& it) {
        const bool is_plain_access = it.is_access() && it.address().kind != ptx::Operand::Kind::storage;
        return std::ranges::count(finding.culprits, it.line, &ThreadAtLine::line) > 0 &&
               (is_plain_access || !finding.element);
    };
    while (last > 0 && !has_part(kernel.code[last])) --last;
    return last == 0 ? kernel.code.size() - 1 : last;
}

Message guessed_argument(const ResolvedLaunch& resolved, const std::string& name) {
    if (resolved.origins.at(name) == Origin::guessed_fill) return tr("the contents of {}", name);
    return name + "=" + abridged(format_argument(resolved.spec.arguments.at(name)));
}

std::vector<Message> guesses_for_all(const ResolvedLaunch& resolved) {
    std::vector<Message> guesses;
    if (resolved.launch_origin == Origin::guess) guesses.push_back(tr("the launch {}", chevrons(resolved.spec.launch)));
    if (resolved.has_guessed_template) guesses.emplace_back(resolved.spec.code.kernel);
    return guesses;
}

/// CUDA refuses a launch for one of its parts, whatever the others are.
bool may_come_of_guess(const BoundLaunch& refused, const ResolvedLaunch& resolved) {
    const LaunchRefusal::Part part = refused.refusal.value().part;
    if (part != LaunchRefusal::Part::shared_memory) return resolved.guessed_parts.contains(part);
    LaunchConfig sure = refused.launch();
    if (resolved.guessed_parts.contains(part)) sure.shared_bytes = 0;
    const u64 static_bytes = refused.shared_bytes - refused.launch().shared_bytes;
    return !refusal_of(sure, resolved.has_guessed_template ? 0 : static_bytes);
}

Message with_commas(const std::vector<Message>& parts) {
    Message all;
    for (const Message& part : parts) all += (all.empty() ? "" : ", ") + part;
    return all;
}

}  // namespace

void qualify_findings(std::vector<Finding>& findings, const ResolvedLaunch& resolved, const BoundLaunch& bound) {
    const ptx::Kernel& kernel = bound.kernel->flat;
    std::map<std::string, size_t> first_influence;
    for (Finding& finding : findings) {
        if (finding.severity != Severity::error && !is_about_values(finding.kind)) continue;
        const bool is_of_values = is_about_values(finding.kind) && finding.kind != FindingKind::wrong_result;
        if (finding.kind == FindingKind::invalid_launch && !may_come_of_guess(bound, resolved)) continue;
        std::vector<Message> guesses = guesses_for_all(resolved);
        for (const auto& [name, origin] : resolved.origins) {
            if (origin < Origin::guessed_fill || finding.kind == FindingKind::invalid_launch) continue;
            const auto parameter = std::ranges::find(kernel.parameters, name, &Parameter::name);
            if (!first_influence.contains(name))
                first_influence[name] =
                    Influence(kernel, parameter == kernel.parameters.end() ? nullptr : &*parameter).first();
            const bool sizes_it = origin == Origin::guess && finding.kind != FindingKind::race && finding.region != 0 &&
                                  bound.regions[finding.region].name == name;
            if (sizes_it || (is_of_values && !resolved.only_written.contains(name)) ||
                first_influence[name] <= last_instruction(finding, kernel))
                guesses.push_back(guessed_argument(resolved, name));
        }
        if (finding.kind == FindingKind::unwritten_output && !resolved.other_launches.empty())
            guesses.push_back(tr("that no other launch writes them"));
        if (guesses.empty()) continue;
        finding.severity = Severity::warning;
        finding.rests_on_guess = true;
        finding.message += " " + tr("This rests on a guess: {}.", with_commas(guesses));
    }
    std::ranges::stable_partition(findings, std::logical_not(), &Finding::rests_on_guess);
}

Message caveat_of(const ResolvedLaunch& resolved) {
    std::vector<Message> guesses = guesses_for_all(resolved);
    for (const auto& [name, origin] : resolved.origins) {
        if (origin == Origin::guessed_fill && !resolved.only_written.contains(name))
            guesses.push_back(guessed_argument(resolved, name));
        if (origin == Origin::guess) guesses.emplace_back(name);
    }
    Message caveat;
    if (!guesses.empty()) caveat = tr("Guessed here: {}.", with_commas(guesses)) + " ";
    if (!resolved.other_launches.empty())
        caveat +=
            tr("Not checked: {}.", tr("the program's other launches, of {}", listed(resolved.other_launches))) + " ";
    if (caveat.empty()) return {};
    return caveat + (resolved.is_in_program
                         ? tr("`warplens exec`, or Run program, checks every launch on the program's own data.")
                         : tr("Give the real values, or add a main and run it with `warplens exec`."));
}

}  // namespace warplens
