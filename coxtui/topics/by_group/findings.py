"""A term's ratio in each group of some column, each with its own baseline, and one test of whether they differ."""

from dataclasses import dataclass, replace

import numpy as np

from coxtui.analysis.analysis import Analysis, fit_passes
from coxtui.analysis.groups import numbers_grouped
from coxtui.analysis.jobs import result
from coxtui.files.cells.reader import CellReader
from coxtui.files.faults import listed, quoted
from coxtui.files.names import column_called, is_named
from coxtui.model.arrays import Floats, Ints
from coxtui.model.cohort import Cohort
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import Estimate, fit
from coxtui.model.nested import leaving_out, likelihood_ratio, with_terms
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Variable

MOST_GROUPS = 20
_FOLLOW_UP = {"time", "event", "closed", "last_seen", "assigned"}  # what was not known at time zero


@dataclass(frozen=True)
class InGroup:
    label: str
    estimate: Estimate
    events: int


@dataclass(frozen=True)
class ByGroup:
    column: str
    groups: list[InGroup]
    together: Estimate  # one β, with the same baselines
    test: ChiSquared


def candidates(analysis: Analysis, term: int) -> list[str]:
    """The model's other columns first."""
    ledger = analysis.ledger
    barred = {name for role, name in ledger.columns if role in {*_FOLLOW_UP, "id", "opened", "entry"}}
    barred |= {variable.column for variable in ledger.covariate_of(term).variables}
    names = [*(name for role, name in ledger.columns if role != "cluster"), *ledger.table.names]
    return [name for name in dict.fromkeys(names) if name not in barred and is_named(name)]


def column_named(analysis: Analysis, term: int, name: str) -> str:
    ledger = analysis.ledger
    column = column_called(ledger.table, name)
    if column is None:
        raise Refusal(f"{quoted(name)} is not a column; the header has {listed(ledger.table.names, 30)}")
    if any(role in _FOLLOW_UP for role, each in ledger.columns if each == column):
        raise Refusal(f"{column} was not known at time zero, so groups by it would be chosen by their outcome")
    if column in {variable.column for variable in ledger.covariate_of(term).variables}:
        raise Refusal(f"{column} is the term itself; name another column, or another term with --term")
    return column


def _grouped(analysis: Analysis, column: str) -> tuple[list[str], Ints]:
    """A number with many values is split at its median. Rows without a value are a group too."""
    ledger, cohort = analysis.ledger, analysis.cohort
    reader = CellReader(ledger.table, ledger.settings)
    variable = next((each for each in ledger.formula.variables if each.name == column), None)
    numbers = None if variable and variable.levels else reader.numbers(column)
    if numbers and numbers.mostly_numbers and not numbers.words.any():
        values = numbers.values[cohort.source]
        known, codes = ~np.isnan(values), np.full(cohort.size, -1)
        labels: list[str] = []
        if known.any():
            groups = numbers_grouped(
                cohort if known.all() else cohort.altered(keep=known), Variable(column, column), values[known]
            )
            labels, codes[known] = groups.labels, groups.of_row
    else:
        levels = reader.levels(column).starting_with(variable.levels if variable else ())
        labels, codes = levels.labels, levels.codes[cohort.source]
    labels, codes = [*labels, "(missing)"], np.where(codes < 0, len(labels), codes)
    present = np.bincount(codes, minlength=len(labels)) > 0
    return [label for label, used in zip(labels, present, strict=True) if used], (np.cumsum(present) - 1)[codes]


@result("Fitting each group", fit_passes(6), keep=8, refits=True)
def _by_group(analysis: Analysis, term: int, column: str) -> ByGroup | Refusal:
    cohort, (labels, group) = analysis.cohort, _grouped(analysis, column)
    if not 1 < len(labels) <= MOST_GROUPS:
        return Refusal(
            f"{column} makes {len(labels):,} {'group' if len(labels) == 1 else 'groups'}, "
            f"and this needs 2 to {MOST_GROUPS}"
        )
    cohort = cohort.altered(stratum=np.unique(cohort.risk.stratum * len(labels) + group, return_inverse=True)[1])
    group = group[cohort.risk.rows]
    together = replace(fit(cohort), peak=None)  # which is as large as the ledger
    robust_test = None if cohort.cluster is None else _robust_test(cohort, term, group)
    cohort = with_terms(cohort, _in_each_group(cohort.x[term], group), cohort.x[:term], cohort.x[term + 1 :])
    apart = fit(cohort)
    events = np.bincount(group[cohort.risk.event_rows], minlength=len(labels)).tolist()
    groups = [InGroup(label, apart.estimate(each), events[each]) for each, label in enumerate(labels)]
    return ByGroup(column, groups, together.estimate(term), robust_test or likelihood_ratio(apart, together))


def _in_each_group(x: Floats, group: Ints) -> Floats:
    return np.array([np.where(group == each, x, 0.0) for each in range(group.max() + 1)])


def _robust_test(cohort: Cohort, term: int, group: Ints) -> ChiSquared:
    wider = with_terms(cohort, cohort.x, _in_each_group(cohort.x[term], group)[1:])
    return leaving_out(wider, fit(wider), range(cohort.terms, wider.terms))


def by_group(analysis: Analysis, term: int, column: str) -> ByGroup:
    if not analysis.support.has_one_ratio(term):
        raise Refusal(
            f"{analysis.ledger.term_names[term]} has no one hazard ratio to compare; "
            "fit it without the terms that share its column"
        )
    found = _by_group(analysis, term, column)
    if isinstance(found, Refusal):
        raise Refusal(str(found))
    return found
