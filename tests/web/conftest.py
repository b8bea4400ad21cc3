import pytest
from harness import start_chromium


@pytest.fixture(scope="session")
def chromium():
    with start_chromium("--window-size=1400,900") as driver:
        yield driver


@pytest.fixture
def browser(chromium):
    """A new tab, whose page must keep to its own content security policy."""
    first = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    yield chromium
    errors = [entry["message"] for entry in chromium.get_log("browser") if entry["source"] == "security"]
    for handle in set(chromium.window_handles) - {first}:
        chromium.switch_to.window(handle)
        chromium.close()
    chromium.switch_to.window(first)
    assert not errors
