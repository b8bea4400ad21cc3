#pragma once

#include "browser/input.h"
#include "browser/sender.h"

namespace warplens::browser {

/// What a tab needs besides the pixels.
struct WindowState {
    std::string cursor = "default";  ///< As CSS names it.
    bool is_full_screen = false;
    /// Its x, y and height while a text field is open. Korean is composed there.
    std::optional<std::array<float, 3>> caret;
};

/// The window's side of the server. One tab at a time has the window, and that is the latest to be opened. All state is
/// in the window, so a tab can go at any moment, and the next carries on.
class Tabs {
public:
    /// Dropped files are kept under `drops`. `wake` must make the window's thread call `take_input` soon. Throws as
    /// Server does.
    Tabs(u16 port, std::filesystem::path drops, std::function<void()> wake);

    [[nodiscard]] const Server& server() const { return server_; }
    Server& server() { return server_; }
    /// 0 while there is a tab.
    [[nodiscard]] double seconds_alone() const;

    std::vector<Input> take_input();
    void show(Image frame, const WindowState& state);
    /// As Sender::is_delivering.
    [[nodiscard]] bool is_delivering() const;
    /// Puts it on the clipboard of the tab's machine.
    void copy(const std::string& text);
    void offer_download(const std::filesystem::path& file);
    /// Shows what went wrong.
    void tell(const Message& cause);

private:
    void serve(Link& link, const Server::Query& query);
    /// False for a tab that tries to come back after another has taken over.
    bool admit(Sender& sender, const Server::Query& query);
    /// False when too many events are waiting for the window.
    bool add_input(const Sender& from, Input input);
    void post(const std::string& message);
    [[nodiscard]] std::optional<std::string> saved_file(const std::string& number) const;

    std::filesystem::path drops_;
    std::function<void()> wake_;
    mutable std::mutex mutex_;
    Sender* sender_ = nullptr;  ///< Of the tab that has the window.
    std::string tab_;           ///< The name that the latest tab gave itself.
    u64 heard_ = 0;             ///< The number of its latest event.
    Clock::time_point left_at_ = Clock::now();
    std::vector<Input> input_;
    std::shared_ptr<const Image> frame_;
    std::string state_;
    std::map<std::string, std::filesystem::path> saved_;
    Server server_;  ///< Last, since its threads use the rest.
};

}  // namespace warplens::browser
