import json

import pytest

from coxtui.lessons.lesson import course_files, find_lesson, read_lesson
from coxtui.lessons.progress import progress_path
from coxtui.tui.app import CoxApp
from tests.support import QUEUE, opened, write

# What a learner would press for each lesson's task.
TASKS = {
    "time-zero": "n n n n",
    "censoring": "end",
    "weights": "] ] ] ] ] ] ]",
    "finding-beta": "] ] ] ] ]",
    "baseline": "+ + +",
    "hazard-ratio": "+ + +",
    "uncertainty": "] " * 6,
    "late-assignment": "+",
    "proportional-hazards": "+ " * 16,
}


def learning(wanted):
    lesson = read_lesson(*find_lesson(wanted))
    return lesson, opened(CoxApp(lesson.questions[0].shown, on_start=lambda app: app.tutor.begin(lesson)))


async def solve(app, lesson, question):
    """Every known mistake first, then the answer."""
    if question.until:
        await app.press(TASKS[lesson.name])
    elif question.options:
        for number, option in sorted(enumerate(question.options, 1), key=lambda pair: pair[1].right):
            await app.press(str(number))
            app.shows(option.reply)
    else:
        for wrong, reply in question.mistakes:
            await app.answer(f"{wrong:.4f}")
            app.shows(reply)
        await app.answer("987")
        app.shows("Not quite")
        await app.answer(f"{question.answer:.3f}")


@pytest.mark.parametrize("name", course_files())
async def test_a_lesson_can_be_completed(name, cli):
    lesson, running = learning(name)
    async with running as app:
        for question in lesson.questions:
            app.shows(question.ask.replace("\xa0", " "))
            await app.press("h")
            app.shows(question.hint)
            await solve(app, lesson, question)
            app.shows("✓ Right", question.explain.replace("\xa0", " "))
            await app.press("enter")
        app.shows(f"Done: {lesson.title}")
    assert [entry["name"] for entry in cli("learn", "--list", "--json").json if entry["done"]] == [name]


async def test_progress_resumes(cli):
    async with learning("2")[1] as app:
        await app.answer("14/2")
        app.shows("✓ Right", "event 2 of 5")
    assert "Who is at risk 1 of 3" in cli("learn", "--list").words
    async with opened() as app:
        await app.press("L enter")
        app.shows("Who is at risk · question 2 of 3")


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


async def test_a_trainers_lesson_takes_its_answer_from_the_ledger():
    write(QUEUE + "P69,10,0,1\n")
    async with learning(str(write(OWN, "mine.toml")))[1] as app:
        await app.answer("9")
        app.shows("✓ Right. All 9.")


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
        ("cases.csv", "gone.csv", "no such file"),
    ],
)
def test_a_faulty_lesson_gets_a_clear_message(old, new, message, cli):
    write(QUEUE)
    assert message in cli("learn", write(OWN.replace(old, new), "mine.toml")).refusal


async def test_an_open_question_is_not_answered_by_the_page_and_stays_in_view_while_typing():
    lesson = read_lesson(*find_lesson("hazard-ratio"))
    async with opened(
        CoxApp(lesson.questions[0].shown, on_start=lambda app: app.tutor.begin(lesson)), (140, 45)
    ) as app:
        assert "44%" not in app.words()
        await app.press("k enter k enter 0")
        app.shows("A manager asks", "Your answer")
