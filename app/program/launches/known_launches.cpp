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

    Known known{outcome};
    for (const SharedFootprint& footprint : outcome.footprints) known.results.push_back(memory_[footprint->allocation]);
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

bool KnownLaunches::store(const Footprint& footprint, const Allocation& before, const Allocation& result) {
    Allocation& array = memory_[footprint.allocation];
    if (footprint.written.empty() || hold_the_same(array, result)) return false;
    if (!footprint.read.empty() || bytes_in(footprint.written) == array.shape.bytes() || hold_the_same(array, before)) {
        std::tie(array.contents, array.set_bytes, array.unset_bytes) =
            std::tie(result.contents, result.set_bytes, result.unset_bytes);
        return true;
    }
    for (const auto& [first, end] : footprint.written)
        array.write(first, result.contents->as<u8>().subspan(first, end - first));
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

    const bool has_moved = old_arrays != new_arrays;
    if (then.allocations.size() != now.allocations.size() ||
        (has_moved && (!known.outcome.is_plain || !known.outcome.output.empty())))
        return std::nullopt;
    std::map<AllocationId, const Allocation*> before;
    for (const Allocation& old : then.allocations) {
        const AllocationId id = memory_.near(old.address).value();
        const Allocation& current = memory_[successor_of(id)];
        const auto footprint = std::ranges::find(known.outcome.footprints, id, &Footprint::allocation);
        const bool is_only_written = known.outcome.is_plain && footprint != known.outcome.footprints.end() &&
                                     (*footprint)->read.empty() && (*footprint)->atomic.empty();
        const bool is_given = std::ranges::count(now.allocations, current.address, &Allocation::address) == 1;
        if (!is_given || old.shape != current.shape || old.is_freed != current.is_freed ||
            (!is_only_written && !hold_the_same(old, current)))
            return std::nullopt;
        before[id] = &old;
    }
    // A pointer in memory, read or written, would still lead to the old array.
    const auto has_pointer = [&](const Allocation& array) { return points_into(array, then.allocations); };
    if (has_moved &&
        (std::ranges::any_of(known.results, has_pointer) || std::ranges::any_of(then.allocations, has_pointer)))
        return std::nullopt;

    LaunchOutcome outcome = known.outcome;
    outcome.inputs = spec.recorded;
    for (size_t index = 0; index < outcome.footprints.size(); ++index) {
        const SharedFootprint& old = known.outcome.footprints[index];
        Footprint footprint = *old;
        footprint.allocation = successor_of(old->allocation);
        footprint.changes_values = store(footprint, *before.at(old->allocation), known.results[index]);
        if (footprint != *old) outcome.footprints[index] = std::make_shared<Footprint>(std::move(footprint));
    }
    return outcome;
}

}  // namespace warplens
