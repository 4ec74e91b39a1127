"""The report as a file."""

from pathlib import Path

from coxtui.files.atomic import write_files
from coxtui.files.faults import os_reason
from coxtui.model.refusal import Refusal
from coxtui.render.html import html
from coxtui.render.markdown import markdown
from coxtui.session.state import State
from coxtui.topics.report.contents import Asked, report

_WRITERS = {".html": html, ".htm": html, ".md": markdown}


def check_path(path: Path) -> Path:
    if path.suffix.lower() not in _WRITERS:
        raise Refusal(f"a report's name must end in .html or .md, which {path.name!r} does not")
    return path


def save_report(state: State, asked: Asked, path: Path) -> None:
    write, source = _WRITERS[check_path(path).suffix.lower()], state.ledger.origin.path
    try:
        if source and path.exists() and source.exists() and path.samefile(source):
            raise Refusal(f"{path} is the ledger itself; give the report another name")
        write_files({path: write(report(state, asked)).encode(errors="replace")})
    except OSError as error:
        raise Refusal(f"the report was not saved: {os_reason(error)} ({path})") from None
