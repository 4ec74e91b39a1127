import re

import numpy as np
import pytest

from coxtui.document.chart import Area, Axis, Band, Chart, Scale, Stairs, Stroke
from coxtui.document.text import Tone
from coxtui.render.charts import draw_chart
from coxtui.render.text import to_ascii
from tests.support import opened, write


def falling(at, to):
    return lambda times: np.where(times < at, 1.0, to)


def drawn(*layers):
    return draw_chart(Chart("", Axis("day", (0, 10)), Scale((0, 1)), layers), 30, 7).text.splitlines()


def test_a_step_is_drawn_at_its_time_and_named_at_its_end():
    assert drawn(Stairs(falling(5, 0.5), Tone.FIRST, Stroke.HEAVY, "a")) == [
        "   1┤━━━━━━━━━━━┓",
        "    │           ┃",
        " 0.5┤           ┗━━━━━━━━━━━ a",
        "    │",
        "   0┤",
        "    └┬──────────┬──────────┬",
        " day 0          5         10",
    ]


def test_no_line_hides_another_and_no_band_or_tint_hides_a_line():
    lines = [
        Stairs(falling(7, 0.5), Tone.SECOND, Stroke.LIGHT, "b"),
        Stairs(falling(5, 0.5), Tone.FIRST, Stroke.HEAVY, "a"),
    ]
    alone = drawn(*lines)
    assert "━─━─" in alone[0] and [line[-1] for line in alone[2:4]] == ["b", "a"]
    covered = drawn(*lines, Area(np.zeros_like, np.ones_like, Tone.DIM), Band(falling(5, 0.5), np.ones_like, Tone.DIM))
    assert [re.sub("[·⠀-⣿]", " ", line).rstrip() for line in covered] == alone
    assert all(to_ascii(line).isascii() and "?" not in to_ascii(line) for line in covered)


async def test_curves_that_stay_high_fill_the_plot_and_time_zooms():
    rows = "".join(f"{day},1,{day % 2}\n" for day in range(1, 21)) + "20,0,0\n20,0,1\n" * 30
    async with opened(write("time,event,x\n" + rows)) as app:
        await app.press("3")
        app.shows("100%┤", "70%┤", "x = 1: 75%")
        await app.press(">")
        app.shows("80%┤", "x = 1: 88%")
        await app.press("< <")
        app.shows("That is all the follow-up")


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ("2 tab tab", ["1.92 below the peak", "Wald's parabola"]),
        ("2 tab tab tab", ["height", "distance", "slope"]),
        ("5 tab", ["its 95% band"]),
        ("4 z", ["Observed probability of relapse"]),
    ],
)
async def test_what_the_text_refers_to_is_named_in_the_picture(keys, shown):
    async with opened("leukemia") as app:
        await app.press(keys)
        picture = " ".join(app.app.text.splitlines()[2:17])
        assert [words for words in shown if words not in picture] == []


async def test_a_robust_fit_has_no_band_that_takes_events_as_unrelated():
    async with opened("bladder") as app:
        await app.press("5 tab")
        assert "trend" in app.words() and "band" not in app.words()
