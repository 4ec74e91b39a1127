"""Why an interval takes in every β whose log likelihood is within 1.92 of the peak."""

from functools import partial

import numpy as np

from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Label, Scale, Trace, Upright
from coxtui.document.parts import Document, Later, Sentence, asides, said
from coxtui.document.text import Tone, joined
from coxtui.model.distributions import PROFILE_DROP
from coxtui.session.state import State
from coxtui.topics.lab import findings, view, words
from coxtui.topics.lab.findings import Design
from coxtui.topics.lab.view import LabView
from coxtui.topics.shared.page import Page

_DROP = numbers.fixed(PROFILE_DROP, 2)


def share_within(design: Design) -> float:
    drops = findings.drops(design)
    return float(np.mean(drops <= PROFILE_DROP)) if len(drops) else np.nan


def _chart(design: Design) -> Chart:
    drops = findings.drops(design)
    shares = Trace(lambda depths: np.searchsorted(drops, depths, side="right") / max(len(drops), 1), Tone.FIRST)
    return Chart(
        ("Share of studies in which the true β is at most this far below the peak", "Share with the truth within"),
        Axis("drop", (0.0, 4.0)),
        Scale((0.0, 1.0), numbers.percent),
        [
            Trace(lambda depths: np.full(len(depths), 0.95), Tone.DIM, dotted=True),
            shares,
            Upright(PROFILE_DROP),
            Label(PROFILE_DROP, 0.3, _DROP, Tone.BOLD),
            Label(0.0, 0.95, "95%", Tone.DIM),
        ],
    )


def _count(design: Design) -> Sentence:
    count = len(findings.drops(design))
    if not count:
        return Sentence("No study has a peak. Give them more events.")
    return Sentence(
        f"In {numbers.percent(share_within(design))} of {count:,} studies, the truth is within {_DROP} of the peak."
    )


def document(state: State) -> Document:
    own = state.own(LabView)
    design = own.design
    lesson = (
        f"So an interval that keeps every β within {_DROP} of the peak holds the truth about 95 times in 100. "
        "Change the truth or the size: given enough events, the curve hardly moves."
    )
    if not words.is_sound(design):
        lesson = joined(words.flaw(design), f"{_DROP} allows for chance, but not for a flaw.", words.way_out(design))
    return Document(
        [view.knobs(own), Later(partial(_chart, design)), Later(partial(_count, design), 1)],
        [
            *said(lesson),
            *asides(
                "The drop is a study's log likelihood at its peak, less that at the true β.",
                f"{_DROP} is 1.96² ÷ 2: if the peak were a parabola, 1.96 standard errors away would be that far down.",
            ),
        ],
        steady_lines=3,
    )


PAGE = Page(f"Why {_DROP}", document, (view.CHOOSE, view.TURN, *view.SHARED), view=LabView, on_ledger=False)
