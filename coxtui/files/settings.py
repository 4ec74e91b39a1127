"""How to read a ledger: from flags, from its TOML file, or from the app's form."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Any

from coxtui.model.cohort import Ties
from coxtui.model.refusal import Refusal


class Setting(StrEnum):
    """The fields of Settings, for a fault to say which would settle it."""

    TIME = auto()
    EVENT = auto()
    EVENT_VALUE = auto()
    COMPETING = auto()
    EMPTY_CENSORED = auto()
    ID = auto()
    COVARIATES = auto()
    REFERENCE = auto()
    ORDER = auto()
    ENTRY = auto()
    STRATA = auto()
    CLUSTER = auto()
    ASSIGNED = auto()
    LANDMARK = auto()
    OPENED = auto()
    CLOSED = auto()
    AS_OF = auto()
    LAST_SEEN = auto()
    WHERE = auto()
    PER_CASE = auto()
    MISSING = auto()
    NOT_MISSING = auto()
    DATES = auto()
    DECIMAL = auto()
    ENCODING = auto()
    SHEET = auto()
    TIES = auto()
    DROP_INCOMPLETE = auto()
    STRICT = auto()


SINGLE_ROLES = ("id", "entry", "time", "opened", "closed", "last_seen", "event", "cluster", "assigned")
LISTS = ("event_value", "competing", "covariates", "strata", "where", "missing", "not_missing")
SWITCHES = ("empty_censored", "drop_incomplete", "strict")
CHOICES = {
    "ties": ("efron", "breslow"),
    "dates": ("dmy", "mdy", "ymd"),
    "decimal": ("point", "comma"),
    "per_case": ("first", "last"),
}


@dataclass(frozen=True)
class Settings:
    """None means not said. An empty text or list says that there is none, and overrules any guess."""

    time: str | None = None
    event: str | None = None
    event_value: tuple[str, ...] | None = None
    competing: tuple[str, ...] | None = None  # values that rule the event out
    empty_censored: bool | None = None
    id: str | None = None
    covariates: tuple[str, ...] | None = None
    reference: dict[str, str] = field(default_factory=dict)
    order: dict[str, tuple[str, ...]] = field(default_factory=dict)  # a column's first levels
    entry: str | None = None
    strata: tuple[str, ...] | None = None
    cluster: str | None = None
    assigned: str | None = None
    landmark: float | None = None
    opened: str | None = None
    closed: str | None = None
    as_of: str | None = None
    last_seen: str | None = None
    where: tuple[str, ...] | None = None
    per_case: str | None = None
    missing: tuple[str, ...] | None = None
    not_missing: tuple[str, ...] | None = None
    dates: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    ties: Ties | None = None
    drop_incomplete: bool | None = None
    strict: bool | None = None

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Settings:
        """From flags, TOML or keywords, in which a list may be a single value and a value may be a number."""
        values = {name: value for name, value in given.items() if value is not None}
        for name in values.keys() & LISTS:
            values[name] = _texts(values[name])
        values["reference"] = {column: str(level) for column, level in values.get("reference", {}).items()}
        values["order"] = {column: _texts(levels) for column, levels in values.get("order", {}).items()}
        for name, choices in CHOICES.items():
            if values.get(name) and values[name] not in choices:
                raise Refusal(f"{name} must be one of {', '.join(choices)}, not {values[name]!r}")
        return cls(**values)

    def changed(self, **values: Any) -> Settings:
        return replace(self, **values)

    def said(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if value is not None and value != {}}

    def written(self) -> dict[str, Any]:
        """As TOML and JSON have them. One event value or stratum column stands alone."""
        values = {name: value for name, value in self.said().items() if value is not False}
        for name in values.keys() & LISTS:
            alone = name in ("event_value", "strata") and len(values[name]) == 1
            values[name] = values[name][0] if alone else list(values[name])
        if self.order:
            values["order"] = {column: list(levels) for column, levels in self.order.items()}
        return values

    def over(self, stored: Settings) -> Settings:
        """These settings, with stored ones where they are silent and the stored ones still apply."""
        if self.event is not None and self.event.casefold() != (stored.event or self.event).casefold():
            stored = replace(stored, event_value=None, competing=None, empty_censored=None)
        if self.event_value is not None and _folded(self.event_value) != _folded(stored.event_value or ()):
            stored = replace(stored, competing=None)
        if self.time:
            stored = replace(stored, opened=None, closed=None, as_of=None)
        if self.time and not stored.time:
            stored = replace(stored, event=stored.event or None, last_seen=None)
        if (self.opened or self.closed) and not stored.opened:
            stored = replace(stored, event=None, event_value=None, competing=None, last_seen=None)
        if self.opened or self.closed:
            stored = replace(stored, time=None, entry=None)
        if self.assigned is not None:
            stored = replace(stored, landmark=None)
        if self.covariates is not None:
            stored = stored.for_covariates(self.covariates)
        reference = {column: level for column, level in stored.reference.items() if column not in self.order}
        merged = {"reference": reference | self.reference, "order": stored.order | self.order}
        return stored.changed(**self.said() | merged)

    def for_covariates(self, covariates: tuple[str, ...]) -> Settings:
        """With these covariates, and nothing about the levels of others."""

        def is_kept(column: str) -> bool:
            named = re.compile(rf"(^|[*:(])\s*{re.escape(column)}\s*($|[*:)/^,<>=!])", re.IGNORECASE)
            return any(map(named.search, covariates))

        return replace(
            self,
            covariates=covariates,
            reference={column: level for column, level in self.reference.items() if is_kept(column)},
            order={column: levels for column, levels in self.order.items() if is_kept(column)},
        )

    def overruling(self, stored: Settings) -> Settings:
        """With an explicit none for whatever is stored and is not among these."""
        unsaid = {name: value for name, value in stored.said().items() if value and getattr(self, name) is None}
        return self.changed(**{name: type(value)() for name, value in unsaid.items() if name != "landmark"})

    @property
    def other_columns(self) -> list[tuple[str, str]]:
        """Each role in use, with its column, but for the covariates, which it takes a header to read."""
        single = [(role, getattr(self, role)) for role in SINGLE_ROLES if getattr(self, role)]
        strata = [("strata", name) for name in self.strata or ()]
        return single + strata

    def flags(self) -> list[str]:
        """The command-line flags that say the same."""
        words: list[str] = []
        for name, value in self.said().items():
            flag = "-x" if name == "covariates" else f"--{name.replace('_', '-')}"
            if name in SWITCHES:
                words.append(flag if value else f"--no-{flag[2:]}")
            else:
                words += [word for text in _flag_values(value) for word in (flag, text)]
        return words


def _flag_values(value: object) -> list[str]:
    if isinstance(value, dict):
        return [f"{column}={'|'.join(_texts(levels))}" for column, levels in value.items()]
    return list(_texts(value)) or [""]


def _texts(value: object) -> tuple[str, ...]:
    return tuple(str(each) for each in (value if isinstance(value, list | tuple) else [value]) if each != "")


def _folded(texts: tuple[str, ...]) -> set[str]:
    return {text.casefold() for text in texts}
