#include "program/folded_calls.h"

#include <set>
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

/// Gives each step its column. A loop's rounds share theirs, and the columns stay in the order of the program.
class StepFolder {
public:
    StepFolder(const ProgramTrace& trace, FoldedCalls& folded) : trace_(trace), folded_(folded) {}

    void run() {
        folded_.call_of.resize(trace_.steps.size());
        for (size_t index = 0; index < trace_.steps.size(); ++index) {
            if (is_only_timing(trace_.steps[index])) continue;
            if (seen_.insert(site_of(index)).second) move_unfinished_round();
            place(index);
        }
        move_unfinished_round();
        // Such a step is shown as the call before it.
        for (size_t index = 1; index < trace_.steps.size(); ++index) {
            if (is_only_timing(trace_.steps[index])) folded_.call_of[index] = folded_.call_of[index - 1];
        }
    }

private:
    using Site = std::tuple<u32, int, std::string, size_t>;

    /// An event moves no data, and its columns would crowd out those that do.
    static bool is_only_timing(const HostStep& step) {
        return step.call.function.starts_with("cudaEvent") && step.error.empty();
    }

    [[nodiscard]] bool is_housekeeping(size_t index) const {
        return trace_.steps[index].call.kind == Kind::allocate || trace_.steps[index].call.kind == Kind::release;
    }

    [[nodiscard]] Site site_of(size_t index) const {
        const HostCall& call = trace_.steps[index].call;
        return {call.file, call.line, call.function, is_housekeeping(index) ? 0 : call.text_hash};
    }

    void place(size_t index) {
        const HostCall& call = trace_.steps[index].call;
        std::vector<FoldedCalls::Call>& calls = folded_.calls;
        const auto [entry, fresh] = open_.try_emplace(site_of(index), static_cast<u32>(calls.size()));
        if (fresh) {
            const HostCall* before = calls.empty() ? nullptr : &trace_.steps[calls.back().steps.back()].call;
            const bool joins = before != nullptr && calls.back().steps.back() + 1 == index &&
                               before->function == call.function && before->file == call.file &&
                               before->line < call.line && is_housekeeping(index);
            if (joins) --entry->second;
            if (!joins) calls.emplace_back();
            calls.back().last_line = call.line;
        }
        if (!round_.empty() && entry->second < folded_.call_of[round_.back()]) round_.clear();
        round_.push_back(index);
        calls[entry->second].steps.push_back(index);
        folded_.call_of[index] = entry->second;
    }

    /// Calls that went back to earlier columns, and never came to the last, were no round of a loop. A helper function
    /// that copies each kernel's results makes such calls. They get columns of their own, after all that came before.
    void move_unfinished_round() {
        if (round_.empty() || folded_.call_of[round_.back()] + 1 == folded_.calls.size()) return;
        const std::vector<size_t> round = std::exchange(round_, {});
        for (const size_t index : round) folded_.calls[folded_.call_of[index]].steps.pop_back();
        open_.clear();
        for (const size_t index : round) place(index);
    }

    const ProgramTrace& trace_;
    FoldedCalls& folded_;
    std::set<Site> seen_;
    std::map<Site, u32> open_;   ///< The column that each site's next call goes into.
    std::vector<size_t> round_;  ///< The steps since a call last went back to an earlier column.
};

void follow_results(const ProgramTrace& trace, FoldedCalls& folded) {
    std::map<u32, u32> launch_numbers;
    std::vector<u32> in_array(trace.arrays.size());
    for (size_t index = 0; index < trace.steps.size(); ++index) {
        const HostStep& step = trace.steps[index];
        u32 producer = 0;
        if (step.call.computes()) {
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
    StepFolder(trace, *this).run();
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
        const std::string usual = format_value(type, bits);
        const std::string rounded = is_float(type) ? fmt::format("{:.4g}", to_double(type, bits)) : usual;
        return rounded.size() < usual.size() ? rounded : usual;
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
