"""How much later a slider's step is seen in a browser tab than in the desktop window. docs/performance.md explains it.

Run it with benchmarks/browser.
"""

from __future__ import annotations

import ctypes
import json
import mmap
import statistics
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, WARPLENS, Tunnel, Warplens, start_chromium, without_display

WIDTH, HEIGHT = 1920, 1080
STEPS = 30
# Notes when each patch is drawn, and what it leaves at one pixel.
WATCH_PATCHES = """
const [x, y] = arguments, send = WebSocket.prototype.send, canvas = document.querySelector("canvas");
window.patches = [];
WebSocket.prototype.send = function (message) {
  if (message.includes("drawn")) patches.push([performance.timeOrigin + performance.now(),
                                               ...canvas.getContext("2d").getImageData(x, y, 1, 1).data]);
  send.call(this, message);
};
"""

type Colour = tuple[int, ...]


class Screen:
    """A virtual display whose pixels can be read at no cost, and its mouse."""

    def __init__(self, folder: Path) -> None:
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            f"{WIDTH}x{HEIGHT}x24",
            "-fbdir",
            str(folder),
            "-nocursor",
        ]
        self.server = subprocess.Popen([*command, "-nolisten", "tcp"], stdout=subprocess.PIPE, text=True)
        assert self.server.stdout
        self.name = ":" + self.server.stdout.readline().strip()
        with (folder / "Xvfb_screen0").open("rb") as file:
            self._pixels = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
        self._start = len(self._pixels) - 4 * WIDTH * HEIGHT
        self._x11, self._test = (ctypes.CDLL(str(ROOT / ".env/lib" / name)) for name in ["libX11.so.6", "libXtst.so.6"])
        self._x11.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._x11.XOpenDisplay(self.name.encode()))

    def move(self, x: int, y: int) -> None:
        self._test.XTestFakeMotionEvent(self._display, 0, x, y, 0)
        self._x11.XFlush(self._display)

    def hold(self, is_down: bool) -> None:
        self._test.XTestFakeButtonEvent(self._display, 1, is_down, 0)
        self._x11.XFlush(self._display)

    def colour(self, x: int, y: int) -> Colour:
        return struct.unpack_from("BBB", self._pixels, self._start + 4 * (y * WIDTH + x))[::-1]


def distance(first: Colour, second: Colour) -> int:
    return sum(abs(a - b) for a, b in zip(first, second, strict=True))


@dataclass
class Drag:
    """Two places of the block's slider, and a pixel of the picture that tells them apart once the kernel has run."""

    ends: tuple[int, int]
    y: int
    view: list[int]
    probe: tuple[int, int] = (0, 0)
    colours: tuple[Colour, ...] = ()

    def grab(self, screen: Screen) -> None:
        """Take hold of the slider, and find the pixel."""
        screen.move(self.ends[1], self.y)
        time.sleep(0.5)
        screen.hold(True)
        time.sleep(1.5)
        left, top, width, height = self.view
        places = [(x, y) for x in range(left, left + width, 7) for y in range(top, top + height, 7)]
        seen = []
        for end in self.ends:
            screen.move(end, self.y)
            time.sleep(1)
            seen.append([screen.colour(*place) for place in places])
        self.probe, *colours = max(zip(places, *seen, strict=True), key=lambda it: distance(it[1], it[2]))
        self.colours = tuple(colours)

    def shows(self, colour: Colour, end: int) -> bool:
        return distance(colour, self.colours[end]) < distance(colour, self.colours[1 - end])

    def step(self, screen: Screen, end: int) -> tuple[float, float]:
        """Return when the mouse moved, and how long its picture took to reach the screen."""
        start = time.time()
        screen.move(self.ends[end], self.y)
        while not self.shows(screen.colour(*self.probe), end):
            if time.time() > start + 10:
                raise TimeoutError("the picture does not follow the slider")
            time.sleep(0.001)
        return start, time.time() - start

    def steps(self, screen: Screen) -> list[tuple[float, float]]:
        """Each step starts from rest."""
        times = []
        for index in range(STEPS):
            times.append(self.step(screen, index % 2))
            time.sleep(0.6)
        return times


def median_ms(seconds: list[float]) -> float:
    return 1000 * statistics.median(seconds)


@contextmanager
def desktop(screen: Screen, folder: Path, *arguments: str) -> Iterator[None]:
    command = [WARPLENS, *arguments, "--size", f"{WIDTH}x{HEIGHT}"]
    with subprocess.Popen(command, env=without_display(folder) | {"DISPLAY": screen.name}) as window:
        time.sleep(3)
        yield
        screen.hold(False)
        window.terminate()


@contextmanager
def tab(screen: Screen, address: str, drag: Drag) -> Iterator[Callable[[], list[list[float]]]]:
    """Give a function that lists the patches which the tab has drawn."""
    flags = ["--kiosk", "--window-position=0,0", f"--window-size={WIDTH + 1},{HEIGHT + 1}"]
    with start_chromium(*flags, display=screen.name) as browser:
        browser.get(address)
        time.sleep(3)
        drag.grab(screen)
        browser.execute_script(WATCH_PATCHES, *drag.probe)
        yield lambda: browser.execute_script("return patches")
        screen.hold(False)


def on_loopback(screen: Screen, folder: Path, lesson: str) -> Drag:
    transcript = folder / "layout.json"
    with desktop(screen, folder, lesson, "--transcript", str(transcript)):
        controls = json.loads(transcript.read_text())["controls"]
    left, top, width, height = controls["slider:block.x"]
    drag = Drag((left + width * 25 // 100, left + width * 45 // 100), top + height // 2, controls["view"])
    with desktop(screen, folder, lesson):
        drag.grab(screen)
        window = median_ms([seconds for _, seconds in drag.steps(screen)])

    warplens = Warplens(folder, lesson, has_transcript=False)
    with tab(screen, warplens.address, drag) as drawn:
        steps = drag.steps(screen)
        patches = [(moment / 1000, tuple(map(int, colour[:3]))) for moment, *colour in drawn()]
    warplens.stop()
    in_canvas = median_ms(
        [
            next(moment for moment, colour in patches if moment > start and drag.shows(colour, index % 2)) - start
            for index, (start, _) in enumerate(steps)
        ]
    )
    on_screen = median_ms([seconds for _, seconds in steps])
    print(f"{lesson:<12} {window:>7.0f} ms {in_canvas:>7.0f} ms {in_canvas - window:>+7.0f} ms {on_screen:>7.0f} ms")
    return drag


def on_slow_link(screen: Screen, folder: Path, lesson: str, drag: Drag) -> None:
    warplens = Warplens(folder, lesson, has_transcript=False)
    tunnel = Tunnel(warplens, bits_a_second=10e6, delay=0.05)
    with tab(screen, tunnel.address, drag) as drawn:
        lags: dict[int, list[float]] = {1: [], 8: []}
        rates, rests = [], []
        for seconds in [*lags] * 2:
            # To and fro, well to the left of where the drag ends.
            first, start = len(drawn()), time.time()
            while (passed := time.time() - start) < seconds:
                screen.move(drag.ends[0] - round(40 * abs(passed % 1 - 0.5) * 2), drag.y)
                time.sleep(1 / 60)
            rates.append((len(drawn()) - first) / seconds)
            stopped, lag = drag.step(screen, 1)
            lags[seconds].append(lag)
            time.sleep(4)
            rests.append(drawn()[-1][0] / 1000 - stopped)
        before = tunnel.bytes_passed
        time.sleep(5)
        print(
            f"{lesson:<12} {statistics.median(rates):>10.1f} {median_ms(lags[1]):>7.0f} ms "
            f"{median_ms(lags[8]):>7.0f} ms {median_ms(rests):>7.0f} ms {tunnel.bytes_passed - before:>10}"
        )
    warplens.stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        screen = Screen(folder)
        try:
            print("on loopback     desktop    the tab   later by  on screen")
            drags = {lesson: on_loopback(screen, folder, lesson) for lesson in ["vector-add", "brighten", "stencil"]}
            print("slow link      frames/s  after 1 s  after 8 s   exact in idle bytes")
            # In an image, one pixel takes its last colour also at block sizes on the way, and so cannot tell the end.
            for lesson in ["vector-add", "stencil"]:
                on_slow_link(screen, folder, lesson, drags[lesson])
        finally:
            screen.server.terminate()


if __name__ == "__main__":
    main()
