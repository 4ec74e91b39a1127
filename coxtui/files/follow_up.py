"""Each row's time and ending, from a column of times or from dates."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from coxtui.files.cells.lengths import DAY_IN_MICROSECONDS
from coxtui.files.cells.reader import CellReader
from coxtui.files.events import Events, read_events
from coxtui.files.faults import Fault, Faults, LedgerError, quoted
from coxtui.files.settings import Setting
from coxtui.files.silence import Silence, silence_before
from coxtui.files.times import TimeReader
from coxtui.model.arrays import Bools, Floats
lazy from coxtui.files.cells.instants import Instants  # dateutil is slow to import
lazy from coxtui.files.statuses import has_surely_ended

_SAS_LEAD = 50 * 365 * DAY_IN_MICROSECONDS  # a little less than from a spreadsheet's day 0 to SAS's
_NEVER = 47_117 * DAY_IN_MICROSECONDS  # from 2099 on, a closed date is a placeholder such as 9999-12-31


class Notation(Enum):
    """A way of writing cells that takes more than a number or a level to read."""

    PLUS = "times marked with +"
    LENGTHS = "lengths of time such as 1:30:00"
    AMOUNTS = "amounts with a currency or unit"


@dataclass(eq=False)
class FollowUp:
    """Every array has a place for each of the table's rows."""

    time: Floats
    event: Bools
    competing: Bools | None = None
    entry: Floats | None = None
    assigned: Floats | None = None  # NaN for never
    closed: Bools | None = None  # with dates, the rows that have that one
    closed_late: Bools | None = None  # the rows that closed after the as-of date
    silence: Silence | None = None
    events: Events | None = None
    unit: str | None = None
    date_order: str | None = None
    missing: dict[str, Bools] = field(default_factory=dict)
    notations: set[Notation] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)


def read_follow_up(reader: CellReader, faults: Faults) -> FollowUp:
    return _from_times(reader, faults) if reader.settings.time else _from_dates(reader, faults)


def _with_events(found: FollowUp, reader: CellReader, faults: Faults) -> Events:
    settings = reader.settings
    assert settings.event
    found.events = events = read_events(reader, settings.event, faults)
    found.missing[settings.event] = missing = events.missing
    if settings.empty_censored and missing.any():
        distinct, codes = reader.table[settings.event].distinct()
        blank = np.array([reader.markers.is_blank(cell) for cell in distinct])[codes]
        found.missing[settings.event] = missing & ~blank
        found.notes.append(f"{blank.sum():,} empty cells in column {settings.event} count as censored")
    found.notes += events.notes
    return events


def _from_times(reader: CellReader, faults: Faults) -> FollowUp:
    settings, times = reader.settings, TimeReader(reader, faults)
    assert settings.time
    main, cells = times.from_zero(settings.time), reader.table[settings.time]
    found = FollowUp(main.values, ~main.plus, missing={settings.time: main.missing})
    if settings.last_seen:
        seen = times.from_zero(settings.last_seen)
        found.time, found.event = np.where(main.missing, seen.values, main.values), found.event & ~main.missing
        found.missing[settings.time] = main.missing & seen.missing
        found.notes.append(
            f"{np.count_nonzero(main.missing & ~seen.missing):,} times are from column {settings.last_seen}"
        )
    if settings.event:
        events = _with_events(found, reader, faults)
        found.event, found.competing = events.happened, events.competing
        problem = f"is marked as censored, but column {settings.event} says that it ended"
        faults.in_rows(
            main.plus & (events.happened | events.competing),
            settings.time,
            lambda row: f"{quoted(cells[row])} {problem}",
            "correct one",
        )
    if main.plus.any():
        found.notations.add(Notation.PLUS)
        found.notes.append(f"{main.plus.sum():,} times marked with + are censored")
    if settings.entry:
        entry = times.from_zero(settings.entry)
        found.entry, found.missing[settings.entry] = entry.values, entry.missing
    if settings.assigned:
        found.assigned = times.read(settings.assigned).values
        _check_never(reader, settings.assigned, np.isnan(found.assigned), faults)
    if times.has_lengths:
        found.notations.add(Notation.LENGTHS)
        found.notes.append(
            f"lengths of time are read in {times.unit}s, so that {_example(reader, settings.time, found.time)}"
        )
    found.unit = times.unit
    return found


def _example(reader: CellReader, name: str, values: Floats) -> str:
    row = int((values > 0).argmax())
    return f"{quoted(reader.table[name][row])} is {values[row]:.6g}"


def _check_never(reader: CellReader, name: str, absent: Bools, faults: Faults) -> None:
    """An empty cell means never, but a spreadsheet's error does not."""
    rows, cells = np.flatnonzero(absent), reader.table[name]
    distinct, codes = cells.take(rows).distinct()
    is_error = np.array(
        [reader.markers.is_missing(cell) and not reader.markers.is_blank(cell) for cell in distinct], dtype=bool
    )
    faults.in_rows(
        rows[is_error[codes]],
        name,
        lambda row: f"{quoted(cells[row])} is not a time",
        "correct it, or leave it empty for never",
    )


def _from_dates(reader: CellReader, faults: Faults) -> FollowUp:
    table, settings = reader.table, reader.settings
    assert settings.opened and settings.closed
    names = [name for name in (settings.opened, settings.closed, settings.last_seen, settings.assigned) if name]
    dates = Instants(table, names, settings, reader.markers, faults)
    opened, as_of = dates.of[settings.opened], dates.as_of()
    closed = np.where(dates.of[settings.closed] >= _NEVER, np.nan, dates.of[settings.closed])
    last_seen = dates.of[settings.last_seen] if settings.last_seen else np.full(len(table), np.nan)
    end = np.where(np.isnan(closed), last_seen, closed)
    if as_of == np.inf and not settings.last_seen and (still_open := np.isnan(closed) & ~np.isnan(opened)).any():
        problem = f"this case is still open ({still_open.sum():,} are), so it is censored when it was last seen"
        advice = "say when the file was made with --as-of DATE, or name a column of such dates with --last-seen COL"
        line = int(table.lines[still_open][0])
        raise LedgerError(table.file, Fault(problem, advice, line, settings.closed, (Setting.AS_OF, Setting.LAST_SEEN)))
    serials = dates.serial_reading()
    if serials and as_of - np.nanmax(np.fmax(opened, closed), initial=-np.inf) > _SAS_LEAD and as_of < np.inf:
        problem = f"{serials}, and every date is then over 50 years before --as-of"
        advice = "if they count from 1960, as in SAS and Stata, export them as dates"
        raise LedgerError(table.file, Fault(problem, advice, settled_by=(Setting.AS_OF,)))
    _check_order(reader, opened, closed, end, as_of, faults)
    end = np.fmin(end, as_of)
    found = FollowUp(
        (end - opened) / DAY_IN_MICROSECONDS,
        closed <= as_of,
        closed=~np.isnan(closed),
        closed_late=closed > as_of,
        unit="day",
        date_order=dates.order,
    )
    taken_as_open = np.isnan(closed) & (end == as_of)
    if taken_as_open.any():
        found.silence = silence_before(as_of, opened, closed)
    if found.silence:
        found.notes.append(
            f"nothing opened or closed in the {found.silence.days:,} days after {found.silence.since}; "
            "if the file was made before --as-of, give that date"
        )
    if serials:
        found.notes.append(serials)
    found.missing[settings.opened] = np.isnan(opened)
    if settings.last_seen:
        found.missing[settings.last_seen] = np.isinf(end)
        found.time[np.isinf(end)] = np.nan
    if as_of < np.inf and (sooner := np.count_nonzero(np.isnan(closed) & (last_seen < as_of))):
        found.notes.append(f"{sooner:,} cases with no closed date end at their {settings.last_seen}, before --as-of")
    if settings.assigned:
        found.assigned = (dates.of[settings.assigned] - opened) / DAY_IN_MICROSECONDS
    if settings.event:
        events, in_time = _with_events(found, reader, faults), found.event
        # A case that was cancelled often has no closed date, and ended when it was last seen.
        undated = events.competing & np.isnan(closed) & ~np.isnan(last_seen)
        if (seen_in_time := undated & (last_seen <= as_of)).any():
            found.notes.append(f"{seen_in_time.sum():,} competing endings are dated by column {settings.last_seen}")
        in_time = in_time | seen_in_time
        found.notes += _ended_but_open(events, taken_as_open)
        found.missing[settings.closed] = (events.happened | events.competing) & np.isnan(closed) & ~undated
        found.missing[settings.event] = found.missing[settings.event] & in_time  # an open case needs no outcome
        found.event, found.competing = events.happened & in_time, events.competing & in_time
    return found


def _ended_but_open(events: Events, taken_as_open: Bools) -> list[str]:
    codes = events.levels.codes[taken_as_open & ~events.happened & ~events.competing]
    return [
        f"{count:,} cases that are {quoted(label)} have no closed date, so they count as open until --as-of; "
        "if they ended sooner, date them, or give --last-seen COL"
        for label, count in zip(events.levels.labels, np.bincount(codes + 1)[1:].tolist(), strict=False)
        if count and has_surely_ended(label)
    ]


def _check_order(reader: CellReader, opened: Floats, closed: Floats, end: Floats, as_of: float, faults: Faults) -> None:
    table, settings = reader.table, reader.settings
    assert settings.opened and settings.closed
    opened_cells = table[settings.opened]

    def check_before(rows: Bools, name: str) -> None:
        cells = table[name]
        faults.in_rows(
            rows,
            name,
            lambda row: f"{quoted(cells[row])} is before the case opened, {quoted(opened_cells[row])}",
            "correct one",
        )

    check_before(closed < opened, settings.closed)
    if settings.last_seen:
        check_before(np.isnan(closed) & (end < opened), settings.last_seen)
    faults.in_rows(
        opened > as_of,
        settings.opened,
        lambda row: f"{quoted(opened_cells[row])} is after --as-of {settings.as_of}",
        "give a later date, or leave such rows out with --where",
        (Setting.AS_OF, Setting.WHERE),
    )
    faults.check()
