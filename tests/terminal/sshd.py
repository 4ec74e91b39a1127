"""A private sshd on loopback, set up as docs/teaching.md says."""

import getpass
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
COXTUI = str(Path(sys.executable).with_name("coxtui"))
_DOCS = Path(__file__).resolve().parents[2] / "docs" / "teaching.md"


def documented(starting: str) -> str:
    """The docs' code block that starts with this text, with this installation's coxtui in it."""
    blocks = re.findall(r"```\w*\n(.*?)```", _DOCS.read_text(encoding="utf-8"), re.DOTALL)
    block = next(block for block in blocks if block.startswith(starting))
    return block.replace("/opt/coxtui/bin/coxtui", shlex.quote(COXTUI))


@dataclass(frozen=True)
class Server:
    folder: Path
    port: int
    pid: int

    def client(self, *options: str, key: str = "own", port: int | None = None) -> list[str]:
        settings = [
            "BatchMode=yes",
            "IdentitiesOnly=yes",
            "HostKeyAlias=class",
            f"UserKnownHostsFile={self.folder / 'known'}",
        ]
        return [
            *("ssh", "-F", "/dev/null", "-i", str(self.folder / key), "-p", str(port or self.port), *options),
            *(word for setting in settings for word in ("-o", setting)),
            f"{getpass.getuser()}@127.0.0.1",
        ]

    def apps(self) -> list[int]:
        """The coxtui processes that this server has started, wherever they have been reparented."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            try:
                ours = f" 127.0.0.1 {self.port}\0".encode() in (process / "environ").read_bytes()
                if ours and COXTUI.encode() in (process / "cmdline").read_bytes().split(b"\0")[:2]:
                    found.append(int(process.name))
            except OSError:
                continue
        return found


@contextmanager
def serving(folder: Path, config: str = "", watcher_options: str = "") -> Iterator[Server]:
    """Accepts two keys: "own", and "watcher" with these authorized_keys options."""
    assert SSHD
    public = {}
    for name in ("host", "own", "watcher"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
        public[name] = (folder / f"{name}.pub").read_text()
    (folder / "known").write_text(f"class {public['host']}")
    watcher = f"{watcher_options} {public['watcher']}" if watcher_options else ""
    (folder / "authorized").write_text(public["own"] + watcher)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder / 'host'}\nAuthorizedKeysFile {folder / 'authorized'}\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\nMaxStartups 100\nSubsystem sftp internal-sftp\n"
        + config.replace("Match User learner", f"Match User {getpass.getuser()}")
    )
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)  # root's sshd will not start without it
    with subprocess.Popen([SSHD, "-D", "-e", "-f", folder / "sshd_config"], stderr=subprocess.PIPE, text=True) as sshd:
        try:
            assert sshd.stderr
            if "listening" not in (said := sshd.stderr.readline()):
                raise RuntimeError(f"sshd did not start: {said}")
            yield Server(folder, port, sshd.pid)
        finally:
            sshd.terminate()
