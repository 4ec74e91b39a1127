import pytest

from coxtui.model.simulation import Flaw, Truth
from coxtui.screen.frame import frame
from coxtui.screen.portable import PortableView
from coxtui.session.opening import open_bundled
from coxtui.topics.lab.findings import Design, study
from tests.support import opened, page_words, pressed


async def test_a_study_plays_out_and_opens_as_a_ledger():
    async with opened() as app:
        await app.press("7")
        app.shows("Draw 1 of 135", "100 × 2 = 200", "estimates 1.90 (1.34 to 2.69). The truth is 2.")
        await app.press("n a")
        while app.app.state.playing:
            app.app.tick()
        await app.settle()
        app.shows("Draw 135 of 135")
        await app.press("enter 2")
        app.shows("study-1", "β 0.64")
        await app.press("7 Backspace 1")
        app.shows("support-queue", "P61")


async def test_the_misses_are_marked_and_counted_and_follow_the_sliders():
    async with opened() as app:
        await app.press("7 tab")
        app.shows("5 of 100 miss the truth; 98 find a difference.")
        assert app.app.text.count("✗") == 5 + 1
        await app.press("f")
        app.shows("100 of 100 miss", "Press c for the remedy")
        await app.press("c")
        app.shows("case mix, remedied", "That is what 95% means")
        await app.press("f f f down =")
        await app.answer("20,5")
        app.shows("must be whole")
        await app.answer("1,000")
        app.shows("100 find a difference")
        await app.press("a")
        app.app.tick()
        await app.press("a")
        assert " of 100 " not in app.words()


async def test_it_starts_from_the_open_ledger_and_leaves_that_alone():
    async with opened("leukemia") as app:
        await app.press("7 d i e b l")
        app.shows("4.82", "42", "28.6%", "still its own", "timed in days", "(placebo against 6-MP)")
        assert not app.app.state.edited


@pytest.mark.parametrize(
    ("page", "keys", "said", "unsaid"),
    [
        ("studies", "", "That is what 95% means", "p < 0.05"),
        ("studies", "← " * 6, "That is what p < 0.05 means", "find a difference"),
        ("studies", "a", "No miss: this interval holds the truth.", "of 1 miss"),
        ("studies", "f a", "A miss: the truth is outside this interval.", "holds the truth"),
        ("studies", "f f", "More cases narrow", "No analysis"),
        ("studies", "f f f", "No analysis of the ledger can undo it", "Press c"),
        ("studies", "↓ " + "← " * 9, "gave no estimate", "That is what"),
        ("studies", "↓ " + "← " * 7, "only rough", "gave no estimate"),
        ("studies", "f ↓ " + "← " * 9 + "↓ → → → →", "too small to show", "centre on"),
        ("power", "→ → → →", "too hopeful", "cases here"),
        ("power", "f", "on the wrong side", "false alarms"),
        ("power", "f " + "← " * 6, "false alarms can be", "wrong side"),
        ("power", "", "asks for 66 events: about 96 cases", "wrong side"),
        ("power", "← " * 6, "there is nothing to find", "asks for"),
        ("power", "f", "knows nothing of the flaw", "cases here"),
        ("power", "f c", "so they need more", "knows nothing"),
        ("drop", "", "% of 1,000 studies", "not for a flaw"),
        ("drop", "f", "not for a flaw", "hardly moves"),
        ("lab", "f f f ↓ ↓ ← ← ←", "That alone censors 25%", "Here you set"),
    ],
)
def test_each_verdict_both_ways(page, keys, said, unsaid):
    words = page_words("support-queue", page, keys)
    assert said in words and unsaid not in words


def test_a_draws_tickets_are_the_truths():
    one = study(Design(Truth(3.0, 40, 0.2, Flaw.LATE_ASSIGNMENT), 2, False), 0)
    draw, drawn = one.draw(10), one.drawn
    here = [case for case in range(40) if drawn.time[0, case] >= draw.day * 100 - 1e-6]
    assigned = sum(drawn.priority_from[0, case] < draw.day * 100 - 1e-6 for case in here)
    assert (draw.priority, draw.standard) == ((assigned, 3 * assigned), (len(here) - assigned,) * 2)


@pytest.mark.parametrize("page", ["lab", "studies", "power", "drop"])
@pytest.mark.parametrize(
    "own", [{"cases": 4, "censored": 0.99}, {"hr": 50, "cases": 8, "flaw": "late-assignment"}, {"hr": 0.02}]
)
def test_extreme_truths_are_drawn_and_reopen_by_their_flags(page, own):
    state = pressed(PortableView(page=page, set=own).shown_in(open_bundled("support-queue")), "s")
    assert PortableView.of(state).set == own | {"seed": 2}
    for size in ((80, 24), (41, 11), (140, 45)):
        assert "nan" not in "".join(text for line in frame(state, *size).lines for text, _ in line)
