"""The example notebook, in a real JupyterLab."""

import json
import secrets
import shutil
import subprocess
import sys

from harness import ROOT, WARPLENS, eventually, without_display


def test_the_example_shows_its_pages_in_place(browser, tmp_path):
    # As in an installed copy, where the magic finds the program from its own place.
    folder = tmp_path / "share/warplens/notebook"
    shutil.copytree(ROOT / "notebook", folder)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/warplens").symlink_to(WARPLENS)
    (folder / "price.h").write_text('#define PRICE "$1 or $2, <b>"\n')
    notebook = json.loads((folder / "example.ipynb").read_text())
    for source in [
        '%%warplens -- "two words"\n#include <cstdio>\n#include "price.h"\n'
        'int main(int, char** words) { printf("%s %s\\n", PRICE, words[1]); }',
        "%%warplens\nint main() { mistake }",
    ]:
        notebook["cells"].append(notebook["cells"][1] | {"id": f"added-{len(source)}", "source": source})
    (folder / "example.ipynb").write_text(json.dumps(notebook))

    token = secrets.token_hex()
    folders = {
        f"{name}_DIR": str(tmp_path / "jupyter") for name in ["JUPYTER_RUNTIME", "JUPYTER_CONFIG", "JUPYTER_DATA"]
    }
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    command += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = (
        without_display(tmp_path) | folders | {"JUPYTER_TOKEN": token, "IPYTHONDIR": str(tmp_path / "ipython")}
    )
    with subprocess.Popen(command, cwd=folder, env=environment) as lab:
        try:
            record = eventually(
                lambda: [it for it in tmp_path.glob("jupyter/jpserver-*.json") if it.stat().st_size], 60
            )
            port = json.loads(record[0].read_text())["port"]
            # Tall enough for every cell, since JupyterLab draws only those in view.
            size = {"width": 1400, "height": 7000, "deviceScaleFactor": 1, "mobile": False}
            browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            browser.get(f"http://127.0.0.1:{port}/lab/tree/example.ipynb?token={token}")
            # It also calls itself idle while it has no kernel, and then drops a command to run cells.
            name = "return document.querySelector('.jp-Toolbar-kernelName')?.textContent ?? ''"
            assert eventually(lambda: "Python" in browser.execute_script(name), 60)
            assert eventually(lambda: browser.find_elements("css selector", "[data-status=idle]"), 60)
            assert eventually(lambda: not browser.find_elements("id", "jupyterlab-splash"))
            for label in ["Run", "Run All Cells"]:
                browser.find_element("xpath", f"//div[contains(@class, 'itemLabel') and text()='{label}']").click()
            errors = eventually(lambda: browser.find_elements("css selector", "[data-mime-type$='stderr']"), 120)
            assert "cell.cu" in errors[0].text
            assert "mistake" in errors[0].text

            right, faulty, own = browser.find_elements("css selector", ".jp-OutputArea main.warplens")
            assert "20 squared is 400" in right.text
            assert "No problems found." in right.text
            assert [image.get_property("naturalWidth") for image in right.find_elements("tag name", "img")] == [
                1920
            ] * 2
            assert "cell.cu:6" in faulty.find_element("css selector", "section.error").text
            assert own.find_element("css selector", "pre.output").text == "$1 or $2, <b> two words"
        finally:
            lab.terminate()
