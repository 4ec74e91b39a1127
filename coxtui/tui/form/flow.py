"""Shows the form, asks the question behind a line, and shows it again."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from coxtui.analysis.support import Support
from coxtui.files import saving
from coxtui.files.faults import LedgerError
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft, read_draft
from coxtui.files.settings import Setting
from coxtui.files.sidecar import sidecar_path
from coxtui.render.text import left
from coxtui.session.command_words import origin_words, shell_line
from coxtui.tui.asking import QUICK_ROWS, Action, Asker, nothing
from coxtui.tui.dialogs import rich_text
from coxtui.tui.form import columns, summary
from coxtui.tui.form.answers import Answers
from coxtui.tui.form.dialog import Form, Line
from coxtui.tui.form.fields import FIELDS, shown_settings, value_text, with_advice_for_the_form
from coxtui.tui.form.questions import Questions

LABEL_WIDTH = 19
VALUE_WIDTH = 20
LIST_WIDTH = 44  # as in app.tcss, with the frame and the gap


class SetUp:
    def __init__(self, ask: Asker, draft: Draft, done: Callable[[Ledger], None]) -> None:
        self._ask = ask
        self._answers = Answers(draft)
        self._done = done
        state, origin = ask.controller.state, draft.origin
        edited = state.unsaved and draft.table is state.ledger.table  # its columns may not be in the file
        self._has_own_file = bool(origin.path) and not origin.bundled and not state.locked and not edited

    def start(self, at: Setting | None = None) -> None:
        self._check(self._answers, lambda: self._show(at))

    def start_with_question(self, setting: Setting) -> None:
        self._check(self._answers, lambda: Questions(self._ask, self._answers, self._changed, nothing).about(setting))

    def _check(
        self, answers: Answers, then: Action, failed: Callable[[LedgerError], None] | None = None, reread: bool = False
    ) -> None:
        before = self._answers.draft

        def work() -> Answers:
            now, draft = answers, answers.draft
            read_as = [(each.settings.encoding, each.settings.sheet) for each in (draft, before)]
            if reread or read_as[0] != read_as[1]:
                fresh = read_draft(draft.origin)
                now = Answers(replace(draft, table=fresh.table, origin=fresh.origin))
            _ = now.outcome, now.event_values
            return now

        def checked(now: Answers) -> None:
            self._answers = now
            then()

        self._ask.slowly("Checking the rows", work, checked, quick=len(before.table) <= QUICK_ROWS, failed=failed)

    def _changed(self, answers: Answers) -> None:
        if self._ask.host.awaiting_ledger:
            self._keep_for_leaving(answers.draft.origin)
        self._check(answers, self._show, self._list_faults)

    def _keep_for_leaving(self, origin: Origin) -> None:
        if self._has_own_file:
            command = shell_line(["coxtui", *origin_words(origin)])
            self._ask.host.farewell = f"To open it again with your answers:\n{command}"

    def _read_again(self) -> None:
        self._check(self._answers, self._show, self._list_faults, reread=True)

    def _go_on(self, ledger: Ledger) -> None:
        self._keep_for_leaving(ledger.origin)
        self._done(ledger)

    def _list_faults(self, error: LedgerError) -> None:
        shown = shown_settings(self._answers, self._has_own_file)
        faults = (with_advice_for_the_form(fault, shown) for fault in error.faults)
        self._ask.show_faults(LedgerError(error.file, *faults), self._show)

    def _wanted(self, shown: list[Setting]) -> list[Setting]:
        """The lines that would settle what is still open."""
        outcome = self._answers.outcome
        if self._answers.lacks_event_value:
            return [Setting.EVENT_VALUE]
        if isinstance(outcome, LedgerError):
            wanted = [setting for setting in outcome.faults[0].settled_by if setting in shown]
            table = self._answers.draft.table
            if Setting.TIME in wanted and Setting.OPENED in shown and len(columns.date_columns(table, table.names)) > 1:
                return [Setting.OPENED, *wanted]
            return wanted
        return [Setting.COMPETING] if Support(outcome).endings_undeclared and Setting.COMPETING in shown else []

    @property
    def _is_a_slip(self) -> bool:
        """A lone cell that cannot be read is likelier to need correcting than to be a marker for missing."""
        outcome = self._answers.outcome
        faults = outcome.faults if isinstance(outcome, LedgerError) else []
        return len(faults) == 1 and bool(faults[0].line) and faults[0].settled_by[:1] == (Setting.MISSING,)

    def _show(self, at: Setting | None = None) -> None:
        answers, host = self._answers, self._ask.host
        outcome, shown = answers.outcome, shown_settings(answers, self._has_own_file)
        entries, wanted = self._endings(), self._wanted(shown)
        start = 0
        if self._is_a_slip and self._has_own_file:
            start = len(entries) - 1  # "Read the file again"
        else:
            at = at or next(iter(wanted), None)
        if at in shown:
            start = len(entries) + shown.index(at)
        for setting in shown:
            field, mark = FIELDS[setting], "→" if setting in wanted else " "
            value = value_text(answers, setting)
            about = field.about if len(value) <= VALUE_WIDTH else f"{field.about} Now: {value}"
            line = Line(f"{mark} {left(field.label, LABEL_WIDTH)}{value}", about)
            entries.append((line, partial(self._questions(setting).about, setting)))
        words = ", ".join(answers.draft.about.words.values()) or "the usual"
        line = Line(f"  {left('Words', LABEL_WIDTH)}{words}", "What the screens call a case, the event and the time.")
        entries.append((line, self._questions(None).about_words))
        preview = summary.preview(answers, max(1, host.size.width - LIST_WIDTH - 4), host.size.height)
        form = Form(
            f"Set up {answers.draft.origin.name}",
            summary.status(answers),
            isinstance(outcome, LedgerError),
            [line for line, _ in entries],
            start,
            rich_text(preview, host.colours),
        )
        self._ask.push(form, lambda index: entries[index][1]())

    def _questions(self, at: Setting | None) -> Questions:
        return Questions(self._ask, self._answers, self._changed, partial(self._show, at))

    def _endings(self) -> list[tuple[Line, Action]]:
        outcome = self._answers.outcome
        if isinstance(outcome, LedgerError):
            return self._ways_round(outcome)
        endings: list[tuple[Line, Action]] = [
            (Line("Go on", "Check the counts above, then go on with these answers."), partial(self._go_on, outcome))
        ]
        if self._has_own_file and outcome.origin.path:
            about = f"The answers go in {sidecar_path(outcome.origin.path).name}, and are not asked for again."
            endings.append((Line("Go on, and remember these answers", about), partial(self._remember, outcome)))
        return endings

    def _ways_round(self, error: LedgerError) -> list[tuple[Line, Action]]:
        ways: list[tuple[Line, Action]] = [
            (Line("List the faults", "Each with its line, and what to do."), partial(self._list_faults, error))
        ]
        if self._has_own_file and any(fault.line for fault in error.faults):
            about = "Once you have corrected and saved it elsewhere. Your answers are kept."
            ways.append((Line("Read the file again", about), self._read_again))
        return ways

    def _remember(self, ledger: Ledger) -> None:
        def remembered(saved: Ledger) -> None:
            self._ask.host.farewell = ""
            self._done(saved)
            assert saved.origin.path
            self._ask.controller.say(f"the answers are remembered in {sidecar_path(saved.origin.path).name}")

        self._ask.slowly(
            "Saving",
            lambda: saving.plan_remembering(ledger).carry_out(),
            remembered,
            quick=len(ledger.table) <= QUICK_ROWS,
            failed=self._list_faults,
            cancellable=False,
        )
