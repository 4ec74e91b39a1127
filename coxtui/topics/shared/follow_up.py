"""One case's follow-up: where it stands at an event, its story, and its timeline."""

from dataclasses import dataclass
from enum import Enum, auto

from coxtui.analysis.analysis import Analysis
from coxtui.document.parts import Lane, Sign, Stretch
from coxtui.document.text import Tone, clip, counted
from coxtui.files.cells.markers import fold
from coxtui.topics.shared.voice import Voice

EVENT, CENSORED, COMPETING, CHANGED = "●", "○", "■", "◆"


class Ending(Enum):
    """How a row ends."""

    EVENT = auto()
    COMPETING = auto()
    CENSORED = auto()
    UNDECLARED = auto()  # counted as censored, though its value may rule the event out
    AFTER_EVENTS = auto()  # follow-up stops, in a case that has had the event
    CONTINUES = auto()


def ending(analysis: Analysis, row: int) -> Ending:
    cohort = analysis.cohort
    if cohort.risk.event[row]:
        return Ending.EVENT
    if cohort.ended[row]:
        return Ending.COMPETING
    if not cohort.last_rows[row]:
        return Ending.CONTINUES
    if not cohort.censored[row]:
        return Ending.AFTER_EVENTS
    return Ending.UNDECLARED if _is_named_ending(analysis, row) else Ending.CENSORED


def _is_named_ending(analysis: Analysis, row: int) -> bool:
    named = analysis.support.named_endings
    return bool(named) and fold(_event_cell(analysis, row)) in map(fold, named)


def _event_cell(analysis: Analysis, row: int) -> str:
    return analysis.ledger.table[analysis.ledger.settings.event or ""][int(analysis.cohort.source[row])]


def fate(voice: Voice, row: int) -> str:
    """In a word or two."""
    match ending(voice.analysis, row):
        case Ending.EVENT:
            return voice.words.happened
        case Ending.CENSORED:
            return "censored"
        case Ending.COMPETING | Ending.UNDECLARED:
            return voice.ending(_event_cell(voice.analysis, row))
        case Ending.AFTER_EVENTS | Ending.CONTINUES:
            return "last seen"


@dataclass(frozen=True)
class Standing:
    """Where a case stands at an event: the row that speaks for it, and why it is out, if it is."""

    row: int
    reasons: tuple[str, ...] = ()  # from the fullest to the shortest


def standing(voice: Voice, case: int, step: int) -> Standing:
    analysis, risk = voice.analysis, voice.analysis.risk
    rows, now = analysis.cohort.cases.rows_of(case), risk.step_time[step]
    for row in rows:
        if risk.first[row] <= step < risk.stop[row]:
            return Standing(row)
    row = min(
        (row for row in rows if risk.time[row] >= now), key=risk.time.__getitem__, default=analysis.last_row(case)
    )
    if risk.time[row] < now:
        when = voice.on(risk.time[row]) if voice.words.unit == "time" else voice.time(risk.time[row])
        short = "event" if risk.event[row] else clip(fate(voice, row), 12)
        return Standing(row, (f"{fate(voice, row)} {when}", f"{short} at {voice.moment(risk.time[row])}", short))
    if risk.entry is not None and risk.entry[row] >= now and risk.stratum[row] == risk.step_stratum[step]:
        return Standing(row, (f"enters after {voice.time(risk.entry[row])}", "not yet entered", "not yet in"))
    return Standing(row, ("in another stratum", "other stratum"))


def sums_of(analysis: Analysis, case: int) -> list[range]:
    """The runs of steps at which a case is at risk."""
    risk = analysis.risk
    return [run for row in analysis.cohort.cases.rows_of(case) if (run := range(risk.first[row], risk.stop[row]))]


def _in_sums(voice: Voice, case: int) -> str:
    times, runs = voice.analysis.risk.step_time, sums_of(voice.analysis, case)
    count = sum(map(len, runs))
    if not count:
        return "is in none of the sums"
    if count <= 4:
        noun = "sum" if count == 1 else "sums"
        return f"is in the {noun} {voice.on_each(sorted(times[step] for run in runs for step in run))}"
    start, end = min(times[run[0]] for run in runs), max(times[run[-1]] for run in runs)
    return (
        f"is in {counted(count, 'sum')}, from {voice.time(start)} to "
        f"{voice.time(end) if voice.analysis.clock.mixes_units else voice.moment(end)}"
    )


def case_story(voice: Voice, case: int) -> str:
    """Which sums a case is in, and how it left."""
    analysis, words = voice.analysis, voice.words
    risk, last = analysis.risk, analysis.last_row(case)
    name, sums, when = voice.case(case), _in_sums(voice, case), voice.on(risk.time[last])
    events = sorted(risk.time[row] for row in analysis.cohort.cases.rows_of(case) if risk.event[row])
    if events and events[0] < risk.time[last]:
        times = voice.on_each(events) if len(events) <= 4 else f"{len(events):,} times"
        followed = f"was followed to {voice.time(risk.time[last])}"
        return f"{name} {words.happened} {times}, a numerator each time. The {words.case} {followed}, and {sums}."
    match ending(analysis, last):
        case Ending.EVENT:
            return f"{name} {words.happened} {when}, and is the numerator there. The {words.case} {sums}."
        case Ending.COMPETING:
            return f"{name} ended as {fate(voice, last)} {when}, which rules {words.event} out, and {sums}."
        case Ending.UNDECLARED:
            return f"{name} is marked {fate(voice, last)} {when}, which the fit counts as censored, and {sums}."
        case _:
            seen = "last seen" if words.at_risk == "at risk" else f"last seen {words.at_risk}"
            return f"{name} was {seen} {when}, and {sums}. What happened next is unknown."


def censoring_rule(voice: Voice) -> str:
    return f"A censored {voice.words.case} is in every sum up to and including its last time, and is never a numerator."


def censoring_assumption(voice: Voice) -> str:
    return f"The model assumes that being censored says nothing about {voice.words.a_case}'s prospects."


def timeline(voice: Voice, case: int, lit: bool = True, censored_sign: str = CENSORED) -> Lane:
    analysis = voice.analysis
    cohort, risk, groups = analysis.cohort, analysis.risk, analysis.groups(voice.term)
    signs_by_ending = {
        Ending.EVENT: EVENT,
        Ending.COMPETING: COMPETING,
        Ending.CENSORED: censored_sign,
        Ending.UNDECLARED: censored_sign,
        Ending.AFTER_EVENTS: CENSORED,
    }
    stretches, changes, ends, before = [], [], [], None
    for row in sorted(cohort.cases.rows_of(case), key=risk.time.__getitem__):
        tone = voice.tone(int(groups.of_row[row])) if lit else Tone.DIM
        stretch = Stretch(0.0 if risk.entry is None else float(risk.entry[row]), float(risk.time[row]), tone)
        stretches.append(stretch)
        if before is not None and (cohort.x[:, before] != cohort.x[:, row]).any():
            changes.append(Sign(stretch.start, CHANGED, tone))
        if sign := signs_by_ending.get(ending(analysis, row)):
            ends.append(Sign(stretch.end, sign, tone))
        before = row
    return Lane(clip(analysis.case_id(case), 10), stretches, changes + ends)


def evenly(count: int, most: int) -> list[int]:
    """Up to `most` places spread over `count`."""
    return list(range(count)) if count <= most else [round((count - 1) * (index + 0.5) / most) for index in range(most)]
