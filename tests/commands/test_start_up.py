"""A small fit's time is mostly imports, so it must not load what it has no use for."""

import subprocess
import sys

PROGRAM = """
import contextlib, sys
from coxtui.cli.main import run
with contextlib.suppress(SystemExit):
    run(["fit", "leukemia"])
print(*sys.modules)
"""


def test_fit_loads_nothing_of_the_app_or_the_curves():
    printed = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, encoding="utf-8", check=True).stdout
    loaded = set(printed.splitlines()[-1].split())
    assert "coxtui.model.fit" in loaded
    assert not loaded & {
        "textual",
        "dateutil",
        "coxtui.session.state",
        "coxtui.render.charts",
        "coxtui.model.incidence",
    }
