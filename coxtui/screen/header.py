"""The top of every screen: its tabs, the ledger's line, and the tabs of its pages."""

from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from coxtui.document.text import Line, Tone, clip, width_of
from coxtui.render.blocks import Block, Zone, stack, text_when_ready
from coxtui.render.text import line_width
from coxtui.screen import navigation
from coxtui.screen.navigation import PAGES_OF, page_of, screen_of
from coxtui.session.state import Move, State
from coxtui.topics.ledger.words import change
from coxtui.topics.pages import PAGES, Screen
from coxtui.topics.shared.roles import role_phrases
from coxtui.topics.shared.voice import Voice


class _Tab(NamedTuple):
    text: str
    tone: Tone
    move: Move


def header(state: State, width: int) -> Block:
    block = _strip((_screen_tab(state, number, screen, width) for number, screen in enumerate(Screen, 1)), "")
    name = clip(state.ledger.origin.name, 24)
    facts = [Voice.of(state).cases(state.analysis.cohort.cases.count), *role_phrases(state.ledger, 4)]
    if named := _flush_right(block.lines[0], name, width):
        block.lines[0] = named
    else:
        facts.insert(0, name)
    status = _status(state)
    first, *rest = ([(line, Tone.DIM)] for line in _packed(facts, width - width_of(status) - 2, width))
    block.lines += [_flush_right(first, status, width) or first, *rest]
    if state.edited and (edits := text_when_ready(partial(change, state))):
        block.add([(edits, Tone.NOTICE)])
    return stack(block, _page_tabs(state, width))


def _screen_tab(state: State, number: int, screen: Screen, width: int) -> _Tab:
    current = screen is screen_of(state)
    text = f" {number} "
    if width >= 62:
        text += f"{screen.title} "
    elif width > 54 or current:
        text += f"{screen.short_title} "
    return _Tab(text, Tone.TAB if current else Tone.DIM, partial(navigation.show_screen, screen=screen))


def _page_tabs(state: State, width: int) -> Block:
    pages = {name: PAGES[name].page for name in PAGES_OF[screen_of(state)]}
    if len(pages) == 1:
        return Block()
    roomy = sum(len(page.title) + 3 for page in pages.values()) <= width + 1
    tabs = []
    for name, page in pages.items():
        title = page.title if roomy else page.short_title or page.title
        text, tone = (f"[{title}]", Tone.KEY) if name == state.view.page else (f" {title} ", Tone.DIM)
        tabs.append(_Tab(text, tone, partial(navigation.show_page, name=name)))
    return _strip(tabs, " " if roomy else "")


def _strip(tabs: Iterable[_Tab], between: str) -> Block:
    block = Block([[]])
    for tab in tabs:
        block.zones.append(Zone(line_width(block.lines[0]), 0, width_of(tab.text), tab.move))
        block.lines[0] += [(tab.text, tab.tone), (between, Tone.PLAIN)]
    block.lines[0].pop()
    return block


def _status(state: State) -> str:
    voice = Voice.of(state)
    if page_of(state).follows_events:
        noun = "step" if state.analysis.risk.tied else "event"
        place = f"{voice.time(state.time)} · {noun} {state.position + 1:,} of {state.last_position + 1:,}"
        return f"playing · {place}" if state.playing else place
    return "" if state.supposed_beta is None else f"slider β {voice.beta(state.beta)}"


def _flush_right(line: Line, text: str, width: int) -> Line | None:
    spare = width - line_width(line) - width_of(text)
    return [*line, (" " * spare, Tone.PLAIN), (text, Tone.BOLD)] if spare >= 1 else None


def _packed(facts: list[str], first_width: int, width: int) -> list[str]:
    """On three lines at most, the first of them shorter."""
    lines = [facts[0]]
    for fact in facts[1:]:
        if len(lines) == 3 or width_of(f"{lines[-1]} · {fact}") <= (width if len(lines) > 1 else first_width):
            lines[-1] += f" · {fact}"
        else:
            lines.append(fact)
    return [clip(line, width if index else first_width) for index, line in enumerate(lines)]
