"""How often a study finds the difference, against its events."""

from functools import partial

import numpy as np

from coxtui.analysis.jobs import if_ready
from coxtui.document import numbers
from coxtui.document.chart import Axis, Chart, Label, Layer, Level, Mark, Scale, Trace, Upright
from coxtui.document.parts import Document, Later, Sentence, asides, said
from coxtui.document.text import Tone, joined
from coxtui.model.studies import events_needed, formula_power
from coxtui.session.state import State
from coxtui.topics.lab import findings, view, words
from coxtui.topics.lab.findings import Design
from coxtui.topics.lab.view import LabView
from coxtui.topics.shared import charts
from coxtui.topics.shared.page import Page


def _chart(design: Design) -> Chart:
    """The simulated points join it as they arrive."""
    truth, own = design.truth, if_ready(partial(findings.many, design))
    layers: list[Layer] = [Trace(np.vectorize(partial(formula_power, truth.beta)), Tone.SECOND), Level(0.8)]
    sizes = [if_ready(partial(findings.many, each)) for each in findings.across_sizes(design)]
    layers += [Mark(studies.mean_events, studies.power, "○", Tone.FIRST) for studies in sizes if studies]
    if own:
        layers.append(Mark(own.mean_events, own.power, "●", Tone.KNOB))
    most = findings.planned_events(truth)
    if (needed := events_needed(truth.beta)) and needed <= most:
        layers += [Upright(needed, span=(0.0, 0.8)), Label(needed, 0.1, f"{needed:,} events", Tone.BOLD)]
    events = truth.cases * truth.share_with_event
    legend = [
        (f"{charts.SOLID} Schoenfeld's formula", Tone.SECOND),
        ("○ simulated", Tone.FIRST),
        ("● your setting", Tone.KNOB),
    ]
    return Chart(
        (
            "Power: the share of studies that find a difference (their interval excludes 1)",
            "Power: the share that find a difference",
            "Power",
        ),
        Axis("events", (0.0, max(most, 1.05 * events))),
        Scale((0.0, 1.0), numbers.percent, {0.8: "80%"}),
        layers,
        legend,
    )


def document(state: State) -> Document:
    own = state.own(LabView)
    design = own.design
    return Document(
        [view.knobs(own), _chart(design), Later(lambda: Sentence(words.power(findings.many(design))), 1)],
        [
            *said(joined(words.needed(design.truth), words.power_caution(design))),
            *asides(
                "Power follows the events, not the cases: censor more, and the same cases find less.",
                "The formula is 4 × (1.96 + 0.84)² ÷ β², for two equal groups. It is rough for ratios far from 1.",
            ),
        ],
        steady_lines=2,
    )


PAGE = Page("Power", document, (view.CHOOSE, view.TURN, *view.SHARED), view=LabView, on_ledger=False)
