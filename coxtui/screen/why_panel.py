"""The open working: its outline, what the chosen part means, and the ledger's rows that it uses."""

from functools import partial

from coxtui.analysis.jobs import if_ready
from coxtui.document.text import Tone, capital
from coxtui.render.blocks import Block, beside, gap, heading, paragraph, stack, when_ready, window
from coxtui.render.outline import outline_line
from coxtui.render.slider import draw_slider
from coxtui.screen import outline, why
from coxtui.screen.lit_rows import lit_rows
from coxtui.screen.outline import Entry
from coxtui.session.state import State
from coxtui.session.view import Place
from coxtui.topics.navigation import page_of
from coxtui.topics.shared import charts
from coxtui.topics.step.opening import is_opening

SIDE_BY_SIDE = 116
WIDEST_OUTLINE = 84
MEANING_LINES = 2
_OPENS = "Enter opens it into its parts."


def why_panel(state: State, width: int, height: int) -> Block:
    slider = Block()
    if page_of(state).follows_slider:
        slider = when_ready(lambda: draw_slider(charts.lone_slider(state), width))
    room = height - len(slider)
    return stack(when_ready(partial(_body, state, width, room)).at_least(room), slider)


def _body(state: State, width: int, height: int) -> Block:
    working = state.view.working
    assert working
    title = "Why: the working behind this page's figures"
    listed = outline.entries(state, working.opened)
    if not listed:
        return stack(heading(width, title), paragraph("No figure can be opened here.", width))
    index = outline.index_of(listed, working.cursor)
    chosen = listed[index].line.working
    meaning = chosen.meaning or (_OPENS if chosen.opens and not listed[index].line.is_open else "")

    def rows(room: int, lines: int) -> Block:
        return when_ready(
            lambda: lit_rows(state, outline.rows_used(state, working.opened, index), chosen.cell, room, lines)
        )

    if width >= SIDE_BY_SIDE:
        left_width = min(WIDEST_OUTLINE, width - 44)
        room = width - left_width - 3
        words = stack(heading(room, capital(chosen.label)), paragraph(meaning, room).at_least(4), gap())
        lines = stack(heading(left_width, title), _outline(listed, index, left_width, height - 1))
        return beside(lines, left_width, stack(words, rows(room, height - len(words))), 3)
    words = paragraph(meaning, width).at_least(MEANING_LINES)
    ledger_lines = 6 if height >= 18 else 3
    lines = _outline(listed, index, width, height - 1 - len(words) - ledger_lines)
    top = stack(heading(width, title), lines).at_least(height - len(words) - ledger_lines)
    return stack(top, words, rows(width, ledger_lines))


def _outline(listed: list[Entry], cursor: int, width: int, height: int) -> Block:
    """What holds the cursor's part stays in view above it."""
    height = max(height, 3)
    shown = list(window(cursor, len(listed), height, height // 3))
    lineage = listed[cursor].place.lineage
    holders = [index for index, entry in enumerate(listed[:cursor]) if entry.place in lineage]
    for index in reversed(holders):
        spare = [each for each in shown if each < cursor and each not in holders]
        if index not in shown and spare:
            shown = sorted([index, *(each for each in shown if each != spare[0])])
    block = Block()
    for index in shown:
        tone = Tone.PLAIN if listed[index].place.figure == listed[cursor].place.figure else Tone.DIM
        if index == cursor:
            tone = Tone.SELECTED
        block.add(outline_line(listed[index].line, width, tone), partial(why.pick, entry=listed[index]), width)
    return block


def preview(state: State, width: int, height: int) -> Block:
    """For the room that a large terminal has to spare."""
    if is_opening(state) or not page_of(state).figures or not outline.is_quick(state):
        return Block()
    figures = if_ready(lambda: outline.figures(state))
    if not figures:
        return Block()
    width, listed = min(width, WIDEST_OUTLINE), outline.entries(state, frozenset([Place(next(iter(figures)))]))
    block = heading(width, "Why: press W, or click any figure, to open its working", Tone.DIM)
    for entry in listed[: height - 1]:
        block.add(outline_line(entry.line, width), partial(why.pick, entry=entry), width)
    return block
