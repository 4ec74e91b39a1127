"""The words in which a ledger is talked about."""

import re
from dataclasses import dataclass

from coxtui.files.names import plain_name
from coxtui.files.settings import Settings

# Event column → the event, what a case did, and what it was until then.
_EVENTS = {
    "resolved|solved": ("resolution", "resolved", "open"),
    "closed": ("closure", "closed", "open"),
    "died|dead|death": ("death", "died", "alive"),
    "relapsed?": ("relapse", "relapsed", "in remission"),
    "failed": ("failure", "failed", "working"),
    "churn(ed)?": ("churn", "churned", "active"),
    "cancell?ed": ("cancellation", "cancelled", "active"),
    "resigned": ("resignation", "resigned", "employed"),
    "paid": ("payment", "got paid", "unpaid"),
    "hired": ("hiring", "got hired", "waiting"),
}


_VERBS = {
    "resolved": "resolve", "closed": "close", "died": "die", "relapsed": "relapse", "failed": "fail",
    "churned": "churn", "progressed": "progress", "recurred": "recur", "had the event": "have the event",
    "cancelled": "cancel", "resigned": "resign", "got hired": "get hired", "got paid": "get paid",
}  # fmt: skip


@dataclass(frozen=True)
class Words:
    case: str = "case"
    cases: str = "cases"
    unit: str = "time"
    units: str = "time units"
    event: str = "the event"  # "the rate of …"
    happened: str = "had the event"  # "P64 …"
    at_risk: str = "at risk"  # "still …"
    origin: str = "the start of follow-up"  # "time zero is …"

    @property
    def a_case(self) -> str:
        return f"{'an' if self.case[:1].lower() in 'aeio' else 'a'} {self.case}"

    @property
    def happen(self) -> str:
        """As in "Do they …?"; empty if the verb is not a known one."""
        return _VERBS.get(self.happened, "")

    @property
    def without_event(self) -> str:
        """For a share on a curve. Being at risk also takes being followed, so that is no name for it."""
        return f"without {self.event}" if self.at_risk == "at risk" else f"still {self.at_risk}"

    @classmethod
    def of(cls, settings: Settings, given: dict[str, str], unit: str | None) -> Words:
        """The given words, with the rest taken from the column names where those say."""
        words: dict[str, str] = {}
        if case := re.match("patient|subject|ticket|customer|issue", plain_name(settings.id or "")):
            words["case"] = case[0]
        if unit:
            words["unit"] = unit
        if settings.opened:
            words["origin"] = "when it was opened"
        for names, phrases in _EVENTS.items():
            named = re.fullmatch(rf"({names})(_at|_on|_date)?", plain_name(settings.event or settings.closed or ""))
            if (named and {value.casefold() for value in settings.event_value or ()} <= {"1", "yes", "true"}) or (
                "event" not in words and re.fullmatch(names, plain_name((settings.event_value or ("",))[0]))
            ):
                words |= dict(zip(("event", "happened", "at_risk"), phrases, strict=True))
        words |= given
        plurals = {f"{name}s": f"{words[name]}s" for name in ("case", "unit") if name in words}
        return cls(**plurals | words)
