"""A class on loopback, joined with the real OpenSSH client."""

import csv
import os
import re
import shutil
import signal
import socket
import stat
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import asyncssh
import pytest

from benchmarks.live_class import CODE, holding
from tests.support import QUEUE, write

pytestmark = pytest.mark.skipif(not shutil.which("ssh"), reason="ssh is not installed, so no class was tried")
PRIVATE = "".join(f"{line},{note}\n" for line, note in zip(QUEUE.split(), ["notes", *["hush"] * 8], strict=True))


def joined(live, name, *options, **more):
    learner = live.join(name, *options, **more)
    learner.until(lambda: re.search(r"\+\d{6}", learner.text))
    return learner


def login_of(learner):
    return re.search(r"(\S+\+\d{6})", learner.text)[1]


def run(live, command, code=None):
    environment = os.environ | (live.environment(code) if code else live.environment())
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=60
    )


def test_learners_follow_explore_and_are_called_back(tmp_path):
    with holding(tmp_path, str(write(PRIVATE)), "-x", "priority") as live:
        trainer = live.trainer
        trainer.until("Shared: cases, with case_id, day, resolved and priority")
        ada, bo = joined(live, "ada", size=(120, 40)), joined(live, "bo", "-o", "SetEnv=LANG=C")
        trainer.send(*"nnb")
        for learner in (ada, bo):
            learner.until("1.699 / 7.097 = 0.239")
        assert bo.text.isascii() and "β" in ada.text
        ada.send("n")
        ada.until("exploring alone")
        trainer.until("2 here, 1 following")
        trainer.send("down", "f", "W")
        bo.until("HR 1.70-->")
        bo.until("Esc back")
        assert "event 4 of 5" in ada.text
        ada.send("F")
        ada.until("HR 1.70 →")
        ada.send("6")
        ada.until("case_id  day")
        trainer.send("F")
        ada.until("ada: following")
        trainer.send("\x1b[27u", "u", "6")
        trainer.until("hush")
        ada.until("case_id  day")
        assert not [word for word in (b"hush", b"notes") for learner in (ada, bo) if word in learner.output]
        trainer.send("q")
        for learner in (ada, bo):
            assert learner.exit_code() == 0 and b"The trainer has ended the class." in learner.output
        assert trainer.exit_code() == 0
        trainer.until(lambda: not live.processes(), 20)


def test_a_learner_answers_drops_and_comes_back_and_a_namesake_gets_nothing_of_theirs(tmp_path):
    with holding(tmp_path, "at-risk") as live:
        trainer, ada, bo = live.trainer, joined(live, "=ada"), joined(live, "bo")
        trainer.send("enter", "enter", "T")
        for learner, answer in ((ada, "8"), (bo, "7")):
            learner.until("Your answer")
            learner.send(answer, "enter")
            learner.until(f"Sent: {answer}")
        trainer.until("2 of 2 have answered")
        assert b"kept" not in trainer.output
        trainer.send("T")
        trainer.until("8: kept the resolved")
        assert b"kept" not in ada.output + bo.output
        trainer.send("T")
        trainer.until(lambda: "show answers" in trainer.text and "kept" not in trainer.text)
        login = login_of(ada)
        ada.process.kill()
        trainer.until("1 here")
        namesake = joined(live, "=ada")
        assert "=ada (2)" in namesake.text and "Sent" not in namesake.text
        ada = joined(live, login)
        ada.until("Sent: 8")
        trainer.send("V")
        ada.until("You said 8. One has already resolved")
        bo.until("8: kept the resolved")
        assert "✓ You said 7" in bo.text and "ada" not in bo.text
        ada.send("L", "down", "enter", "enter", "1", "enter", "2", "enter")
        trainer.until("1 stuck")
        trainer.send("C")
        trainer.until(lambda: re.search(r"=ada +stuck.*lesson 2, part 2", trainer.text))
        again = joined(live, login)
        assert ada.exit_code() == 0 and "part 2 of 5" in again.text
        trainer.send("down", "down", "enter", "enter")
        trainer.until("Saved class.csv")
        assert stat.S_IMODE(Path("class.csv").stat().st_mode) == 0o600
        rows = list(csv.reader(Path("class.csv").read_text(encoding="utf-8-sig").splitlines()))
        assert sorted((row[0], *row[-2:]) for row in rows[1:]) == [
            ("'=ada", "8", "0"),
            ("'=ada (2)", "", ""),
            ("bo", "7", "1"),
        ]
        trainer.send("q")
        assert trainer.exit_code() == 0
        (kept,) = (tmp_path / "data" / "coxtui" / "classes").iterdir()
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600 and b"bo," in kept.read_bytes()


@pytest.mark.parametrize("ending", ["hang-up", "kill"])
def test_the_results_outlive_the_trainers_app(ending, tmp_path):
    def kept():
        return [path.read_bytes() for path in tmp_path.glob("data/coxtui/classes/*.csv")]

    with holding(tmp_path, "at-risk") as live:
        trainer, ada = live.trainer, joined(live, "ada")
        trainer.send("enter", "enter", "T")
        ada.until("Your answer")
        ada.send("7", "enter")
        trainer.until("1 of 1 have answered")
        if ending == "kill":
            trainer.until(lambda: any(kept()))
            trainer.process.kill()
        else:
            with Path(os.devnull).open() as nothing:
                os.dup2(nothing.fileno(), trainer.master)  # closes it, and leaves something to close later
        trainer.process.wait(20)
        (results,) = kept()
        assert b"ada,following,0,0,0,0,7,1" in results
        ada.exit_code()
        assert ending == "kill" or b"The trainer has ended the class." in ada.output


def test_the_peak_is_asked_for_and_studies_are_pooled(tmp_path):
    with holding(tmp_path, "leukemia") as live:
        trainer, ada, bo = live.trainer, joined(live, "ada", size=(60, 18)), joined(live, "bo", size=(140, 45))
        trainer.send("T")
        for learner, keys in ((ada, ["b", *"]]]", "right", "right"]), (bo, "[")):
            learner.until("Where is the peak?")
            assert "⠤" not in learner.text and "β 0.00" in learner.text and "−93.184" in learner.text
            learner.send(*keys)
        trainer.send("T")
        trainer.until(lambda: re.search(r"(?s)near the peak, 1.57 +▆+ +1.*wrong side of 0 +▆+ +1", trainer.text))
        trainer.send("V")
        ada.until("✓ You said 1.60")
        trainer.send("7", "T")
        for number, learner in enumerate((ada, bo), 2):
            learner.until("draw your study")
            learner.send("enter")
            learner.until(f"Yours is study {number}")
        for screen in (trainer, ada, bo):
            screen.until("of 3 miss the truth")
        trainer.send("C", "down", "enter")
        trainer.until("Only those with a key")
        late = live.join("cy")
        assert late.exit_code() == 1 and b"takes no more learners" in late.output
        login = login_of(ada)
        trainer.send("C", "down", "down", "down", "enter", "down", "enter")
        assert ada.exit_code() == 0 and b"removed you" in ada.output
        assert live.join(login).exit_code() == 1


def test_a_wrong_code_a_command_sftp_and_forwarding_get_nothing(tmp_path):
    marker = tmp_path / "marker"
    with (
        holding(tmp_path) as live,
        socket.create_server(("127.0.0.1", 0)) as own,
    ):
        target, once = f"127.0.0.1:{own.getsockname()[1]}", ("-o", "NumberOfPasswordPrompts=1")
        strictly = ("-N", "-o", "ExitOnForwardFailure=yes")
        for said, result in (
            ("Permission denied", run(live, live.client("ada", "-tt", *once), "wrong")),
            ("Permission denied", run(live, live.client("ada+000000", "-tt", *once))),
            ("exec request failed", run(live, [*live.client("ada", "-tt"), f"touch {marker}"])),
            ("subsystem request failed", run(live, ["sftp", *live.options(), "ada@127.0.0.1"])),
            ("open failed", run(live, live.client("ada", "-W", target))),
            ("forwarding failed", run(live, live.client("ada", *strictly, "-R", f"0:{target}"))),
            ("forwarding failed", run(live, live.client("ada", *strictly, "-R", f"{tmp_path / 'r'}:{target}"))),
        ):
            assert result.returncode and said in result.stderr and "Risk set" not in result.stdout, result
        assert "needs a terminal" in run(live, live.client("ada", "-T")).stdout
        assert not marker.exists() and not (tmp_path / "r").exists()
        own.setblocking(False)
        with pytest.raises(BlockingIOError):
            own.accept()
        assert "0 here" in live.trainer.text


async def test_socket_agent_x11_and_tunnel_forwarding_get_nothing(tmp_path):
    with holding(tmp_path) as live, socket.socket(socket.AF_UNIX) as own:
        own.bind(str(tmp_path / "own"))
        own.listen()
        settings = {"username": "ada", "password": CODE, "known_hosts": None, "client_keys": None, "config": None}
        async with asyncssh.connect("127.0.0.1", live.port, agent_path=None, **settings) as connection:
            for opening in (connection.open_tun, connection.open_tap):
                with pytest.raises(asyncssh.ChannelOpenError):
                    await opening()
            with pytest.raises(asyncssh.ChannelOpenError, match="refused"):
                await connection.open_unix_connection(str(tmp_path / "own"))
            process = await connection.create_process(term_type="xterm", encoding=None)
            x11 = b"\0" + asyncssh.packet.String("MIT-MAGIC-COOKIE-1") + asyncssh.packet.String("00") + bytes(4)
            assert not await process.channel._make_request(b"auth-agent-req@openssh.com")
            assert not await process.channel._make_request(b"x11-req", x11)
            with pytest.raises(asyncssh.ChannelOpenError):
                await connection.create_process(term_type="xterm")


def test_a_frozen_or_flooding_client_holds_up_nobody(tmp_path):
    with holding(tmp_path, "leukemia") as live:
        trainer, frozen, flooding, ada = (
            live.trainer,
            joined(live, "ice", size=(300, 100)),
            joined(live, "flood"),
            joined(live, "ada"),
        )
        frozen.process.send_signal(signal.SIGSTOP)
        os.set_blocking(flooding.master, False)
        for turn in range(30):
            with suppress(BlockingIOError):
                flooding.send(b"np" * 2000)
            trainer.answer("31"[turn % 2], pause=0.005)
            ada.until(["Kaplan", "Risk set"][turn % 2])
        trainer.send("N")
        ada.until("step 11 of 17")
        frozen.process.send_signal(signal.SIGCONT)
        frozen.until("step 11 of 17")
        trainer.process.kill()
        trainer.until(lambda: trainer.process.poll() is not None and not live.processes(), 20)


def test_the_host_key_is_kept_for_its_owner(tmp_path):
    prints = []
    for _ in range(2):
        with holding(tmp_path) as live:
            prints.append(re.search(r"SHA256:\S+", live.trainer.text)[0])
    assert prints[0] == prints[1]
    assert stat.S_IMODE((tmp_path / "data" / "coxtui" / "class_host_key").stat().st_mode) == 0o600


def test_without_class_the_server_is_not_imported():
    program = (
        "import sys, contextlib, coxtui.tui.app, coxtui.cli.main as main\n"
        "for words in (['--help'], ['fit', 'leukemia'], ['learn', '--list']):\n"
        "    with contextlib.suppress(SystemExit): main.run(words)\n"
        "print([name for name in sys.modules if 'asyncssh' in name or 'classroom' in name])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).endswith("\n[]\n")
