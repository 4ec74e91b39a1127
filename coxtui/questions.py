"""The questions that the pages ask of a model, for notebooks. Each gives the same findings as its page."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

from coxtui.analysis import intervals
from coxtui.analysis.analysis import Analysis
from coxtui.analysis.intervals import Compared
from coxtui.export.report import save_report
from coxtui.files.cells.typed import plain_text
from coxtui.files.ledger import Ledger
from coxtui.model.refusal import Refusal
from coxtui.session.opening import find_later, study
from coxtui.session.state import State
from coxtui.topics.by_group import findings as groups
from coxtui.topics.compare import findings as compare
from coxtui.topics.compare.settings import both
from coxtui.topics.leave_out.findings import LeftOut, left_out
from coxtui.topics.log_log import findings as log_log
from coxtui.topics.report.contents import asking
from coxtui.topics.shape.findings import Shape, shapes
from coxtui.topics.shared.claims import require_answers
from coxtui.topics.shared.voice import Voice
from coxtui.topics.strata.findings import StratumBaseline, stratum_baseline


def _about_probabilities(ledger: Ledger, term: str | None, horizon: float | None, later: Ledger | None = None) -> State:
    state = study(ledger, term, horizon, later)
    require_answers(Voice.of(state))
    return state


def _typed(value: object) -> str:
    return plain_text(value) if isinstance(value, float) else str(value)


def predict(
    ledger: Ledger, at: Mapping[str, object], versus: Mapping[str, object] | None = None, horizon: float | None = None
) -> compare.Prediction:
    state = _about_probabilities(ledger, None, horizon)
    first, second = ([f"{name}={_typed(value)}" for name, value in each.items()] for each in (at, versus or {}))
    return compare.prediction(state.analysis, *both(ledger, first, second), state.horizon)


def difference(ledger: Ledger, horizon: float | None = None, term: str | None = None) -> Compared:
    state = _about_probabilities(ledger, term, horizon)
    if len(state.groups) == 1:
        raise Refusal("there is only one group")
    return intervals.observed(state.analysis, state.term, state.pair, state.horizon)


def by_group(ledger: Ledger, column: str, term: str | None = None) -> groups.ByGroup:
    state = study(ledger, term)
    return groups.by_group(state.analysis, state.term, groups.column_named(state.analysis, state.term, column))


def leave_out(ledger: Ledger) -> list[LeftOut]:
    return left_out(Analysis(ledger))


def shape(ledger: Ledger) -> list[Shape]:
    return shapes(Analysis(ledger))


def log_minus_log(ledger: Ledger, term: str | None = None) -> list[log_log.LogLog]:
    state = _about_probabilities(ledger, term, None)
    return list(log_log.log_minus_log(state.analysis, state.term).values())


def baselines(ledger: Ledger) -> list[StratumBaseline]:
    analysis = Analysis(ledger)
    if not analysis.fit().converged:
        raise Refusal("baselines need a finite estimate for every term")
    return [stratum_baseline(analysis, stratum) for stratum in range(analysis.risk.strata)]


def report(
    ledger: Ledger,
    path: str | PathLike[str],
    horizons: Sequence[float] = (),
    cost: float | None = None,
    term: str | None = None,
) -> None:
    state = _about_probabilities(ledger, term, None, find_later(ledger))
    save_report(state, asking(state, horizons, cost), Path(path))
