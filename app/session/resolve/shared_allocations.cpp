#include "session/resolve/known_values.h"

#include <algorithm>

namespace warplens {
namespace {

/// Of what the pointer points at.
u64 pointee_bytes(const Parameter& pointer) {
    return pointer.value.value_or(Shape{.type = Scalar::u32}).element_bytes();
}

bool share_memory(const host::LaunchSite& site, const Parameter& a, const Parameter& b) {
    const host::Value first = value_passed(site, a);
    const host::Value second = value_passed(site, b);
    if ((first.memory || second.memory) && !first.is_unsure && !second.is_unsure)
        return first.memory == second.memory && first.offset >= 0 && second.offset >= 0;

    // Nothing is certain of them. The same words are still the same pointer, unless they are null or a call.
    const std::string& text = site.argument_texts.at(a.position);
    const bool may_differ = first.number || text == "nullptr" || text == "NULL" || text.find('(') != std::string::npos;
    return a.struct_name.empty() && b.struct_name.empty() && !may_differ && text == site.argument_texts.at(b.position);
}

/// How many bytes into the buffer of `owner` the other pointer points; absent if it needs a buffer of its own.
std::optional<u64> place_in(const host::LaunchSite& site, const Parameter& owner, const BufferSpec* given,
                            const Parameter& pointer) {
    if (!share_memory(site, owner, pointer)) return std::nullopt;
    const host::Value passed = value_passed(site, owner);
    const u64 from = bytes_into(passed, owner);
    const u64 to = bytes_into(value_passed(site, pointer), pointer);
    const double allocated = passed.memory ? passed.memory->bytes.value_or(0) : 0;

    // A buffer whose size must be guessed starts where its owner points.
    if (given == nullptr && allocated < 1) return to >= from ? std::optional(to - from) : std::nullopt;
    if (given == nullptr) return to;

    // One that the learner gave has room for a pointer to elsewhere only if it is laid out like the program's.
    const u64 skipped = given->skip * given->shape.element_bytes();
    if (to == from) return skipped;
    return skipped == from && static_cast<double>(given->shape.bytes()) == allocated ? std::optional(to) : std::nullopt;
}

}  // namespace

Shape element_of(const Parameter& pointer) {
    const Shape pointee = pointer.value.value_or(Shape{.type = Scalar::u32});
    return {.type = pointee.type, .channels = pointee.type == Scalar::u8 ? pointee.channels : 1};
}

u64 bytes_into(const host::Value& value, const Parameter& pointer) {
    const u64 element_bytes = value.memory ? static_cast<u64>(value.memory->element_bytes) : 0;
    return value.offset * (element_bytes > 0 ? element_bytes : pointee_bytes(pointer));
}

host::Value value_passed(const host::LaunchSite& site, const Parameter& parameter) {
    const host::Value& argument = site.arguments.at(parameter.position);
    const size_t dot = parameter.name.find('.');
    return dot == std::string::npos ? argument : argument.member_or_nothing(parameter.name.substr(dot + 1));
}

std::map<std::string, PointerInto> shared_allocations(const host::LaunchSite& site,
                                                      const std::vector<Parameter>& parameters,
                                                      const std::map<std::string, Argument>& given) {
    // The owner is one that was given; else one with the smallest elements, in which any offset can be counted; else
    // the lowest in memory of unknown size; else one that is written, since findings go by its name.
    std::vector<Parameter> pointers;
    for (const Parameter& parameter : parameters) {
        const auto argument = given.find(parameter.name);
        if (parameter.is_pointer && (argument == given.end() || std::holds_alternative<BufferSpec>(argument->second)))
            pointers.push_back(parameter);
    }
    std::ranges::stable_sort(pointers, {}, [&](const Parameter& it) {
        const host::Value value = value_passed(site, it);
        const i64 offset = value.memory && value.memory->bytes >= 1 ? 0 : value.offset;
        return std::tuple(!given.contains(it.name), element_of(it).element_bytes(), offset, !it.may_write);
    });

    std::map<std::string, PointerInto> found;
    for (auto pointer = pointers.begin(); pointer != pointers.end(); ++pointer) {
        for (auto owner = pointers.begin(); owner != pointer && !given.contains(pointer->name); ++owner) {
            const BufferSpec* buffer =
                given.contains(owner->name) ? &std::get<BufferSpec>(given.at(owner->name)) : nullptr;
            if (const auto bytes = place_in(site, *owner, buffer, *pointer); bytes && !found.contains(owner->name))
                found.try_emplace(pointer->name, owner->name, *bytes / element_of(*owner).element_bytes());
        }
    }
    return found;
}

}  // namespace warplens
