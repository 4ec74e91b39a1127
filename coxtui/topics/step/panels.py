"""Fits the two panels of sentences into the room that they share."""

from coxtui.render.blocks import Block, gap, heading, prose, stack
from coxtui.render.text import wrap
from coxtui.session.state import State
from coxtui.topics.step.words import Version, censoring_panel, hazard_ratio_panel


def panels(state: State, width: int, height: int) -> Block:
    """The ratio's main point is said as fully as it can be; then each panel in turn adds a paragraph."""
    spacing = 1 if height > 12 else 0

    def paragraphs(version: Version) -> Version:
        return version if height >= 18 else (" ".join(version),)

    def fit(censoring: Version, ratio: Version) -> bool:
        texts = (*paragraphs(censoring), *paragraphs(ratio))
        if sum(len(text) // (width + 1) + 2 for text in texts) + spacing > height:  # not worth wrapping
            return False
        return sum(len(wrap(text, width)) + 1 for text in texts) + spacing <= height

    censorings, (ways, ratios) = censoring_panel(state), hazard_ratio_panel(state)
    censoring, ratio = censorings[0], (*ways, *ratios)[0]
    for way in ways:
        if fit(censoring, way):
            ratio = way
    for turn in range(max(len(censorings), len(ratios))):
        if turn < len(ratios) and fit(censoring, ratios[turn]):
            ratio = ratios[turn]
        if turn < len(censorings) and fit(censorings[turn], ratio):
            censoring = censorings[turn]
    upper, lower = (prose(paragraphs(version), [], width, height * 2) for version in (censoring, ratio))
    share = min((height - 2) * 3 // 7, height - 2 - spacing - len(lower))
    return stack(
        heading(width, ("Censoring: outcome unknown", "Censoring")),
        upper.at_least(share),
        gap(spacing),
        heading(width, ("Hazard ratio: one rate over another", "Hazard ratio")),
        lower,
    )
