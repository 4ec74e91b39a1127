"""Saves a ledger as CSV, with a TOML file that makes it reopen the same. Both are read back before they are written."""

import codecs
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from coxtui.files.atomic import ChangedMeanwhile, write_files
from coxtui.files.bundled import FOLDER
from coxtui.files.equivalence import pinned, same_ledger
from coxtui.files.faults import Fault, LedgerError, os_reason
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import draft_from
from coxtui.files.roles import guess_roles
from coxtui.files.settings import SINGLE_ROLES, Settings
from coxtui.files.sidecar import About, Sidecar, parse_toml, read_sidecar, sidecar_from, sidecar_path
from coxtui.files.stamp import Stamp, stamp_of
from coxtui.files.writing import csv_bytes, toml_bytes

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".tab", ".dat")


class Overtaken(LedgerError):
    """A file changed between the plan and the writing."""


@dataclass(frozen=True, eq=False)
class Plan:
    """What a save would write, and how those files stood when it was made."""

    contents: dict[Path, bytes]
    stamps: dict[Path, Stamp | None]
    saved: Ledger  # as it will stand
    source_has_changed: bool  # it replaces the ledger's own file, to which something else has written

    @property
    def overwritten(self) -> list[Path]:
        return [path for path in self.contents if os.path.lexists(path)]

    def carry_out(self) -> Ledger:
        """Raises Overtaken, and writes nothing, if one of the files has changed since."""
        origin = self.saved.origin
        try:
            write_files(self.contents, self.stamps)
        except ChangedMeanwhile:
            raise Overtaken(str(origin.path), "not saved: the file has just been changed from elsewhere") from None
        except OSError as error:
            raise LedgerError(str(origin.path), f"not saved: {os_reason(error)}") from None
        if origin.path in self.contents:
            origin = replace(origin, stamp=stamp_of(origin.path))
        return replace(self.saved, origin=origin)


def suggested_path(ledger: Ledger) -> Path:
    path = ledger.origin.path
    if path is None or ledger.origin.bundled:
        return Path(f"{ledger.origin.name}.csv")
    is_plain_text = path.suffix.lower() in TEXT_SUFFIXES and ledger.table.is_text
    return path if is_plain_text else path.with_name(f"{ledger.origin.name}-edited.csv")


def check_target(ledger: Ledger, path: Path) -> None:
    if path.suffix.lower() not in TEXT_SUFFIXES:
        raise LedgerError(str(path), Fault("a ledger is saved as text", "end the name with .csv"))
    if path.suffix.lower() in (".tsv", ".tab") and ledger.table.style.delimiter != "\t" and path != ledger.origin.path:
        raise LedgerError(
            str(path), Fault("a ledger keeps its delimiter, which is not a tab", "end the name with .csv")
        )
    if Path(os.path.realpath(path)).parent == FOLDER:
        raise LedgerError(str(path), Fault("that folder holds the bundled ledgers", "save it somewhere else"))


def _is_source(ledger: Ledger, path: Path) -> bool:
    with suppress(OSError):
        return ledger.origin.path is not None and path.samefile(ledger.origin.path)
    return path == ledger.origin.path


def plan_save(ledger: Ledger, path: Path) -> Plan:
    """A copy has its formula-like text guarded. The user's own file keeps its other cells as they were."""
    check_target(ledger, path)
    in_place = _is_source(ledger, path) and ledger.table.is_text
    stamps = {each: stamp_of(each) for each in (path, sidecar_path(path))}
    origin = Origin(path.stem, path, False, Settings(), is_copy=ledger.origin.is_copy or not in_place)
    encoding = _encoding(ledger, in_place)
    data = csv_bytes(ledger.table, encoding, origin.is_copy)
    as_text = replace(
        ledger, settings=replace(ledger.settings, sheet=None, encoding=ledger.settings.encoding and encoding)
    )
    saved, toml = _with_sidecar(as_text, origin, data, _about_for(ledger, path), encoding)
    contents = {path: data} if toml is None else {path: data, sidecar_path(path): toml}
    saved = replace(
        saved,
        table=replace(ledger.table, style=replace(ledger.table.style, encoding=encoding), is_text=True, sheet=None),
    )
    return Plan(contents, stamps, saved, in_place and stamps[path] not in (None, ledger.origin.stamp))


def plan_remembering(ledger: Ledger) -> Plan:
    """Stores the ledger's settings and words in its TOML file, and leaves its own file alone."""
    path = ledger.origin.path
    assert path is not None
    target = sidecar_path(path)
    stamps = {target: stamp_of(target)}
    try:
        data = path.read_bytes()
    except OSError as error:
        raise LedgerError(str(path), f"not saved: {os_reason(error)}") from None
    origin = replace(ledger.origin, given=Settings())
    saved, toml = _with_sidecar(ledger, origin, data, ledger.about, ledger.settings.encoding)
    return Plan({} if toml is None else {target: toml}, stamps, saved, False)


def _encoding(ledger: Ledger, in_place: bool) -> str:
    """A guessed code page may be wrong, so the user's own file never changes to another. ASCII is UTF-8 already."""
    encoding = codecs.lookup(ledger.table.style.encoding).name
    if encoding == "ascii":
        return "utf-8"
    return encoding if in_place or encoding.startswith("utf") else "utf-8-sig"


def _about_for(ledger: Ledger, path: Path) -> About:
    """The later cases must still be found from there."""
    about, origin = ledger.about, ledger.origin
    if not about.later or path == origin.path:
        return about
    if origin.path and not origin.bundled:
        return replace(about, later=str((origin.path.parent / about.later).absolute()))
    return replace(about, later=Path(about.later).stem)


def _with_sidecar(
    ledger: Ledger, origin: Origin, data: bytes, about: About, encoding: str | None
) -> tuple[Ledger, bytes | None]:
    """The first TOML file with which those bytes give the same ledger; None if the one that is there will do."""
    assert origin.path
    file, target = str(origin.path), sidecar_path(origin.path)
    problem = "it would not read back the same"
    for toml, sidecar in _candidates(ledger, target, origin.path, about, encoding):
        try:
            again = draft_from(origin, file, data, sidecar).build()
        except LedgerError as error:
            problem = f"it would not open again ({error.faults[0].located})"
            continue
        if again.about == about and _stated(again.settings) >= _stated(ledger.settings) and same_ledger(ledger, again):
            return replace(ledger, origin=again.origin, settings=again.settings, about=about), toml
    raise LedgerError(file, f"not saved: {problem}")


def _stated(settings: Settings) -> set[tuple[str, str]]:
    return {
        (name, repr(value))
        for name, value in settings.said().items()
        if (value or name == "competing") and name != "order"
    }


def _candidates(
    ledger: Ledger, target: Path, path: Path, about: About, encoding: str | None
) -> Iterator[tuple[bytes | None, Sidecar]]:
    """Each says more than the last."""
    existing = ""
    with suppress(
        LedgerError, OSError, UnicodeError
    ):  # the user is asked before a file that cannot be read is replaced
        yield None, read_sidecar(path)
        existing = target.read_text("utf-8-sig")
    guessed = guess_roles(ledger.table, ledger.settings)
    overruled = {role: "" for role in SINGLE_ROLES if getattr(guessed, role) != getattr(ledger.settings, role)}
    unused = {role: "" for role in ("id", "event", "last_seen") if not getattr(ledger.settings, role)}
    for settings in (
        ledger.settings.changed(**overruled),
        ledger.settings.changed(**overruled | unused),
        pinned(ledger).changed(**overruled | unused, encoding=encoding),
    ):
        toml = toml_bytes(settings, about, existing)
        yield toml, sidecar_from(target, parse_toml(target, toml))
