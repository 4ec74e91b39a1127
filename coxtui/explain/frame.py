"""A whole screen: the tabs, the ledger's line, the page and the footer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from coxtui.explain.draw.blocks import Block, Zone, beside, gap, paragraph, stack, text_when_ready, when_ready
from coxtui.explain.draw.text import Line, clip, fit_line, line_width, width_of
from coxtui.explain.roles import role_phrases
from coxtui.explain.screens import (
    assignment,
    baseline,
    horizon,
    later,
    ledger,
    mix,
    observed,
    peak,
    proportional,
    stability,
    step,
    treatments,
    uncertainty,
)
from coxtui.explain.voice import Voice
from coxtui.state import actions
from coxtui.state.keymap import KEY_NAMES
from coxtui.state.pages import SCREEN_OF, SCREENS
from coxtui.state.state import State

SMALLEST = (40, 10)

Page = Callable[[State, int, int], Block]

# Each page, and the keys that its footer offers, the most useful first.
PAGES: dict[str, tuple[Page, str]] = {
    "step": (
        step.step_page,
        "n next|p previous|←→ β|b best β|0 reset β|↑↓ case|s sweep|a play|c so far|z group|f flip|o open|L lessons",
    ),
    "slope": (peak.slope_page, "←→ β|b best β|n next event|p previous|t ties|x term|g grid"),
    "newton": (peak.newton_page, "n next iteration|p previous|t ties|x term"),
    "intervals": (uncertainty.intervals_page, "←→ β|b best β|0 reset β|t ties|x term"),
    "tests": (uncertainty.tests_page, "←→ β|b best β|t ties|x term"),
    "terms": (uncertainty.terms_page, "↑↓ term|t ties|m columns"),
    "curves": (observed.curves_page, "n next|p previous|End all|a play|+- band|x term"),
    "case": (observed.case_page, "↑↓ case|n next|p previous|←→ β|f flip"),
    "mistakes": (treatments.mistakes_page, "↑↓ treatment|x term"),
    "assumption": (treatments.assumption_page, "+- how many|x term"),
    "horizon": (horizon.horizon_page, "+- horizon|←→ β|b best β|h type a horizon|x term"),
    "baseline": (baseline.baseline_page, "+- baseline|<> time|←→ β|b best β|n next event"),
    "proportional": (proportional.proportional_page, "+- split|Enter crossing example|x term"),
    "assignment": (assignment.assignment_page, "+- landmark|o open"),
    "mix": (mix.mix_page, "↑↓ adjust for|x term|m columns"),
    "stability": (stability.stability_page, "↑↓ case|d remove|u undo|x term"),
    "later": (later.later_page, "+- horizon|h type a horizon|o open"),
    "ledger": (ledger.ledger_page, "e edit|f flip|i insert|d remove|u undo|s sort|w save|r redo|o open|m columns"),
}
_SHORT_TITLES = {
    "Hazard ratio": "HR",
    "Censoring": "Censor",
    "proportional": "Drift",
    "assignment": "Late",
    "later": "New cases",
    "assumption": "Assumption",
}
_EVENT_PAGES = ("step", "slope", "curves", "case", "baseline")


@dataclass(frozen=True)
class Frame:
    lines: list[Line]  # exactly the size asked for
    zones: list[Zone]
    width: int = 0
    hidden: int = 0  # lines of the page that do not fit
    page_height: int = 0

    def zone_at(self, x: int, y: int) -> Zone | None:
        return next(
            (zone for zone in self.zones if 0 <= x - zone.x < zone.width and 0 <= y - zone.y < zone.height), None
        )


def frame(state: State, width: int, height: int, aside: Block | None = None, keys: str = "") -> Frame:
    """`aside` and `keys` are a lesson's, and go beneath the page."""
    if width < SMALLEST[0] or height < SMALLEST[1]:
        message = paragraph(f"Make the terminal at least {SMALLEST[0]}×{SMALLEST[1]}; q quits.", width).at_least(height)
        return Frame([fit_line(line, width) for line in message.lines[:height]], [], width)
    inner = width - 2
    top = _header(state, inner)
    notice = Block(paragraph(state.notice, inner, "notice").lines[: height // 3]) if state.notice else None
    aside = Block((aside or Block()).lines[: height - len(top) - 2], (aside or Block()).zones)
    room = max(0, height - len(top) - len(aside) - (len(notice) if notice else 1))
    draw, own_keys = PAGES[state.page]
    page = when_ready(lambda: draw(state, inner, room))
    if any(zone.act == "enter" for zone in page.zones):
        own_keys = "Enter open the example|o open a ledger"
    hidden = max(0, len(page) - room)
    scroll = min(state.scroll, hidden)
    zones = [
        zone._replace(
            y=max(zone.y - scroll, 0), height=min(zone.y + zone.height - scroll, room) - max(zone.y - scroll, 0)
        )
        for zone in page.zones
    ]
    body = Block(
        _whole_panels(page.lines[scroll : scroll + room], bool(aside) and scroll == 0 < hidden), zones
    ).at_least(room)
    more = ["PgDn more"] if scroll < hidden else ["PgUp back"] if hidden else []
    whole = beside(gap(0), 1, stack(top, body, aside, notice or _footer(state, keys or own_keys, more, inner)), 0)
    return Frame([fit_line(line, width) for line in whole.lines[:height]], whole.zones, width, hidden, room)


def _whole_panels(lines: list[Line], cut_off: bool) -> list[Line]:
    """Leaves out a last panel of which only a sliver would show."""
    starts = [
        y for y, line in enumerate(lines) if cut_off and line and line[0][1] == "title" and y > max(len(lines) - 5, 8)
    ]
    return lines[: min(starts, default=len(lines))]


def _strip(entries: list[tuple[str, bool, Callable[[State], State]]], lit: str, spacing: int) -> Block:
    block = Block([[]])
    for text, current, action in entries:
        block.zones.append(Zone(line_width(block.lines[0]), 0, width_of(text), partial(_ignoring_place, action)))
        block.lines[0] += [(text, lit if current else "dim"), (" " * spacing, "")]
    block.lines[0].pop()
    return block


def _ignoring_place(action: Callable[[State], State], state: State, _across: float) -> State:
    return action(state)


def _flush_right(line: Line, text: str, tone: str, width: int) -> Line | None:
    spare = width - line_width(line) - width_of(text)
    return [*line, (" " * spare, ""), (text, tone)] if spare >= 1 else None


def _header(state: State, width: int) -> Block:
    screen, voice = SCREEN_OF[state.page], Voice(state)
    names = {
        name: name if width >= 62 else _SHORT_TITLES.get(name, name) * (width > 54 or name == screen)
        for name in SCREENS
    }
    labels = [f" {number} {names[name]}".rstrip() + " " for number, name in enumerate(SCREENS, 1)]
    block = _strip(
        [
            (label, name == screen, partial(actions.show_screen, screen=name))
            for label, name in zip(labels, SCREENS, strict=True)
        ],
        "tab",
        0,
    )
    name = clip(state.ledger.origin.name, 24)
    facts = [voice.cases(state.analysis.cohort.cases.count), *role_phrases(state.ledger, 4)]
    if named := _flush_right(block.lines[0], name, "bold", width):
        block.lines[0] = named
    else:
        facts.insert(0, name)
    status = f"β {voice.beta(state.beta)}"
    if state.page in _EVENT_PAGES:
        status = (
            f"{'playing · ' * state.playing}{voice.time(state.time)} · "
            f"{'step' if state.analysis.risk.tied else 'event'} {state.position + 1:,} of {state.last_position + 1:,}"
        )
    for line in _packed(facts, width - width_of(status) - 2, width):
        spans: Line = [(line, "dim")]
        block.add((_flush_right(spans, status, "bold", width) if len(block) == 1 else None) or spans)
    if state.edited:
        change = text_when_ready(
            lambda: f"HR {ledger.fitted_ratio(state, original=True)} → {ledger.fitted_ratio(state)}"
        )
        block.add([(f"Edited{', not saved' * state.unsaved}: {change}", "notice")])
    if len(pages := SCREENS[screen]) > 1:
        roomy = sum(len(title) + 3 for title in pages.values()) <= width + 1
        titles = {
            page: f"[{title}]" if page == state.page else f" {title if roomy else _SHORT_TITLES.get(page, title)} "
            for page, title in pages.items()
        }
        block = stack(
            block,
            _strip(
                [(title, page == state.page, partial(actions.show_page, page=page)) for page, title in titles.items()],
                "key",
                1,
            ),
        )
    return block


def _packed(facts: list[str], first_width: int, width: int) -> list[str]:
    """On three lines at most, the first of them shorter."""
    lines = [facts[0]]
    for fact in facts[1:]:
        if len(lines) == 3 or width_of(f"{lines[-1]} · {fact}") <= (width if len(lines) > 1 else first_width):
            lines[-1] += f" · {fact}"
        else:
            lines.append(fact)
    return [clip(line, width if index else first_width) for index, line in enumerate(lines)]


def _footer(state: State, keys: str, more: list[str], width: int) -> Block:
    ending = [*more, "? help", "q quit"]
    useless = {
        "x term": state.analysis.cohort.terms == 1,
        "t ties": not state.analysis.risk.tied,
        "w save": state.locked,
    }
    hints = [hint for hint in keys.split("|") if not useless.get(hint)]
    if len(SCREENS[SCREEN_OF[state.page]]) > 1 and "k show me" not in hints:
        hints.insert(1, "Tab next page")
    while hints and len("  ".join(hints + ending)) > width:
        hints.pop()
    block, x = Block([[]]), 0
    for hint in hints + ending:
        key, does = hint.split(" ", 1)
        block.lines[0] += [("  " * bool(x), ""), (key, "key"), (f" {does}", "")]
        if len(key) == 1 or key in KEY_NAMES:
            block.zones.append(Zone(x, 0, len(hint), KEY_NAMES.get(key, key)))
        x += len(hint) + 2
    return block
