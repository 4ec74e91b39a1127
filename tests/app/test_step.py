import pytest

from coxtui.tui import app as app_module
from tests.support import DATA, QUEUE, opened, write

PANELS = 41  # the column at which the two panels start


async def test_the_third_event_at_the_best_beta():
    async with opened() as app:
        await app.press("n n b")
        app.shows("1.699 / 7.097 = 0.239", "0.239 −1.430 −5.487", "events: −7.258", "censored day 4")
        app.shows("0.157 × 0.110 × 0.239", "β 0.53, the best of 401", "HR 1.70, 95% interval 0.28 to 13.2")
        app.shows("sums on days 2 and 3", "44% against 29%: that ratio is 1.52, not 1.70", left=PANELS)


async def test_the_last_event_accounts_for_later_censoring():
    async with opened() as app:
        await app.press("end")
        app.shows("After this last event, P68 is censored on day 9", left=PANELS)


async def test_a_selected_case_has_its_term_and_its_sums():
    async with opened() as app:
        await app.press("n n b down down down")
        app.shows("(1.699 + 1.699 + 1.000 + 1.699 + 1.000)")
        app.shows("P66 resolved on day 7", "days 2, 3, 5 and 7", left=PANELS)
        lit = [text.strip() for line in app.app.canvas.frame.lines for text, tone in line if tone == "selected"]
        assert lit == ["P66", "1.000"]


async def test_beta_keys():
    async with opened() as app:
        for keys, shown in [("right right left", "β 0.01;"), ("] ] [", "β 0.11;"), ("0 [", "HR 0.90"), ("0", "β 0.00")]:
            await app.press(keys)
            app.shows(shown)
        await app.press("=")
        await app.answer("lots")
        app.shows("'lots' is not a number")
        await app.answer("-0.693")
        app.shows("If β = −0.693", "0.50× the standard rate", left=PANELS)


async def test_a_best_value_at_the_edge_is_not_the_answer_and_the_grid_widens():
    async with opened() as app:
        await app.press("g")
        await app.answer("-0.5:0.25:0.05")
        await app.press("b")
        app.shows("still rising", "not the answer")
        await app.press("right b")
        app.shows("β 0.55, the best of 24")


async def test_the_curve_of_events_so_far_has_its_own_peak():
    async with opened() as app:
        await app.press("n c b")
        app.shows("events so far", "β 0.14, the best")


async def test_sweep_and_play_run_to_their_ends():
    async with opened() as app:
        await app.press("s")
        app.shows("best so far")
        for _ in range(70):
            app.app.tick()
        await app.settle()
        app.shows("β 0.53, the best")
        await app.press("a")
        app.shows("playing")
        for _ in range(9):
            app.app.tick()
        await app.settle()
        assert "playing" not in app.words()
        app.shows("event 5 of 5")


async def test_the_sweep_moves_by_itself(monkeypatch):
    monkeypatch.setattr(app_module, "SWEEP_SECONDS", 0.001)
    async with opened() as app:
        await app.press("s")
        while app.app.state.sweep is not None:
            await app.pilot.pause()
        await app.settle()
        app.shows("β 0.53, the best")


async def test_the_mouse():
    async with opened() as app:
        await app.click("P65")
        app.shows("P65 was last seen", left=PANELS)
        await app.pilot.click(offset=(60, 7))
        await app.settle()
        app.shows("event 4 of 5")
        await app.pilot.mouse_down(offset=(10, 20))
        await app.pilot.hover(offset=(60, 20))
        await app.settle()
        app.shows("β 2.00")
        await app.pilot.mouse_up(offset=(60, 20))
        await app.click("2 Fit")
        app.shows("standard error 0.927")


async def test_leukemia_speaks_of_patients_weeks_and_relapse():
    async with opened("leukemia") as app:
        await app.press("n p")
        app.shows("2 tied. Efron", "1.000/42.000 × 1.000/41.000")
        await app.press("t")
        app.shows("1.000/42.000 × 1.000/42.000")
        await app.press("t b")
        for event in range(1, 18):
            app.shows(f"step {event} of 17", "just before week", "in remission")
            app.shows("placebo patients", left=PANELS)
            assert "case" not in " ".join(app.app.text.splitlines()[4:-1])
            await app.press("n")


@pytest.mark.parametrize(
    ("ledger", "keys", "shown"),
    [
        ("veterans", "b", "Other terms stay at fitted values"),
        ("leukemia", "b z", "21 × 4.807 + 21 × 1.000 = 121.940"),
        ("heart-waiting", "N N", "◆"),
        (DATA / "entry-at-event-time.csv", "", "enters after time 2"),
        (DATA / "separation.csv", "b", "still rising"),
    ],
)
async def test_other_kinds_of_ledger(ledger, keys, shown):
    async with opened(ledger) as app:
        await app.press(keys)
        app.shows(shown)


async def test_a_ledger_with_no_censoring():
    async with opened(write(QUEUE.replace(",0,0", ",1,0").replace(",0,1", ",1,1"))) as app:
        await app.press("n")
        app.shows("No case is censored", left=PANELS)


async def test_a_long_list_follows_the_event():
    async with opened("queue-severity") as app:
        await app.press("end")
        assert f"▶{app.app.state.analysis.case_id(app.app.state.event_case)}" in app.app.text


async def test_help_and_the_palette():
    async with opened() as app:
        await app.press("?")
        app.shows("Previous, next event")
        await app.pilot.press("end")  # which waits for the scroll
        app.shows("Calibration", "predicted probabilities")
        await app.press("escape ctrl+p")
        await app.pilot.press(*"best")
        await app.settle()
        await app.press("enter")
        app.shows("β 0.53, the best")


async def test_resizing_keeps_the_state():
    async with opened() as app:
        await app.press("n n b")
        for size in [(140, 45), (20, 5), (60, 18)]:
            await app.pilot.resize_terminal(*size)
            await app.settle()
        app.shows("1.699 / 7.097 = 0.239", "−5.487", "β 0.53", "PgDn more")
        await app.press("pagedown")
        app.shows("44% against 29%")
