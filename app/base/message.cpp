#include "base/message.h"

#include <fmt/args.h>

#include <atomic>

namespace warplens {
namespace {

std::atomic<const Catalogue*> current_catalogue = nullptr;

}  // namespace

std::string Message::str() const {
    if (words_) return (*words_)();
    const Catalogue* catalogue = is_phrase_ ? current_catalogue.load() : nullptr;
    if (catalogue == nullptr) return text_;
    const auto entry = catalogue->find(text_);
    return entry == catalogue->end() ? text_ : entry->second;
}

Message Message::from(std::function<std::string()> words) {
    Message message;
    message.words_ = std::make_shared<const std::function<std::string()>>(std::move(words));
    return message;
}

Message Message::followed_by(const Message& more) const {
    return from([start = *this, more] { return start.str() + more.str(); });
}

Message filled_in(Message pattern, std::vector<MessageValue> values) {
    return Message::from([pattern = std::move(pattern), values = std::move(values)] {
        fmt::dynamic_format_arg_store<fmt::format_context> arguments;
        for (const MessageValue& value : values)
            std::visit([&](const auto& held) { arguments.push_back(held); }, value);
        return fmt::vformat(pattern.str(), arguments);
    });
}

Message translated(std::string_view english) {
    Message message(english);
    message.is_phrase_ = true;
    return message;
}

void use_catalogue(const Catalogue* catalogue) {
    current_catalogue = catalogue;
}

}  // namespace warplens
