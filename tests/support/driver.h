#pragma once

#include <functional>
#include <map>
#include <memory>

#include "launch/launch_spec.h"
#include "support/programs.h"

namespace warplens::testing {

/// A virtual display of the test's own, or the one that $WARPLENS_TEST_DISPLAY names.
class Screen {
public:
    Screen();
    [[nodiscard]] const std::string& name() const { return name_; }
    /// Row by row, as 0xRRGGBB.
    [[nodiscard]] std::vector<u32> pixels(int x, int y, int width, int height) const;
    [[nodiscard]] u32 pixel(int x, int y) const { return pixels(x, y, 1, 1).front(); }

private:
    std::unique_ptr<Process> server_;
    std::string name_;
};

struct Place {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] bool has_middle_of(const Place& other) const;
    bool operator==(const Place&) const = default;
};

struct Text {
    std::string panel;
    std::string text;
    Place place;
    double size = 0;  ///< Its em, in pixels.
    bool cut_off = false;
};

/// The arguments, with the emulator as the back end.
Words emulated(Words arguments);

/// The setting for a test that reads pixels. Without it, Mesa takes every draw call and fills in no pixel, which halves
/// the time of a test that only reads the transcript.
constexpr const char* with_pixels = "LP_NO_RAST=0";

/// Whether the right quarter of a picture has a button's outline between two shares of its height, in the dark theme.
bool has_button(const Image& picture, double top, double bottom);

/// Drives the real program with xdotool, and reads what it shows from its transcript and its pixels.
class Driver {
public:
    /// `settings` are NAME=VALUE additions to the program's environment.
    explicit Driver(Words arguments, const std::string& size = "1920x1080", Words settings = {});

    /// Each waits for the control to appear, and throws if it never does. Shares run from 0 to 1 across the control.
    void point(const std::string& control, double across = 0.5, double down = 0.5);
    void click(const std::string& control, double across = 0.5, double down = 0.5);
    void drag(const std::string& control, double from, double to);
    /// Drags from a point of the control, by so many pixels.
    void pull(const std::string& control, int right, int down, double across = 0.5, double along_height = 0.5);
    /// The same from near its top left, while the program is stopped, so that the whole drag arrives at once.
    void flick(const std::string& control, int right, int down);
    void type_into(const std::string& control, const std::string& text);
    void press(const std::string& key, int times = 1);
    /// Opens a dialog with `keys`, gives it the path, and waits for the notice. Throws if that never comes.
    void save_as(const std::string& keys, const std::string& path, const std::string& notice);
    void paste(const std::string& text);
    /// To a size other than the present one. Waits until the window has drawn it and settled.
    void resize(int width, int height);
    void kill_and_restart();
    void xdotool(Words arguments);

    /// Waits until the panel's texts, joined by spaces, contain `part`.
    bool shows(const std::string& panel, const std::string& part);
    /// Waits until the text in a control is `text`.
    bool reads(const std::string& control, const std::string& text);
    /// Waits until a point of a control has that colour, give or take rounding.
    bool has_colour(const std::string& control, u32 colour, double across = 0.5, double down = 0.15);
    bool settles();
    /// False if it is not so within the time that any of these waits.
    bool eventually(const std::function<bool()>& condition);
    std::string text_of(const std::string& panel);
    std::vector<Text> texts();
    /// A line for each text that is cut off or lies over another.
    std::string blemishes();
    std::map<std::string, Place> controls();
    Process& program() { return *program_; }
    Place place_of(const std::string& control);
    [[nodiscard]] const Screen& screen() const { return screen_; }

private:
    void start();
    /// Runs xdotool, and waits for the window to have drawn the frames that follow any input.
    void act(const Words& arguments);

    Words arguments_;
    Words settings_;
    Screen screen_;
    Scratch scratch_;
    std::unique_ptr<Process> program_;
};

}  // namespace warplens::testing
