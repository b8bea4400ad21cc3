#pragma once

#include <filesystem>
#include <optional>
#include <utility>
#include <vector>

#include "base/errors.h"

/// What a tab sends. assets/pages/tab.js is the other end.
namespace warplens::browser {

constexpr size_t longest_message = 1 << 20;
constexpr u64 most_dropped_bytes = u64{128} << 20;
constexpr size_t most_dropped_files = 1000;
constexpr float least_side = 64;
constexpr float most_side = 8192;

struct Modifiers {
    bool control = false;  ///< Or a Mac's Command.
    bool shift = false;
    bool alt = false;
};

/// One event for the window.
struct Input {
    enum class Kind : u8 { size, move, buttons, wheel, leave, key, text, paste, drop };

    Kind kind = Kind::key;
    /// A tab counts the events that must not be lost, and sends them again until they are heard. 0 for the others.
    u64 number = 0;
    Modifiers modifiers;
    float x = 0;  ///< A size or a place in the screen's pixels, or notches of the wheel.
    float y = 0;
    float density = 1;
    int buttons = 0;   ///< A bit each for left, right and middle.
    std::string code;  ///< A key's place, as "KeyQ".
    std::string key;   ///< Its meaning, as "a" or "Enter".
    bool is_repeat = false;
    /// Of a key: it copies or cuts. Of a paste: the text of such a key may not have reached the tab's clipboard yet.
    bool is_copying = false;
    std::string text;
    std::vector<std::filesystem::path> files;
};

/// Reads one tab's messages, and trusts none of them. An event is a JSON object. A dropped file is an object with its
/// name, and then its bytes in binary messages.
class InputReader {
public:
    /// Each drop gets a folder under `drops`, named after its contents. So a file that is dropped again finds its
    /// draft.
    explicit InputReader(std::filesystem::path drops) : drops_(std::move(drops)) {}

    /// Absent for a message that is no event by itself. Throws InputError, and then forgets any drop that is under way.
    std::optional<Input> read(const std::string& message, bool is_binary);
    /// How many patches the tab has drawn since this was last asked.
    size_t take_drawn() { return std::exchange(drawn_, 0); }

private:
    struct File {
        std::filesystem::path name;
        std::string bytes;
    };

    std::optional<Input> read_object(const std::string& message);
    void begin_file(const std::string& name);
    void add_bytes(const std::string& bytes);
    std::vector<std::filesystem::path> store_files();

    std::filesystem::path drops_;
    std::vector<File> files_;
    u64 bytes_ = 0;
    size_t drawn_ = 0;
};

Message drop_too_large();

}  // namespace warplens::browser
