"""The top of every screen: its tabs, and then the tabs of its pages or the ledger's question."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from coxtui.document.text import Line, Tone, clip, width_of
from coxtui.render.blocks import Block, Zone, stack, text_when_ready, window
from coxtui.render.text import first_fitting, line_width
from coxtui.session.state import Move, State
from coxtui.topics import navigation
from coxtui.topics.ledger.words import change
from coxtui.topics.navigation import page_of, screen_of
from coxtui.topics.pages import PAGES, Screen
from coxtui.topics.shared.question import question
from coxtui.topics.shared.roles import roles_line
from coxtui.topics.shared.voice import Voice

TALL = 30  # from here, there is a line for the columns in use


class _Tab(NamedTuple):
    text: str
    tone: Tone
    move: Move


def header(state: State, width: int, height: int) -> Block:
    name = clip(state.ledger.origin.name if page_of(state).on_ledger else "simulated", 24)
    block = _strip(_screen_tabs(screen_of(state), width, name), "")
    shown = clip(name, width - line_width(block.lines[0]) - 1)
    if width_of(shown) > 5 or shown == name:
        block.lines[0] = _flush_right(block.lines[0], shown, width)
    if height >= TALL and page_of(state).on_ledger:
        block.add([(clip(roles_line(Voice.of(state)), width), Tone.DIM)])
    status = _status(state)
    room = width - width_of(status) - 2 if status else width
    if len(navigation.pages_on_offer(state)) > 1:
        second = _page_tabs(state, room)
    else:
        second = Block([[(first_fitting(room, question(Voice.of(state))), Tone.BOLD)]])
    second.lines[0] = _flush_right(second.lines[0], status, width, Tone.PLAIN)
    if state.edited and (edits := text_when_ready(partial(change, state))):
        second.add([(edits, Tone.NOTICE)])
    return stack(block, second)


def plain_header(state: State, width: int) -> Block:
    """For a lesson, whose reader has not met the words in the tabs."""
    title = state.ledger.title if page_of(state).on_ledger else "The Lab"
    return Block([_flush_right([(clip(title, width), Tone.DIM)], _status(state), width, Tone.PLAIN)])


@lru_cache(maxsize=32)
def _screen_tabs(current: Screen, width: int, name: str) -> list[_Tab]:
    """As roomy as leaves space for the ledger's name."""
    full = {screen: screen.title for screen in Screen}
    short = {screen: screen.short_title for screen in Screen}
    ways = ((full, True), (full, False), (full | {Screen.HAZARD_RATIO: "Ratio"}, False), (short, False))
    for titles, is_padded in ways:
        tabs = _numbered(titles, current, is_padded)
        spare = width - sum(len(tab.text) for tab in tabs)
        if spare > width_of(name):
            break
    if spare < 0:
        tabs = _numbered({current: current.short_title}, current, False)
    return tabs


def _numbered(titles: dict[Screen, str], current: Screen, is_padded: bool) -> list[_Tab]:
    tabs: list[_Tab] = []
    for number, screen in enumerate(Screen, 1):
        text = f" {number} {titles.get(screen, '')}".rstrip()
        if is_padded or screen is current:
            text += " "
        elif tabs and tabs[-1].tone is Tone.TAB:
            text = text.lstrip()
        tone = Tone.TAB if screen is current else Tone.DIM
        tabs.append(_Tab(text, tone, partial(navigation.show_screen, screen=screen)))
    return tabs


def _page_tabs(state: State, width: int) -> Block:
    """With shorter names, and then only those near the current one, if they do not all fit."""
    names = navigation.pages_on_offer(state)
    titles = [PAGES[name].page.title for name in names]
    roomy = sum(len(title) + 3 for title in titles) <= width + 1
    if not roomy:
        titles = [PAGES[name].page.short_title or title for name, title in zip(names, titles, strict=True)]
    here, shown = names.index(state.view.page), range(len(names))
    while len(shown) > 1 and sum(len(titles[index]) + 2 for index in shown) + 2 * (len(shown) < len(names)) > width:
        shown = window(here, len(names), len(shown) - 1)
    tabs = []
    for index in shown:
        text, tone = (f"[{titles[index]}]", Tone.KEY) if index == here else (f" {titles[index]} ", Tone.DIM)
        tabs.append(_Tab(text, tone, partial(navigation.show_page, name=names[index])))
    if shown.start:
        tabs.insert(0, _Tab("‹", Tone.DIM, partial(navigation.show_page, name=names[shown.start - 1])))
    if shown.stop < len(names):
        tabs.append(_Tab("›", Tone.DIM, partial(navigation.show_page, name=names[shown.stop])))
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
        place = f"{noun} {state.position + 1:,} of {state.last_position + 1:,}"
        if state.playing:
            return f"playing · {place}"
        return place if screen_of(state) is Screen.STEP else f"{voice.time(state.time)} · {place}"
    is_shown = state.supposed_beta is not None and page_of(state).follows_slider
    return f"slider β {voice.beta(state.beta)}" if is_shown else ""


def _flush_right(line: Line, text: str, width: int, tone: Tone = Tone.BOLD) -> Line:
    spare = width - line_width(line) - width_of(text)
    return [*line, (" " * spare, Tone.PLAIN), (text, tone)] if spare >= 1 else line
