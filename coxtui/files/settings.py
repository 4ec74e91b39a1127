"""How to read a ledger: from flags, from its TOML file, or from the column picker."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import Any

from coxtui.model.cohort import Ties


@dataclass(frozen=True)
class Settings:
    """None means not said. An empty column name means that there is no such column."""

    time: str | None = None
    event: str | None = None
    event_value: str | None = None
    competing: tuple[str, ...] | None = None  # values that rule the event out; () says that none does
    empty_censored: bool = False
    id: str | None = None
    covariates: tuple[str, ...] | None = None
    reference: dict[str, str] = field(default_factory=dict)
    entry: str | None = None
    strata: str | None = None
    cluster: str | None = None
    assigned: str | None = None
    landmark: float | None = None
    opened: str | None = None
    closed: str | None = None
    as_of: str | None = None
    dates: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    ties: Ties | None = None
    drop_incomplete: bool = False
    strict: bool = False

    def changed(self, **values: Any) -> Settings:
        return replace(self, **values)

    def said(self) -> dict[str, object]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {
            name: value for name, value in values.items() if value is not None and value is not False and value != {}
        }

    def over(self, stored: Settings) -> Settings:
        """These settings, with stored ones where they are silent and the stored ones still apply."""
        if self.event is not None and self.event.casefold() != (stored.event or self.event).casefold():
            stored = replace(stored, event_value=None, competing=None, empty_censored=False)
        if self.event_value is not None and self.event_value.casefold() != (stored.event_value or "").casefold():
            stored = replace(stored, competing=None)
        if self.time:
            stored = replace(stored, opened=None, closed=None, as_of=None)
        if self.opened or self.closed:
            stored = replace(stored, time=None)
            stored = replace(stored, entry=None) if stored.opened else replace(stored, event=None, competing=None)
        if self.assigned is not None:
            stored = replace(stored, landmark=None)
        if self.covariates is not None:
            kept = {name.casefold() for name in self.covariates}
            stored = replace(stored, reference={k: v for k, v in stored.reference.items() if k.casefold() in kept})
        return stored.changed(**self.said() | {"reference": stored.reference | self.reference})

    @property
    def columns(self) -> list[tuple[str, str]]:
        """Each role in use, with its column."""
        single = [(role, getattr(self, role)) for role in SINGLE_ROLES if getattr(self, role)]
        return single + [("covariate", name) for name in self.covariates or ()]

    def flags(self) -> list[str]:
        """The command-line flags that say the same."""
        words: list[str] = []
        for name, value in self.said().items():
            flag = "--" + name.replace("_", "-")
            if name == "covariates":
                words += [word for column in self.covariates or () for word in ("-x", column)]
            elif isinstance(value, tuple):
                words += [word for each in value or [""] for word in (flag, each)]
            elif isinstance(value, dict):
                words += [word for column, level in value.items() for word in (flag, f"{column}={level}")]
            else:
                words += [flag] if value is True else [flag, str(value)]
        return words


SINGLE_ROLES = ("id", "entry", "time", "opened", "closed", "event", "strata", "cluster", "assigned")
CHOICES = {"ties": ("efron", "breslow"), "dates": ("dmy", "mdy", "ymd"), "decimal": ("point", "comma")}
