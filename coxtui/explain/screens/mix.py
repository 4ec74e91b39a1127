"""Check: were the groups alike in everything else?"""

import math

from coxtui.explain import fit_words, numbers
from coxtui.explain.draw.blocks import Block, gap, heading, stack, when_ready, window
from coxtui.explain.draw.forest import Row, forest
from coxtui.explain.draw.text import clip, left, right, width_of
from coxtui.explain.screens.horizon import one_group
from coxtui.explain.screens.layout import illustrated, not_applicable
from coxtui.explain.screens.risk_set import bar
from coxtui.explain.voice import Voice, and_list
from coxtui.state import checks
from coxtui.state.state import State


def mix_page(state: State, width: int, height: int) -> Block:
    analysis, ledger, voice = state.analysis, state.ledger, Voice(state)
    others = [covariate for covariate in ledger.covariates if covariate != voice.covariate]
    if not others:
        spare = f"The file also has {and_list(ledger.unused[:6])}; press m to add any of them." if ledger.unused else ""
        reason = (
            "This check needs a second covariate. If the groups differ in something "
            f"else that matters, the ratio for {voice.name} takes the credit."
        )
        return not_applicable(state, "Case mix", [reason, spare], width)
    if refusal := one_group(state, "Case mix", width):
        return refusal
    aliased = set(analysis.fit().aliased)
    others = [covariate for covariate in others if not set(covariate.terms) <= aliased]
    if not others or state.term in aliased:
        return not_applicable(
            state, "Case mix", [fit_words.missing_estimate(state, state.term if others else min(aliased))], width
        )
    chosen = others[state.choice % len(others)]
    crude, adjusted = analysis.adjusted_for(state.term, ()), analysis.fit().estimate(state.term)

    def ratios(width: int) -> Block:
        rows = [Row("crude", crude, "", voice.places)]
        if len(others) > 1:
            rows.append(
                Row(
                    f"with {clip(chosen.name, 16)}",
                    analysis.adjusted_for(state.term, tuple(chosen.terms)),
                    "",
                    voice.places,
                )
            )
        return forest([*rows, Row("adjusted" + " for all" * (len(others) > 1), adjusted, "first", voice.places)], width)

    def picture(width: int, height: int) -> Block:
        terms = [term for covariate in others for term in covariate.terms]
        shown = window(terms.index(chosen.terms.start), len(terms), max(2, height - 8))
        title = heading(
            width, f"The ratio for {voice.term_name}, before and after adjusting", "Before and after adjusting"
        )
        return stack(
            _means(state, terms[shown.start : shown.stop], chosen.terms, width),
            gap(),
            title,
            when_ready(lambda: ratios(width), 4),
        )

    told = "One of the two fits has no finite estimate, so they cannot be compared."
    if crude.finite and adjusted.finite:
        turn = (
            " The direction reverses."
            if crude.beta * adjusted.beta < 0 and "1.00" not in (voice.ratio(crude.beta), voice.ratio(adjusted.beta))
            else ""
        )
        told = (
            f"Alone, {voice.term_name} has HR {voice.ratio(crude.beta)}. Among {voice.words.cases} alike in "
            f"{and_list([clip(each.name, 20) for each in others]) if len(others) < 5 else 'the other covariates'} "
            f"it has HR {voice.ratio(adjusted.beta)}.{turn}"
        )
    extra = [
        "Adjust for what was settled before the attribute was given, not for what followed from it.",
        "A hazard ratio can shift on adjusting even when the groups are alike.",
    ]
    return illustrated(state, picture, [told, fit_words.ASSOCIATION], extra, width, height)


def _means(state: State, terms: list[int], chosen: range, width: int) -> Block:
    voice, names, means = Voice(state), state.ledger.term_names, checks.group_means(state.analysis, state.term)
    name_width = min(max(width_of(names[term]) for term in terms), width // 3) + 1
    column = min(36, (width - name_width - 1) // 2)
    block = Block(
        [
            [
                (" " * (name_width + 1), ""),
                *((left(voice.label(group), column), voice.tone(group)) for group in state.pair),
            ]
        ]
    )
    for term in terms:
        low, high = checks.term_range(state.analysis, term)
        line = [(("▶" if term in chosen else " ") + left(names[term], name_width), "bold" * (term in chosen))]
        for mean, group in zip(means[:, term].tolist(), state.pair, strict=True):
            text = numbers.percent(mean) if (low, high) == (0, 1) else numbers.plain(mean, 3)
            drawn = bar((mean - low) / (high - low), column - 9) if high > low and not math.isnan(mean) else ""
            line += [
                (right(text, max(6, len(text))) + " ", ""),
                (left(drawn, column - max(6, len(text)) - 1), voice.tone(group)),
            ]
        block.add(line)
    return stack(heading(width, "The groups' other covariates: shares and means"), block)
