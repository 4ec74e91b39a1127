"""Whatever the trainer and a learner press, both apps carry on."""

import pytest

from coxtui import api
from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.session.opening import open_state
from tests.app.test_any_input import EVERY_KEY, HOSTILE, mash
from tests.classroom.pair import paired
from tests.support import write


@pytest.mark.parametrize("start", ["ledger", "class-plan"])
async def test_random_keys_on_both_sides(start):
    lesson = None if start == "ledger" else read_lesson(*find_lesson(start), locked=True)
    private = "".join(f"{line},{cell}\n" for line, cell in zip(HOSTILE.split(), ["notes", *["hush"] * 8], strict=True))
    state = (
        lesson.questions[0].shown
        if lesson
        else open_state(api.load(write(private), covariates=["dose[mg]"]), locked=True)
    )
    # After a term or a role is added, a random key could share its column.
    keys = [key for key in EVERY_KEY if key not in ("A", "m", "colon", "ctrl+p")] + ["escape", "enter"] * 6
    async with paired(state, lesson) as (trainer, learner):
        leading, learning = (
            mash(trainer, start, 400, keys + [*"TTTVVFC"] * 2),
            mash(learner, 1, 400, keys + [*"FFH"] * 3),
        )
        async for _ in leading:
            assert "hush" not in await anext(learning)
        await learning.aclose()
        assert trainer.app.is_running and learner.app.is_running and trainer.app.controller.room.polls
