"""What the trainer and a learner see during the bundled hour."""

from contextlib import asynccontextmanager
from functools import cache

from coxtui.classroom.results_file import ResultsFile
from coxtui.files.folders import data_folder
from coxtui.lessons.lesson import find_lesson, read_lesson
from tests.classroom.pair import paired


@cache
def plan():
    return read_lesson(*find_lesson("class-plan"))


@asynccontextmanager
async def at_part(number):
    async with paired(plan().questions[0].shown, plan()) as (trainer, learner):
        trainer.app.tutor.begin(plan(), number - 1)
        await lead(trainer, learner, "enter")
        yield trainer, learner


async def lead(trainer, learner, keys):
    await trainer.press(keys)
    await learner.settle()


async def test_the_peak_is_not_asked_for_before_beta_is_met():
    async with at_part(3) as (trainer, learner):
        assert "T ask" not in trainer.words()
        await lead(trainer, learner, "T")
        trainer.shows("nothing to ask the class")
        assert "peak" not in learner.words()
        await trainer.press("enter")
        trainer.shows("part 4 of 12", "T ask")


async def test_enter_goes_on_from_a_poll_that_left_the_lessons_page():
    async with at_part(7) as (trainer, learner):
        await trainer.press("k")
        trainer.shows("T ask for the peak")
        await trainer.press("T V")
        trainer.shows("The peak is at", "Enter go on")
        await lead(trainer, learner, "enter")
        learner.shows("part 8 of 12")


async def test_nothing_gives_the_answer_away_until_it_is_revealed():
    async with at_part(2) as (trainer, learner):
        await lead(trainer, learner, "T T")
        assert "✓" not in trainer.words()
        await trainer.press("T")
        await learner.answer("5")
        await trainer.settle()
        trainer.shows("1 of 1 have answered")
        assert "✓" not in trainer.words()
        await trainer.press("T")
        trainer.shows("✓ 5")
        await trainer.press("V enter enter k enter k enter T")
        trainer.shows("Where is the peak?", "T show answers")
        assert "1.57" not in trainer.words()
        await trainer.press("V")
        trainer.shows("✓ near the peak, 1.57")


async def test_an_early_answer_is_told_to_wait_and_one_being_typed_is_kept():
    async with at_part(2) as (trainer, learner):
        await learner.answer("5")
        learner.shows("not open yet", "How many are at risk", "following")
        await learner.press("1")
        await lead(trainer, learner, "T")
        await learner.answer("2")
        learner.shows("Sent: 12")


async def test_an_early_choice_is_told_to_wait():
    async with at_part(7) as (_, learner):
        await learner.press("2")
        learner.shows("not open yet", "following", "probability of resolution")


async def test_the_roster_keeps_its_columns_apart_and_a_hand_up_still_follows():
    async with at_part(2) as (trainer, learner):
        await lead(trainer, learner, "T")
        await learner.press("5 enter H")
        await trainer.settle()
        trainer.shows("1 here, 1 following, 1 hand up")
        await trainer.press("C")
        trainer.shows("offers to remove them")
        assert "answered   lessons done: 0 of 23" in trainer.app.text


async def test_a_learner_is_offered_only_the_keys_that_the_picture_has():
    async with at_part(1) as (trainer, learner):
        assert "slider" not in learner.words() and "horizon" not in learner.words()
        await lead(trainer, learner, "enter k enter enter")
        learner.shows("←→ slider")


async def test_results_that_cannot_be_kept_are_reported_and_tried_again():
    async with at_part(2) as (trainer, learner):
        results, obstacle = ResultsFile(trainer.app.controller.room), data_folder() / "classes"
        assert results.save_now() == ""
        await lead(trainer, learner, "T")
        await learner.answer("5")
        obstacle.touch()
        assert "could not be kept" in results.save_now()
        obstacle.unlink()
        assert str(obstacle) in results.save_now()


async def test_the_picture_holds_still_while_the_class_answers_from_it():
    async with at_part(2) as (trainer, learner):
        await lead(trainer, learner, "T n")
        trainer.shows("answering from this picture")
        learner.shows("Just before day 5")
        await lead(trainer, learner, "V n")
        learner.shows("Just before day 7")
