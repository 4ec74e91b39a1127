"""Check: does the answer hang on a single case?"""

import math
from functools import partial

from coxtui.explain.draw.blocks import Block, Zone, heading, stack, window
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.text import clip
from coxtui.explain.screens.layout import illustrated
from coxtui.explain.screens.risk_set import select
from coxtui.explain.screens.uncertainty import without_estimate
from coxtui.explain.voice import Voice
from coxtui.model.fit import Estimate
from coxtui.state import checks
from coxtui.state.state import State


def stability_page(state: State, width: int, height: int) -> Block:
    if refusal := without_estimate(state, "Stability", width):
        return refusal
    analysis, voice = state.analysis, Voice(state)
    whole, (found, place) = analysis.fit().estimate(state.term), checks.stability(analysis, state.term)
    case = int(found.ranking[0]) if state.case is None else state.case
    # A case in a large ledger moves the ratio only in its later decimals.
    shift = abs(float(found.beta[found.ranking[0]]) - whole.beta)
    places = max(voice.places, min(8, 1 - math.floor(math.log10(shift)))) if 0 < shift < math.inf else voice.places

    def without(case: int) -> Estimate:
        beta = float(found.beta[case])
        return (
            Estimate(math.nan, math.nan, int(math.copysign(1, beta))) if math.isinf(beta) else Estimate(beta, math.nan)
        )

    def picture(width: int, height: int) -> Block:
        shown = window(int(place[case]), len(place), max(3, height - 3))
        cases = found.ranking[shown.start : shown.stop].tolist()
        rows = [Row(f"all {voice.words.cases}", whole, "second", places)]
        rows += [
            Row(f"without {clip(analysis.case_id(each), 14)}", without(each), "first" * (each == case), places)
            for each in cases
        ]
        drawn = forest(rows, width, cases.index(case) + 1, around=whole.beta)
        drawn.zones = [Zone(0, line, width, partial(select, each)) for line, each in enumerate(cases, 1)]
        return stack(
            heading(
                width,
                f"The ratio for {voice.term_name} without each {voice.words.case}, largest change first",
                "The ratio without each one",
            ),
            drawn,
        )

    left_out, row = without(case), analysis.last_row(case)
    fate = f"{voice.words.happened if analysis.risk.event[row] else 'censored'} {voice.on(analysis.risk.time[row])}"
    outcome = "there is no finite estimate"
    if left_out.finite:
        crossing = ", on the other side of 1" * (left_out.beta * whole.beta < 0 and abs(left_out.beta) > 10**-places)
        outcome = (
            f"the HR is {'about ' * (not found.refitted)}{Row('', left_out, '', places).ratio}, "
            f"not {Row('', whole, '', places).ratio}{crossing}"
        )
    method = (
        "Each figure is a full refit."
        if found.refitted
        else "On a ledger this large the figures are estimated from score residuals, not refitted."
    )
    needed = [f"Without {voice.case_inside(case)} ({fate}), {outcome}.", method]
    extra = [f"An influential {voice.words.case} is one to check for errors, not one to delete."]
    return illustrated(state, picture, needed, extra, width, height, reserve=4)
