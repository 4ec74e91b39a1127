"""A whole screen: the header, the page and the footer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coxtui.analysis.jobs import Pending
from coxtui.document.parts import AskCompeting, Offer
from coxtui.document.text import Line, Tone
from coxtui.render import terminal
from coxtui.render.blocks import Block, ByHand, Press, Zone, beside, gap, paragraph, stack
from coxtui.render.text import fit_line, line_width
from coxtui.screen import keymap, why
from coxtui.screen.header import header, plain_header
from coxtui.screen.spotlight import Spotlight
from coxtui.screen.why_panel import preview, why_panel
from coxtui.session import controls
from coxtui.session.commands import KEY_NAMES, Hint
from coxtui.session.state import State
from coxtui.topics.navigation import page_of, pages_on_offer

SMALLEST = (40, 10)
ROOM_FOR_BOTH = 38  # lines, for a page with its open working beneath it
ROOM_FOR_PREVIEW = 28


class Aside(NamedTuple):
    """A lesson's panel beneath the page, and its keys for the footer, if not the page's."""

    block: Block
    hints: Sequence[Hint]
    spotlight: Spotlight = Spotlight()
    hides_tabs: bool = False
    bare: bool = False  # the page leaves the talking to it


@dataclass(frozen=True)
class Frame:
    lines: list[Line]  # exactly the size asked for
    zones: list[Zone]
    width: int = 0
    hidden: int = 0  # lines of the page that do not fit
    page_height: int = 0

    def above(self, bar: Block) -> Frame:
        whole = stack(Block(self.lines, self.zones), beside(gap(0), 1, bar, 0))
        return replace(self, lines=[fit_line(line, self.width) for line in whole.lines], zones=whole.zones)

    def zone_at(self, x: int, y: int) -> Zone | None:
        return next(
            (zone for zone in self.zones if 0 <= x - zone.x < zone.width and 0 <= y - zone.y < zone.height), None
        )


def offer_of(state: State) -> Offer | None:
    content = page_of(state).content(state)
    return None if isinstance(content, ByHand) else content.offer


def further_words(state: State) -> list[str]:
    """What a small terminal leaves off the page."""
    content = page_of(state).content(state)
    return [] if isinstance(content, ByHand) else terminal.texts(content)[1]


def draw_page(state: State, width: int, height: int) -> tuple[Block, Offer | None]:
    try:
        content = page_of(state).content(state)
        if isinstance(content, ByHand):
            return content.draw(width, height), None
        return terminal.page(content, width, height, state.bare), None if content.picture else content.offer
    except Pending as pending:
        return paragraph(str(pending), width, Tone.DIM), None


def _page_and_working(state: State, width: int, height: int) -> tuple[Block, Offer | None]:
    if state.view.working is None:
        page, offer = draw_page(state, width, height)
        if height >= ROOM_FOR_PREVIEW and (spare := height - len(page) - 1) >= 5 and not state.bare:
            page = stack(page, gap(), preview(state, width, spare))
        return page, offer
    if height < ROOM_FOR_BOTH:
        return why_panel(state, width, height), None
    lines = height // 2
    page = _scrolled(draw_page(replace(state, fresh=False), width, lines)[0], 0, lines).at_least(lines)
    return stack(page, gap(), why_panel(state, width, height - lines - 1)), None


def frame(state: State, width: int, height: int, aside: Aside | None = None) -> Frame:
    if width < SMALLEST[0] or height < SMALLEST[1]:
        message = paragraph(f"Make the terminal at least {SMALLEST[0]}×{SMALLEST[1]}; q quits.", width).at_least(height)
        return Frame([fit_line(line, width) for line in message.lines[:height]], [], width)
    inner = width - 2
    if aside and aside.bare:
        state = replace(state, bare=True, focused=aside.hides_tabs)
    top = plain_header(state, inner) if aside and aside.hides_tabs else header(state, inner, height)
    notice = _notice(state.notice, inner, height // 3) if state.notice else Block()
    panel = Block(aside.block.lines[: height - len(top) - 2], aside.block.zones) if aside else Block()
    room = max(0, height - len(top) - len(panel) - (len(notice) or 1))
    page, offer = _page_and_working(state, inner, room)
    hidden = max(0, len(page) - room)
    scroll = min(state.view.scroll, hidden)
    body = _scrolled(page, scroll, room)
    if aside:
        body = aside.spotlight.on(body)
        if scroll == 0 < hidden:
            body.lines = _whole_panels(body.lines)
    hints = aside.hints if aside and aside.hints else _hints(state, offer)
    bottom = notice or _footer(hints, _kept_hints(state, scroll, hidden), inner)
    middle = stack(body.at_least(min(room, len(body) + 1)), panel).at_least(room + len(panel))
    whole = beside(gap(0), 1, stack(top, middle, bottom), 0)
    return Frame([fit_line(line, width) for line in whole.lines[:height]], whole.zones, width, hidden, room)


def _notice(text: str, width: int, most_lines: int) -> Block:
    """It takes the footer's place, but still says how to quit."""
    way_out = [("  q", Tone.KEY), (" quit", Tone.PLAIN)]
    room = width - line_width(way_out)
    *lines, last = paragraph(text, room, Tone.NOTICE).lines[:most_lines]
    return Block([*lines, fit_line(last, room) + way_out])


def _scrolled(page: Block, scroll: int, room: int) -> Block:
    zones = []
    for zone in page.zones:
        top = max(zone.y - scroll, 0)
        zones.append(zone._replace(y=top, height=min(zone.y + zone.height - scroll, room) - top))
    return Block(page.lines[scroll : scroll + room], zones)


def _whole_panels(lines: list[Line]) -> list[Line]:
    """Leaves out a last panel of which only a sliver would show."""
    starts = [y for y, line in enumerate(lines) if line and line[0][1] is Tone.TITLE and y > max(len(lines) - 5, 8)]
    return lines[: min(starts, default=len(lines))]


def _hints(state: State, offer: Offer | None) -> list[Hint]:
    page = page_of(state)
    if state.view.working:
        own = [hint for each in why.CONTROLS for hint in each.hints]
        return [*own, *controls.EVENT.hints] if page.follows_events else own
    if offer:
        does = "answer" if isinstance(offer, AskCompeting) else "open the example"
        hints = [Hint("Enter", does), Hint("o", "open a ledger")]
    else:
        active = keymap.active(page, state.locked)
        hints = [hint for each in page.controls if each in active and each.useful(state) for hint in each.hints]
    if len(pages_on_offer(state)) > 1:
        hints.insert(1, Hint("Tab", "page"))
    if controls.LEAVE_EXAMPLE.useful(state):
        hints[1:1] = controls.LEAVE_EXAMPLE.hints
    return [*hints[:4], *keymap.WORDS.hints, *hints[4:]]


def _kept_hints(state: State, scroll: int, hidden: int) -> list[Hint]:
    """Those that come before the page's own, if there is not room for all."""
    if hidden:
        return [Hint("PgDn", "more") if scroll < hidden else Hint("PgUp", "back")]
    return [*why.OPEN.hints] if why.OPEN.useful(state) and not state.view.working and not state.bare else []


def _footer(hints: Sequence[Hint], kept: Sequence[Hint], width: int) -> Block:
    """The hints that fit, and always those that are `kept`, help and quit."""
    hints, always = list(hints), [*kept, Hint("?", "help"), Hint("q", "quit")]
    while hints and sum(len(hint.key) + len(hint.does) + 3 for hint in hints + always) - 2 > width:
        hints.pop()
    return hints_line(hints + always)


def hints_line(hints: Sequence[Hint]) -> Block:
    block, x = Block([[]]), 0
    for key, does in hints:
        block.lines[0] += [("  " if x else "", Tone.PLAIN), (key, Tone.KEY), (f" {does}", Tone.PLAIN)]
        size = len(key) + 1 + len(does)
        if len(key) == 1 or key in KEY_NAMES:
            block.zones.append(Zone(x, 0, size, Press(KEY_NAMES.get(key, key))))
        x += size + 2
    return block
