"""What a live class costs: memory for each learner, an idle class, and the trainer's key on its way to everyone."""

import os
import queue
import re
import select
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import suppress
from pathlib import Path
from statistics import mean, median

from benchmarks.live_class import holding
from benchmarks.terminal import Terminal

LEARNERS = 50
IDLE_SECONDS = 20
ONE_WAY_SECONDS = 0.075
BYTES_A_SECOND = 256_000 / 8


def _carry(source: socket.socket, sink: socket.socket) -> None:
    """One direction of a slow link."""
    travelling: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()

    def deliver() -> None:
        with suppress(OSError):
            while (packet := travelling.get())[1]:
                time.sleep(max(0.0, packet[0] - time.monotonic()))
                sink.sendall(packet[1])

    threading.Thread(target=deliver, daemon=True).start()
    free_at = 0.0
    with suppress(OSError):
        while data := source.recv(1400):
            free_at = max(free_at, time.monotonic()) + len(data) / BYTES_A_SECOND
            travelling.put((free_at + ONE_WAY_SECONDS, data))
    travelling.put((0.0, b""))


def _relay_once(listener: socket.socket, port: int) -> None:
    ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
    for source, sink in (ends, ends[::-1]):
        sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=_carry, args=(source, sink), daemon=True).start()


def _megabytes(pid: int, kind: str) -> float:
    return int(re.findall(rf"^{kind}:\s*(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)[0]) / 1024


def _cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _reach(trainer: Terminal, key: str, learners: list[Terminal], quiet: float = 0.1) -> float:
    """Seconds from the trainer's key to the last byte on any learner's screen."""
    sent = last = time.perf_counter()
    trainer.send(key)
    waiting = {each.master for each in learners}
    every = [trainer.master, *waiting]
    while ready := select.select(every, [], [], 10 if waiting else quiet)[0]:
        for master in ready:
            os.read(master, 65536)
            waiting.discard(master)
            if master != trainer.master:
                last = time.perf_counter()
    assert not waiting
    return last - sent


def _step_key(trainer: Terminal, learners: list[Terminal], quiet: float = 0.1) -> float:
    return median(_reach(trainer, "np"[turn // 10 % 2], learners, quiet) for turn in range(20))


def time_classroom(folder: Path) -> None:
    print("\n### A class\n")
    if not shutil.which("ssh"):
        print("Skipped: ssh is not installed.")
        return
    with holding(folder, "leukemia") as live, socket.create_server(("127.0.0.1", 0)) as listener:
        trainer, before = live.trainer, set(live.processes())
        threading.Thread(target=_relay_once, args=(listener, live.port), daemon=True).start()
        far = live.join("far", port=listener.getsockname()[1])
        far.until("come back as")
        _reach(trainer, "0", [far], quiet=1.0)
        slow = _step_key(trainer, [far], quiet=0.3)
        far.send("q")
        far.exit_code()
        learners = [live.join("first")]
        learners[0].until("come back as")
        one = _step_key(trainer, learners)
        learners += [live.join(f"learner{number}") for number in range(1, LEARNERS)]
        for learner in learners:
            learner.until("come back as", 120)
        for key in "234567\t1":
            _reach(trainer, key, learners)
        everyone = _step_key(trainer, learners)
        apps = set(live.processes()) - before
        assert len(apps) == LEARNERS
        memory = [mean(_megabytes(pid, kind) for pid in apps) for kind in ("Pss", "Rss")]
        busy = -sum(map(_cpu_seconds, apps))
        idle = select.select([each.master for each in learners], [], [], IDLE_SECONDS)[0]
        busy = (busy + sum(map(_cpu_seconds, apps))) / IDLE_SECONDS / LEARNERS
        learners[0].process.send_signal(signal.SIGSTOP)
        with subprocess.Popen(["yes", "np"], stdout=learners[1].master) as flood:
            troubled = _step_key(trainer, learners[2:])
            flood.kill()
    print(f"- Memory for each of {LEARNERS} learners: {memory[0]:.0f} MB proportional, {memory[1]:.0f} MB resident")
    print(f"- Idle for {IDLE_SECONDS} s: {len(idle)} of them were sent anything; {busy:.2%} of a core each")
    print(
        f"- A step key reaches one in {one * 1000:.0f} ms, and all in {everyone * 1000:.0f} ms: {everyone / one:.0f}×"
    )
    print(f"- With one frozen and one flooding, it reaches the rest in {troubled * 1000:.0f} ms")
    print(f"- At 256 kbit/s with a 150 ms round trip, it reaches one in {slow * 1000:.0f} ms")
