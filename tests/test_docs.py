"""What the docs show is run."""

import re
import shlex
import subprocess
import sys

import pytest

from benchmarks.terminal import Terminal
from coxtui import api
from coxtui.files.bundled import FOLDER
from coxtui.lessons.lesson import read_lesson
from coxtui.lessons.quantities import QUANTITIES
from scripts.simulate_ledgers import write_all
from tests.support import QUEUE, ROOT, code_blocks, write

README = [line.removeprefix("uv run ") for block in code_blocks("README.md", "sh") for line in block.splitlines()]
CLASS_PLAN = re.findall(r"`(coxtui (?:worksheet|learn)[^`]*)`", (ROOT / "docs/teaching.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize("line", [line for line in README + CLASS_PLAN if line.startswith("coxtui")])
def test_a_shown_command_runs(line, monkeypatch):
    monkeypatch.chdir(ROOT)
    with Terminal([sys.executable, "-m", *shlex.split(line, comments=True)]) as terminal:
        terminal.until(lambda: "q quit" in terminal.text or terminal.process.poll() is not None)
        terminal.send("q")
        assert terminal.exit_code() == 0
        assert len(terminal.output) > 300


def test_the_pilot_example():
    write(code_blocks("docs/testing.md", "python")[0], "test_class.py")
    run = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_class.py"], capture_output=True, text=True)
    assert "1 passed" in run.stdout, run.stdout


def test_the_notebook_example(capsys):
    exec(code_blocks("docs/commands.md", "python")[0], {})
    assert "converged [1.509" in capsys.readouterr().out


def test_the_toml_example():
    write(code_blocks("docs/ledgers.md", "toml")[0], "cases.toml")
    assert api.load(write(QUEUE)).about.labels == {"priority": {"0": "standard", "1": "priority"}}


def test_the_lesson_example_and_the_list_of_quantities():
    lesson = read_lesson("mine", write(code_blocks("docs/lessons.md", "toml")[0], "lesson.toml"))
    assert lesson.questions[0].answer == 40
    listed = (ROOT / "docs/lessons.md").read_text(encoding="utf-8").partition("| Quantities |")[2]
    assert set(re.findall(r"`(\w+)`", listed)) - {"base"} == set(QUANTITIES)


def test_the_simulated_ledgers_come_from_their_script(tmp_path):
    write_all(tmp_path)
    made = {path.name: path.read_text() for path in tmp_path.glob("*.csv")}
    assert made == {path.name: path.read_text() for path in FOLDER.glob("queue-*.csv")}
