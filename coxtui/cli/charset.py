"""Whether the terminal can show more than ASCII."""

import locale
import os
import sys
from pathlib import Path


def is_limited() -> bool:
    if sys.platform == "win32":
        return False
    if os.environ.get("TERM") == "linux":  # the console's fonts lack braille and heavy lines
        return True
    return "utf8" not in _locale_name().lower().replace("-", "")


def _locale_name() -> str:
    """Python replaces a locale that is C, or is not installed, and that says nothing about the terminal."""
    started_with = _first_environment()
    if "PYTHONUTF8" in os.environ or started_with.get("LC_CTYPE") == os.environ.get("LC_CTYPE"):
        return locale.getencoding()
    return started_with.get("LC_CTYPE") or started_with.get("LANG", "")


def _first_environment() -> dict[str, str]:
    try:
        entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
    except OSError:
        return dict(os.environ)
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)
