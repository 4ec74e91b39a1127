"""Finds a strptime format that reads dates as coxtui does."""

from datetime import UTC, datetime

from coxtui.files.cells.dates import read_moment

_DAYS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y%m%d",
    "%d %b %Y",
    "%b %d, %Y",
    "%d %B %Y",
    "%B %d, %Y",
    "%d/%b/%y",
    "%d-%b-%y",
    "%d-%b-%Y",
]
_DAYS += [mark.join((*pair, year)) for mark in "/.-" for pair in (("%d", "%m"), ("%m", "%d")) for year in ("%Y", "%y")]
_CLOCKS = [
    "",
    *(
        lead + clock + zone
        for lead in (" ", "T", ", ")
        for clock in ("%H:%M:%S", "%H:%M:%S.%f", "%H:%M", "%I:%M %p", "%I:%M:%S %p")
        for zone in ("", "Z", " UTC", "%z", " %z")
    ),
]


def seconds(cell: str, order: str, zone: int = 0) -> float | None:
    """Since 1970, UTC."""
    moment = read_moment(cell, order)
    if moment is None:
        return None
    return (moment.clock - (moment.zone if isinstance(moment.zone, int) else zone)) / 1e6


def format_for(cells: list[str], order: str) -> str | None:
    def reads(cell: str, form: str) -> bool:
        try:
            stamp = datetime.strptime(cell, form)
        except ValueError:
            return False
        return stamp.replace(tzinfo=stamp.tzinfo or UTC).timestamp() == seconds(cell, order)

    forms = (day + clock for day in _DAYS for clock in _CLOCKS)
    return next((form for form in forms if all(reads(cell, form) for cell in cells)), None)
