"""What a term asks of the ledger, in plain words."""

from coxtui.document.text import Wording
from coxtui.topics.shared.voice import Voice


def question(voice: Voice) -> Wording:
    words, groups = voice.words, voice.analysis.groups(voice.term)
    does = f"{words.happen} at a higher rate" if words.happen else f"have a higher {voice.rate}"
    shortest = f"Is {voice.term_name} linked to the {voice.rate}?"
    if not voice.has_one_ratio:
        return f"How does the {voice.rate} differ with {voice.name}?", shortest
    if not voice.compares_two:
        return f"Do {words.cases} with higher {voice.name} {does}?", shortest
    group, base = groups.pair(voice.term)
    own = f"Do {voice.group(group)} {does}"
    against = f"{own} than {voice.other_group(base)}?"
    if len(groups) > 2:  # the comparison is not with everyone else
        return (
            against,
            f"{voice.label(group)} against {voice.label(base)}: which has the higher {voice.rate}?",
            shortest,
        )
    return against, f"{own}?", shortest
