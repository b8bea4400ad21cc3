#include "analysis/row_length.h"

namespace warplens {
namespace {

using ptx::Instruction;
using ptx::Operand;

/// A number up to this, times an index, steps through a pixel's channels or a vector's parts, and not through rows.
constexpr u64 most_channels = 4;

/// A multiple of something that varies.
struct IndexTerm {
    enum class Of : u8 { thread_x, thread_y, block, other };

    Of of = Of::other;
    u64 factor = 1;
    u64 argument = 0;  ///< As in Sum, for the factor.

    auto operator<=>(const IndexTerm&) const = default;
};

/// What a register holds: a known number, or a sum of terms, perhaps added to a pointer.
struct Sum {
    std::optional<u64> number;
    u64 argument = 0;                     ///< The value of an argument that went into the number, or 0.
    std::set<const Parameter*> pointers;  ///< Several after `flip ? a : b`.
    std::set<IndexTerm> terms;

    static Sum unknown() { return {.terms = {IndexTerm{}}}; }
};

Sum added(Sum sum, const Sum& other, bool subtracts = false) {
    if (sum.number && other.number) {
        sum.number = subtracts ? *sum.number - *other.number : *sum.number + *other.number;
    } else {
        sum.number.reset();
    }
    sum.argument = std::max(sum.argument, other.argument);
    if (sum.pointers.empty()) sum.pointers = other.pointers;
    constexpr size_t most_terms = 16;
    if (sum.terms.size() < most_terms) sum.terms.insert(other.terms.begin(), other.terms.end());
    return sum;
}

class AddressReader {
public:
    AddressReader(const ptx::Kernel& kernel, const LaunchConfig& launch, const std::map<std::string, i64>& numbers)
        : kernel_(kernel), launch_(launch), numbers_(numbers), registers_(kernel.registers.size()) {}

    /// One pass in the order of the text.
    std::map<std::string, Indexing> read() {
        const std::vector<Instruction>& code = kernel_.code;
        const std::vector<std::pair<size_t, size_t>> loops = kernel_.loops();
        std::vector<size_t> last_assignment(registers_.size());
        for (size_t index = 0; index < code.size(); ++index) {
            for (const u32 result : code[index].results()) last_assignment[result] = index;
        }
        for (size_t index = 0; index < code.size(); ++index) {
            const Instruction& it = code[index];
            const Sum address = it.is_access() ? value_of(it.address()) : Sum{};
            for (const Parameter* pointer : address.pointers) note_address(*pointer, address);
            std::optional<u64> place = place_of(it);
            const auto next_place = [&] { return std::exchange(*place, *place + size_of(it.types().at(0))); };
            if (place && it.opcode == "st") {
                for (const Operand& part : it.operands.at(1).parts()) variables_[next_place()] = value_of(part);
            }
            for (const u32 result : it.results()) {
                const auto changes_it = [&](const auto& loop) {
                    return index < loop.first && loop.first <= last_assignment[result] &&
                           last_assignment[result] <= loop.second;
                };
                Sum sum = place && it.opcode == "ld" ? loaded_from(next_place()) : result_of(it);
                sum.pointers.insert(registers_[result].pointers.begin(), registers_[result].pointers.end());
                // An index that one branch clamps to a number still varies.
                if (sum.number && !registers_[result].terms.empty()) continue;
                // A counter that a later loop changes is no known number.
                registers_[result] = sum.number && std::ranges::any_of(loops, changes_it) ? Sum::unknown() : sum;
            }
        }
        for (auto& [name, indexing] : found_) {
            indexing.products = products_;
            indexing.threads_in_x = u64{launch_.grid.x} * launch_.block.x;
            std::ranges::set_intersection(quotients_, remainders_,
                                          std::inserter(indexing.divisors, indexing.divisors.end()));
        }
        return std::move(found_);
    }

private:
    [[nodiscard]] Sum value_of(const Operand& operand) const {
        if (operand.is_reg()) return registers_[operand.index];
        if (operand.kind == Operand::Kind::integer) return {.number = operand.bits};
        const std::string& name = operand.name;
        const size_t axis = name.starts_with('%') ? std::clamp(name.back() - 'x', 0, 2) : 0;
        // Where a block has one thread, the next thread is in the next block.
        const bool is_one_a_block = launch_.block[axis] == 1 && launch_.grid[axis] > 1;
        if (axis < 2 && name.starts_with(is_one_a_block ? "%ctaid." : "%tid."))
            return {.terms = {{axis == 0 ? IndexTerm::Of::thread_x : IndexTerm::Of::thread_y}}};
        if (name.starts_with("%ctaid.")) return {.terms = {{IndexTerm::Of::block}}};
        const bool is_block_size = name.starts_with("%ntid.");
        if (!is_block_size && !name.starts_with("%nctaid.")) return Sum::unknown();
        return {.number = (is_block_size ? launch_.block : launch_.grid)[axis]};
    }

    /// The address of an access to a parameter or a variable in memory, which is a constant.
    [[nodiscard]] std::optional<u64> place_of(const Instruction& it) const {
        if (!it.is_access()) return std::nullopt;
        const Operand& address = it.address();
        const std::optional<u64> start =
            address.kind == Operand::Kind::storage ? start_of(address.index) : value_of(address).number;
        return start ? std::optional(*start + address.offset) : std::nullopt;
    }
    [[nodiscard]] u64 start_of(u32 region) const { return kernel_.regions[region].address; }

    [[nodiscard]] Sum loaded_from(u64 place) const {
        if (const auto stored = variables_.find(place); stored != variables_.end()) return stored->second;
        for (const Parameter& parameter : kernel_.parameters) {
            if (start_of(parameter.storage) + parameter.offset != place) continue;
            if (parameter.is_pointer) return {.pointers = {&parameter}};
            if (const auto number = numbers_.find(parameter.name); number != numbers_.end())
                return {.number = number->second, .argument = static_cast<u64>(number->second)};
        }
        return Sum::unknown();
    }

    Sum multiplied(const Sum& one, const Sum& other) {
        if (!other.number) return one.number ? multiplied(other, one) : Sum::unknown();
        if (one.number) {
            if (one.argument != 0 && other.argument != 0) products_.insert(std::minmax(one.argument, other.argument));
            return {.number = *one.number * *other.number, .argument = std::max(one.argument, other.argument)};
        }
        Sum product;
        for (const IndexTerm& term : one.terms) {
            const u64 argument = other.argument != 0 ? other.argument : term.argument;
            // blockIdx times a constant only counts the threads of earlier blocks.
            if (argument != 0 || term.of != IndexTerm::Of::block)
                product.terms.insert({term.of, term.factor * *other.number, argument});
        }
        return product;
    }

    Sum divided(const std::string& opcode, const Sum& whole, const Sum& by) {
        const u64 divisor = opcode == "shr" ? u64{1} << (by.number.value_or(0) % 64) : by.number.value_or(0);
        if (!by.number || divisor == 0) return Sum::unknown();
        if (whole.number && opcode != "rem") return {.number = *whole.number / divisor, .argument = whole.argument};
        if (by.argument != 0) (opcode == "rem" ? remainders_ : quotients_).insert(divisor);
        return Sum::unknown();
    }

    Sum result_of(const Instruction& it) {
        const auto in = [&](size_t index) { return value_of(it.operands.at(index)); };
        const std::string& opcode = it.opcode;
        if (it.results().size() > 1 || it.has("hi") || it.has("f32") || it.has("f64")) return Sum::unknown();

        if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") return in(1);
        if (opcode == "selp" && !in(1).pointers.empty()) {
            Sum either = in(1);
            either.pointers.merge(in(2).pointers);
            return either;
        }
        if (opcode == "add" || opcode == "sub") return added(in(1), in(2), opcode == "sub");
        if (opcode == "or" && !(in(1).number && in(2).number)) return added(in(1), in(2));
        if (opcode == "div" || opcode == "rem" || opcode == "shr") return divided(opcode, in(1), in(2));
        if (opcode == "mul" || opcode == "mul24") return multiplied(in(1), in(2));
        if (opcode == "mad") return added(multiplied(in(1), in(2)), in(3));
        if (opcode == "shl" && in(2).number)
            return multiplied(in(1), {.number = u64{1} << (in(2).number.value_or(0) % 64)});
        return Sum::unknown();
    }

    void note_address(const Parameter& pointer, const Sum& address) {
        // An array of structs is no matrix of their members.
        if (!pointer.value && pointer.pointee_bytes > 0) return;
        Indexing& indexing = found_[pointer.name];
        // In one dimension, a constant factor is a block's size or a stride.
        const bool is_flat = launch_.block.rank() == 1 && launch_.grid.rank() == 1;
        for (const IndexTerm& term : address.terms) {
            // With tensor cores, a thread's index steps from tile to tile.
            const bool is_of_thread = !kernel_.uses_tensor_cores &&
                                      (term.of == IndexTerm::Of::thread_x || term.of == IndexTerm::Of::thread_y);
            const bool is_small = term.factor <= most_channels * pointer.pointee_bytes;
            if (term.argument == 0 && !is_small && is_flat) continue;
            if (term.argument != 0) indexing.argument_in_stride[term.factor] = term.argument;
            if (!is_of_thread) indexing.other_strides.insert(term.factor);
            if (!is_of_thread) continue;
            u64& stride = indexing.thread_strides.at(static_cast<size_t>(term.of));
            if (stride == 0 || term.factor < stride) stride = term.factor;
        }
    }

    const ptx::Kernel& kernel_;
    const LaunchConfig& launch_;
    const std::map<std::string, i64>& numbers_;
    std::vector<Sum> registers_;
    std::map<u64, Sum> variables_;  ///< By address.
    std::set<std::pair<u64, u64>> products_;
    std::set<u64> quotients_;  ///< The divisors of each kind of division.
    std::set<u64> remainders_;
    std::map<std::string, Indexing> found_;
};

}  // namespace

Shape Indexing::with_rows(Shape flat) const {
    const u64 size = flat.element_bytes();
    const bool may_have_channels = flat.type == Scalar::u8 && flat.channels == 1;
    const auto shaped = [&](u64 columns, u64 channels) {
        return Shape{flat.type, static_cast<u32>(flat.channels * channels), flat.count / channels, columns};
    };
    // A thread's own step shows a row best. After that comes the shortest other step, since longer ones skip tiles.
    const auto [short_step, long_step] = std::minmax(thread_strides[0], thread_strides[1]);
    std::vector<u64> steps{long_step, short_step};
    steps.insert(steps.end(), other_strides.begin(), other_strides.end());
    const auto pixel =
        std::ranges::find_if(steps.rbegin(), steps.rend(), [](u64 step) { return step == 3 || step == 4; });
    const u64 channels = may_have_channels && pixel != steps.rend() ? *pixel : 1;
    for (const u64 step : steps) {
        const bool has_column = std::ranges::any_of(steps, [&](u64 other) { return other > 0 && other < step; });
        const bool is_row =
            has_column && (step > most_channels * size || argument_in_stride.contains(step) || short_step > 0);
        if (!is_row || step <= size || step >= flat.bytes() || flat.bytes() % step != 0 || step % size != 0) continue;
        // A kernel that takes every second element of every second row has too few threads for a row.
        const u64 argument = argument_in_stride.contains(step) ? argument_in_stride.at(step) : 0;
        if (channels == 1 && step == argument * short_step && threads_in_x < argument) return shaped(argument, 1);
        // A thread that takes four bytes of a row of `width` bytes has four grey pixels.
        const bool is_in_bytes = argument == step;
        const bool has_pixels = step > channels && step % channels == 0 && !is_in_bytes;
        return has_pixels ? shaped(step / size / channels, channels) : shaped(step / size, 1);
    }
    for (const u64 width : divisors) {
        const u64 row = width * channels;
        if (width > 1 && row < flat.count && flat.count % row == 0) return shaped(width, channels);
    }
    // A kernel that goes through `width * height` pixels in one run suits a picture either way round.
    if (flat.type != Scalar::u8) return flat;
    for (const auto& [height, width] : products) {
        for (const u64 values : {1, 3, 4}) {
            if (height > 1 && height * width * values == flat.count && (values == 1 || may_have_channels))
                return shaped(width, values);
        }
    }
    return flat;
}

std::map<std::string, Indexing> indexing_of(const ptx::Kernel& kernel, const LaunchConfig& launch,
                                            const std::map<std::string, i64>& numbers) {
    return AddressReader(kernel, launch, numbers).read();
}

}  // namespace warplens
