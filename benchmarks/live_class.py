"""A class on loopback, joined with the real OpenSSH client, for the benchmarks and the end-to-end tests."""

import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.terminal import Terminal

CODE = "a code for this test"


@dataclass(frozen=True)
class LiveClass:
    folder: Path
    trainer: Terminal
    port: int
    stack: ExitStack

    def options(self, port: int | None = None) -> list[str]:
        settings = [
            f"Port={port or self.port}",
            "HostKeyAlias=class",
            "StrictHostKeyChecking=accept-new",
            f"UserKnownHostsFile={self.folder / 'known'}",
            "IdentityAgent=none",
        ]
        return ["-F", "/dev/null", *(word for setting in settings for word in ("-o", setting))]

    def client(self, name: str, *options: str, port: int | None = None) -> list[str]:
        return ["ssh", *self.options(port), *options, "-l", name, "127.0.0.1"]

    def environment(self, code: str = CODE) -> dict[str, str]:
        """In which ssh types this password."""
        return {"SSH_ASKPASS": str(self.folder / "askpass"), "SSH_ASKPASS_REQUIRE": "force", "TYPED": code}

    def join(self, name: str, *options: str, size: tuple[int, int] = (80, 24), port: int | None = None) -> Terminal:
        return self.stack.enter_context(Terminal(self.client(name, *options, port=port), size, self.environment()))

    def processes(self) -> list[int]:
        """Those that the class has started, wherever they have been reparented, and the trainer's own."""
        found = []
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if f"CLASS_FOLDER={self.folder}\0".encode() in (process / "environ").read_bytes():
                    found.append(int(process.name))
        return found


@contextmanager
def holding(folder: Path, *arguments: str, size: tuple[int, int] = (80, 24)) -> Iterator[LiveClass]:
    askpass = folder / "askpass"
    askpass.write_text('#!/bin/sh\necho "$TYPED"\n')
    askpass.chmod(0o700)
    environment = {"COXTUI_CLASS_CODE": CODE, "XDG_DATA_HOME": str(folder / "data"), "CLASS_FOLDER": str(folder)}
    with ExitStack() as stack:
        command = [sys.executable, "-m", "coxtui", "class", *arguments, "--port", "0"]
        trainer = stack.enter_context(Terminal(command, size, environment))
        trainer.until("Host key")
        yield LiveClass(folder, trainer, int(re.findall(r"ssh -p (\d+)", trainer.text)[0]), stack)
