"""Slow results never hold up a key. Here every result counts as slow."""

import weakref
from functools import partial

import numpy as np
import pytest

from coxtui import api
from coxtui.analysis import curves, jobs
from coxtui.model import grid as grid_module
from coxtui.screen import why
from coxtui.screen.frame import frame
from coxtui.session import moves
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.mistakes.findings import treatments
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from coxtui.tui.controller import Controller
from coxtui.tui.foresight import Foresight
from tests.support import opened, pressed


@pytest.fixture(autouse=True)
def everything_is_slow(monkeypatch):
    monkeypatch.setattr(jobs, "INLINE_WORK", 0)
    monkeypatch.setattr(jobs, "LARGE", 0)


def shown(controller):
    return "\n".join("".join(text for text, _ in line) for line in controller.draw(80, 24).lines)


def finish(controller):
    for _ in range(40):
        text = shown(controller)
        if (job := controller.jobs.next()) is None:
            return text
        controller.jobs.run(job)
    pytest.fail("the page keeps asking for more")


@pytest.mark.parametrize("name", ["veterans", "heart-waiting", "queue-march", "bladder", "mgus"])
def test_every_page_fills_in_to_what_it_would_have_been(name, monkeypatch):
    for page in PAGES:
        controller = Controller(show_page(moves.move_beta(open_bundled(name), 30), page))
        filled = finish(controller)
        with monkeypatch.context() as patch:
            patch.setattr(jobs, "INLINE_WORK", 10**12)
            assert shown(controller) == filled


def test_best_beta_waits_for_the_scan_unless_it_is_overtaken():
    controller = Controller(open_bundled("support-queue"))
    controller.apply(moves.best_beta)
    controller.apply(lambda state: moves.move_event(state, 1))
    assert "event 2 of 5" in shown(controller) and controller.state.beta == 0
    assert "β 0.53, the best" in finish(controller)

    controller = Controller(open_bundled("support-queue"))
    controller.apply(moves.best_beta)
    controller.apply(lambda state: moves.move_beta(state, 1))
    assert "β 0.01;" in finish(controller)


def test_a_scan_fills_in_from_coarse_to_fine_and_a_newer_grid_cancels_it(monkeypatch):
    controller, frames = Controller(moves.move_event(open_bundled("queue-severity"), 1)), []
    finish(controller)
    report = grid_module.progress.report

    def watching(fraction=None, partial=None):
        report(fraction, partial)
        if partial is None:
            return
        frames.append((shown(controller), np.isfinite(partial[0])))
        controller.apply(lambda state: moves.set_grid(state, grid_module.Grid(-1, 1, 0.5)))
        shown(controller)

    controller.apply(lambda state: moves.set_grid(state, grid_module.Grid(-3, 3, 0.001)))
    shown(controller)
    monkeypatch.setattr(grid_module.progress, "report", watching)
    controller.jobs.run(controller.jobs.next())
    ((text, known),) = frames
    assert "scanning… 1%" in text
    assert known[0] and known[-1] and np.diff(np.flatnonzero(known)).max() <= 128


async def test_workers_bring_the_results_to_the_screen():
    async with opened() as app:
        await app.press("n n b")
        app.shows("1.699 / 7.097 = 0.239", "0.28 to 13.2")


def test_a_foreseen_frame_is_used_only_for_the_state_and_size_that_it_was_made_for():
    state, foresight = pressed(open_state(api.load("leukemia")), "n"), Foresight()
    frame(pressed(state, "n"), 80, 24)  # so that no result is still to come
    for keys, size in (("n", (80, 24)), ("p", (80, 24)), ("n", (100, 30))):
        foresight.prepare(state, partial(pressed, keys="n"), 80, 24)
        assert (
            foresight.frame(pressed(state, keys), *size, jobs.Asked()).lines == frame(pressed(state, keys), *size).lines
        )


@pytest.mark.parametrize("is_on_screen", [True, False])
def test_a_refit_first_drops_the_large_results_that_are_not_on_screen(is_on_screen):
    analysis, worker = open_bundled("veterans").analysis, jobs.Jobs()
    observed = weakref.ref(curves.observed(analysis, 0))
    with worker.deferring() as worker.wanted:
        if is_on_screen:
            curves.observed(analysis, 0)
        jobs.if_ready(lambda: treatments(analysis, 0))
    worker.run(worker.next())
    assert (observed() is not None) == is_on_screen


@pytest.mark.parametrize("page", ["step", "horizon", "compare", "report", "checks"])
def test_a_page_and_its_open_working_both_fill_in_however_little_is_kept(page, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_BULKY", 1)
    controller = Controller(why.open_first(show_page(open_bundled("mgus"), page)))
    for _ in range(30):
        lines = controller.draw(140, 45).lines
        if job := controller.jobs.next():
            controller.jobs.run(job)
    assert job is None
    assert lines == frame(controller.state, 140, 45).lines
