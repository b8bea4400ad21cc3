#include "program/folded_calls.h"

#include "base/text.h"

namespace warplens {
namespace {

using Kind = HostCall::Kind;

void fold_rows(const ProgramTrace& trace, FoldedCalls& folded) {
    constexpr u32 most_namesakes = 3;
    const auto stem_of = [](const ProgramArray& array) { return array.name.substr(0, array.name.find('#')); };
    std::map<std::string, u32> namesakes;
    for (const ProgramArray& array : trace.arrays) ++namesakes[stem_of(array)];

    folded.row_of.resize(trace.arrays.size());
    for (const bool is_host : {true, false}) {
        std::map<std::string, u32> rows;
        for (size_t index = 0; index < trace.arrays.size(); ++index) {
            const ProgramArray& array = trace.arrays[index];
            if ((array.memory == MemoryKind::pageable || array.memory == MemoryKind::pinned) != is_host) continue;
            const std::string name = namesakes[stem_of(array)] > most_namesakes ? stem_of(array) : array.name;
            const auto [row, fresh] = rows.try_emplace(name, static_cast<u32>(folded.rows.size()));
            if (fresh) folded.rows.push_back({name, is_host});
            ++folded.rows[row->second].arrays;
            folded.row_of[index] = row->second;
        }
    }
}

void fold_steps(const ProgramTrace& trace, FoldedCalls& folded) {
    std::map<std::tuple<u32, int, std::string, size_t>, u32> known;
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const HostCall& call = trace.steps[index].call;
        const bool is_housekeeping = call.kind == Kind::allocate || call.kind == Kind::release;
        const auto [entry, fresh] =
            known.try_emplace({call.file, call.line, call.function, is_housekeeping ? 0 : call.text_hash},
                              static_cast<u32>(folded.calls.size()));
        if (fresh) {
            const HostCall* before =
                folded.calls.empty() ? nullptr : &trace.steps[folded.calls.back().steps.back()].call;
            const bool joins = before != nullptr && folded.calls.back().steps.back() + 1 == index &&
                               before->function == call.function && before->file == call.file &&
                               before->line < call.line && is_housekeeping;
            if (joins) --entry->second;
            if (!joins) folded.calls.emplace_back();
            folded.calls.back().last_line = call.line;
        }
        folded.calls[entry->second].steps.push_back(index);
        folded.call_of.push_back(entry->second);
    }
}

void follow_results(const ProgramTrace& trace, FoldedCalls& folded) {
    std::map<u32, u32> launch_numbers;
    std::vector<u32> in_array(trace.arrays.size());
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const HostStep& step = trace.steps[index];
        u32 producer = 0;
        if (step.call.kind == Kind::launch) {
            producer = launch_numbers.try_emplace(folded.call_of[index], static_cast<u32>(launch_numbers.size()) + 1)
                           .first->second;
        } else if (!step.uses.empty() && step.uses[0].kind == ArrayUse::Kind::read) {
            producer = in_array[step.uses[0].array];
        }
        for (const ArrayUse& use : step.uses) {
            if (use.kind != ArrayUse::Kind::read) in_array[use.array] = producer;
        }
        folded.produced_by.push_back(producer);
    }
}

}  // namespace

FoldedCalls::FoldedCalls(const ProgramTrace& trace) {
    fold_rows(trace, *this);
    fold_steps(trace, *this);
    follow_results(trace, *this);
}

std::optional<size_t> FoldedCalls::step_of(size_t call, size_t done) const {
    const std::vector<size_t>& steps = calls[call].steps;
    const auto after = std::ranges::lower_bound(steps, done);
    return after == steps.begin() ? std::nullopt : std::optional(*std::prev(after));
}

std::string format_sample(const ValueSample& sample, Scalar type, size_t letters) {
    const u64 size = size_of(type);
    const u64 count = sample.bytes / size;
    const auto value = [&](const u8* bytes, u64 bit) {
        if (((sample.unset >> bit) & 1U) != 0) return std::string("?");
        const u64 bits = load_bits(bytes, size);
        return is_float(type) ? fmt::format("{:.4g}", to_double(type, bits)) : format_value(type, bits);
    };
    std::vector<std::string> first;
    for (u64 at = 0; first.size() < count && at < sample.first.size(); at += size)
        first.push_back(value(&sample.first.at(at), at));
    if (first.size() == count && (count < 2 || joined(first, " ").size() <= letters)) return joined(first, " ");

    // The last value is worth more than the third.
    const u64 last_at = sample.last.size() - size;
    const std::string last = value(&sample.last.at(last_at), sample.first.size() + last_at);
    constexpr size_t dots = 2;
    if (first.size() == count) first.pop_back();
    const auto shorten_to = [&](size_t room, size_t fewest) {
        std::vector<std::string> kept = first;
        while (kept.size() > fewest && joined(kept, " ").size() + dots > room) kept.pop_back();
        return joined(kept, " ");
    };
    const std::string with_last = shorten_to(letters - std::min(letters, last.size() + 1), 2);
    return with_last.size() + dots + 1 + last.size() <= letters ? with_last + " … " + last
                                                                : shorten_to(letters, 1) + " …";
}

}  // namespace warplens
