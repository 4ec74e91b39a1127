"""The recipes of docs/teaching.md, on a real sshd of our own."""

import os
import shlex
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal
from tests.terminal.sshd import SSHD, documented, serving
from tests.terminal.test_terminal import stepped

pytestmark = pytest.mark.skipif(not SSHD, reason="sshd is not installed, so the SSH recipes were not tried")


@pytest.fixture
def server(tmp_path):
    with serving(tmp_path, documented("Match User")) as running:
        yield running


def test_each_learner_gets_their_own_app(server):
    with Terminal(server.client("-t")) as first, Terminal(server.client("-t")) as second:
        stepped(first)
        second.until("event 1 of 5")
        assert all(figure in first.text for figure in ("1.699", "−1.430", "−5.487", "−7.258", "β 0.53"))
        first.send("o")
        first.until("Open a ledger")
        assert "Browse" not in first.text
        second.send("q")
        assert second.exit_code() == 0


def test_a_learner_gets_no_shell_and_no_forwarding(server):
    marker = Path("marker").absolute()
    command = subprocess.run(
        [*server.client(), f"touch {marker}"], capture_output=True, text=True, stdin=subprocess.DEVNULL
    )
    assert "needs a terminal" in command.stderr and not marker.exists()
    with socket.create_server(("127.0.0.1", 0)) as own:
        forward = server.client("-W", f"127.0.0.1:{own.getsockname()[1]}")
        assert "prohibited" in subprocess.run(forward, capture_output=True, text=True, stdin=subprocess.DEVNULL).stderr


def test_a_dropped_connection_leaves_no_process(server):
    with Terminal(server.client("-t")) as terminal:
        stepped(terminal)
        assert len(server.apps()) == 1
        terminal.process.kill()
        terminal.until(lambda: not server.apps(), 20)


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed, so the shared screen was not tried")
def test_a_class_watches_one_screen_read_only(tmp_path):
    name = f"coxtui-test-{os.getpid()}"
    start, options = (documented(text).strip().replace("-L class", f"-L {name}") for text in ("ssh -t", "restrict"))
    with (
        serving(tmp_path, watcher_options=options) as server,
        Terminal([*server.client("-t"), shlex.split(start)[-1]]) as trainer,
    ):
        try:
            stepped(trainer)
            with Terminal(server.client("-t", key="watcher"), size=(90, 30)) as watcher:
                watcher.until("7.097 = 0.239")
                watcher.answer("n", "q", "\x02", "c", "\x02", ":", "\x02", "\x1b[5~")
                trainer.send("p")
                watcher.until("event 2 of 5")
                assert "β 0.53" in watcher.text
                asked = [
                    "tmux",
                    "-L",
                    name,
                    "display",
                    "-p",
                    "#{window_width} #{pane_in_mode} #{window-size} #{escape-time}",
                ]
                assert subprocess.check_output(asked, text=True).split() == ["80", "0", "manual", "10"]
                watcher.send("\x02", "d")
                assert watcher.exit_code() == 0
        finally:
            trainer.send("q")
        assert trainer.exit_code() == 0
