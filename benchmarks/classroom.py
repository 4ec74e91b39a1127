"""What a class over SSH costs: memory for each learner, an idle app, and a key on a slow link."""

import os
import queue
import re
import socket
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import mean, median

from benchmarks.sshd import SSHD, documented, serving
from benchmarks.terminal import Terminal

LEARNERS = 20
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


def time_classroom(folder: Path) -> None:
    print("\n### A class over SSH\n")
    if not SSHD:
        print("Skipped: sshd is not installed.")
        return
    with serving(folder, documented("Match User")) as server, ExitStack() as stack:
        terminals = []
        for _ in range(LEARNERS):
            terminals.append(stack.enter_context(Terminal(server.client("-t"))))
            terminals[-1].until("Risk set")
            terminals[-1].answer(*"nnb234561", pause=0.3)
        apps = server.apps()
        assert len(apps) == LEARNERS
        memory = [mean(_megabytes(pid, kind) for pid in apps) for kind in ("Pss", "Rss")]
        before = sum(map(_cpu_seconds, apps))
        idle = terminals[0].listen(0.1, 10.0).data
        busy = (sum(map(_cpu_seconds, apps)) - before) / 10 / LEARNERS
        near = median(terminals[0].answer("np"[n % 2]).seconds for n in range(20))
        listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        threading.Thread(target=_relay_once, args=(listener, server.port), daemon=True).start()
        far = stack.enter_context(Terminal(server.client("-t", port=listener.getsockname()[1])))
        far.until("q quit")
        far.listen(0.5, 0.5)
        slow = median(far.answer("np"[n % 2], pause=0.3).seconds for n in range(20))
    print(f"- Memory for each of {LEARNERS} learners: {memory[0]:.0f} MB proportional, {memory[1]:.0f} MB resident")
    print(f"- Idle for 10 s: {len(idle)} bytes written, {busy:.2%} of a core each")
    print(
        f"- A step key: {near * 1000:.0f} ms on loopback, {slow * 1000:.0f} ms at 256 kbit/s with a 150 ms round trip"
    )
