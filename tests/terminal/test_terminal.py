"""The app in a real pseudo-terminal."""

import re
import shlex
import signal
import subprocess
import sys
import termios
from pathlib import Path

import pytest

from benchmarks.terminal import Terminal
from tests.support import write

COXTUI = [sys.executable, "-m", "coxtui"]


def stepped(terminal):
    terminal.until("q quit")
    terminal.send(*"nnb")
    terminal.until("7.097 = 0.239")
    terminal.until("0.28 to 13.2")


@pytest.mark.parametrize("leave", ["q", "\x03", signal.SIGTERM])
def test_leaving_restores_the_terminal(leave):
    with Terminal(COXTUI) as terminal:
        stepped(terminal)
        terminal.send(leave) if isinstance(leave, str) else terminal.process.send_signal(leave)
        assert terminal.exit_code() == 0
        assert termios.tcgetattr(terminal.slave) == terminal.modes_before
        modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", terminal.output))
        assert [modes[mode] for mode in (b"1049", b"1000", b"25")] == [b"l", b"l", b"h"]


def test_stray_bytes_do_no_harm():
    with Terminal(COXTUI) as terminal:
        terminal.until("q quit")
        terminal.send(b"\xff\xfe\xc3")
        stepped(terminal)
        assert terminal.process.poll() is None


def test_a_hundred_keys_at_once_are_all_applied_and_a_key_writes_little():
    with Terminal(COXTUI) as terminal:
        terminal.until("q quit")
        terminal.send(*["right"] * 100)
        terminal.until("β 1.00;")
        terminal.listen(0.2, 0.2)
        assert all(0 < len(terminal.answer(key).data) < 3000 for key in ("n", "right", "n"))


def test_keys_typed_ahead_go_into_and_out_of_dialogs_in_order():
    with Terminal(COXTUI) as terminal:
        terminal.until("q quit")
        terminal.send("=1.27\x7f5\rnn", "down", "e5.5\r2")
        terminal.until("At β = 1.25, the slope")
        assert "day 5.5 · event 3 of 5" in terminal.text


@pytest.mark.parametrize("keys", ["", "="])
def test_an_idle_app_writes_nothing(keys):
    with Terminal(COXTUI) as terminal:
        stepped(terminal)
        terminal.send(keys)
        terminal.until("Enter accept" if keys else "q quit")
        terminal.listen(0.6, 0.6)
        assert terminal.listen(0.1, 1.2).data == b""


@pytest.mark.parametrize(
    ("flags", "env"), [(["--ascii"], {}), ([], {"LC_ALL": "C"}), ([], {"LANG": "C"}), ([], {"TERM": "linux"})]
)
def test_ascii_by_flag_or_by_locale(flags, env, monkeypatch):
    monkeypatch.delenv("PYTHONUTF8")
    with Terminal([*COXTUI, *flags], env=env) as terminal:
        stepped(terminal)
        assert terminal.output.isascii()


@pytest.mark.parametrize(
    ("env", "colours"), [({"NO_COLOR": "1"}, set()), ({"TERM": "xterm"}, {"red", "cyan", "green", "magenta"})]
)
def test_fewer_colours(env, colours):
    with Terminal(COXTUI, env=env) as terminal:
        stepped(terminal)
        cells = [cell for line in terminal.screen.buffer.values() for cell in line.values()]
        assert {cell.fg for cell in cells} == {"default", *colours}
        assert {cell.bg for cell in cells} == {"default"}


def test_partial_repaints_add_up_to_a_fresh_screen():
    with Terminal([*COXTUI, "leukemia"]) as moved, Terminal([*COXTUI, "leukemia", "--step=9", "--beta=1.57"]) as fresh:
        for terminal in (moved, fresh):
            terminal.until("q quit")
        for key in "4]3?q1nnnnbnnnn":
            moved.answer(key)
        moved.until(lambda: moved.text == fresh.text, 10)
        assert "step 9 of 17" in moved.text


def test_giving_up_on_the_form_leaves_with_the_refusal():
    with Terminal([*COXTUI, str(write("a,b,c\n1,1,0\n2,1,1\n"))]) as terminal:
        terminal.until("which column is the time")
        terminal.send("\x1b")
        assert terminal.exit_code() == 2
        assert b"--time COL" in terminal.output


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_unsaved_edits_outlive_the_process(ending):
    with Terminal([*COXTUI, "support-queue", "--page", "ledger"]) as terminal:
        terminal.until("P61")
        terminal.send("f")
        terminal.until("Flipped P61")
        terminal.process.send_signal(ending)
        terminal.exit_code()
    with Terminal(COXTUI) as terminal:
        terminal.until("were not saved")
        terminal.send("\r")
        terminal.until("event 1 of 4")


def test_paging_the_palette_before_it_is_drawn():
    with Terminal(COXTUI) as terminal:
        terminal.until("q quit")
        terminal.send("\x10\x1b[6~\x1b[6~\x1b[5~")
        terminal.until("Type to find a command")
        terminal.send("\x03")
        assert terminal.exit_code() == 0


@pytest.mark.parametrize("env", [{"LC_CTYPE": "UTF-8"}, {"LC_CTYPE": "C.UTF-8"}, {"LANG": "xx_YY.UTF-8"}])
def test_a_locale_that_names_utf8_is_believed_even_if_it_is_not_installed(env):
    bare = ["env", "-i", "TERM=xterm", *(f"{name}={value}" for name, value in env.items())]
    printed = subprocess.run(
        [*bare, sys.executable, "-X", "utf8", "-m", "coxtui", "fit", "veterans"], capture_output=True
    )
    assert "−0.03" in printed.stdout.decode()


def test_a_code_page_keeps_what_it_has_and_a_minus_stays_one(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    path = write("time,event,städt\n1,1,0\n2,1,1\n3,1,0\n4,1,1\n")
    text = subprocess.run([*COXTUI, "fit", path], capture_output=True).stdout.decode("cp1252")
    assert "städt  -0.9406" in text and "?" not in text


def test_the_app_draws_though_errors_go_to_a_file_and_the_size_is_stale():
    line = f"exec {shlex.join(COXTUI)} 2>log"
    with Terminal(["env", "COLUMNS=200", "LINES=60", "sh", "-c", line]) as terminal:
        stepped(terminal)
        assert "1 Step" in terminal.text.splitlines()[0]
    assert not Path("log").read_bytes()


def test_the_keypad_under_the_kitty_protocol():
    with Terminal([*COXTUI, "--page", "horizon"]) as terminal:
        terminal.until("by day 6")
        terminal.send("\x1b[57413u")
        terminal.until("by day 7")
        terminal.send("\x1b[57412u\x1b[57412u")
        terminal.until("by day 5")
