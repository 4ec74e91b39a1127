"""Moves that add or remove a term, and say what that did to the fit."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from coxtui.analysis.analysis import Analysis
from coxtui.document import numbers
from coxtui.document.text import and_list, clip
from coxtui.files.faults import LedgerError
from coxtui.files.reading import Draft
from coxtui.model.distributions import ChiSquared
from coxtui.model.fit import fit
from coxtui.model.grid import round_number
from coxtui.model.nested import leaving_out, with_terms
from coxtui.model.refusal import Refusal
from coxtui.model.terms import Form
from coxtui.session import editing, moves
from coxtui.session.state import State
from coxtui.topics.compare.findings import extents
from coxtui.topics.shape.findings import spline_terms, straight_lines
from coxtui.topics.shape.page import plotted
from coxtui.topics.shared.ratio import Evidence


class Change(NamedTuple):
    added: str
    about: str
    replaced: str = ""


def suggestions(state: State) -> list[Change]:
    """For the column on screen first, and then the columns that are not in use."""
    ledger, variable = state.ledger, state.groups.variable
    if state.view.page == "shape" and straight_lines(state.analysis):
        variable = plotted(state).factors[0].variable
    present = {each.name for each in ledger.covariates}
    name, extent = variable.name, extents(state.analysis)[variable]
    line = next((each.name for each in ledger.formula.using(variable) if each.form in (Form.PLAIN, Form.PER_UNIT)), "")
    changes = []
    if line and not extent.few and name != ledger.settings.assigned:
        unit = 10 ** round(math.log10(round_number((extent.high - extent.low) / 6)))
        changes = [
            Change(
                f"spline({name},{spline_terms(ledger.values_of(variable))})",
                "a curve that may bend, in place of the line",
                line,
            ),
            Change(f"{name}^2", "a square, for one bend"),
        ]
        if extent.low > 0:
            changes.append(Change(f"log({name})", "each doubling matters alike, in place of the line", line))
        if unit != 1:
            changes.append(Change(f"{name}/{unit:g}", f"the same line, with the ratio for {unit:g} units", line))
    own = ledger.covariate_of(state.term)
    for other in ledger.covariates:
        is_new = all({*each.factors} != {*own.factors, *other.factors} for each in ledger.covariates)
        if (
            own.form
            and other.form
            and other.variables != own.variables
            and is_new
            and ledger.settings.assigned not in (own.name, other.name)
        ):
            changes.append(Change(f"{own.name}:{other.name}", f"lets the ratio differ with {other.name}"))
    changes += [Change(column, "a column, if it was known at time zero") for column in ledger.unused[:200]]
    return [each for each in changes if each.added not in present]


def _names(state: State) -> list[str]:
    return [each.name for each in state.ledger.covariates if each.name != state.ledger.settings.assigned]


def add_term(state: State, change: Change) -> State:
    names = _names(state)
    if not change.added.strip():
        raise Refusal("type a term, or press Esc")
    if change.replaced:
        names = [change.added if name == change.replaced else name for name in names]
    else:
        names = [*names, change.added]
    after = _remodelled(state, names)
    new = [each for each in after.ledger.covariates if each.name not in {old.name for old in state.ledger.covariates}]
    if not new:
        raise Refusal(f"{change.added} is in the model already")
    done = f"Added {and_list([clip(each.name, 24) for each in new])}"
    if change.replaced:
        done += f" in place of {clip(change.replaced, 24)}"
    asked, terms = state.ledger.term_names[state.term], after.ledger.term_names
    return _told(state, moves.choose_term(after, terms.index(asked) if asked in terms else new[0].start), done)


def drop_term(state: State, term: int) -> State:
    """The whole covariate, with the squares and products that rest on it."""
    ledger, own = state.ledger, state.ledger.covariate_of(term)
    if own.name == ledger.settings.assigned:
        raise Refusal("the assigned column is changed with m")
    gone = [each.name for each in ledger.covariates if each == own or each.rests_on(own)]
    if len(gone) == len(ledger.covariates):
        raise Refusal("a model needs a covariate; add another first, with A")
    after = _remodelled(state, [name for name in _names(state) if name not in gone])
    return _told(state, after, f"Removed {and_list([clip(name, 24) for name in gone])}")


def _remodelled(state: State, names: list[str]) -> State:
    draft = Draft.of(state.ledger)
    try:
        ledger = draft.with_settings(draft.settings.for_covariates(tuple(names))).build()
    except LedgerError as error:
        raise Refusal(str(error.faults[0])) from None
    return editing.remodel(state, ledger)


def _nested_test(larger: Analysis, smaller: Analysis) -> ChiSquared | None:
    """None unless the one can do all that the other can, and more."""
    both = with_terms(smaller.cohort, smaller.cohort.x, larger.cohort.x)
    joint = fit(both)
    if not smaller.fit().score.df < larger.fit().score.df == joint.score.df:
        return None
    return leaving_out(both, joint, range(smaller.cohort.terms, both.terms), smaller.fit())


def _told(before: State, after: State, done: str) -> State:
    old, new = before.analysis, after.analysis
    if not np.array_equal(old.cohort.source, new.cohort.source):
        effect = f"it now uses {new.cohort.size:,} rows, not {old.cohort.size:,}, so the fits cannot be compared"
    else:
        effect = (
            f"log likelihood {numbers.fixed(old.fit().log_likelihood, 2)} → "
            f"{numbers.fixed(new.fit().log_likelihood, 2)}"
        )
        test = _nested_test(new, old) or _nested_test(old, new)
        if test and not math.isnan(test.p):
            direction = "better" if new.fit().log_likelihood > old.fit().log_likelihood else "worse"
            clearly = "clearly" if Evidence.of(test) is Evidence.FOUND else "not clearly"
            effect += f", so the fit is {clearly} {direction} ({numbers.p_equals(test.p)})"
    return replace(after, notice=f"{done}: {effect}. u undoes it.")
