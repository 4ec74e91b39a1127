"""The class's code, and the host's key."""

import hmac
import os
import re
import secrets

import asyncssh

from coxtui.files.faults import LedgerError, os_reason
from coxtui.files.folders import data_folder

_GROUPS = 5  # of three digits: 49 bits


class Code:
    def __init__(self) -> None:
        chosen = os.environ.pop("COXTUI_CLASS_CODE", "")
        self.text = chosen or "-".join(f"{secrets.randbelow(1000):03}" for _ in range(_GROUPS))
        self._is_digits = not chosen

    def accepts(self, typed: str) -> bool:
        """Digits that were said aloud may be typed with or without their dashes."""
        both = (re.sub(r"[-\s]", "", each) if self._is_digits else each for each in (typed, self.text))
        return hmac.compare_digest(*(each.encode(errors="replace") for each in both))


def host_key() -> asyncssh.SSHKey:
    """The same at every class, so that clients do not warn."""
    path = data_folder() / "class_host_key"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.chmod(0o600)
        if not path.stat().st_size:
            path.write_bytes(asyncssh.generate_private_key("ssh-ed25519").export_private_key())
        return asyncssh.import_private_key(path.read_bytes())
    except OSError as error:
        raise LedgerError(str(path), f"the host key cannot be kept there: {os_reason(error)}") from None
    except asyncssh.KeyImportError:
        raise LedgerError(str(path), "it is not a host key; delete it, and a new one is made") from None
