"""Starts warplens and Chromium, and stands between them. The browser benchmark uses this too."""

from __future__ import annotations

import contextlib
import json
import os
import queue
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from selenium import webdriver

ROOT = Path(__file__).resolve().parents[2]
WARPLENS = os.environ.get("WARPLENS", str(ROOT / "build/warplens"))


def eventually[T](condition: Callable[[], T], seconds: float = 30) -> T:
    """Return the condition's first true value, or else its last."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.03)
    return value


def without_display(home: Path) -> dict[str, str]:
    """Give an environment with no display, and with settings of its own."""
    kept = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    return kept | {"XDG_STATE_HOME": str(home / "state"), "XDG_CONFIG_HOME": str(home / "config"), "LC_ALL": "C.UTF-8"}


def start_chromium(*flags: str, display: str = "") -> webdriver.Chrome:
    """Start Chromium, headless unless there is a display. It reaches nothing but loopback."""
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    quiet = ["--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
    for flag in [*quiet, "--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", *flags]:
        options.add_argument(flag)
    if not display:
        options.add_argument("--headless")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.add_experimental_option("excludeSwitches", ["enable-automation"])
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    service = webdriver.ChromeService(shutil.which("chromedriver"), env={**os.environ, "DISPLAY": display})
    return webdriver.Chrome(options, service)


class Warplens:
    """`warplens --browser`, run in a folder of its own."""

    def __init__(self, folder: Path, *arguments: str, has_transcript: bool = True) -> None:
        self.transcript_file = folder / "transcript.json"
        command = [WARPLENS, *arguments, "--browser"]
        if has_transcript:
            command += ["--transcript", str(self.transcript_file)]
        self.process = subprocess.Popen(
            command,
            cwd=folder,
            env=without_display(folder),
            stdout=subprocess.PIPE,
            stderr=(folder / "stderr").open("w"),
            text=True,
        )
        assert self.process.stdout
        self.address = self.process.stdout.readline().strip()
        self.port = urlsplit(self.address).port or 0
        self.token = self.address.partition("token=")[2]

    def transcript(self) -> dict[str, Any]:
        """Read what the latest frame shows."""
        eventually(self.transcript_file.exists)
        return dict(json.loads(self.transcript_file.read_text()))

    def stop(self) -> int:
        """End it as Ctrl+C does, and return its exit status."""
        self.process.terminate()
        self.process.communicate(timeout=30)
        return self.process.returncode


class Tunnel:
    """Forwards another port to warplens's, as ssh does. It can be slow, and it can drop."""

    def __init__(self, warplens: Warplens, bits_a_second: float = float("inf"), delay: float = 0) -> None:
        self.bytes_passed = 0
        self.is_up = True
        self._target, self._rate, self._delay = warplens.port, bits_a_second / 8, delay
        self._sockets: list[socket.socket] = []
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"http://127.0.0.1:{self._listener.getsockname()[1]}/?token={warplens.token}"
        threading.Thread(target=self._accept, daemon=True).start()

    def drop(self) -> None:
        """Cut every connection, and refuse new ones until `is_up` is set again."""
        self.is_up = False
        while self._sockets:
            with contextlib.suppress(OSError), self._sockets.pop() as connection:
                connection.shutdown(socket.SHUT_RDWR)

    def _accept(self) -> None:
        while True:
            near, _ = self._listener.accept()
            if not self.is_up:
                near.close()
                continue
            far = socket.create_connection(("127.0.0.1", self._target))
            for source, sink in [(near, far), (far, near)]:
                source.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._sockets.append(source)
                # The queue has no limit, so a sender that does not hold back builds a backlog.
                wire: queue.Queue[tuple[float, bytes]] = queue.Queue()
                threading.Thread(target=self._take, args=(source, wire), daemon=True).start()
                threading.Thread(target=self._deliver, args=(wire, sink), daemon=True).start()

    def _take(self, source: socket.socket, wire: queue.Queue[tuple[float, bytes]]) -> None:
        free_at = 0.0
        with contextlib.suppress(OSError):
            while data := source.recv(16384):
                self.bytes_passed += len(data)
                free_at = max(free_at, time.monotonic()) + len(data) / self._rate
                wire.put((free_at + self._delay, data))
        wire.put((0, b""))

    @staticmethod
    def _deliver(wire: queue.Queue[tuple[float, bytes]], sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            for due, data in iter(wire.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
