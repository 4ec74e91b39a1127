"""Check: an attribute that arrived later cannot be copied back to time zero."""

import numpy as np

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, heading, stack, text_when_ready, when_ready
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.plot import Plot
from coxtui.explain.draw.text import clip, left
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.timelines import evenly
from coxtui.explain.voice import Voice, capital
from coxtui.state import checks
from coxtui.state.state import State


def assignment_page(state: State, width: int, height: int) -> Block:
    analysis, voice = state.analysis, Voice(state, 0)
    words = voice.words
    if state.ledger.assigned is None:
        reasons = [
            (
                "This check needs a column with the time at which each "
                f"{words.case} got the attribute, named with --assigned."
            ),
            f"It matters if {voice.name} was not known at time zero. "
            f"{capital(words.a_case)} had to stay {words.at_risk} long enough to get it, "
            "so copying it back credits it with that wait.",
            "These start–stop rows already let it change at the right time." * analysis.cohort.time_varying,
        ]
        return not_applicable(state, "Late assignment", reasons, width)
    waits, landmark = checks.waits(analysis), state.landmark

    def fits(width: int) -> Block:
        rows = [
            Row("copied back (wrong)", waits.copied_back, "first"),
            Row("time-varying", waits.time_varying),
            Row(f"landmark, {voice.time(landmark)}", checks.at_landmark(analysis, landmark)[0]),
        ]
        return forest(rows, width)

    def picture(width: int, height: int) -> Block:
        return stack(_timelines(state, width, height - 4), when_ready(lambda: fits(width), 4))

    def at_landmark() -> str:
        kept = voice.cases(checks.at_landmark(analysis, landmark)[1])
        return (
            f"The time-varying fit switches at ◆. The landmark fit keeps the {kept} "
            f"still {words.at_risk} after {voice.time(landmark)}, as they stood then."
        )

    needed = [
        f"To get it, {words.a_case} had to stay {words.at_risk} through the shaded wait. Copying it back credits those "
        f"{numbers.fixed(waits.total_wait, 0 if waits.total_wait >= 100 else 2)} event-free "
        f"{words.units} to {voice.cases(waits.assigned)} that did not have it yet.",
        text_when_ready(at_landmark),
    ]
    return illustrated(
        state,
        picture,
        needed,
        ["This is known as immortal time bias. It lowers the ratio even if the attribute does nothing."],
        width,
        height,
    )


def _timelines(state: State, width: int, height: int) -> Block:
    ledger, voice = state.ledger, Voice(state, 0)
    recorded, assigned = ledger.recorded, ledger.assigned
    assert assigned is not None
    risk = recorded.risk
    # The longest few would squeeze the waits out of sight.
    rows = evenly(recorded.size if recorded.size < 20 else recorded.size * 3 // 4, max(3, min(height - 3, 20)))
    margin = 8
    plot = Plot(width - margin, len(rows), (0.0, max(float(risk.time[rows].max()), state.landmark)), (0, 1))
    plot.vertical(state.landmark, "knob", "│")
    for line, row in enumerate(rows):
        start = 0 if risk.entry is None else plot.column(float(risk.entry[row]))
        end, switched = plot.column(float(risk.time[row])), bool(assigned[row] <= risk.time[row])
        tone = "first" if switched else "second"
        plot.write(start, line, "━" * (end - start), tone)
        if switched:
            switch = max(start, plot.column(float(np.maximum(assigned[row], 0))))
            plot.write(start, line, "▒" * (switch - start) + "◆", tone)
        plot.write(end, line, "●" if risk.event[row] else "○" if recorded.censored[row] else "━", tone)
    names = [left(ledger.row_id(int(recorded.source[row])), margin - 1) + " " for row in rows]
    block = Block([[(name, "dim"), *line] for name, line in zip(names, plot.lines(), strict=True)])
    block.add([(plot.under(margin, clip(voice.words.unit, margin - 2), plot.ticks(), numbers.plain), "dim")])
    block.add(
        [
            (f"▒ guaranteed {voice.words.at_risk}  ◆ {voice.label(len(state.analysis.groups(0)) - 1)}", "first"),
            ("  │ landmark", "knob"),
        ]
    )
    return stack(
        heading(width, f"The wait for {voice.name}, in {len(rows)} of the {voice.words.cases}", "The wait"), block
    )
