#include "support/driver.h"

#include <algorithm>
#include <csignal>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/text.h"
#include "platform/paths.h"
#include "support/clipboard.h"
#include "ui/widgets/theme.h"

// Last, because of its macros.
#include <X11/Xlib.h>
#include <X11/Xutil.h>

namespace warplens::testing {
namespace {

using namespace std::chrono_literals;
using Json = nlohmann::json;

// A sanitizer makes the emulator tens of times slower.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr auto longest_wait = 10min;
#else
constexpr auto longest_wait = 25s;
#endif

Json read_transcript(const std::string& file) {
    // Each frame replaces the file in one step, so a file that is open stays whole however long the reading takes.
    if (std::ifstream stream(file); stream) return Json::parse(stream);
    return {
        {"texts", Json::array()}, {"controls", Json::object()}, {"settled", false}, {"frame", 0}, {"input_frame", 0}};
}

Place to_place(const Json& numbers) {
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

int along(int start, int length, double share) {
    return start + static_cast<int>(length * share);
}

bool overlap(const Place& a, const Place& b) {
    // A line's box is taller than its letters.
    const int slack = std::min(a.height, b.height) / 3;
    return a.x + 1 < b.x + b.width && b.x + 1 < a.x + a.width && a.y + slack < b.y + b.height &&
           b.y + slack < a.y + a.height;
}

}  // namespace

bool Place::has_middle_of(const Place& other) const {
    const int across = along(other.x, other.width, 0.5) - x;
    const int down = along(other.y, other.height, 0.5) - y;
    return across >= 0 && across < width && down >= 0 && down < height;
}

Words emulated(Words arguments) {
    arguments.insert(arguments.end(), {"--backend", "emulator"});
    return arguments;
}

Screen::Screen() : name_(platform::environment("WARPLENS_TEST_DISPLAY").value_or("")) {
    if (!name_.empty()) return;
    server_ = std::make_unique<Process>(
        Words{"Xvfb", "-displayfd", "1", "-screen", "0", "1920x1080x24", "-nolisten", "tcp", "-noreset"});
    while (!server_->out().ends_with('\n')) {
        if (!server_->is_running()) throw SystemError("Xvfb does not start: " + server_->err());
        std::this_thread::sleep_for(10ms);
    }
    name_ = ":" + std::string(trimmed(server_->out()));
}

std::vector<u32> Screen::pixels(int x, int y, int width, int height) const {
    Display* display = XOpenDisplay(name_.c_str());
    if (display == nullptr) throw SystemError("cannot open the display " + name_);
    XImage* image = XGetImage(display, XDefaultRootWindow(display), x, y, width, height, AllPlanes, ZPixmap);
    std::vector<u32> colours;
    for (int row = 0; row < height; ++row) {
        for (int column = 0; column < width; ++column)
            colours.push_back(static_cast<u32>(XGetPixel(image, column, row) & 0xFFFFFF));
    }
    XDestroyImage(image);
    XCloseDisplay(display);
    return colours;
}

Driver::Driver(Words arguments, const std::string& size, Words settings)
    : arguments_(std::move(arguments)), settings_(std::move(settings)) {
    settings_.insert(settings_.begin(),
                     {"DISPLAY=" + screen_.name(), "LP_NO_RAST=1", "XDG_STATE_HOME=" + scratch_ / "state",
                      "XDG_CONFIG_HOME=" + scratch_ / "config"});
    arguments_.insert(arguments_.end(), {"--size", size, "--transcript", scratch_ / "transcript.json"});
    start();
}

void Driver::kill_and_restart() {
    program_->signal(SIGKILL);
    program_->wait();
    std::filesystem::remove(scratch_ / "transcript.json");
    start();
}

void Driver::paste(const std::string& text) {
    offer_clipboard(screen_.name(), text, [&] { xdotool({"key", "ctrl+v"}); });
}

void Driver::start() {
    xdotool({"mousemove", "700", "5"});
    program_ = std::make_unique<Process>(warplens_command(arguments_), settings_);
    if (!settles()) throw SystemError("the window never settles: " + program_->err());
}

bool Driver::eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline || !program_->is_running()) return false;
        std::this_thread::sleep_for(30ms);
    }
    return true;
}

void Driver::xdotool(Words arguments) {
    arguments.insert(arguments.begin(), "xdotool");
    const Finished done = Process(arguments, {"DISPLAY=" + screen_.name()}).wait();
    if (done.status == 0) return;
    const bool has_ended = program_ && !program_->is_running();
    throw SystemError(has_ended ? "the program has ended: " + program_->err()
                                : "xdotool " + arguments[1] + " failed: " + done.err);
}

// A text field takes one key a frame, and software OpenGL draws few frames a second.
void Driver::act(const Words& arguments) {
    const int before = read_transcript(scratch_ / "transcript.json")["frame"];
    xdotool(arguments);
    eventually([&] {
        const Json transcript = read_transcript(scratch_ / "transcript.json");
        const int input = transcript["input_frame"];
        return input > before && transcript["frame"].get<int>() >= input + 2;
    });
}

void Driver::save_as(const std::string& keys, const std::string& path, const std::string& notice) {
    press(keys);
    press("ctrl+a");
    paste(path);
    press("Return");
    if (!shows("notice", notice)) throw SystemError("there is no notice '" + notice + "'");
}

bool has_button(const Image& picture, double top, double bottom) {
    const u32 quarter = picture.width / 4;
    for (auto row = static_cast<u32>(top * picture.height); row < bottom * picture.height; ++row) {
        const std::span<const u32> right =
            picture.pixels.as<u32>().subspan((row + 1) * picture.width - quarter, quarter);
        if (std::ranges::count(right, ui::colour::accent) > quarter / 5) return true;
    }
    return false;
}

void Driver::resize(int width, int height) {
    const int before = read_transcript(scratch_ / "transcript.json")["frame"];
    xdotool({"search", "--class", "^warplens$", "windowsize", std::to_string(width), std::to_string(height)});
    const bool is_drawn = eventually([&] { return read_transcript(scratch_ / "transcript.json")["frame"] > before; });
    if (!is_drawn || !settles()) throw SystemError("the window does not follow a resize: " + program_->err());
}

bool Driver::settles() {
    return eventually([&] { return read_transcript(scratch_ / "transcript.json")["settled"].get<bool>(); });
}

Place Driver::place_of(const std::string& control) {
    Json controls;
    if (!eventually(
            [&] { return (controls = read_transcript(scratch_ / "transcript.json")["controls"]).contains(control); })) {
        throw SystemError("the window has no control '" + control + "'. " + program_->err());
    }
    return to_place(controls[control]);
}

std::map<std::string, Place> Driver::controls() {
    std::map<std::string, Place> places;
    const Json all = read_transcript(scratch_ / "transcript.json")["controls"];
    for (const auto& [name, place] : all.items()) places[name] = to_place(place);
    return places;
}

std::vector<Text> Driver::texts() {
    std::vector<Text> texts;
    const Json transcript = read_transcript(scratch_ / "transcript.json");
    for (const Json& text : transcript["texts"])
        texts.push_back({text["panel"], text["text"], to_place(text["place"]), text["size"], text["cut_off"]});
    return texts;
}

std::string Driver::blemishes() {
    std::string found;
    std::vector<Text> all = texts();
    std::erase_if(all, [](const Text& text) { return trimmed(text.text).empty(); });
    for (auto text = all.begin(); text != all.end(); ++text) {
        if (text->cut_off) found += fmt::format("{}: '{}' is cut off\n", text->panel, text->text);
        const auto other = std::find_if(all.begin(), text, [&](const Text& it) {
            return it.panel == text->panel && overlap(it.place, text->place);
        });
        if (other != text) found += fmt::format("{}: '{}' overlaps '{}'\n", text->panel, text->text, other->text);
    }
    return all.empty() ? "there is no text" : found;
}

std::string Driver::text_of(const std::string& panel) {
    std::string all;
    for (const Text& text : texts()) all += text.panel == panel ? text.text + " " : "";
    all.erase(std::ranges::unique(all, [](char a, char b) { return a == ' ' && b == ' '; }).begin(), all.end());
    return all;
}

bool Driver::shows(const std::string& panel, const std::string& part) {
    if (eventually([&] { return text_of(panel).find(part) != std::string::npos; })) return true;
    std::fprintf(stderr, "The %s panel shows: %s\n%s", panel.c_str(), text_of(panel).c_str(), program_->err().c_str());
    return false;
}

bool Driver::reads(const std::string& control, const std::string& text) {
    return eventually([&] {
        // Both from one frame, since the control may move.
        const Json transcript = read_transcript(scratch_ / "transcript.json");
        if (!transcript["controls"].contains(control)) return false;
        const Place box = to_place(transcript["controls"][control]);
        std::string found;
        for (const Json& shown : transcript["texts"]) {
            if (box.has_middle_of(to_place(shown["place"]))) found += shown["text"].get<std::string>();
        }
        return found == text;
    });
}

bool Driver::has_colour(const std::string& control, u32 colour, double across, double down) {
    if (std::ranges::count(settings_, with_pixels) == 0) throw SystemError("this window draws no pixels");
    return eventually([&] {
        const Place place = place_of(control);
        const u32 seen = screen_.pixel(along(place.x, place.width, across), along(place.y, place.height, down));
        return std::ranges::all_of(std::array{0, 8, 16}, [&](int shift) {
            return std::abs(static_cast<int>((seen >> shift) & 0xFF) - static_cast<int>((colour >> shift) & 0xFF)) <= 3;
        });
    });
}

void Driver::point(const std::string& control, double across, double down) {
    const Place place = place_of(control);
    xdotool({"mousemove", std::to_string(along(place.x, place.width, across)),
             std::to_string(along(place.y, place.height, down)), "sleep", "0.1"});
}

void Driver::click(const std::string& control, double across, double down) {
    // Panels change their size with what they hold, so the control may still be on its way.
    eventually([&] {
        const Place before = place_of(control);
        point(control, across, down);
        // A window with long work in hand does not settle, and is clicked all the same.
        const auto patience = std::chrono::steady_clock::now() + 500ms;
        eventually([&] {
            return read_transcript(scratch_ / "transcript.json")["settled"].get<bool>() ||
                   std::chrono::steady_clock::now() > patience;
        });
        return place_of(control) == before;
    });
    act({"click", "1"});
}

void Driver::drag(const std::string& control, double from, double to) {
    point(control, from);
    xdotool({"mousedown", "1"});
    for (const double share : {0.3, 0.6, 1.0}) point(control, from + (to - from) * share);
    xdotool({"mouseup", "1"});
}

void Driver::pull(const std::string& control, int right, int down, double across, double along_height) {
    point(control, across, along_height);
    act({"mousedown", "1"});
    for (int half = 0; half < 2; ++half)
        act({"mousemove_relative", "--", std::to_string(right / 2), std::to_string(down / 2)});
    act({"mouseup", "1"});
}

void Driver::flick(const std::string& control, int right, int down) {
    // ImGui gives a press to a control that others may overlap only if the last frame had the pointer on it.
    const Place place = place_of(control);
    act({"mousemove", std::to_string(along(place.x, place.width, 0.3)),
         std::to_string(along(place.y, place.height, 0.3))});
    program_->signal(SIGSTOP);
    xdotool(
        {"mousedown", "1", "mousemove_relative", "--", std::to_string(right), std::to_string(down), "mouseup", "1"});
    program_->signal(SIGCONT);
}

void Driver::type_into(const std::string& control, const std::string& text) {
    click(control);
    xdotool({"type", "--", text});
    press("Return");
}

void Driver::press(const std::string& key, int times) {
    for (int time = 0; time < times; ++time) act({"key", key});
}

}  // namespace warplens::testing
