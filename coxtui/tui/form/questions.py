"""The question behind each line of the form."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import date
from functools import partial

import numpy as np

from coxtui.document.text import counted
from coxtui.files.events import codes_of
from coxtui.files.ledger import Ledger
from coxtui.files.names import is_named
from coxtui.files.settings import SINGLE_ROLES, SWITCHES, Setting
from coxtui.files.term_text import TYPE_A_TERM
from coxtui.files.words import Words
from coxtui.model.refusal import Refusal
from coxtui.render.text import left
from coxtui.session.typed_numbers import typed_amount
from coxtui.tui.asking import Action, Asker, Option
from coxtui.tui.dialogs import TextInput
from coxtui.tui.form import columns
from coxtui.tui.form.answers import Answers
from coxtui.tui.form.fields import FIELDS
from coxtui.tui.form.ticks import Ticks

MOST_VALUES = 200

_CHOICES = {
    Setting.DECIMAL: {"point": "A point is decimal: 1,234.5", "comma": "A comma is decimal: 1.234,5"},
    Setting.DATES: {"dmy": "Day first: 31/03/2026", "mdy": "Month first: 03/31/2026", "ymd": "Year first: 26/03/31"},
    Setting.PER_CASE: {"": "Keep every row", "first": "Keep each id's first row", "last": "Keep each id's last row"},
    Setting.TIES: {"efron": "Efron's", "breslow": "Breslow's"},
}
_WORDS = {
    "case": "One case is a …",
    "cases": "Several are …",
    "unit": "The unit of time is the …",
    "units": "Several of those are …",
    "event": "The rate of …",
    "happened": "This case …",
    "at_risk": "Until then it is still …",
    "origin": "Time zero is …",
}
# What stops making sense when a role goes to another column.
_CLEARED = {
    Setting.TIME: ("opened", "closed", "as_of"),
    Setting.OPENED: ("time", "entry"),
    Setting.CLOSED: ("time", "entry"),
    Setting.EVENT: ("event_value", "competing", "empty_censored"),
}


class Questions:
    """Each ends by calling `then` with the new answers, or `back` if the user gives up."""

    def __init__(self, ask: Asker, answers: Answers, then: Callable[[Answers], None], back: Action) -> None:
        self._ask = ask
        self._answers = answers
        self._settings = answers.settings
        self._then = then
        self._back = back

    def about(self, setting: Setting) -> None:
        if setting in SWITCHES:
            self._set(**{setting: not getattr(self._settings, setting)})()
        elif setting in SINGLE_ROLES:
            self._column(setting)
        elif setting in _CHOICES:
            options = [(text, self._set(**{setting: value})) for value, text in _CHOICES[setting].items()]
            self._choose(FIELDS[setting].about, options)
        elif setting in (Setting.WHERE, Setting.MISSING, Setting.NOT_MISSING):
            self._texts(setting)
        elif setting is Setting.AS_OF:
            self._prompt(FIELDS[setting].about, self._as_of, self._settings.as_of or "")
        elif setting in (Setting.ENCODING, Setting.SHEET):
            now = getattr(self._settings, setting) or ""
            self._prompt(FIELDS[setting].about, lambda text: self._set(**{setting: text or None}), now)
        else:
            {
                Setting.EVENT_VALUE: self._event_value,
                Setting.COMPETING: self._competing,
                Setting.COVARIATES: self._covariates,
                Setting.STRATA: self._strata,
                Setting.ORDER: self._order,
                Setting.LANDMARK: self._landmark,
            }[setting]()

    def _set(self, **values: object) -> Action:
        return lambda: self._then(self._answers.changed(**values))

    def _choose(self, question: str, options: Sequence[Option], start: int = 0) -> None:
        self._ask.choose(question, options, start=start, back=self._back)

    def _prompt(self, question: str, read: Callable[[str], Action], value: str = "") -> None:
        self._ask.push(TextInput(question, lambda text: read(text.strip()), value), lambda act: act(), self._back)

    def _tick(
        self,
        question: str,
        values: dict[str, str],
        now: tuple[str, ...],
        take: Callable[[tuple[str, ...]], Action],
        above: Sequence[Option] = (),
        below: Sequence[Option] = (),
    ) -> None:
        """`values` has each one's text. The options above and below them are chosen, not ticked."""
        boxed = range(len(above), len(above) + len(values))
        value_at = dict(zip(boxed, values, strict=True))
        action_at = {index: act for index, (_, act) in [*enumerate(above), *enumerate(below, boxed.stop)]}
        texts = [*(text for text, _ in above), *values.values(), *(text for text, _ in below)]
        dialog = Ticks(question, texts, boxed, [index for index in boxed if value_at[index] in now])

        def answered(index: int) -> None:
            act = action_at.get(index) or take(tuple(value_at[each] for each in dialog.chosen(index)))
            act()

        self._ask.push(dialog, answered, self._back)

    @property
    def _names(self) -> list[str]:
        return list(filter(is_named, self._answers.draft.table.names))

    def _described(self, name: str) -> str:
        return f"{left(name, 22)} {columns.examples(self._answers.draft.table[name])}"

    def _column(self, setting: Setting) -> None:
        names, likely = self._names, columns.likeliest(self._answers, setting)
        start = names.index(likely) if likely in names else 0
        none = "None: every closed case had the event" if setting is Setting.EVENT and self._settings.opened else "None"
        options = [(self._described(name), self._giving(setting, name)) for name in names]
        self._choose(FIELDS[setting].about, [*options, (none, self._giving(setting, ""))], start)

    def _giving(self, role: Setting, name: str) -> Action:
        """A column that has a new role gives up its old one, unless the two go together."""
        settings = self._settings
        if name == getattr(settings, role):
            return self._set(**{role: name})
        changes: dict[str, object] = dict.fromkeys(_CLEARED.get(role, ()) if name or role is Setting.EVENT else ())
        if role is Setting.ASSIGNED and not name:
            changes["landmark"] = None
        if name and role not in (Setting.CLUSTER, Setting.ENTRY):
            changes |= {other: "" for other in SINGLE_ROLES if getattr(settings, other) == name and other != "cluster"}
            if name in (settings.covariates or ()):
                changes["covariates"] = _without(settings.covariates or (), name)
        return self._set(**changes | {role: name})

    def _values(self, column: str | None, stated: tuple[str, ...] = ()) -> dict[str, str]:
        """The commonest and any that are stated, each with its count."""
        if not (levels := self._answers.levels(column)):
            return {}
        counts = levels.counts
        shown = sorted({*np.argsort(-counts, kind="stable")[:MOST_VALUES].tolist(), *codes_of(levels, stated)})
        return {levels.labels[n]: f"{left(levels.labels[n], 22)} {counted(int(counts[n]), 'row')}" for n in shown}

    def _as_spelled(self, endings: tuple[str, ...] | None) -> tuple[str, ...]:
        """Those that the event column has, as it spells them."""
        levels = self._answers.levels(self._settings.event)
        return tuple(levels.labels[code] for code in codes_of(levels, endings)) if levels else ()

    def _event_value(self) -> None:
        now = self._as_spelled(self._answers.event_values)
        values = self._values(self._settings.event, now)

        def take(chosen: tuple[str, ...]) -> Action:
            if set(chosen) == set(now):  # what competes with them still stands
                return self._set(event_value=chosen or None)
            return self._set(event_value=chosen or None, competing=None)

        question = f"Which values of {self._settings.event} are the event: the ending that you are timing?"
        if values:
            self._tick(question, values, now, take)
        else:
            self._choose(question, [("It has no value", self._back)])

    def _competing(self) -> None:
        now, events = self._as_spelled(self._settings.competing), self._as_spelled(self._answers.event_values)
        question = (
            f"Does another value of {self._settings.event} end {self._words.a_case} for good, "
            "so that it can never become "
            f"{' or '.join(events) or 'the event'}? Still waiting, or lost from view, does not count."
        )
        values = self._values(self._settings.event, now)
        self._tick(
            question,
            {value: f"Yes: {text}" for value, text in values.items() if value not in events},
            now,
            lambda chosen: self._set(competing=chosen),
            above=[("No: each could still have the event", self._set(competing=()))],
            below=[("Another value is the event too…", self._event_value)],
        )

    def _covariates(self) -> None:
        now = self._settings.covariates or ()
        others = {
            name for role, name in self._answers.columns if role not in ("covariate", "strata", "entry", "cluster")
        }
        spare = [name for name in self._names if name not in others and name not in now]
        options: list[Option] = [(self._described(name), partial(self._when_known, name)) for name in spare]
        options += [(f"Remove {name}", self._set(covariates=_without(now, name))) for name in now]
        options.append(("Type a term, such as age/10, log(age) or sex*age…", self._typed_term))
        self._choose(
            "Which column should cases be compared by?",
            options,
            columns.first_to_compare_by(self._answers.draft.table, spare),
        )

    def _typed_term(self) -> None:
        now = self._settings.covariates or ()
        self._prompt(TYPE_A_TERM, lambda text: self._set(covariates=(*now, text)) if text else self._back)

    def _when_known(self, name: str) -> None:
        settings = self._settings
        at_start = "At time zero, or at the start of each row" if settings.entry else "At time zero: from the start"
        options = [
            (at_start, self._set(covariates=(*(settings.covariates or ()), name))),
            ("Later: leave it out", self._back),
        ]
        if not settings.assigned:
            options.append(
                ("Later, and a column says when: let it switch on then", partial(self._column, Setting.ASSIGNED))
            )
        self._choose(
            f"When was {name} known? If it only came later, cases had to last until then to get it, "
            "so comparing by it would mislead.",
            options,
        )

    def _strata(self) -> None:
        now = self._settings.strata or ()
        adding = [(self._described(name), self._set(strata=(*now, name))) for name in self._names if name not in now]
        removing = [(f"Remove {name}", self._set(strata=_without(now, name))) for name in now]
        self._choose(FIELDS[Setting.STRATA].about, adding + removing)

    def _texts(self, setting: Setting) -> None:
        now = getattr(self._settings, setting) or ()

        def add() -> None:
            self._prompt(
                FIELDS[setting].about, lambda text: self._set(**{setting: (*now, text)}) if text else self._back
            )

        removing = [(f"Remove {text}", self._set(**{setting: _without(now, text)})) for text in now]
        if now:
            self._choose(FIELDS[setting].about, [("Add another…", add), *removing])
        else:
            add()

    def _as_of(self, text: str) -> Action:
        """The date itself is kept, so that the answers mean the same tomorrow."""
        return self._set(as_of=date.today().isoformat() if text.casefold() == "today" else text or None)

    def _landmark(self) -> None:
        def read(text: str) -> Action:
            time = typed_amount(text) if text else None
            if time is not None and not 0 <= time < 1e100:
                raise Refusal("type a time, such as 30, or nothing for no landmark")
            return self._set(landmark=time)

        self._prompt(FIELDS[Setting.LANDMARK].about, read)

    def _order(self) -> None:
        settings = self._settings
        options: list[Option] = [
            (self._described(name), partial(self._next_level, name, ()))
            for role, name in self._answers.columns
            if role == "covariate"
        ]
        for name in dict.fromkeys([*settings.order, *settings.reference]):
            order = {column: levels for column, levels in settings.order.items() if column != name}
            options.append(
                (f"Take {name} as it is found", self._set(order=order, reference=self._references_but(name)))
            )
        question = "For which covariate do you want to choose what to compare with? Numbers become categories."
        self._choose(question, options or [("There is no covariate yet", self._back)])

    def _references_but(self, name: str) -> dict[str, str]:
        return {column: level for column, level in self._settings.reference.items() if column != name}

    def _next_level(self, name: str, placed: tuple[str, ...]) -> None:
        done = self._set(order=self._settings.order | {name: placed}, reference=self._references_but(name))
        left_over = {value: text for value, text in self._values(name).items() if value not in placed}
        options: list[Option] = [
            (text, partial(self._next_level, name, (*placed, value))) for value, text in left_over.items()
        ]
        if not placed and options:
            self._choose(f"Which level of {name} comes first? The others are compared with it.", options)
        elif len(options) > 1:
            self._choose(f"Which comes after {placed[-1]}?", [("Leave the rest as they are", done), *options])
        else:
            done()

    @property
    def _words(self) -> Words:
        outcome, draft = self._answers.outcome, self._answers.draft
        return outcome.words if isinstance(outcome, Ledger) else Words.of(self._settings, draft.about.words, None)

    def about_words(self) -> None:
        now, given = asdict(self._words), self._answers.draft.about.words

        def set_word(key: str, text: str) -> Action:
            words = {name: word for name, word in (given | {key: text}).items() if word}
            return lambda: self._then(self._answers.with_words(words))

        options = [
            (phrase.replace("…", now[key]), partial(self._prompt, phrase, partial(set_word, key), now[key]))
            for key, phrase in _WORDS.items()
        ]
        self._choose("Which word should change?", options)


def _without(values: tuple[str, ...], value: str) -> tuple[str, ...]:
    return tuple(each for each in values if each != value)
