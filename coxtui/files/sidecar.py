"""The TOML file beside a ledger: its settings, its words and where it came from."""

import math
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any
lazy import tomllib  # most files have none beside them

from coxtui.files.faults import LedgerError, listed, os_reason
from coxtui.files.settings import CHOICES, LISTS, SWITCHES, Settings
from coxtui.files.words import Words

FORMAT = 2  # format 1 had no lists of strata or event values, and no unused column could stop a reading
MAX_BYTES = 1_000_000


@dataclass(frozen=True)
class About:
    title: str = ""
    description: str = ""
    source: str = ""
    horizon: float | None = None
    later: str = ""  # a ledger of later cases, beside this one
    words: dict[str, str] = field(default_factory=dict)
    labels: dict[str, dict[str, str]] = field(default_factory=dict)  # column → value → what to call those cases


@dataclass(frozen=True)
class Sidecar:
    settings: Settings = field(default_factory=Settings)
    about: About = field(default_factory=About)
    format: int = FORMAT


def sidecar_path(ledger: Path) -> Path:
    return (ledger.with_suffix("") if ledger.suffix == ".gz" else ledger).with_suffix(".toml")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise LedgerError(str(path), "it is larger than 1 MB, which is the limit")
    except OSError as error:
        raise LedgerError(str(path), os_reason(error)) from None
    return parse_toml(path, data)


def parse_toml(path: Path, data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeError:
        raise LedgerError(str(path), "a TOML file must be saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise LedgerError(str(path), f"it is not valid TOML: {error}") from None


def check_format(path: Path, values: dict[str, Any], known: int) -> None:
    if values.get("format", known) not in range(1, known + 1):
        raise LedgerError(str(path), f"it has format {values['format']!r}, which needs a newer coxtui")


class Section:
    """One table of a TOML file, read key by key so that a fault can name its place."""

    def __init__(self, file: str, where: str, values: object, keys: list[str] | None = None) -> None:
        self.file = file
        self._where = where
        if not isinstance(values, dict):
            raise self.error("this must be a table")
        self.values: dict[str, Any] = values
        if keys is not None and (unknown := [key for key in values if key not in keys]):
            raise self.error(f"{unknown[0]!r} is not a known key; the keys are {listed(keys, 30)}")

    def error(self, problem: str) -> LedgerError:
        return LedgerError(self.file, f"{self._where}: {problem}" if self._where else problem)

    def section(self, key: str, keys: list[str] | None = None) -> Section:
        return Section(
            self.file, f"{self._where}, {key}" if self._where else f"[{key}]", self.values.get(key, {}), keys
        )

    def sections(self, key: str, keys: list[str]) -> list[Section]:
        where = f"{self._where}, {key}".lstrip(", ")
        return [Section(self.file, f"{where} {n}", each, keys) for n, each in enumerate(self._list(key), 1)]

    def text(self, key: str, choices: tuple[str, ...] = ()) -> str | None:
        """Numbers, truth values and dates pass as text, since a cell's value may be one."""
        value = self.values.get(key)
        if isinstance(value, dict | list):
            raise self.error(f"{key} must be text in quotes")
        if choices and value is not None and value not in choices:
            raise self.error(f"{key} must be one of {listed(list(choices), 30)}, not {value!r}")
        return None if value is None else str(value)

    def texts(self, key: str) -> tuple[str, ...] | None:
        values = [self.values[key]] if isinstance(self.values.get(key), str) else self._list(key)
        if not all(isinstance(value, str) for value in values):
            raise self.error(f"{key} must be a list of texts in quotes")
        return tuple(values) if key in self.values else None

    def values_of(self, key: str) -> tuple[str, ...] | None:
        """Cells' values, which may be written as numbers."""
        values = self.values.get(key)
        listed_values = values if isinstance(values, list) else [values]
        if any(isinstance(value, dict | list) for value in listed_values):
            raise self.error(f"{key} must be a list of values")
        return None if values is None else tuple(map(str, listed_values))

    def number(self, key: str, least: float = -math.inf) -> float | None:
        value = self.values.get(key)
        if value is not None and (type(value) not in (int, float) or not least <= value or not abs(value) < 1e100):
            raise self.error(f"{key} must be a number" + (f", at least {least:g}" if least > -math.inf else ""))
        return None if value is None else float(value)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self.values.get(key, False), bool):
            raise self.error(f"{key} must be true or false")
        return value

    def all_text(self) -> dict[str, str]:
        return {key: self.text(key) or "" for key in self.values}

    def _list(self, key: str) -> list[Any]:
        if not isinstance(values := self.values.get(key, []), list):
            raise self.error(f"{key} must be a list")
        return values


def read_sidecar(ledger: Path) -> Sidecar:
    path = sidecar_path(ledger)
    return Sidecar() if path == ledger or not path.is_file() else sidecar_from(path, read_toml(path))


def sidecar_from(path: Path, values: dict[str, Any]) -> Sidecar:
    check_format(path, values, FORMAT)
    top = Section(str(path), "", values, ["format", "model", *_keys(About)])
    labels = top.section("labels")
    about = About(
        title=top.text("title") or "",
        description=top.text("description") or "",
        source=top.text("source") or "",
        horizon=top.number("horizon", 0),
        later=top.text("later") or "",
        words=top.section("words", _keys(Words)).all_text(),
        labels={column: labels.section(column).all_text() for column in labels.values},
    )
    return Sidecar(_settings(top.section("model", _keys(Settings))), about, values.get("format", FORMAT))


def _settings(model: Section) -> Settings:
    order = model.section("order")
    values: dict[str, Any] = {
        "reference": model.section("reference").all_text(),
        "order": {column: order.values_of(column) for column in order.values},
        "landmark": model.number("landmark", 0),
    }
    for key in model.values.keys() - values.keys():
        if key in LISTS:
            values[key] = model.values_of(key)
        elif key in SWITCHES:
            values[key] = model.flag(key)
        else:
            values[key] = model.text(key, (*CHOICES[key], "") if key in CHOICES else ())
    return Settings.of(values)


def _keys(kind: type[About | Settings | Words]) -> list[str]:
    return [each.name for each in fields(kind)]
