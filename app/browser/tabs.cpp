#include "browser/tabs.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/text.h"

namespace warplens::browser {
namespace {

using Json = nlohmann::json;

constexpr size_t most_waiting_events = 4096;

std::string text_of(const Json& message) {
    return message.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string sentence_of(const Message& cause) {
    return capitalised(cause) + ".";
}

std::string notice_of(const Message& cause) {
    return text_of({{"type", "notice"}, {"text", sentence_of(cause)}});
}

std::string farewell() {
    return text_of(
        {{"type", "replaced"},
         {"text", tr("warplens is now open in another tab. Reload this page to bring it back here.").str()}});
}

/// With the page's own sentences, which it needs when it cannot ask.
std::string state_message(const WindowState& state) {
    const Message lost =
        tr("The link to warplens is down. If ssh has dropped, connect again with the same -L: this tab "
           "then carries on. If warplens was started anew, open the new address.");
    return text_of({{"type", "state"},
                    {"cursor", state.cursor},
                    {"full_screen", state.is_full_screen},
                    {"caret", state.caret ? Json(*state.caret) : Json()},
                    {"longest_message", longest_message},
                    {"most_bytes", most_dropped_bytes},
                    {"most_files", most_dropped_files},
                    {"lost", lost.str()},
                    {"click_to_copy", tr("Click here to copy the text.").str()},
                    {"large_drop", sentence_of(drop_too_large())},
                    {"large_paste", tr("That is too much text to paste. Drop it as a file.").str()}});
}

}  // namespace

Tabs::Tabs(u16 port, std::filesystem::path drops, std::function<void()> wake)
    : drops_(std::move(drops)),
      wake_(std::move(wake)),
      state_(state_message({})),
      server_(port, {.link = [this](Link& link, const Server::Query& query) { serve(link, query); },
                     .saved_file = [this](const std::string& number) { return saved_file(number); }}) {}

void Tabs::serve(Link& link, const Server::Query& query) {
    Sender sender(link);
    InputReader reader(drops_);
    if (!admit(sender, query)) sender.post_last(farewell());
    while (const std::optional<Link::Received> message = link.receive()) {
        try {
            std::optional<Input> input = reader.read(message->bytes, message->is_binary);
            // The tab connects again, and repeats in order what has not been confirmed.
            if (input && !add_input(sender, std::move(*input))) break;
            sender.note_drawn(reader.take_drawn());
        } catch (const std::exception& error) {
            sender.post(notice_of(message_of(error)));
        }
    }
    add_input(sender, {.kind = Input::Kind::leave});
    const std::scoped_lock lock(mutex_);
    if (sender_ != &sender) return;
    sender_ = nullptr;
    left_at_ = Clock::now();
}

bool Tabs::admit(Sender& sender, const Server::Query& query) {
    const std::string tab = query.contains("tab") ? query.at("tab") : "";
    {
        const std::scoped_lock lock(mutex_);
        if (query.contains("again") && tab != tab_) return false;
        if (sender_ != nullptr) sender_->post_last(farewell());
        sender_ = &sender;
        if (std::exchange(tab_, tab) != tab || !query.contains("again")) heard_ = 0;
        sender.post(state_);
        if (frame_) sender.show(frame_);
    }
    // The tab before may have gone with a button down.
    add_input(sender, {.kind = Input::Kind::leave});
    return true;
}

bool Tabs::add_input(const Sender& from, Input input) {
    using Kind = Input::Kind;
    const std::scoped_lock lock(mutex_);
    if (sender_ != &from) return true;
    if (input_.size() >= most_waiting_events && input.kind != Kind::leave) return false;
    if (input.number > 0) {
        sender_->post(text_of({{"type", "heard"}, {"number", input.number}}));
        if (input.number <= heard_) return true;
        heard_ = input.number;
    }
    // Of several of these in a row, only the last matters.
    const bool replaces = input.kind == Kind::move || input.kind == Kind::size || input.kind == Kind::leave;
    if (replaces && !input_.empty() && input_.back().kind == input.kind) input_.pop_back();
    input_.push_back(std::move(input));
    wake_();
    return true;
}

double Tabs::seconds_alone() const {
    const std::scoped_lock lock(mutex_);
    return sender_ != nullptr ? 0 : seconds_since(left_at_);
}

std::vector<Input> Tabs::take_input() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(input_, {});
}

void Tabs::show(Image frame, const WindowState& state) {
    const std::string message = state_message(state);
    const std::scoped_lock lock(mutex_);
    frame_ = std::make_shared<const Image>(std::move(frame));
    if (std::exchange(state_, message) != message && sender_ != nullptr) sender_->post(message);
    if (sender_ != nullptr) sender_->show(frame_);
}

bool Tabs::is_delivering() const {
    const std::scoped_lock lock(mutex_);
    return sender_ != nullptr && sender_->is_delivering();
}

void Tabs::post(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (sender_ != nullptr) sender_->post(message);
}

void Tabs::copy(const std::string& text) {
    post(text_of({{"type", "copy"}, {"text", text}}));
}

void Tabs::tell(const Message& cause) {
    post(notice_of(cause));
}

void Tabs::offer_download(const std::filesystem::path& file) {
    std::unique_lock lock(mutex_);
    const std::string number = std::to_string(saved_.size());
    saved_[number] = file;
    lock.unlock();
    post(text_of({{"type", "download"}, {"file", number}, {"name", file.filename().string()}}));
}

std::optional<std::string> Tabs::saved_file(const std::string& number) const {
    std::unique_lock lock(mutex_);
    if (!saved_.contains(number)) return std::nullopt;
    const std::filesystem::path file = saved_.at(number);
    lock.unlock();
    return read_file(file);
}

}  // namespace warplens::browser
