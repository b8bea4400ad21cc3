"""`warplens --browser`, in a real Chromium."""

import io
import signal
import subprocess
import time

import pytest
from harness import ROOT, WARPLENS, Tunnel, Warplens, eventually
from PIL import Image, ImageChops
from selenium.webdriver import ActionChains, Keys

KERNEL = "__global__ void {}(int* out) {{\n    out[threadIdx.x] = 7;\n}}\n"


class Tab:
    def __init__(self, browser, warplens, address=None, density=1):
        self.browser, self.warplens = browser, warplens
        self.resize(1280, 720, density)
        self.send("Emulation.setFocusEmulationEnabled", enabled=True)
        browser.get(address or warplens.address)
        self.await_size(1280, 720)

    def send(self, command, **parameters):
        return self.browser.execute_cdp_cmd(command, parameters)

    def resize(self, width, height, density):
        self.density = density
        self.send(
            "Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=density, mobile=False
        )

    def await_size(self, width, height):
        size = "const canvas = document.querySelector('canvas'); return [canvas.width, canvas.height]"
        assert eventually(lambda: self.browser.execute_script(size) == [width * self.density, height * self.density])
        self.settle()

    def settle(self):
        assert eventually(lambda: self.warplens.transcript()["settled"])

    def shows(self, part):
        return eventually(lambda: any(part in text["text"] for text in self.warplens.transcript()["texts"]))

    def notice(self):
        return self.browser.find_element("id", "notice").text

    def mouse(self, kind, control, across=0.5, buttons=0):
        assert eventually(lambda: control in self.warplens.transcript()["controls"])
        x, y, width, height = (length / self.density for length in self.warplens.transcript()["controls"][control])
        button = "none" if kind == "mouseMoved" and not buttons else "left"
        place = {"x": x + width * across, "y": y + height / 2}
        self.send("Input.dispatchMouseEvent", type=kind, button=button, buttons=buttons, clickCount=1, **place)

    def click(self, control, across=0.5):
        for kind in ["mouseMoved", "mousePressed", "mouseReleased"]:
            self.mouse(kind, control, across)

    def press(self, *keys):
        chain = ActionChains(self.browser)
        for key in keys:
            chain.key_down(key)
        for key in reversed(keys):
            chain.key_up(key)
        chain.perform()

    def type(self, text):
        ActionChains(self.browser).send_keys(text).perform()

    def await_text_field(self):
        assert eventually(lambda: self.browser.switch_to.active_element.tag_name == "textarea")

    def await_clipboard(self, text):
        read = "return navigator.clipboard.readText()"
        eventually(lambda: self.browser.execute_script(read) == text)
        assert self.browser.execute_script(read) == text

    def drop(self, *paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ["dragEnter", "dragOver", "drop"]:
            self.send("Input.dispatchDragEvent", type=kind, x=600, y=400, data=data)

    def screenshot(self):
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")


@pytest.fixture
def start(tmp_path):
    started = []

    def start_one(*arguments):
        started.append(Warplens(tmp_path, *arguments))
        return started[-1]

    yield start_one
    assert [warplens.stop() for warplens in started] == [0] * len(started)


def test_the_mouse_and_the_keys_move_the_launch_and_then_nothing_is_sent(browser, start):
    warplens = start()
    tunnel = Tunnel(warplens)
    tab = Tab(browser, warplens, tunnel.address)
    assert tab.shows("<<<3, 8>>>")
    tab.type("]")
    assert tab.shows("<<<2, 16>>>")
    tab.mouse("mouseMoved", "slider:block.x", 0.4)
    tab.mouse("mousePressed", "slider:block.x", 0.4, buttons=1)
    tab.mouse("mouseMoved", "slider:block.x", -0.2, buttons=1)
    # The left button comes up while the right one is down, and the slider must let go.
    for buttons in [3, 2, 0]:
        tab.mouse("mouseMoved", "slider:block.x", -0.2, buttons=buttons)
    assert tab.shows("<<<21, 1>>>")
    tab.mouse("mouseMoved", "slider:block.x", 0.9)
    tab.type("]")
    assert tab.shows("<<<11, 2>>>")
    # With a Korean layout, the key in the place of N is still N, and no input method gets it.
    assert browser.switch_to.active_element.tag_name == "body"
    tab.send("Input.dispatchKeyEvent", type="keyDown", key="ㅜ", code="KeyN")
    assert tab.shows("cudaMalloc")
    tab.type("1")
    tab.press(Keys.F2)
    tab.await_text_field()

    def is_idle():
        before = tunnel.bytes_passed
        time.sleep(1.5)  # Longer than a caret's blink.
        return tunnel.bytes_passed == before

    assert eventually(is_idle)


def test_korean_is_composed_and_the_clipboard_goes_both_ways(browser, start, tmp_path):
    (tmp_path / "mine.cu").write_text(KERNEL.format("mine"))
    tab = Tab(browser, start("mine.cu"))
    tab.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    tab.press(Keys.F2)
    tab.await_text_field()
    tab.press(Keys.CONTROL, Keys.END)
    tab.type("// A{x" + Keys.BACKSPACE)
    for stages in ["ㅎ하한", "ㄱ그글"]:
        for letter in stages:
            tab.send("Input.dispatchKeyEvent", type="rawKeyDown", key="Process", code="KeyG", windowsVirtualKeyCode=229)
            tab.send("Input.imeSetComposition", text=letter, selectionStart=1, selectionEnd=1)
        assert browser.find_element("tag name", "textarea").is_displayed()
        tab.send("Input.insertText", text=stages[-1])
    browser.execute_script("return navigator.clipboard.writeText(' from 밖\\n')")
    tab.press(Keys.CONTROL, "v")
    tab.press(Keys.CONTROL, "a")
    tab.press(Keys.CONTROL, "c")
    expected = KERNEL.format("mine") + "// A{한글 from 밖\n"
    tab.await_clipboard(expected)


def test_korean_is_typed_as_safari_sends_it(browser, start, tmp_path):
    (tmp_path / "mine.cu").write_text(KERNEL.format("mine"))
    tab = Tab(browser, start("mine.cu"))
    tab.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    tab.press(Keys.F2)
    tab.await_text_field()
    tab.press(Keys.CONTROL, Keys.END)
    tab.type("// ")
    # All arrive within one frame, so keys and letters must keep their order. The last comes after the caret has moved.
    browser.execute_script("""
        const field = document.querySelector('textarea');
        const send = (inputType, data) => field.dispatchEvent(new InputEvent('input', {inputType, data}));
        for (const [first, ...later] of ['ㅎ하한', 'ㄱ그글글']) {
            send('insertText', first);
            for (const letter of later) send('insertReplacementText', letter);
        }
        field.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowLeft', bubbles: true}));
        send('insertReplacementText', '글');""")
    tab.type("-")
    tab.press(Keys.CONTROL, "a")
    tab.press(Keys.CONTROL, "c")
    tab.await_clipboard(KERNEL.format("mine") + "// 한-글")


def test_edited_code_is_downloaded_and_a_programs_output_is_copied(browser, start, tmp_path):
    program = '#include <cstdio>\nint main() { puts("two\\nlines"); }\n'
    (tmp_path / "mine.cu").write_text(program)
    tab = Tab(browser, start("mine.cu"))
    tab.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    tab.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(tmp_path / "laptop"))
    tab.click("run host code")
    tab.click("copy output")
    tab.await_clipboard("two\nlines\n")
    # Safari writes to the clipboard only during a click.
    browser.execute_script("""
        const write = navigator.clipboard.writeText.bind(navigator.clipboard);
        navigator.clipboard.writeText = (text) => window.event?.type === 'click' ? write(text) : Promise.reject();
        return write('other');""")
    tab.click("copy output")
    assert "Click here" in eventually(tab.notice)
    browser.find_element("id", "notice").click()
    tab.await_clipboard("two\nlines\n")
    tab.click("edit")
    tab.await_text_field()
    tab.press(Keys.CONTROL, Keys.END)
    tab.type("// mine")
    tab.press(Keys.CONTROL, "d")
    assert tab.shows("Save the code")
    tab.settle()
    tab.type(Keys.ENTER)
    assert eventually((tmp_path / "laptop/mine-2.cu").exists)
    assert (tmp_path / "laptop/mine-2.cu").read_text() == program + "// mine"
    assert (tmp_path / "mine.cu").read_text() == program


@pytest.mark.parametrize("density", [1.25, 2])
def test_the_picture_at_rest_is_exact_after_a_drag_and_a_resize(browser, start, tmp_path, density):
    warplens = start("brighten", "--present")
    tab = Tab(browser, warplens, Tunnel(warplens, 50e6, 0.02).address, density)
    for key in "]][[":
        tab.type(key)
    tab.resize(960, 540, density)
    tab.await_size(960, 540)
    size = f"{int(960 * density)}x{int(540 * density)}"
    shot = tmp_path / "shot.png"
    subprocess.run([WARPLENS, "shot", "brighten", "--present", "--size", size, "-o", shot], check=True)
    expected = Image.open(shot).convert("RGB")

    def differing_pixels():
        return sum(ImageChops.difference(tab.screenshot(), expected).convert("L").histogram()[1:])

    # A few differ between any two runs, where a letter's edge blends with its neighbour in the font's texture.
    # One tile that was left as JPEG would make hundreds more.
    eventually(lambda: differing_pixels() < 200)
    assert differing_pixels() < 200


def test_no_edit_is_lost_to_a_slow_link_or_one_that_drops(browser, start, tmp_path):
    (tmp_path / "mine.cu").write_text(KERNEL.format("mine"))
    warplens = start("mine.cu")
    tunnel = Tunnel(warplens, delay=0.1)
    tab = Tab(browser, warplens, tunnel.address)
    tab.send("Browser.grantPermissions", permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    browser.execute_script("return navigator.clipboard.writeText('old')")
    tab.press(Keys.F2)
    tab.await_text_field()
    for key in "axv":
        tab.press(Keys.CONTROL, key)
    tab.type("// a")
    tunnel.drop()
    tab.type("b" + Keys.TAB + "c")
    tunnel.is_up = True
    expected = KERNEL.format("mine") + "// ab\tc"

    def copied():
        for key in "ac":
            tab.press(Keys.CONTROL, key)
        time.sleep(1)
        return browser.execute_script("return navigator.clipboard.readText()")

    eventually(lambda: copied() == expected)
    assert copied() == expected


def test_files_are_dropped_and_a_picture_and_a_film_are_downloaded(browser, start, tmp_path):
    laptop = tmp_path / "laptop"
    (laptop / "lab/inc").mkdir(parents=True)
    (laptop / "내 커널.cu").write_text(KERNEL.format("dropped"))
    (laptop / "lab/main.cu").write_text('#include "inc/k.cuh"\n' + KERNEL.format("in_a_folder") + "int main() {}\n")
    (laptop / "lab/inc/k.cuh").write_text("#pragma once\n")
    (laptop / "notes").write_text("no kernel")
    tab = Tab(browser, start())
    tab.send("Browser.setDownloadBehavior", behavior="allow", downloadPath=str(laptop))
    for path, words in [
        (laptop / "내 커널.cu", "dropped<<<"),
        (laptop / "lab", "in_a_folder<<<"),
        (laptop / "notes", "is not a .cu file"),
        (ROOT / "tests/pictures/progressive.jpg", "brighten<<<"),
    ]:
        tab.drop(path)
        assert tab.shows(words)
    for key, name in [("p", "slide.png"), ("f", "film.gif")]:
        tab.settle()
        tab.press(Keys.CONTROL, key)
        tab.await_text_field()
        tab.press(Keys.CONTROL, "a")
        tab.type(name + Keys.ENTER)
        assert eventually((laptop / name).exists)
        assert (laptop / name).read_bytes() == (tmp_path / name).read_bytes()
    assert Image.open(laptop / "slide.png").size == (3840, 2160)
    assert Image.open(laptop / "film.gif").n_frames > 1


def test_a_dropped_link_loses_nothing_and_a_second_tab_takes_over(browser, start):
    warplens = start()
    tunnel = Tunnel(warplens)
    first = Tab(browser, warplens, tunnel.address)
    first_handle = browser.current_window_handle
    first.type("]")
    assert first.shows("<<<2, 16>>>")
    warplens.process.send_signal(signal.SIGHUP)
    tunnel.drop()
    assert "link to warplens is down" in eventually(first.notice)
    tunnel.is_up = True
    assert eventually(lambda: not first.notice())
    first.type("]")
    assert first.shows("<<<1, 32>>>")

    browser.switch_to.new_window("tab")
    second = Tab(browser, warplens)
    second.type("[[[")
    assert second.shows("<<<6, 4>>>")
    browser.close()
    browser.switch_to.window(first_handle)
    assert "open in another tab" in eventually(first.notice)
    f5 = "new KeyboardEvent('keydown', {key: 'F5', code: 'F5', cancelable: true})"
    assert browser.execute_script(f"return window.dispatchEvent({f5})"), "F5 is swallowed"
    browser.refresh()
    first.await_size(1280, 720)
    first.type("[")
    assert first.shows("<<<11, 2>>>")
    assert not first.notice()
