// Fuses a product with the one sum that it feeds.
#include "compiler/passes/passes.h"

namespace warplens::ptx {
namespace {

/// Arithmetic on floats whose rounding the compiler has left open.
bool may_be_fused(const Instruction& it) {
    const size_t plain_modifiers = it.has("ftz") ? 2 : 1;
    return (it.opcode == "mul" || it.opcode == "add" || it.opcode == "sub") && (it.has("f32") || it.has("f64")) &&
           it.modifiers.size() == plain_modifiers && it.operands.size() == 3 && it.operands[0].is_reg();
}

class ProductFuser {
public:
    explicit ProductFuser(Kernel& kernel) : kernel_(kernel), code_(kernel.code), jumps_to_(kernel.labels) {
        for (size_t at = 0; at < code_.size(); ++at) {
            if (code_[at].opcode == "bra") jumps_to_[code_[at].operands[0].index].push_back(at);
        }
    }

    void run() {
        for (size_t at = 0; at < code_.size(); ++at) follow_products(at);
        // Of two products in one sum, nvcc fuses the first.
        for (const auto& [sum, terms] : products_in_sum_) {
            const auto term = std::ranges::find_if(terms, [&](const Term& it) { return uses_[it.held.product] == 1; });
            if (term != terms.end()) fuse(sum, *term);
        }
        rebuild();
    }

private:
    /// A register holds a product, or its negative. The numbers are places in the code.
    struct Held {
        size_t product = 0;
        size_t since = 0;
        bool is_negated = false;
    };
    struct Term {
        Held held;
        size_t operand = 0;
    };

    /// Whether every way to `last` comes through `first`.
    [[nodiscard]] bool dominates(size_t first, size_t last) const {
        for (size_t at = first; at < last; ++at) {
            if (code_[at].opcode == "label" &&
                std::ranges::any_of(jumps_to_[code_[at].operands[0].index],
                                    [&](size_t from) { return from < first || from > last; }))
                return false;
        }
        return !code_[first].guard;
    }

    void follow_products(size_t at) {
        const Instruction& it = code_[at];
        const bool passes_on = (it.opcode == "mov" || it.opcode == "neg") && it.operands.size() == 2 &&
                               it.operands[0].is_reg() && it.operands[1].is_reg();
        std::optional<Held> result;
        if (it.opcode == "mul" && may_be_fused(it)) result = Held{at, at};
        for (const u32 source : it.sources()) {
            const auto entry = held_.find(source);
            if (entry == held_.end()) continue;
            const Held held = entry->second;
            const bool is_sure = dominates(held.since, at);
            if (passes_on && is_sure) {
                result = Held{held.product, at, held.is_negated != (it.opcode == "neg")};
                continue;
            }
            ++uses_[held.product];
            if (is_sure && it.opcode != "mul" && may_be_fused(it) && it.modifiers == code_[held.product].modifiers)
                products_in_sum_[at].push_back(
                    {held, it.operands[1].is_reg() && it.operands[1].index == source ? 1U : 2U});
        }
        for (const u32 overwritten : it.results()) held_.erase(overwritten);
        if (result) held_[it.operands[0].index] = *result;
    }

    /// Computes `opcode value` into a new register, before the instruction at that place.
    Operand insert_before(size_t at, const char* opcode, const Operand& value) {
        const Instruction& next = code_[at];
        Operand result = Operand::reg(static_cast<u32>(kernel_.registers.size()));
        kernel_.registers.push_back({"temporary", next.modifiers.back()});
        inserted_[at].push_back({.opcode = opcode,
                                 .modifiers = {next.modifiers.back()},
                                 .operands = {result, value},
                                 .line = next.line,
                                 .in_source = next.in_source,
                                 .call_depth = next.call_depth});
        return result;
    }

    void fuse(size_t at, const Term& term) {
        const size_t product = term.held.product;
        const auto factor = [&](size_t index) {
            const Operand& operand = code_[product].operands[index];
            const bool is_overwritten =
                operand.is_reg() && std::any_of(&code_[product], &code_[at], [&](const Instruction& it) {
                    return std::ranges::count(it.results(), operand.index) > 0;
                });
            return is_overwritten ? insert_before(product, "mov", operand) : operand;
        };
        Instruction& sum = code_[at];
        Operand first = factor(1);
        Operand addend = sum.operands[3 - term.operand];
        if (term.held.is_negated != (sum.opcode == "sub" && term.operand == 2)) first = insert_before(at, "neg", first);
        if (sum.opcode == "sub" && term.operand == 1) addend = insert_before(at, "neg", addend);
        sum.operands = {sum.operands[0], first, factor(2), addend};
        sum.opcode = "fma";
        sum.modifiers.insert(sum.modifiers.begin(), "rn");
        fused_.insert(product);
    }

    /// A fused product stays if anything else may read it, or a variable shows it.
    void rebuild() {
        std::set<u32> read;
        for (const Instruction& it : code_) std::ranges::copy(it.sources(), std::inserter(read, read.end()));
        std::vector<Instruction> code;
        for (size_t at = 0; at < code_.size(); ++at) {
            Instruction& it = code_[at];
            if (inserted_.contains(at)) std::ranges::move(inserted_[at], std::back_inserter(code));
            if (fused_.contains(at) && !read.contains(it.operands[0].index) &&
                !kernel_.variables_in_register.contains(it.operands[0].index))
                continue;
            if (may_be_fused(it)) it.modifiers.insert(it.modifiers.begin(), "rn");
            code.push_back(std::move(it));
        }
        code_ = std::move(code);
    }

    Kernel& kernel_;
    std::vector<Instruction>& code_;
    std::vector<std::vector<size_t>> jumps_to_;  ///< By label.
    std::map<u32, Held> held_;                   ///< By register.
    std::map<size_t, u32> uses_;                 ///< By product.
    std::map<size_t, std::vector<Term>> products_in_sum_;
    std::map<size_t, std::vector<Instruction>> inserted_;
    std::set<size_t> fused_;
};

}  // namespace

void fuse_products(Kernel& kernel) {
    ProductFuser(kernel).run();
}

}  // namespace warplens::ptx
