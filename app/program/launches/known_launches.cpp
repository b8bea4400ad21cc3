#include "program/launches/known_launches.h"

#include "platform/process.h"

namespace warplens {
namespace {

bool are_equal(const SharedBytes& one, const SharedBytes& other) {
    return one == other ||
           (one && other && one->size() == other->size() && std::memcmp(one->data(), other->data(), one->size()) == 0);
}

bool hold_the_same(const Allocation& one, const Allocation& other) {
    return are_equal(one.set_bytes, other.set_bytes) && are_equal(one.contents, other.contents);
}

/// Whether it holds what could be a pointer into one of the others, or close to it.
bool points_into(const Allocation& array, const std::vector<Allocation>& others) {
    constexpr u64 margin = u64{1} << 20;
    const auto is_pointer = [&](u64 word) {
        return word - DeviceMemory::first_address < DeviceMemory::last_address &&
               std::ranges::any_of(
                   others,
                   [&](const Allocation& it) { return word + margin - it.address <= it.shape.bytes() + 2 * margin; });
    };
    return array.contents && std::ranges::any_of(array.contents->as<u64>(), is_pointer);
}

}  // namespace

KnownLaunches::Key KnownLaunches::key_of(const ProgramKernel& kernel, const LaunchConfig& config,
                                         const std::vector<SharedBytes>& arguments,
                                         std::vector<AllocationId>& arrays) const {
    std::vector<u64> words{config.grid.x,  config.grid.y,  config.grid.z,      config.block.x,
                           config.block.y, config.block.z, config.shared_bytes};
    for (const SharedBytes& argument : arguments) {
        for (u64 at = 0; at < argument->size(); at += sizeof(u64)) {
            u64 word = 0;
            std::memcpy(&word, argument->data() + at, std::min<u64>(sizeof word, argument->size() - at));
            const std::optional<AllocationId> id = memory_.near(word);
            if (id && std::ranges::count(arrays, *id) == 0) arrays.push_back(*id);
            words.push_back(id ? std::ranges::find(arrays, *id) - arrays.begin() + 1 : 0);
            words.push_back(id ? word - memory_[*id].address : word);
        }
    }
    return {&kernel, std::move(words)};
}

bool KnownLaunches::knows_arguments(const ProgramKernel& kernel, const LaunchConfig& config,
                                    const std::vector<SharedBytes>& arguments) const {
    std::vector<AllocationId> arrays;
    return known_.contains(key_of(kernel, config, arguments, arrays));
}

void KnownLaunches::remember(const ProgramKernel& kernel, const LaunchOutcome& outcome) {
    constexpr u64 worth_keeping = u64{1} << 20;
    constexpr size_t most_known = 1024;
    const u64 most_bytes = std::min<u64>(platform::memory_bytes() / 8, u64{4} << 30);

    std::vector<AllocationId> arrays;
    Key key = key_of(kernel, outcome.config, outcome.inputs->arguments, arrays);
    if (const auto old = known_.extract(key)) bytes_ -= old.mapped().bytes;
    const bool changes_values = std::ranges::any_of(outcome.footprints, &Footprint::changes_values);
    if (changes_values && (!outcome.is_plain || outcome.accessed_bytes < worth_keeping)) return;
    // A simulation that passes its step's number never repeats a launch. So after a kernel's first few, one is kept
    // only when its arguments come a second time.
    constexpr size_t kept_on_trust = 4;
    if (changes_values) {
        std::set<size_t>& seen = seen_[&kernel];
        const std::string_view words(reinterpret_cast<const char*>(key.second.data()), key.second.size() * sizeof(u64));
        if (seen.insert(std::hash<std::string_view>()(words)).second && seen.size() > kept_on_trust) return;
    }

    Known known{outcome};
    for (const SharedFootprint& footprint : outcome.footprints) {
        known.results.push_back(memory_[footprint->allocation]);
        if (footprint->changes_values) known.bytes += known.results.back().shape.bytes();
    }
    for (const Allocation& array : outcome.inputs->allocations) known.bytes += array.shape.bytes();
    // A loop that does not fit keeps its first launches. Only those of other kernels make room.
    const auto is_full = [&] {
        return known_.size() == most_known || (!known_.empty() && bytes_ + known.bytes > most_bytes);
    };
    for (auto other = known_.begin(); other != known_.end() && is_full();) {
        const bool stays = other->first.first == &kernel;
        if (!stays) bytes_ -= other->second.bytes;
        other = stays ? std::next(other) : known_.erase(other);
    }
    if (is_full() || (changes_values && known.bytes > most_bytes)) return;
    bytes_ += known.bytes;
    known_.emplace(std::move(key), std::move(known));
}

bool KnownLaunches::may_move(const ProgramKernel& kernel, const Known& known, const std::vector<AllocationId>& from,
                             const std::vector<AllocationId>& to) const {
    const std::vector<Allocation>& given = known.outcome.inputs->allocations;
    // A pointer in memory, read or written, would still lead to the old array.
    const auto has_pointer = [&](const Allocation& array) { return points_into(array, given); };
    if (!known.outcome.is_plain || !known.outcome.output.empty() || std::ranges::any_of(known.results, has_pointer) ||
        std::ranges::any_of(given, has_pointer))
        return false;
    // It may compare two pointers, or take one from another.
    const bool subtracts = std::ranges::any_of(kernel.code->flat.code, [](const ptx::Instruction& it) {
        return it.opcode == "sub" && (it.has("s64") || it.has("u64"));
    });
    for (size_t one = 0; one < from.size(); ++one) {
        for (size_t other = 0; other < one; ++other) {
            const auto gap = [&](const auto& ids) { return memory_[ids[one]].address - memory_[ids[other]].address; };
            if (subtracts ? gap(from) != gap(to) : (from[one] < from[other]) != (to[one] < to[other])) return false;
        }
    }
    return true;
}

std::optional<LaunchOutcome> KnownLaunches::repeat(const ProgramKernel& kernel, const LaunchSpec& spec) {
    const RecordedLaunch& now = *spec.recorded;
    std::vector<AllocationId> new_arrays;
    const auto found = known_.find(key_of(kernel, spec.launch, now.arguments, new_arrays));
    if (found == known_.end()) return std::nullopt;
    const Known& known = found->second;
    const RecordedLaunch& then = *known.outcome.inputs;
    std::vector<AllocationId> old_arrays;
    std::ignore = key_of(kernel, spec.launch, then.arguments, old_arrays);
    const auto successor_of = [&](AllocationId id) {
        const auto place = std::ranges::find(old_arrays, id);
        return place == old_arrays.end() ? id : new_arrays[place - old_arrays.begin()];
    };

    // Even an array that it only writes must hold the same, since a store may take only a part of an element.
    const auto is_as_it_was = [&](const Allocation& old) {
        const Allocation& current = memory_[successor_of(memory_.near(old.address).value())];
        return std::ranges::count(now.allocations, current.address, &Allocation::address) == 1 &&
               old.shape == current.shape && old.is_freed == current.is_freed && hold_the_same(old, current);
    };
    if (then.allocations.size() != now.allocations.size() || !std::ranges::all_of(then.allocations, is_as_it_was) ||
        (old_arrays != new_arrays && !may_move(kernel, known, old_arrays, new_arrays)))
        return std::nullopt;

    LaunchOutcome outcome = known.outcome;
    outcome.inputs = spec.recorded;
    for (size_t index = 0; index < outcome.footprints.size(); ++index) {
        SharedFootprint& footprint = outcome.footprints[index];
        if (const AllocationId id = successor_of(footprint->allocation); id != footprint->allocation) {
            Footprint moved = *footprint;
            moved.allocation = id;
            footprint = std::make_shared<Footprint>(std::move(moved));
        }
        if (!footprint->changes_values) continue;
        Allocation& array = memory_[footprint->allocation];
        const Allocation& result = known.results[index];
        std::tie(array.contents, array.set_bytes, array.unset_bytes) =
            std::tie(result.contents, result.set_bytes, result.unset_bytes);
    }
    return outcome;
}

}  // namespace warplens
