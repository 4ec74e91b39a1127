"""Censoring pages that refit the model: the two usual mistakes, and the assumption about why cases leave."""

from coxtui.explain import numbers
from coxtui.explain.draw.blocks import Block, beside, gap, heading, stack
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.text import clip, left, width_of
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.step_words import censoring_assumption
from coxtui.explain.timelines import Timelines, evenly
from coxtui.explain.voice import Voice, capital
from coxtui.model.fit import Estimate
from coxtui.state import curves
from coxtui.state.state import State

TREATMENTS = ("Keep them (right)", "Drop them", "Count as events")


def _uncensored(state: State, title: str, width: int) -> Block | None:
    if len(state.analysis.censored_rows):
        return None
    words = state.ledger.words
    reason = (
        f"This page needs censored {words.cases}. "
        f"Here every one was followed until it {words.happened}, so there is nothing to get wrong."
    )
    return not_applicable(state, title, [reason], width)


def _ratio(voice: Voice, estimate: Estimate) -> str:
    return f"HR {voice.ratio(estimate.beta)}" if estimate.finite else "no finite HR"


def mistakes_page(state: State, width: int, height: int) -> Block:
    if refusal := _uncensored(state, "Two mistakes", width):
        return refusal
    analysis, voice, chosen = state.analysis, Voice(state), state.choice % 3
    estimates, words = curves.treatments(analysis, state.term), voice.words

    def picture(width: int, height: int) -> Block:
        cases = _sample(state, max(3, min(height - 7 + (height <= 16), 16)))
        id_width = min(10, max(width_of(analysis.case_id(case)) for case in cases)) + 1
        column = (width - id_width - 4) // 3
        timelines = Timelines(state, column, max(float(analysis.risk.time[analysis.last_row(case)]) for case in cases))
        drawn = Block([[], *([(left(analysis.case_id(case), id_width - 1), "dim")] for case in cases)])
        for treatment, title in enumerate(TREATMENTS):
            panel = Block(
                [
                    [
                        (
                            clip(("▶" if treatment == chosen else " ") + title, column),
                            "title" if treatment == chosen else "dim",
                        )
                    ]
                ]
            )
            for case in cases:
                dropped = treatment == 1 and not analysis.risk.event[analysis.cohort.cases.rows_of(case)].any()
                panel.add(
                    [("dropped", "dim")]
                    if dropped
                    else timelines.line(case, treatment == chosen, "✗" if treatment == 2 else "○")
                )
            drawn = beside(drawn, id_width + treatment * (column + 2) - 2 * bool(treatment), panel, 2 * bool(treatment))
        count = voice.cases(len(analysis.censored_rows)).replace(" ", " censored ", 1)
        return stack(
            heading(width, f"Three ways to treat the {count}"),
            drawn,
            gap(height > 16),
            treatments_forest(state, width, chosen),
        )

    told = [
        (
            f"Keeping them uses just what is known: each was still {words.at_risk} "
            f"until it was last seen. That gives {_ratio(voice, estimates[0])}."
        ),
        (
            f"Dropping them uses the future to choose the past: only {words.cases} known "
            f"to have ended stay in the risk sets. That gives {_ratio(voice, estimates[1])}."
        ),
        (
            f"Counting them as events (✗) says that they {words.happened} when they "
            f"were last seen {words.at_risk}. That gives {_ratio(voice, estimates[2])}."
        ),
    ]
    extra = ["A mistake can push the ratio either way, and more data does not cure it."]
    return illustrated(state, picture, [told[chosen]], extra, width, height, reserve=4)


def treatments_forest(state: State, width: int, chosen: int) -> Block:
    refits = enumerate(zip(TREATMENTS, curves.treatments(state.analysis, state.term), strict=True))
    return forest(
        [Row(title, each, "first" * (n == chosen), Voice(state).places) for n, (title, each) in refits], width, chosen
    )


def _sample(state: State, most: int) -> list[int]:
    """Some cases to draw, with censored ones among them."""
    analysis = state.analysis
    cases, censored = analysis.cohort.cases, analysis.censored_rows
    if cases.count <= most:
        return list(range(cases.count))
    some = {int(cases.of_row[censored[index]]) for index in evenly(len(censored), most // 3 + 1)}
    return sorted(some | set(evenly(cases.count, most - len(some))))


def assumption_page(state: State, width: int, height: int) -> Block:
    if refusal := _uncensored(state, "The assumption", width):
        return refusal
    analysis, voice = state.analysis, Voice(state)
    words, recorded = voice.words, analysis.fit().estimate(state.term)
    stories = curves.stories(analysis, state.term, state.share)
    names = [clip(voice.short_label(group), 18) for group in state.pair]

    def picture(width: int, height: int) -> Block:
        def story(first: bool, second: bool) -> str:
            fates = ["end" if ended else "last" for ended in (first, second)]
            return f"both {fates[0]}" if first == second else f"{names[0]} {fates[0]}, {names[1]} {fates[1]}"

        rows = [Row("as recorded", recorded, "first", voice.places)]
        rows += [
            Row(story(*fates), estimate, "", voice.places)
            for fates, estimate in zip(curves.STORIES, stories, strict=True)
        ]
        filled = round(state.share * 20)
        dial = [
            ("█" * filled, "knob"),
            ("░" * (20 - filled), "dim"),
            (f" {state.share:.0%} of the {len(analysis.censored_rows):,} censored", "bold"),
        ]
        key = [
            [("end:  ", "bold"), (f"{words.happened} the moment they left", "")],
            [
                ("last: ", "bold"),
                (f"were still {words.at_risk} {voice.on(analysis.risk.last_time)}, the ledger's end", ""),
            ],
        ]
        title = heading(width, f"Suppose that censored {words.cases} were not like the rest")
        return stack(title, Block([dial, *key]), gap(), forest(rows, width, 0))

    ends = [
        each.beta if each.finite else each.heading * float("inf")
        for each in (recorded, *stories)
        if each.finite or each.heading
    ]
    reach = "These stories leave no ratio to estimate."
    if ends:
        turned = (
            "so the direction itself rests on the assumption"
            if min(ends) < 0 < max(ends)
            else "on the same side of 1" * (min(ends) * max(ends) > 0)
        )
        reach = (
            "Under these extreme stories the HR runs from "
            f"{voice.ratio_range((min(ends), max(ends)))}{', ' * bool(turned)}{turned}."
        )
    needed = [f"{censoring_assumption(voice)} The ledger cannot show whether that is so.", reach]
    extra = [
        capital(
            "censoring at a fixed export date is usually harmless. "
            f"Losing the {words.cases} that were going badly is not."
        ),
        (
            f"Here {numbers.percent(len(analysis.censored_rows) / analysis.cohort.cases.count)} are censored; "
            "the fewer, the less it matters."
        ),
    ]
    return illustrated(state, picture, needed, extra, width, height)
