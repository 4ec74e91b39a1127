"""coxtui check"""

import click

from coxtui.analysis.analysis import Analysis
from coxtui.analysis.support import Unsupported
from coxtui.cli.claims import claims_json
from coxtui.cli.options import described, horizon_option, json_option, later_option, term_option, with_ledger
from coxtui.cli.output import say, write_json
from coxtui.cli.printing import print_parts
from coxtui.document.parts import Document, Part, Sentence, said
from coxtui.files.ledger import Ledger
from coxtui.model.distributions import exp
from coxtui.model.fit import Estimate
from coxtui.session.opening import find_later, study
from coxtui.session.state import State
from coxtui.session.typed_numbers import TypedTime
from coxtui.topics.assignment import findings as assignment
from coxtui.topics.assignment import page as assignment_page
from coxtui.topics.by_group import findings as by_group
from coxtui.topics.by_group import page as by_group_page
from coxtui.topics.later import findings as later_cases
from coxtui.topics.later import page as later_page
from coxtui.topics.leave_out import findings as leave_out
from coxtui.topics.leave_out import page as leave_out_page
from coxtui.topics.log_log import page as log_log_page
from coxtui.topics.mix import findings as mix
from coxtui.topics.mix import page as mix_page
from coxtui.topics.proportional import findings as proportional
from coxtui.topics.proportional import page as proportional_page
from coxtui.topics.shape import findings as shape
from coxtui.topics.shape import page as shape_page
from coxtui.topics.shared.claims import require_answers
from coxtui.topics.shared.voice import Voice
from coxtui.topics.stability import findings as stability
from coxtui.topics.stability import page as stability_page
from coxtui.topics.strata import page as strata_page

MOST_INFLUENTIAL = 10


@click.command("check")
@click.option("--by", metavar="COL", help="Compare the ratio across the groups of this column.")
@later_option
@horizon_option
@term_option
@json_option
@with_ledger
def command(
    ledger: Ledger, by: str | None, later: str | None, horizon: TypedTime | None, term: str | None, as_json: bool
) -> None:
    """Check the model's assumptions, stability and predictions."""
    later_ledger = find_later(ledger, later)
    state = study(ledger, term, horizon, later_ledger)
    if later_ledger:
        for note in later_ledger.notes:
            say(f"note on the later cases: {note}")
    if later and later_ledger:
        require_answers(Voice.of(state))
        require_answers(Voice(Analysis(later_ledger), state.term))
    found = None
    if by is not None:
        found = by_group.by_group(state.analysis, state.term, by_group.column_named(state.analysis, state.term, by))
    if as_json:
        write_json(_as_json(state) | ({"by_group": _by_group(found)} if found else {}))
    else:
        print_parts(ledger, *([by_group_page.document_for(Voice.of(state), found)] if found else []), *_parts(state))


def _parts(state: State) -> list[Part | Document]:
    analysis, voice = state.analysis, Voice.of(state)
    parts: list[Part | Document] = [proportional_page.document(state)]
    if analysis.fit().estimate(state.term).finite:
        parts += [
            proportional_page.tests_table(voice),
            *said(proportional_page.table_note(voice)),
            stability_page.document(state),
        ]
    parts += [each.document(state) for each in (log_log_page, strata_page) if each.PAGE.applies(state)]
    parts.append(leave_out_page.bars(voice))
    parts += [shape_page.document_for(Voice(analysis, each.start)) for each in shape.straight_lines(analysis)]
    if state.ledger.assigned is None:
        parts.append(Sentence("Late assignment: not checked; it needs --assigned COL. Try heart-waiting."))
    else:
        parts.append(assignment_page.document(state))
    if mix.can_adjust(analysis):
        parts.append(mix_page.document(state))
    else:
        parts.append(Sentence("Case mix: not checked; it needs a second covariate. Try queue-severity."))
    parts.append(Sentence(later_page.own_ranking(voice)))
    if analysis.later:
        return [*parts, later_page.document(state)]
    return [*parts, Sentence("Later cases: not checked; it needs --later FILE. Try queue-march.")]


def _ratio(estimate: Estimate) -> dict[str, float]:
    return {"beta": estimate.beta, "se": estimate.se, "hr": estimate.hr}


def _as_json(state: State) -> dict[str, object]:
    analysis, ledger, fit = state.analysis, state.ledger, state.analysis.fit()
    result = described(ledger) | {
        "status": fit.status,
        "term": ledger.term_names[state.term],
        "concordance": later_cases.own_concordance(analysis),
        "proportional_hazards": _proportional(state),
        "stability": _stability(analysis, state.term) if fit.estimate(state.term).finite else None,
        "leave_out": leave_out.left_out(analysis),
        "shape": _shape_tests(shape.shapes(analysis)),
        "shape_of_few_values": _shape_tests(shape.shapes(analysis, with_few_values=True)),
    }
    if mix_page.PAGE.applies(state):
        found = mix.adjustment(analysis, state.term)
        result["case_mix"] = {"crude": _ratio(found.crude.estimate), "adjusted": _ratio(found.adjusted.estimate)}
    if ledger.assigned is not None:
        result["late_assignment"] = _late_assignment(analysis, assignment_page.landmark(state))
    withheld: dict[str, Unsupported | None] = {}
    if analysis.later:
        result["calibration"], withheld = _calibration(analysis, state.horizon)
    return result | claims_json(Voice.of(state), analysis.support.ratio_conditions, withheld)


def _shape_tests(shapes: list[shape.Shape]) -> list[dict[str, object]]:
    return [{"name": each.name, "test": each.test} for each in shapes]


def _by_group(found: by_group.ByGroup) -> dict[str, object]:
    groups = [{"label": each.label, "events": each.events, **_ratio(each.estimate)} for each in found.groups]
    return {"column": found.column, "groups": groups, "together": _ratio(found.together), "test": found.test}


def _proportional(state: State) -> dict[str, object]:
    analysis, split = state.analysis, proportional_page.split(state)
    terms = [
        {"name": name, **vars(proportional.listed_test(analysis, term))}
        for term, name in enumerate(state.ledger.term_names)
        if term not in analysis.fit().aliased
    ]
    early, late = proportional.early_and_late(analysis, state.term, split)
    return {
        "terms": terms,
        "global": proportional.overall_test(analysis),
        "split": split,
        "early": _ratio(early),
        "late": _ratio(late),
    }


def _stability(analysis: Analysis, term: int) -> dict[str, object]:
    found = stability.stability(analysis, term)
    most = zip(found.cases[:MOST_INFLUENTIAL].tolist(), found.beta.tolist(), strict=False)
    return {
        "method": "refit",
        "cases_refitted": len(found.cases),
        "without": [{"id": analysis.case_id(case), "beta": beta, "hr": exp(beta)} for case, beta in most],
    }


def _late_assignment(analysis: Analysis, landmark: float) -> dict[str, object]:
    waits = assignment.waits(analysis)
    return {
        "copied_back": _ratio(waits.copied_back),
        "time_varying": _ratio(waits.time_varying),
        "landmark": _ratio(assignment.at_landmark(analysis, landmark).estimate) | {"time": landmark},
    }


def _calibration(analysis: Analysis, horizon: float) -> tuple[dict[str, object], dict[str, Unsupported | None]]:
    """The figures, and those among them that are withheld."""
    figures = {"horizon": horizon, "concordance": later_cases.later_concordance(analysis)}
    found = later_cases.calibration(analysis, horizon)
    if isinstance(found, later_cases.NoCalibration):
        return {**figures, "predicted": None, "observed": None, "groups": []}, {
            "calibration.predicted": found.unsupported
        }
    return {**figures, **vars(found.overall), "groups": found.groups}, {"calibration.observed": found.unobserved}
