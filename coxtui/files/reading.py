"""Opens a ledger by path or name."""

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path

from coxtui.files.build import build
from coxtui.files.bundled import bundled_ledgers
from coxtui.files.cells.markers import fold
from coxtui.files.events import OPPOSITES
from coxtui.files.faults import Fault, LedgerError, listed, os_reason
from coxtui.files.formats.source import read_limited, read_table
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.roles import guess_roles, match_names
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About, Sidecar, read_sidecar, sidecar_path
from coxtui.files.stamp import stamp_of
from coxtui.files.table import Table
lazy from coxtui.files.stored_conditions import with_decimal_points  # few files need it


@dataclass(frozen=True, eq=False)
class Draft:
    """A file that has been read, though its roles may not be settled."""

    origin: Origin
    table: Table
    settings: Settings
    about: About

    @classmethod
    def of(cls, ledger: Ledger) -> Draft:
        return cls(ledger.origin, ledger.table, ledger.settings, ledger.about)

    def with_settings(self, settings: Settings) -> Draft:
        """The origin is told too, so that the command for this view gives the same model."""
        return replace(
            self, settings=settings, origin=replace(self.origin, given=settings.overruling(self.origin.stored))
        )

    def build(self, like: Ledger | None = None, edited: bool = False) -> Ledger:
        try:
            return build(self.origin, self.table, self.settings, self.about, like, edited)
        except MemoryError:
            raise LedgerError(self.table.file, "there is not enough memory to model it") from None
        except LedgerError as error:
            path, stored, asked = self.origin.path, self.origin.stored.said(), error.faults[0].settled_by[:1]
            if (
                path
                and not self.origin.bundled
                and asked
                and stored.get(asked[0])
                and asked[0] not in self.origin.given.said()
            ):
                hint = Fault(f"settings that no flag gives are taken from {sidecar_path(path)}", settled_by=asked)
                raise LedgerError(error.file, *error.faults, hint) from None
            raise


def locate(name: str | Path, given: Settings) -> Origin:
    """A file wins over a bundled ledger of the same name, and - is standard input."""
    if name == "-":
        return Origin("standard input", None, False, given)
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path.expanduser raises on an unknown ~user)
    if str(name) in bundled_ledgers() and not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return bundled_origin(str(name), given)
    return Origin(Path(path.name.removesuffix(".gz")).stem, path, False, given)


def bundled_origin(name: str, given: Settings) -> Origin:
    return Origin(name, bundled_ledgers()[name], True, given)


def bundled_ledger(name: str) -> Ledger:
    """Even if a file has the same name."""
    return read_draft(bundled_origin(name, Settings())).build()


def open_ledger(name: str | Path, given: Settings | None = None) -> Ledger:
    return read_draft(locate(name, given or Settings())).build()


def open_later(name: str | Path, ledger: Ledger) -> Ledger:
    """Later cases, read with the roles and coding of the ledger whose model they will test."""
    draft = read_draft(locate(name, Settings(encoding=ledger.settings.encoding)))
    return replace(draft, settings=ledger.settings).build(like=ledger)


def read_draft(origin: Origin) -> Draft:
    file = str(origin.path) if origin.path and not origin.bundled else origin.name
    try:
        if origin.path is None:
            return draft_from(origin, file, read_limited(file, sys.stdin.buffer), Sidecar())
        with origin.path.open("rb") as stream:
            origin = replace(origin, stamp=stamp_of(origin.path))
            data = read_limited(file, stream, os.fstat(stream.fileno()).st_size)
        return draft_from(origin, file, data, read_sidecar(origin.path or Path()))
    except FileNotFoundError:
        raise LedgerError(
            file, Fault("no such file", f"the bundled ledgers are {listed(list(bundled_ledgers()), 20)}")
        ) from None
    except OSError as error:
        raise LedgerError(file, f"it cannot be read: {os_reason(error)}") from None
    except MemoryError:
        raise LedgerError(file, "there is not enough memory to read it") from None


def draft_from(origin: Origin, file: str, data: bytes, sidecar: Sidecar) -> Draft:
    table = read_table(file, data, origin.given.over(sidecar.settings))
    stored = _from_format_1(table, sidecar.settings) if sidecar.format == 1 else sidecar.settings
    if any(re.search(r"\d\.\d{3}", text) for text in (*(stored.where or ()), *(stored.covariates or ()))):
        table, stored = with_decimal_points(table, stored, origin.given)
    settings, about = origin.given.over(stored), sidecar.about
    if stored.event and _names_another_event(settings, stored):
        about = replace(
            about, words={k: v for k, v in about.words.items() if k not in ("event", "happened", "at_risk")}
        )
    return Draft(replace(origin, stored=stored), table, settings, _with_value_labels(about, table))


def _from_format_1(table: Table, stored: Settings) -> Settings:
    """No unused column could stop a reading then, so the roles that were settled without one overrule it."""
    if not stored.time and not stored.opened:
        return stored
    try:
        stored = replace(stored, id=guess_roles(table, match_names(table, stored)).id or "")
    except LedgerError:
        return stored
    return replace(stored, event=stored.event or "", last_seen="") if stored.opened else stored


def _names_another_event(settings: Settings, stored: Settings) -> bool:
    now, before = ({fold(value) for value in each.event_value or ("1",)} for each in (settings, stored))
    return settings.event != stored.event or (now != before and not now | before <= OPPOSITES.keys())


def _with_value_labels(about: About, table: Table) -> About:
    """A 0/1 column keeps its codes, and its labels become the words for them."""
    coded = {each.name: each.labels for each in table.columns if each.labels and each.labels.keys() <= {"0", "1"}}
    return replace(about, labels=coded | about.labels)
