"""The column picker: one question at a time, beneath a preview of the rows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from coxtui.analysis.support import Support
from coxtui.document.parts import Row
from coxtui.document.text import and_list, capital, clip, counted
from coxtui.files import saving
from coxtui.files.cells import read_levels
from coxtui.files.events import usual_event_levels
from coxtui.files.faults import LedgerError, Question
from coxtui.files.ledger import Ledger
from coxtui.files.reading import Draft
from coxtui.files.roles import guess_roles, match_names, unused_columns
from coxtui.files.settings import Settings
from coxtui.files.sidecar import sidecar_path
from coxtui.render.blocks import Block, gap, stack
from coxtui.render.tables import grid
from coxtui.render.text import fit_line, left
from coxtui.topics.shared.roles import role_phrases
from coxtui.tui.asking import QUICK_ROWS, Asker
from coxtui.tui.dialogs import rich_text

Options = Sequence[tuple[str, Callable[[], None]]]

_SETTLED_BY_CHOICE = {
    Question.DECIMAL: {
        "A point is decimal: 1,234.5": {"decimal": "point"},
        "A comma is decimal: 1.234,5": {"decimal": "comma"},
    },
    Question.DATES: {
        "Day first: 31/03/2026": {"dates": "dmy"},
        "Month first: 03/31/2026": {"dates": "mdy"},
        "Year first: 26/03/31": {"dates": "ymd"},
    },
}


def is_askable(error: LedgerError) -> bool:
    return error.is_question or all(fault.settled_by for fault in error.faults)


class Picker:
    def __init__(self, ask: Asker, draft: Draft, done: Callable[[Ledger], None]) -> None:
        self._ask = ask
        self._draft = draft
        self._done = done
        try:
            self._usual = guess_roles(draft.table, match_names(draft.table, draft.settings))
        except LedgerError:
            self._usual = guess_roles(draft.table, Settings())
        self._settings = self._usual

    def _set(self, then: Callable[[], None], **answers: object) -> Callable[[], None]:
        def answer() -> None:
            self._settings = self._settings.changed(**answers)
            then()

        return answer

    def _choose(self, question: str, options: Options, start: int = 0) -> None:
        source, size = self._draft.table, self._ask.host.size
        columns = source.columns[:20]
        rows = [
            Row([clip(column[row], 20) for column in columns])
            for row in range(min(len(source), max(1, (size.height - 14) // 2)))
        ]
        preview = grid([clip(column.name, 20) for column in columns], rows, text_columns=len(columns))
        clipped = Block([fit_line(line, min(size.width, 110) - 4) for line in preview.lines])
        self._ask.choose(question, options, start=start, above=rich_text(stack(clipped, gap()), self._ask.host.colours))

    def _column(self, question: str, role: str, then: Callable[[], None], more: Options = (), **also: object) -> None:
        """Offers the columns that have no role yet, starting at the likeliest."""
        names = unused_columns(self._draft.table, self._settings)
        options = [(self._described(name), self._set(then, **{role: name}, **also)) for name in names]
        usual = getattr(self._usual, role)
        if not options and not more:
            self._ask.controller.say("no column is left for that")
            return
        optional = role == "entry" or (role == "event" and bool(self._settings.opened))
        start = len(names) if optional or (role == "time" and self._usual.opened) else 0
        if usual in names:
            start = names.index(usual)
        self._choose(question, [*options, *more], start)

    def _described(self, name: str) -> str:
        column = self._draft.table[name]
        return (
            f"{left(name, 22)} "
            f"{', '.join(clip(column[row], 20) or '(empty)' for row in range(min(4, len(self._draft.table))))}…"
        )

    def resolve(self, error: LedgerError) -> None:
        """Ask what settles these faults."""
        wanted = [fault.settled_by for fault in error.faults]
        fault = error.faults[0]
        problem = capital(fault.located)
        if Question.ROLES in wanted:
            self.start()
        elif Question.EVENT_VALUE in wanted:
            self._event_value(self._build)
        elif fault.settled_by in _SETTLED_BY_CHOICE:
            answers = _SETTLED_BY_CHOICE[fault.settled_by]
            self._choose(problem, [(text, self._set(self._build, **answer)) for text, answer in answers.items()])
        elif fault.settled_by is Question.AS_OF:
            question = f"{problem}.\nWhen was the file made? Write it like 2026-03-31 or 2026-03-31T18:00"
            self._ask.prompt(question, str, lambda text: self._set(self._build, as_of=text.strip())())
        else:
            options: list[tuple[str, Callable[[], None]]] = [("List the faults", lambda: self._ask.show_faults(error))]
            if fault.column == self._settings.event:
                options.append(("An empty cell there means censored", self._set(self._build, empty_censored=True)))
            options.append(("Leave out the rows with a missing value", self._set(self._build, drop_incomplete=True)))
            self._choose(problem, options)

    def start(self) -> None:
        cleared = dict.fromkeys(
            ("time", "event", "event_value", "competing", "opened", "closed", "assigned", "landmark")
        )
        self._settings = self._settings.changed(entry="", covariates=(), **cleared)
        dates = [("None: it has opened and closed dates instead", self._opened)]
        self._column(
            "Which column is the time from the start to the event, or to when the case was last seen?",
            "time",
            self._event,
            dates,
        )

    def _opened(self) -> None:
        closed = partial(
            self._column, "Which column is the date it closed? Empty means still open.", "closed", self._outcome
        )
        self._column("Which column is the date each case opened?", "opened", closed)

    def _outcome(self) -> None:
        every = [("None: every closed case had the event", self._covariates)]
        question = "Does a column say which closed cases had the event? The others are censored."
        self._column(question, "event", lambda: self._event_value(self._covariates), every)

    def _event(self) -> None:
        self._column("Which column says whether the event happened?", "event", lambda: self._event_value(self._entry))

    def _event_value(self, then: Callable[[], None]) -> None:
        name = self._settings.event or ""
        levels = read_levels(self._draft.table[name])
        counts = levels.counts
        usual = usual_event_levels(name, levels) or []
        shown = np.sort(np.argsort(-counts, kind="stable")[:200]).tolist()
        options = [
            (
                f"{left(levels.labels[n], 22)} {counted(int(counts[n]), 'row')}",
                self._set(then, event_value=None if n in usual else levels.labels[n]),
            )
            for n in shown
        ]
        stated = levels.find(self._usual.event_value or "")
        start = next((shown.index(n) for n in [*usual, stated] if n in shown), 0)
        self._choose(
            f"Which value of {name} is the event: the ending that you are timing?",
            options or [("It is empty: start again", self.start)],
            start,
        )

    def _entry(self) -> None:
        if not self._usual.entry:
            self._covariates()
            return
        none = [("None: every case is followed from time zero", self._covariates)]
        self._column("Which column is the time from which each row is at risk?", "entry", self._covariates, none)

    def _covariates(self) -> None:
        chosen = [*filter(None, [self._settings.assigned]), *(self._settings.covariates or ())]
        names = unused_columns(self._draft.table, self._settings)
        options = [(self._described(name), partial(self._when_known, name)) for name in names]
        if chosen:
            self._choose("Add another covariate?", [(f"No, go on with {and_list(chosen)}", self._build), *options])
        else:
            usual = [
                names.index(name) for name in (self._usual.assigned, *(self._usual.covariates or ())) if name in names
            ]
            self._choose(
                "Which column is the covariate: the thing to compare cases by?",
                options or [("None is left: start again", self.start)],
                next(iter(usual), 0),
            )

    def _when_known(self, name: str) -> None:
        question = "When was {} known? Something that arrived later cannot be copied back to time zero."
        added = self._set(self._covariates, covariates=(*(self._settings.covariates or ()), name))
        options = [
            ("At time zero, or at the start of each row" if self._settings.entry else "At time zero", added),
            ("Later: leave it out", self._covariates),
        ]
        if not self._settings.assigned:
            when = partial(
                self._column,
                "Which column is the time at which each case got it? Empty means never.",
                "assigned",
                self._covariates,
            )
            options.append(("Later, and a column says when: let it switch on then", when))
        self._choose(question.replace("{}", name), options)

    def _build(self) -> None:
        settings, draft = self._settings, self._draft
        settings = replace(
            settings, reference={k: v for k, v in settings.reference.items() if k in (settings.covariates or ())}
        )
        draft = replace(draft, settings=settings, origin=replace(draft.origin, given=settings))

        def failed(error: LedgerError) -> None:
            if any(fault.settled_by in (None, Question.ROLES) for fault in error.faults):
                self._ask.show_faults(error)
            else:
                self.resolve(error)

        def built(ledger: Ledger) -> None:
            if Support(ledger).endings_undeclared:
                self._competing(ledger, ())
            else:
                self._confirm(ledger)

        self._ask.slowly("Checking the rows", draft.build, built, quick=len(draft.table) <= QUICK_ROWS, failed=failed)

    def ask_competing(self) -> None:
        """About the ledger that is open."""
        self._competing(self._ask.controller.state.ledger, ())

    def _competing(self, ledger: Ledger, chosen: tuple[str, ...]) -> None:
        event, words = self._settings.event_value or "the event", ledger.words
        question = (
            f"Is there {'another' if chosen else 'a'} value of {self._settings.event} "
            f"after which {words.a_case} can never "
            f"become {event}? One that means still waiting, or lost from view, is not."
        )
        enough = f"No, only {and_list(list(chosen))}" if chosen else "No: each could still have the event"
        values = [value for value in ledger.other_values[:200] if value and value not in chosen]
        options: list[tuple[str, Callable[[], None]]] = [(enough, self._set(self._build, competing=chosen))]
        options += [(f"Yes: {value}", partial(self._competing, ledger, (*chosen, value))) for value in values]
        self._choose(question, options)

    def _confirm(self, ledger: Ledger) -> None:
        cohort, origin = ledger.cohort, ledger.origin
        counts = [counted(len(cohort.risk.event_rows), "event"), f"{np.count_nonzero(cohort.censored):,} censored"]
        if cohort.competing is not None:
            counts.insert(1, f"{np.count_nonzero(cohort.competing):,} competing")
        options: list[tuple[str, Callable[[], None]]] = [("Go on", lambda: self._done(ledger))]
        state = self._ask.controller.state
        unsaved = state.unsaved and ledger.table is state.ledger.table  # its columns may not be in the file
        if origin.path and not origin.bundled and not state.locked and not unsaved:
            remember = partial(
                self._ask.slowly,
                "Saving",
                lambda: saving.remember(ledger),
                self._done,
                quick=True,
                failed=lambda error: self._not_remembered(ledger, error),
            )
            options.append((f"Go on, and remember these answers in {sidecar_path(origin.path).name}", remember))
        self._choose(
            f"{' · '.join(role_phrases(ledger, 6))}\nThat gives {and_list(counts)}. Is that right?",
            [*options, ("Start again", self.start)],
        )

    def _not_remembered(self, ledger: Ledger, error: LedgerError) -> None:
        self._done(ledger)
        self._ask.show_faults(error)
