"""What a ledger supports, as commands report it."""

from collections.abc import Iterable, Mapping

from coxtui.analysis.support import Condition, Unsupported
from coxtui.document.text import GLUE
from coxtui.topics.shared import claims
from coxtui.topics.shared.voice import Voice


def claims_json(
    voice: Voice, conditions: Iterable[Condition], withheld: Mapping[str, Unsupported | None]
) -> dict[str, object]:
    """`withheld` has the place of each figure that may be null."""
    entries = []
    for figure, unsupported in withheld.items():
        if unsupported:
            message = claims.withheld(voice, unsupported, "these figures").text.replace(GLUE, " ")
            entries.append({"figure": figure, "reason": unsupported.reason, "message": message})
    return {"conditions": list(dict.fromkeys(conditions)), "withheld": entries}
