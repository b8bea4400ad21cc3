#include "program/memory/program_memory.h"

namespace warplens {
namespace {

/// As a float, or as half of a double, it is next to zero. So a host that adds to such memory gets what it would on a
/// GPU.
constexpr u32 unset_mark = 0x800BADBD;

}  // namespace

AllocationId ProgramMemory::allocate(Allocation allocation, AllocationRecord record) {
    if (!record.is_variable) {
        if (living_names_.contains(allocation.name))
            allocation.name += fmt::format("#{}", ++namesakes_[allocation.name] + 1);
        living_names_.insert(allocation.name);
        used_bytes_ += record.bytes;
    }
    const AllocationId id = device_.allocate(std::move(allocation));
    records_.push_back(std::move(record));
    if (!records_.back().is_variable) living_.insert(id);
    if (records_.back().is_registered()) registered_[records_.back().host_address] = id;
    return id;
}

std::optional<AllocationId> ProgramMemory::registered_at(u64 host_address) const {
    const auto after = registered_.upper_bound(host_address);
    if (after == registered_.begin()) return std::nullopt;
    const auto [start, id] = *std::prev(after);
    return host_address - start < records_[id].bytes ? std::optional(id) : std::nullopt;
}

u64 ProgramMemory::device_address(u64 host_address) const {
    const std::optional<AllocationId> id = registered_at(host_address);
    return id ? device_[*id].address + (host_address - records_[*id].host_address) : host_address;
}

void ProgramMemory::mark_unset(AllocationId id) {
    constexpr u64 most_marked_bytes = u64{256} << 20;  // Marks take real memory, which a program may never touch.
    AllocationRecord& record = records_[id];
    record.holds_marks = record.bytes <= most_marked_bytes && host_.fill(device_[id].address, record.bytes, unset_mark);
}

bool ProgramMemory::store_unmarked(AllocationId id, Bytes& values) {
    // Among this many random words, a lone one may look like a mark by chance.
    constexpr u64 many_words = u64{1} << 16;
    const std::span<u32> words = values.as<u32>();
    Runs unset;
    for (auto first = std::ranges::find(words, unset_mark); first != words.end();) {
        const auto end = std::find_if(first, words.end(), [](u32 word) { return word != unset_mark; });
        if (end - first > 1 || words.size() < many_words || first == words.begin() || end == words.end())
            unset.emplace_back((first - words.begin()) * sizeof(u32), (end - words.begin()) * sizeof(u32));
        first = std::find(end, words.end(), unset_mark);
    }
    if (unset.empty()) return false;
    records_[id].unmarked_in = calls_;
    if (bytes_in(unset) == values.size()) return host_.fill(device_[id].address, values.size(), 0);

    Bytes set(values.size());
    std::ranges::fill(set.as<u8>(), 1);
    for (const auto& [first, end] : unset) {
        std::memset(values.data() + first, 0, end - first);
        std::memset(set.data() + first, 0, end - first);
    }
    device_[id].store(std::move(values), std::move(set));
    give_to_host(id);
    return true;
}

void ProgramMemory::give_to_host(AllocationId id, const Runs& runs) {
    for (const auto& [first, end] : runs)
        host_.write(on_host(id) + first, device_[id].contents->as<u8>().subspan(first, end - first), {});
}

void ProgramMemory::share(AllocationId id, MemoryKind kind) {
    Allocation& allocation = device_[id];
    records_[id].kind = kind;
    host_.map(allocation.address, records_[id].bytes);
    if (allocation.contents) give_to_host(id);
}

void ProgramMemory::give_to_host(AllocationId id) {
    const Allocation& allocation = device_[id];
    const Bytes zeros(allocation.contents ? 0 : records_[id].bytes);
    const Bytes& values = allocation.contents ? *allocation.contents : zeros;
    host_.write(allocation.address, values.as<u8>(), allocation.set_in(0, values.size()));
}

void ProgramMemory::release(AllocationId id, SourceLine line) {
    AllocationRecord& record = records_[id];
    watch(id, {});
    if (record.is_shared() && registered_.erase(record.host_address) == 0)
        host_.unmap(device_[id].address, record.bytes);
    record.freed_at = line;
    used_bytes_ -= record.bytes;
    living_.erase(id);
    protected_.erase(id);
    living_names_.erase(device_[id].name);
    device_.release(id);
}

u32 ProgramMemory::array_of(AllocationId id) {
    AllocationRecord& record = records_[id];
    if (!record.array) {
        // What a loop allocates and frees again and again is one array in the picture.
        const auto [entry, fresh] =
            arrays_.try_emplace({record.allocated_at, device_[id].name}, static_cast<u32>(trace_.arrays.size()));
        if (fresh) trace_.arrays.push_back({device_[id].name, record.kind});
        record.array = entry->second;
    }
    return *record.array;
}

void ProgramMemory::take_from_host(AllocationId id) {
    AllocationRecord& record = records_[id];
    Allocation& allocation = device_[id];
    if (!record.is_shared() || record.protection != Protection::open || allocation.is_freed || record.is_host_behind ||
        record.unmarked_in == calls_)
        return;
    Bytes values(record.bytes);
    host_.read(on_host(id), values.as<u8>());
    if (std::exchange(record.holds_marks, false) && store_unmarked(id, values)) return;
    if (const std::vector<u8> set = host_.set_in(allocation.address, record.bytes); !set.empty())
        return allocation.store(std::move(values), Bytes(std::span(set)));
    // Contents that stay the very same let a repeated launch be recognised.
    if (!allocation.contents || !std::ranges::equal(values.as<u8>(), allocation.contents->as<u8>()))
        allocation.contents = std::make_shared<Bytes>(std::move(values));
    allocation.set_bytes = nullptr;
}

void ProgramMemory::protect(AllocationId id, Protection protection) {
    AllocationRecord& record = records_[id];
    const Allocation& allocation = device_[id];
    if (!record.is_shared() || allocation.is_freed) return;
    watch(id, {});
    const auto set = [&](Protection wanted) {
        if (std::exchange(record.protection, wanted) != wanted) host_.protect(allocation.address, record.bytes, wanted);
    };
    if (protection != Protection::closed && std::exchange(record.is_host_behind, false)) {
        set(Protection::open);
        give_to_host(id);
    }
    set(protection);
    if (protection == Protection::open) {
        protected_.erase(id);
    } else {
        protected_.insert(id);
    }
}

void ProgramMemory::watch(AllocationId id, const Runs& runs) {
    if (watched_.erase(id) > 0) host_.watch(on_host(id), records_[id].bytes, false);
    for (const auto& [first, end] : runs) host_.watch(on_host(id) + first, end - first, true);
    if (!runs.empty()) watched_.insert(id);
}

std::set<AllocationId> ProgramMemory::reachable_from(const std::vector<u64>& pointers) {
    std::set<AllocationId> found;
    std::vector<AllocationId> todo;
    for (const u64 pointer : pointers) {
        if (const auto id = near(pointer); id && found.insert(*id).second) todo.push_back(*id);
    }
    while (!todo.empty()) {
        const AllocationId holder = todo.back();
        todo.pop_back();
        take_from_host(holder);
        if (!device_[holder].contents) continue;
        for (const u64 word : device_[holder].contents->as<u64>()) {
            if (word - DeviceMemory::first_address >= DeviceMemory::last_address - DeviceMemory::first_address)
                continue;
            // Two ints can look like an address by chance, but seldom like one that is inside an array.
            const std::optional<AllocationId> id = near(word);
            if (id && word - device_[*id].address <= records_[*id].bytes && found.insert(*id).second)
                todo.push_back(*id);
        }
    }
    return found;
}

ValueSample sample_of(std::span<const u8> values, std::span<const u8> set) {
    ValueSample sample{.bytes = values.size()};
    const size_t head = std::min(values.size(), sample.first.size());
    const size_t tail = std::min(values.size(), sample.last.size());
    std::ranges::copy(values.first(head), sample.first.begin());
    std::ranges::copy(values.last(tail), sample.last.end() - tail);
    if (set.empty()) return sample;
    for (size_t at = 0; at < head; ++at) sample.unset |= u64{set[at] == 0} << at;
    for (size_t back = 1; back <= tail; ++back)
        sample.unset |= u64{set[set.size() - back] == 0} << (sample.first.size() + sample.last.size() - back);
    return sample;
}

ValueSample sample_of(const Allocation& allocation, u64 offset, u64 bytes) {
    if (!allocation.contents) return {.unset = ~u64{0}, .bytes = bytes};
    const auto part = [&](const SharedBytes& whole) {
        return whole ? whole->as<u8>().subspan(offset, bytes) : std::span<const u8>();
    };
    ValueSample sample = sample_of(part(allocation.contents), part(allocation.set_bytes));
    sample.offset = offset;
    return sample;
}

bool ProgramMemory::has_variable(const std::string& name) const {
    for (AllocationId id = 0; id < records_.size(); ++id) {
        if (records_[id].is_variable && device_[id].name == name) return true;
    }
    return false;
}

}  // namespace warplens
