import re

import pytest

from coxtui.document.text import width_of
from coxtui.files.bundled import bundled_ledgers
from coxtui.screen.frame import draw_page, frame
from coxtui.session.opening import open_bundled
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from tests.support import DATA, opened, pressed


@pytest.mark.parametrize(
    ("ledger", "keys", "shown"),
    [
        (
            "support-queue",
            "2",
            ["β 0.533", "standard error 0.927", "profile interval 0.28 to 13.2", "▲ grid 0.53", "3 − 2.362 = +0.638"],
        ),
        ("support-queue", "2 tab n n", ["0 → 0.529 → 0.533", "3 evaluations", "the grid takes 401"]),
        ("support-queue", "2 tab tab", ["β −1.29 to 2.58", "β −1.28 to 2.35"]),
        ("support-queue", "2 tab tab tab", ["0.34 0.56", "0.33 0.57"]),
        ("leukemia", "2 ?", ["1.572 by Efron", "1.509 by Breslow"]),
        ("leukemia", "2 t", ["maximum is at β 1.509"]),
        ("veterans", "2 shift+tab down 1 b", ["test_drug", "β 0.30, the best"]),
        (DATA / "separation.csv", "2", ["x has no finite estimate", "rises for ever"]),
        (DATA / "newton-overshoot.csv", "2 tab", ["overshoots, so it is halved"]),
        (
            "support-queue",
            "n n 3",
            ["0.750 × 2/3 = 0.500", "6.5 (priority) and 7 (standard)", "Log-rank test: p = 0.56"],
        ),
        ("support-queue", "b 3 tab", ["P63", "in the sum 1.000 10.796 0.093"]),
        ("support-queue", "3 tab tab", ["HR 1.70", "HR 0.76", "HR 1.46"]),
        ("support-queue", "3 shift+tab shift+tab", ["runs from 0.66 to 3.10"]),
        ("support-queue", "3 shift+tab shift+tab - - - -", ["runs from 1.70 to 1.70"]),
        (
            "support-queue",
            "b 4",
            ["44% (0 to 74) 29% (0 to 60) +15 pts", "a ratio of 1.52", "−0.42", "+25 pts (−50 to +80)", "−0.50"],
        ),
        ("support-queue", "b 4 + + + +", ["by day 9", "The horizon stops where follow-up does"]),
        ("support-queue", "b 4 tab + +", ["priority 44% 69%", "hazard ratio 1.70 1.70", "−7.258 −7.258"]),
        ("support-queue", "b 4 tab > >", ["priority 44% 29%", "−7.258 −7.258"]),
        ("heart-intervals", "b 4", ["a covariate changes during follow-up"]),
        ("support-queue", "5 tab", ["p = 0.87", "does not show that hazards are proportional"]),
        ("queue-crossing", "5 enter", ["finds evidence of a change over time"]),
        ("support-queue", "5 down", ["--assigned", "Press Enter to open heart-waiting"]),
        ("support-queue", "5 down enter", ["HR 0.27", "HR 1.14", "landmark, day 30"]),
        ("support-queue", "5 down down enter", ["The direction reverses"]),
        ("support-queue", "5 tab tab tab", ["Without P68 (censored on day 9), the HR is 0.71"]),
        ("queue-severity", "5 tab tab tab tab", ["Each figure is a full refit", "the 40 cases"]),
        (
            "support-queue",
            "5 down down down down enter",
            ["Concordance is 0.700", "predicts 75%, and 53% was observed"],
        ),
    ],
)
async def test_figures_on_screen(ledger, keys, shown):
    async with opened(ledger) as app:
        await app.press(keys)
        app.shows(*shown)


@pytest.mark.parametrize("name", bundled_ledgers())
@pytest.mark.parametrize("size", [(80, 24), (140, 45)])
def test_every_page_fits_and_says_nothing_forbidden(name, size):
    first = open_bundled(name)
    for state in (first, pressed(first, "End b ↓")):
        for page in PAGES:
            state = show_page(state, page)
            whole = frame(state, *size)
            text = draw_page(state, size[0] - 2, whole.page_height)[0].text
            assert page == "report" or not whole.hidden, text  # the report is a document, and scrolls
            assert max(map(width_of, text.splitlines())) < size[0], text
            assert not re.search(r"\w…|\bnan\b|more likely|faster|times the risk", text), text
