"""What the form has been told so far, and what comes of it."""

from dataclasses import dataclass, replace
from functools import cached_property

from coxtui.files.cells.levels import Levels
from coxtui.files.cells.reader import CellReader
from coxtui.files.events import event_levels
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.files.roles import guess_roles, match_names
from coxtui.files.settings import Settings
from coxtui.files.term_text import used_columns


@dataclass(frozen=True, eq=False)
class Answers:
    draft: Draft

    @cached_property
    def settings(self) -> Settings:
        """With the roles that the columns' names suggest."""
        try:
            return guess_roles(self.draft.table, match_names(self.draft.table, self.draft.settings))
        except LedgerError:
            return self.draft.settings

    @property
    def columns(self) -> list[tuple[str, str]]:
        return used_columns(self.draft.table, self.settings)

    @cached_property
    def outcome(self) -> Ledger | LedgerError:
        try:
            return self.draft.build()
        except LedgerError as error:
            return error

    def levels(self, column: str | None) -> Levels | None:
        table = self.draft.table
        return CellReader(table, self.settings).levels(column) if column and column in table.names else None

    @cached_property
    def event_values(self) -> tuple[str, ...]:
        """As they are stated, or else as they are understood."""
        if self.settings.event_value or not (levels := self.levels(self.settings.event)):
            return self.settings.event_value or ()
        return tuple(levels.labels[code] for code in event_levels(self.settings.event or "", levels, None) or ())

    @property
    def lacks_event_value(self) -> bool:
        settings = self.settings
        has_time = bool(settings.time or settings.closed)
        return has_time and settings.event in self.draft.table.names and bool(settings.event) and not self.event_values

    def changed(self, **values: object) -> Answers:
        settings = self.draft.settings.changed(**values)
        if "covariates" in values:
            settings = settings.for_covariates(settings.covariates or ())
        return Answers(self.draft.with_settings(settings))

    def with_words(self, words: dict[str, str]) -> Answers:
        return Answers(replace(self.draft, about=replace(self.draft.about, words=words)))
