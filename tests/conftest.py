import gc
import io
import json
import os
import sys
from dataclasses import dataclass

import pytest
from hypothesis import settings

from coxtui.cli import charset, main

# As the command does. numpy has yet to be imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(200_000)

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def private_surroundings(tmp_path, monkeypatch):
    """Each test has its own folder and progress file, and a UTF-8 terminal of 80 columns."""
    monkeypatch.chdir(tmp_path)
    for name, value in {
        "XDG_DATA_HOME": tmp_path / "data",
        "COLUMNS": 80,
        "PYTHONUTF8": 1,
        "TERM": "xterm-256color",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setattr("coxtui.files.folders.user_data_path", lambda *_, **__: tmp_path / "data" / "coxtui")
    monkeypatch.setattr(charset.locale, "getencoding", lambda: "UTF-8")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=lambda name: pytest.fail(f"{name} is not JSON"))

    @property
    def words(self):
        return " ".join(self.out.split())

    @property
    def refusal(self):
        assert (self.code, self.out) == (2, "")
        assert "Usage:" not in self.err
        return self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main.run([str(argument) for argument in arguments])
        return Result(stop.value.code, *capsys.readouterr())

    return run
