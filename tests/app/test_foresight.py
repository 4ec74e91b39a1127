"""Frames that are made ahead of their keys."""

from functools import partial

import pytest

from coxtui.screen.frame import frame
from coxtui.session.opening import open_bundled
from coxtui.tui import foresight
from coxtui.tui.controller import Controller
from coxtui.tui.idle import Idle
from tests.support import pressed


@pytest.mark.parametrize("rehearses", [True, False])
@pytest.mark.parametrize("key", ["tab", "2", "4", "6"])
async def test_a_page_is_ready_before_its_key_unless_the_app_shares_its_machine(key, rehearses, monkeypatch):
    controller = Controller(open_bundled("leukemia"))
    controller.apply(partial(pressed, keys="b 3"))
    controller.draw(80, 24)
    idle = Idle(controller)
    idle.start(has_terminal=True, rehearses=rehearses)
    idle.stop()
    idle.last_move = partial(pressed, keys="n")
    idle.after_frame(is_busy=False)
    await idle._foreseeing

    drawn_late = []
    monkeypatch.setattr(foresight, "frame", lambda *given: drawn_late.append(given) or frame(*given))
    controller.apply(partial(pressed, keys=key))
    assert controller.draw(80, 24).lines == frame(controller.state, 80, 24).lines
    assert bool(drawn_late) != rehearses


@pytest.mark.parametrize("arrives_first", [True, False])
def test_a_frame_that_waits_for_a_result_asks_for_it_and_is_dropped_once_it_comes(arrives_first):
    controller, to_report = Controller(open_bundled("leukemia")), partial(pressed, keys="R")
    controller.apply(partial(pressed, keys="5"))
    controller.draw(80, 200)
    controller.foresee(to_report)

    def shown_after_work():
        while job := controller.jobs.next():
            controller.jobs.run(job)
            drawn = controller.draw(80, 200)
        return drawn.lines

    if arrives_first:
        shown_after_work()
    controller.apply(to_report)
    lines = controller.draw(80, 200).lines
    assert ("still being made" in str(lines)) != arrives_first
    if not arrives_first:
        lines = shown_after_work()
    assert lines == frame(controller.state, 80, 200).lines
