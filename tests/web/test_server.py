"""What the server of `warplens --browser` refuses. Every request goes to the server that the test has started."""

import contextlib
import http.client
import json
import re
import subprocess
from pathlib import Path

import pytest
import websocket
from harness import WARPLENS, Warplens, without_display

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def warplens(tmp_path_factory):
    started = Warplens(tmp_path_factory.mktemp("server"), "--size", "640x360")
    yield started
    assert started.stop() == 0


def status_of(warplens, path, method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", warplens.port)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        if response.status == http.client.FORBIDDEN:
            assert warplens.token.encode() not in response.read()
        return response.status


def link_to(warplens, query="tab=a"):
    return contextlib.closing(
        websocket.create_connection(f"ws://127.0.0.1:{warplens.port}/link?token={warplens.token}&{query}", timeout=30)
    )


def next_of(link, kind):
    """The next message of that type, or None once the link is closed."""
    with contextlib.suppress(websocket.WebSocketConnectionClosedException, ConnectionError):
        while message := link.recv():
            if isinstance(message, str) and json.loads(message)["type"] == kind:
                return json.loads(message)
    return None


def test_it_listens_on_loopback_only(warplens):
    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=[0-9a-f]{32}", warplens.address)
    rows = [row.split() for table in Path("/proc/net").glob("tcp*") for row in table.read_text().splitlines()]
    listening = "0A"
    addresses = [row[1] for row in rows if row[3] == listening and row[1].endswith(f":{warplens.port:04X}")]
    assert addresses == [f"0100007F:{warplens.port:04X}"]


def test_nothing_is_given_without_the_token(warplens):
    own = f"http://127.0.0.1:{warplens.port}"
    for token in ["", "?token=", f"?token={warplens.token[:-1]}", f"?token={warplens.token}0", "?token=" + "0" * 32]:
        for path in ["/", "/saved", "/link", "/nothing", "/../assets/pages/tab.js"]:
            assert status_of(warplens, path + token) == 403
        assert status_of(warplens, "/link" + token, Origin=own, **UPGRADE) == 403
    assert status_of(warplens, f"/?token={warplens.token}") == 200
    assert status_of(warplens, f"/?token={warplens.token}", "POST") == 403
    assert status_of(warplens, f"/saved?token={warplens.token}&file=../transcript.json") == 404


def test_the_host_and_the_origin_must_be_its_own(warplens):
    page, link = f"/?token={warplens.token}", f"/link?token={warplens.token}"
    for host in ["site.example", "127.0.0.1.site.example", "localhost:80@site.example", ""]:
        assert status_of(warplens, page, Host=host) == 403
    for origin in ["http://site.example", "null", "http://127.0.0.1:1", ""]:
        assert status_of(warplens, page, Origin=origin) == 403
        assert status_of(warplens, link, Origin=origin, **UPGRADE) == 403
    assert status_of(warplens, link, **UPGRADE) == 403
    assert status_of(warplens, link, Host="localhost:9000", Origin="http://localhost:9000", **UPGRADE) == 101


def test_a_bad_message_is_refused_and_a_long_one_ends_the_link(warplens):
    with link_to(warplens) as link:
        for message in ["{", "[]", '{"type": "move", "x": "far"}', "[" * 100_000]:
            link.send(message)
            assert "cannot read" in next_of(link, "notice")["text"]
        link.send(json.dumps({"type": "file", "name": "../outside.cu"}))
        assert "cannot be named" in next_of(link, "notice")["text"]
        with contextlib.suppress(ConnectionError):
            link.send_binary(bytes(2**20 + 1))
        assert next_of(link, "notice") is None
    with link_to(warplens) as link:
        assert next_of(link, "state")


def test_a_tab_that_was_away_does_not_take_the_window_back(warplens):
    with link_to(warplens, "tab=new") as new:
        assert next_of(new, "state")
        with link_to(warplens, "tab=old&again=1") as old:
            assert next_of(old, "replaced")
        new.send("?")
        assert next_of(new, "notice")


def test_a_port_that_is_taken_is_named(warplens, tmp_path):
    command = [WARPLENS, "--browser", "--port", str(warplens.port)]
    done = subprocess.run(
        command, capture_output=True, text=True, env=without_display(tmp_path), timeout=60, check=False
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert f"port {warplens.port} is taken" in done.stderr
