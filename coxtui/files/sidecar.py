"""The TOML file beside a ledger: its settings, its words and where it came from."""

import math
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from coxtui.files.faults import LedgerError, listed, os_reason
from coxtui.files.settings import CHOICES, Settings
from coxtui.files.words import Words

FORMAT = 1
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


def sidecar_path(ledger: Path) -> Path:
    return ledger.with_suffix(".toml")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise LedgerError(str(path), "it is larger than 1 MB, which is the limit")
        return tomllib.loads(data.decode("utf-8-sig"))
    except OSError as error:
        raise LedgerError(str(path), os_reason(error)) from None
    except UnicodeError:
        raise LedgerError(str(path), "a TOML file must be saved as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise LedgerError(str(path), f"it is not valid TOML: {error}") from None


def check_format(path: Path, values: dict[str, Any], known: int) -> None:
    if values.get("format", known) != known:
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

    def section(self, key: str, keys: list[str] | None = None) -> "Section":
        return Section(
            self.file, f"{self._where}, {key}" if self._where else f"[{key}]", self.values.get(key, {}), keys
        )

    def sections(self, key: str, keys: list[str]) -> list["Section"]:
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
        return None if values is None else tuple(str(value) for value in listed_values if value != "")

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


def read_sidecar(ledger: Path) -> tuple[Settings, About]:
    path = sidecar_path(ledger)
    if path == ledger or not path.is_file():
        return Settings(), About()
    values = read_toml(path)
    check_format(path, values, FORMAT)
    top = Section(str(path), "", values, ["format", "model", *_keys(About)])
    model = top.section("model", _keys(Settings))
    special: dict[str, Any] = {
        "covariates": model.texts("covariates"),
        "competing": model.values_of("competing"),
        "reference": model.section("reference").all_text(),
        "landmark": model.number("landmark", 0),
        **{key: model.flag(key) for key in ("empty_censored", "drop_incomplete", "strict")},
    }
    plain: dict[str, Any] = {key: model.text(key, CHOICES.get(key, ())) for key in model.values if key not in special}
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
    return Settings(**plain, **special), about


def _keys(kind: type[About | Settings | Words]) -> list[str]:
    return [each.name for each in fields(kind)]
