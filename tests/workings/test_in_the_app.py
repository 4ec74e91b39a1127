import pytest

from coxtui.analysis import jobs
from coxtui.screen import keymap, outline
from coxtui.screen.frame import frame
from coxtui.screen.portable import PortableView, command_line
from coxtui.session.opening import open_bundled
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from coxtui.tui.controller import Controller
from tests.app.test_background import finish, shown
from tests.support import opened, pressed


def lit(app):
    return [text.strip() for line in app.app.canvas.frame.lines for text, tone in line if tone == "selected"]


async def test_a_chance_opens_down_to_a_cell_and_follows_the_slider():
    async with opened() as app:
        await app.press("n n b W")
        app.shows("chance of P64 0.239 = 1.699 / 7.097", "it uses 5 rows")
        await app.press("down enter down down down")
        app.shows("β·x 0.530 = 0.53 × 1", "line 5, column priority", "▶ 5 P64 5 1 1")
        assert lit(app) == ["priority of P64", "1"]
        await app.press("right")
        app.shows("0.54 × 1", "0.240 = 1.716 / 7.148")
        await app.press("n")
        app.shows("priority of P66", "▶ 7 P66")
        await app.press("backspace backspace")
        assert lit(app) == ["weight of P66"] and "β·x 0" not in app.words()
        await app.press("escape")
        app.shows("Risk set")


@pytest.mark.parametrize(
    ("keys", "text", "offset", "chosen"),
    [
        ("n n b", "1.000  0.141", 8, "chance of P66"),
        ("n n b", "1.000  0.141", 0, "weight of P66"),
        ("n n b", "HR 1.70", 4, "hazard ratio at the β being tried"),
        ("n n b", "13.2", 0, "upper end"),
        ("n n b", "−4.057", 0, "log likelihood so far"),
        ("2", "0.927", 0, "standard error"),
        ("3", "0.56", 0, "log-rank χ² (p\xa0=\xa00.56)"),
        ("4", "29%", 0, "model by day 6, standard"),
        ("4", "4.75", 0, "observed mean days, priority"),
        ("3 tab tab", "0.76", 0, "hazard ratio, dropped"),
    ],
)
async def test_a_click_opens_the_figure_under_it(keys, text, offset, chosen):
    async with opened() as app:
        await app.press(keys)
        await app.click(text, offset)
        assert lit(app)[0] == chosen


async def test_the_fitted_beta_opens_into_the_slope_that_is_0_there():
    async with opened() as app:
        await app.press("2")
        await app.click("0.533, with")
        app.shows("β 0.533 where the slope is 0", "slope")
        await app.press("down enter")
        app.shows("gap, day 2 0.370 = 1 − 0.630", "95% profile interval 0.275 to 13.2")


async def test_a_click_on_a_time_opens_nothing():
    async with opened() as app:
        await app.press("n n b")
        await app.click("before day 5", 11)
        app.shows("Risk set")


async def test_a_selected_weight_is_broken_down_by_term():
    async with opened("veterans") as app:
        await app.press("b down down")
        app.shows("exp(−2.812) = 0.060, from karnofsky −1.625, test_drug +0.303, cell=squamous −1.179, age −0.312.")


async def test_a_large_terminal_shows_the_page_with_its_working():
    async with opened(size=(140, 45)) as app:
        await app.press("3")
        app.shows("Why: press W", "log-rank χ² (p = 0.56) 0.337")
        await app.click("log-rank χ²")
        app.shows("numbers at risk", "the surplus, squared")


@pytest.mark.parametrize("name", ["veterans", "heart-waiting", "queue-march", "mgus"])
@pytest.mark.parametrize("size", [(60, 18), (80, 24), (140, 45)])
def test_every_page_with_a_figure_opens_it_within_the_screen(name, size):
    first = open_bundled(name)
    for page in PAGES:
        state = show_page(first, page)
        if outline.figures(state):
            state = pressed(state, "W ↓ Enter ↓ Enter")
            drawn = frame(state, *size)
            text = "\n".join("".join(text for text, _ in line) for line in drawn.lines)
            assert not drawn.hidden and "Why:" in text and "q quit" in text and "nan" not in text, text


def test_on_a_large_ledger_no_key_does_the_work(monkeypatch):
    controller = Controller(open_bundled("veterans"))
    finish(controller)
    monkeypatch.setattr(jobs, "INLINE_WORK", 0)
    for key, then in [
        ("W", "chance of patient 77"),
        ("down", "weight of"),
        ("enter", "karnofsky"),
        ("right", "0.0005 × 20"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr("coxtui.topics.workings.weights.Weighing.__init__", lambda *_: pytest.fail("worked on a key"))
            controller.apply(keymap.keys_of(controller.state)[key].run)
            shown(controller)
        assert then in finish(controller).replace("\xa0", " ")


def test_an_open_working_is_part_of_the_view():
    state = pressed(open_bundled("support-queue"), "n b W ↓ ↓ Enter")
    assert command_line(state).endswith("--why chance.2")
    rebuilt = PortableView.of(state).shown_in(open_bundled("support-queue"))
    assert frame(rebuilt, 80, 24).lines == frame(state, 80, 24).lines
