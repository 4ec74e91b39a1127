"""The lessons' machinery: answering, progress, fresh numbers and trainers' own files."""

import json
from pathlib import Path

import pytest

from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.lessons.progress import progress_path
from tests.support import QUEUE, learning, opened, write


def listed(cli, name):
    return next(entry for entry in cli("learn", "--list", "--json").json if entry["name"].endswith(name))


async def test_progress_resumes(cli):
    async with learning("2")[1] as app:
        await app.press("enter")
        await app.answer("14/2")
        app.shows("✓ Right")
    assert "Who is at risk 2 of 5 1 right first time, 0 with a hint, 0 shown" in cli("learn", "--list").words
    async with opened() as app:
        await app.press("L enter")
        app.shows("Who is at risk · part 3 of 5")


async def test_an_introduction_is_not_passed_until_it_is_left(cli):
    async with learning("1")[1] as app:
        app.shows("part 1 of 4")
    assert listed(cli, "time-zero")["status"] == "not started"


async def test_being_shown_every_answer_is_not_done_until_each_is_solved(cli):
    async with learning("censoring")[1] as app:
        await app.press("k enter h k enter k enter")
        app.shows("come back and solve the 3 questions where you saw the answer")
    entry = listed(cli, "censoring")
    assert [entry[key] for key in ("done", "status", "first_try", "hints", "shown")] == [False, "3 to retry", 0, 1, 3]
    async with learning("censoring")[1] as app:
        await app.press("3 enter 2 enter enter 1 enter")
        app.shows("Done: Censoring")
    assert [listed(cli, "censoring")[key] for key in ("done", "first_try", "shown")] == [True, 0, 3]


async def test_only_an_answer_without_a_miss_or_a_hint_is_a_first_try(cli):
    async with learning("censoring")[1] as app:
        await app.press("1 3 enter h 2 enter enter 1")
    assert [listed(cli, "censoring")[key] for key in ("done", "first_try", "hints", "shown")] == [True, 1, 1, 0]


async def test_an_answer_is_typed_in_place_beneath_the_picture():
    async with learning("at-risk")[1] as app:
        await app.press("enter 1 / 9 Backspace 3")
        app.shows("P68 standard", "Just before day 3, ? at risk", "Your answer: 1/3")
        assert len(app.app.screen_stack) == 1
        await app.press("Esc 1 / enter")
        app.shows("is not a number")
        await app.press("tab")
        app.shows("Esc its screen", "1 Step")
        await app.press("Esc 7 enter")
        app.shows("✓ Right", "Just before day 3, 7 at risk")
        await app.press("B")
        app.shows("part 1 of 5")


@pytest.mark.parametrize("typed", ["7 cases", "about 7", "day 7"])
async def test_words_around_an_answer_are_not_keys(typed):
    async with learning("at-risk")[1] as app:
        await app.press("enter")
        await app.answer(typed)
        app.shows("✓ Right")
        await app.press("7")
        app.shows("Esc returns to the lesson", "a play")


async def test_being_shown_a_choice_names_the_right_option():
    async with learning("censoring")[1] as app:
        await app.press("k")
        app.shows("The answer is “More than 4 days")


async def test_the_way_to_a_working_that_a_lesson_names_leads_to_one():
    async with learning("1")[1] as app:
        await app.press("enter W")
        app.shows("after this question, try the Step screen, with 1")
        await app.press("k W")
        app.shows("no figure to open; try the Step screen, with 1")
        await app.press("1 W")
        app.shows("Enter open/close")


@pytest.mark.parametrize("lesson", ["1", "22"])
async def test_the_way_out_is_on_screen_wherever_the_list_opens(lesson):
    async with learning(lesson)[1] as app:
        app.shows("L list/leave")
        await app.press("L")
        app.shows("press x to leave the lessons")
        await app.press("x")
        assert "Lesson" not in app.words() and not app.app.controller.attempt


async def test_a_word_is_found_by_typing_it():
    async with opened() as app:
        await app.press("/ d f")
        app.shows("Words with “df”", "number of things compared")
        await app.press("q")
        app.shows("No word has “dfq”")


async def test_try_another_asks_the_same_on_fresh_numbers(cli):
    lesson, running = learning("at-risk")
    async with running as app:
        await app.press("enter k r")
        app.shows("with made-up numbers", "How many cases are at risk?")
        lines = sum(line.startswith(" P6") for line in app.app.text.splitlines())
        assert lines - 1 != lesson.questions[1].answer
        await app.answer(str(lines - 1))
        app.shows("✓ Right")
    assert listed(cli, "at-risk")["to_retry"] == 0


def test_fresh_numbers_follow_the_seed():
    question = read_lesson(*find_lesson("rate")).questions[1]
    one, same, other = (question.another((seed,)).answer for seed in (1, 1, 2))
    assert one == same != other


def test_progress_of_format_1_opens(cli):
    progress_path().parent.mkdir(parents=True)
    progress_path().write_text('{"format": 1, "lessons": {"ties": {"answered": 3, "done": true}}}')
    assert "Ties done" in cli("learn", "--list").words


@pytest.mark.parametrize("stored", ["{not json", json.dumps({"format": 2, "lessons": {}})])
async def test_progress_that_cannot_be_read_is_left_alone(stored):
    progress_path().parent.mkdir(parents=True)
    progress_path().write_text(stored)
    async with learning("1")[1] as app:
        app.shows("progress is not saved")
        await app.press("k enter")
    assert progress_path().read_text() == stored


OWN = (
    'title = "Mine"\nledger = "cases.csv"\n[[question]]\nask = '
    '"How many?"\nanswer = "cases"\nexplain = "All {cases}."\n'
)


async def test_a_trainers_lesson_takes_its_answer_from_the_ledger(cli):
    write(QUEUE + "P69,10,0,1\n")
    async with learning(str(write(OWN, "mine.toml")))[1] as app:
        await app.answer("9")
        app.shows("✓ Right. All 9.")
    assert "mine.toml Mine done 1 right first time" in cli("learn", "--list").words
    Path("mine.toml").unlink()
    assert [listed(cli, "mine.toml")[key] for key in ("title", "done")] == ["Mine", True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"cases"', '"casse"', "question 1: 'casse' cannot be worked out: there is no quantity 'casse'; did you mean"),
        ('"cases"', "\"__import__('os')\"", "not a formula"),
        ('"cases"', '"1 / 0"', "division by zero"),
        ('"cases"', '"copied_back_hr"', "assigned column"),
        ('answer = "cases"', "", "exactly one of"),
        ('answer = "cases"', 'options = [{text = "a", when = "1"}, {text = "b", when = "1"}]', "2 of 2"),
        ('answer = "cases"', 'until = "step == 3"', "until must be"),
        ("ask =", "show = {step = 9}\nask =", "no step 9"),
        ("ask =", 'show = {keys = ["w"]}\nask =', "cannot press 'w'"),
        ("ask =", "asc =", "'asc' is not a known key"),
        ("ask =", 'given = "cases == 3"\nask =', "as given, which is false"),
        (
            'answer = "cases"',
            'options = [{text = "a", when = "1", right = true}, {text = "b"}]',
            "either when or right",
        ),
        ("cases.csv", "gone.csv", "no such file"),
    ],
)
def test_a_faulty_lesson_gets_a_clear_message(old, new, message, cli):
    write(QUEUE)
    assert message in cli("learn", write(OWN.replace(old, new), "mine.toml")).refusal


TOUR = """
title = "Tour"
ledger = "support-queue"
[[question]]
tell = "These are {cases} cases."
[[question]]
ledger = "leukemia"
ask = "Real?"
options = [{text = "No"}, {text = "Yes", right = true}]
explain = "A trial of {cases}."
"""


async def test_a_tour_shows_and_tells_across_ledgers():
    async with learning(str(write(TOUR, "tour.toml")))[1] as app:
        app.shows("These are 8 cases.", "β −2")
        await app.press("enter 1")
        app.shows("Not quite", "leukemia")
        await app.press("2 enter")
        app.shows("Done: Tour")


@pytest.mark.parametrize(("choice", "stays"), [("No, stay", True), ("Yes, leave it", False)])
async def test_an_offer_to_open_another_ledger_asks_before_it_ends_the_lesson(choice, stays):
    _, opening = learning("1")
    async with opening as app:
        await app.press("k 7 enter")
        app.shows("Leave the lesson, and open the study?")
        await app.pick(choice)
        assert ("Esc returns to the lesson" in app.words()) == stays
        assert ("study-1" in app.words()) != stays
