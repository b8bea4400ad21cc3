"""The %%warplens cell magic. Load it with `%run PATH/notebook/warplens.py`.

%%warplens [options of `warplens exec`] [-- the program's arguments]
"""

from __future__ import annotations

import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display_html

# This file lies in notebook/ of a checkout, or in share/warplens/notebook/ of an installed copy.
_ROOT = Path(__file__).resolve().parents[1]
_PROGRAM = _ROOT / "run" if (_ROOT / "run").is_file() else _ROOT / "../../bin/warplens"
_UNUSABLE = 2  # The exit status for a program that could not be run.


def _run_cell(line: str, cell: str) -> None:
    """Run the cell as a CUDA program, check it, and show its page. The line takes the options of `warplens exec`."""
    with tempfile.TemporaryDirectory(prefix="warplens-cell-") as folder:
        source, page = Path(folder, "cell.cu"), Path(folder, "cell.html")
        # The magic's own line counts, so that findings have the line numbers that the notebook shows.
        source.write_text(f"\n{cell}", encoding="utf-8")
        command = [_PROGRAM, "exec", source, "-I", ".", "--theme", "light", "--html", page, *shlex.split(line)]
        done = subprocess.run(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        if done.returncode == _UNUSABLE or not page.exists():
            print(done.stdout.decode("utf-8", "replace"), end="", file=sys.stderr if done.returncode else sys.stdout)
            return
        text = page.read_text(encoding="utf-8", errors="replace")
    main = text[text.index("<main") : text.rindex("</main>")] + "</main>"
    # The cell above shows the source already.
    display_html(re.sub('(<details class="source") open', r"\1", main), raw=True)


def load_ipython_extension(shell: InteractiveShell) -> None:
    """What `%load_ext warplens` calls."""
    shell.magics_manager.register_function(_run_cell, "cell", "warplens")


if __name__ == "__main__" and (_shell := get_ipython()):
    load_ipython_extension(_shell)
