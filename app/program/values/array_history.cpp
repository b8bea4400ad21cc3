#include "program/values/array_history.h"

#include <ranges>

#include "base/text.h"

namespace warplens {
namespace {

Allocation as_drawn(Allocation array) {
    if (array.as_picture.bytes() == array.shape.bytes() && array.shape.type == Scalar::u8)
        array.shape = array.as_picture;
    return array;
}

const KeptArray* kept_at(const ProgramTrace& trace, size_t step, u32 array) {
    const std::optional<u32> launch = trace.steps[step].launch;
    if (!launch) return nullptr;
    const std::vector<KeptArray>& arrays = trace.launches[*launch].arrays;
    const auto found = std::ranges::find(arrays, array, &KeptArray::array);
    return found == arrays.end() ? nullptr : &*found;
}

bool uses(const HostStep& step, u32 array, ArrayUse::Kind kind) {
    return std::ranges::any_of(step.uses, [&](const ArrayUse& it) { return it.array == array && it.kind == kind; });
}

std::optional<ArraySnapshot> on_device(const ProgramTrace& trace, u32 array, size_t done) {
    const std::string& name = trace.arrays[array].name;
    const auto number_at = [&](size_t step) { return grouped(trace.steps[step].launch.value_or(0) + 1); };
    std::optional<ArraySnapshot> earlier;
    bool is_stale = false;
    for (size_t step = done; step-- > 0 && !earlier;) {
        if (const KeptArray* kept = kept_at(trace, step, array))
            earlier = {as_drawn(kept->after), tr("{} after launch {}", name, number_at(step))};
        is_stale |= !trace.steps[step].launch && uses(trace.steps[step], array, ArrayUse::Kind::write);
    }
    for (size_t step = done; step < trace.steps.size() && (is_stale || !earlier); ++step) {
        const KeptArray* kept = kept_at(trace, step, array);
        if (kept == nullptr) continue;
        const std::vector<Allocation>& inputs =
            trace.launches[trace.steps[step].launch.value_or(0)].recorded->allocations;
        const auto before = std::ranges::find(inputs, kept->after.address, &Allocation::address);
        if (before != inputs.end())
            return ArraySnapshot{as_drawn(*before), tr("{} before launch {}", name, number_at(step))};
    }
    return earlier;
}

Message writer_at(const ProgramTrace& trace, const DeviceWrite& write) {
    const HostStep& step = trace.steps[write.step];
    const Message line = trace.name_of({step.call.file, step.call.line});
    const Message writer = step.launch
                               ? tr("launch {}, of {}, on {}", grouped(*step.launch + 1), step.call.function, line)
                               : tr("{} on {}", step.call.function, line);
    return write.is_managed ? tr("{}, unless the host has written it since", writer) : writer;
}

}  // namespace

RecordedLaunch launch_to_draw(const ProgramTrace& trace, u32 launch) {
    RecordedLaunch recorded = *trace.launches.at(launch).recorded;
    const auto step =
        static_cast<size_t>(std::ranges::find(trace.steps, launch, &HostStep::launch) - trace.steps.begin());
    const auto is_on_device = [&](const ArrayUse& use) {
        return use.kind == ArrayUse::Kind::read && trace.arrays[use.array].memory >= MemoryKind::device;
    };
    for (Allocation& array : recorded.allocations) {
        array = as_drawn(array);
        Runs open{{0, array.shape.bytes()}};
        for (const DeviceWrite& write : std::views::reverse(trace.writes)) {
            if (write.step >= step || write.address != array.address) continue;
            const Runs written = write.written();
            if (!first_shared(open, written)) continue;
            Runs rest = without(open, written);
            const HostStep& writer = trace.steps[write.step];
            if (writer.call.computes() || std::ranges::any_of(writer.uses, is_on_device))
                recorded.earlier_writes.push_back({array.address, without(open, rest), writer_at(trace, write)});
            open = std::move(rest);
            if (open.empty()) break;
        }
    }
    return recorded;
}

std::optional<ArraySnapshot> array_after(const ProgramTrace& trace, u32 array, size_t done) {
    if (std::optional<ArraySnapshot> own = on_device(trace, array, done)) return own;
    for (size_t step = done; step-- > 0;) {
        const HostStep& copy = trace.steps[step];
        if (copy.call.kind != HostCall::Kind::copy || copy.uses.size() != 2 ||
            std::ranges::count(copy.uses, array, &ArrayUse::array) != 1)
            continue;
        const u32 other = copy.uses[copy.uses[0].array == array ? 1 : 0].array;
        std::optional<ArraySnapshot> copied = on_device(trace, other, step + 1);
        if (copied) copied->title = tr("{} (the same as {})", trace.arrays[array].name, copied->title);
        return copied;
    }
    return std::nullopt;
}

std::optional<u32> latest_picture(const ProgramTrace& trace, size_t done) {
    for (size_t step = done; step-- > 0;) {
        const std::optional<u32> launch = trace.steps[step].launch;
        for (size_t index = 0; launch && index < trace.launches[*launch].arrays.size(); ++index) {
            const KeptArray& kept = trace.launches[*launch].arrays[index];
            if (kept.is_written && (kept.after.shape.columns > 0 || kept.after.as_picture.count > 0)) return kept.array;
        }
    }
    return std::nullopt;
}

}  // namespace warplens
