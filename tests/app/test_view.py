"""The view travels as plain data, and the slider says nothing until it is moved."""

import json
import re
import shlex
import sys

import pytest

from coxtui import api
from coxtui.screen.frame import frame
from coxtui.screen.portable import PortableView, command_line
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from tests.claims.ledgers import THREE_ENDINGS, WON
from tests.support import QUEUE, ROOT, opened, pressed, write


@pytest.mark.parametrize("name", PAGES)
def test_a_view_is_rebuilt_from_json(name):
    ledger = api.load("veterans", assigned="age", covariates="karnofsky")  # so that every page applies
    state = show_page(open_state(ledger), name)
    for control in PAGES[name].page.controls:
        command = control.commands[-1]
        if callable(command.run) and not command.rebuilds and command.keys[0] not in ("a", "s", "c"):
            state = command.run(state)
    state = pressed(state, "] N" if PAGES[name].page.on_ledger else "f c").saying("")
    sent = json.dumps(vars(PortableView.of(state)))
    rebuilt = PortableView(**json.loads(sent)).shown_in(open_state(ledger))
    assert PortableView.of(rebuilt) == PortableView.of(state)
    assert len(sent) < 300
    if name != "step":  # its list follows whichever of the event and the case moved last
        assert frame(rebuilt, 80, 24).lines == frame(state, 80, 24).lines


def test_the_command_for_a_view_has_the_pages_own_part_and_a_slider_at_0():
    state = pressed(show_page(open_bundled("leukemia"), "baseline"), "+ + < 0")
    assert shlex.split(command_line(state))[2:] == [
        *("--page", "baseline", "--beta", "0"),
        *("--set", "scale=2", "--set", "stretch=0.75"),
    ]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--set scale=2", "the step page has no 'scale' to set; it has so_far, grouped"),
        ("--page baseline --set scale=0", "from 0.1 to 10"),
        ("--page baseline --set scale=true", "must be a number"),
        ("--page proportional --set split=NaN", "must be a number"),
        ("--page newton --set iteration=1.5", "a whole number"),
        ("--set grouped", "NAME=true"),
    ],
)
def test_a_part_of_the_view_that_cannot_be_set(flags, message, cli):
    assert message in cli("leukemia", *flags.split()).refusal


def test_the_docs_list_what_can_be_set():
    section = (ROOT / "docs/screens.md").read_text(encoding="utf-8").partition("| Names |\n")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", section)) == {
        name for page, entry in PAGES.items() if (own := vars(entry.page.view())) for name in (page, *own)
    }


async def test_the_slider_moves_from_where_the_page_shows_it():
    async with opened() as app:
        await app.press("4")
        app.shows("fitted β 0.533", "+15 pts")
        await app.press("1")
        app.shows("β 0.00 begins the search")
        await app.press("4 →")
        app.shows("If β = 0.54", "Only the fitted β has intervals")
        await app.press("1")
        app.shows("If β = 0.54")


async def test_a_change_of_model_lets_go_of_the_slider():
    async with opened("queue-severity", covariates="priority") as app:
        await app.press("b 4 m")
        for choice in ("Covariates", "severe", "At time zero", "Go on"):
            await app.pick(choice)
        app.shows("fitted HR 0.52 → 1.65", "hazard ratio is 1.65")
        await app.press("x")
        app.shows("for severe, a new term")


async def test_the_app_asks_what_competes_and_can_remember(cli):
    async with opened(write(THREE_ENDINGS), **WON) as app:
        await app.press("4")
        app.shows("Probabilities are not given", "Enter answer")
        await app.press("enter")
        app.shows("can never become won")
        await app.pick("Yes: lost")
        app.shows("4 events · 3 competing · 2 censored")
        await app.pick("remember")
        app.shows("Observed by time 5", "mean time 4.20", "which rules the event out")
    assert cli("curves", "cases.csv", "--json").json["roles"]["competing"] == ["lost"]


async def test_an_answer_of_none_is_kept_too(cli):
    async with opened(write(THREE_ENDINGS), **WON) as app:
        await app.press("3 enter enter")
        await app.pick("remember")
        app.shows("Kaplan–Meier")
    assert cli("curves", "cases.csv", "--json").json["roles"]["competing"] == []


async def test_flipping_an_event_censors_it_rather_than_making_it_compete():
    async with opened(write(THREE_ENDINGS), competing="lost", **WON) as app:
        await app.press("6 f")
        app.shows("3 events, 3 competing, 3 censored")


def test_the_command_is_quoted_for_the_windows_shell(monkeypatch):
    state = open_state(api.load(write(QUEUE, "my cases.csv"), where="day<9"))
    assert command_line(state) == "coxtui 'my cases.csv' --where 'day<9'"
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(state) == 'coxtui "my cases.csv" --where "day<9"'
