#include "course/lesson.h"

namespace warplens {
namespace {

template <class Item>
size_t index_of(const std::vector<Item>& items, const std::string& id, std::string_view kind) {
    std::vector<std::string> ids;
    for (const Item& item : items) {
        if (item.id == id) return ids.size();
        ids.push_back(item.id);
    }
    throw InputError(tr("there is no {} '{}'. {}", kind, id,
                        ids.empty() ? tr("This one has none") : tr("Choose among {}", listed(ids))));
}

}  // namespace

const LessonNumber* Lesson::number_named(std::string_view name) const {
    const auto found = std::ranges::find(numbers, name, &LessonNumber::name);
    return found == numbers.end() ? nullptr : &*found;
}

const LessonBuffer* Lesson::picture_buffer() const {
    const auto found =
        std::ranges::find_if(buffers, [](const LessonBuffer& it) { return it.spec.fill == Fill::picture; });
    return found == buffers.end() ? nullptr : &*found;
}

size_t Lesson::variant_named(const std::string& name) const {
    return index_of(variants, name, "variant");
}

const LessonStep& Lesson::step_named(const std::string& name) const {
    return steps[index_of(steps, name, "preset")];
}

i64 parse_number(const LessonNumber& number, std::string_view text) {
    const i64 value = sign_extend(parse_value(Scalar::i32, text), sizeof(i32));
    if (value < number.lowest) throw InputError(tr("{} must be at least {}", number.name, number.lowest));
    return value;
}

}  // namespace warplens
