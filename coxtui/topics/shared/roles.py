"""Which columns are in use, for the top of every screen and command."""

from coxtui.document import numbers
from coxtui.document.text import clip
from coxtui.files.faults import listed
from coxtui.files.ledger import Ledger
from coxtui.topics.shared.voice import Voice


def role_phrases(ledger: Ledger, most: int = 100) -> list[str]:
    settings = ledger.settings
    event = f"{settings.event} = {' or '.join(settings.event_value)}" if settings.event_value else settings.event
    roles = {
        "entry": settings.entry,
        "time": settings.time or f"{settings.opened} to {settings.closed}",
        "as of": settings.as_of if settings.opened else None,
        "last seen": settings.last_seen,
        "event": event,
        "competing": listed(list(settings.competing or ()), most),
        "assigned": settings.assigned,
        "landmark": None if settings.landmark is None else numbers.plain(settings.landmark),
        "x": listed(list(settings.covariates or ()), most),
        "strata": listed(list(settings.strata or ()), most),
        "cluster": settings.cluster,
        "where": " and ".join(settings.where or ()),
        "per case": settings.per_case and f"the {settings.per_case} row",
        "ties": "Breslow" if settings.ties == "breslow" else None,
        "unused": listed(ledger.unused, most),
    }
    return [f"{role}: {column}" for role, column in roles.items() if column]


def roles_line(voice: Voice) -> str:
    return " · ".join(
        [
            f"{clip(voice.ledger.origin.name, 30)}: {voice.cases(voice.analysis.cohort.cases.count)}",
            *role_phrases(voice.ledger, 4),
        ]
    )
