"""The bundled course: it can be done, shows what it names, uses no word early, and has the right answers."""

import math
import re
from dataclasses import replace
from functools import cache

import pytest
from pytest import approx

from coxtui import api
from coxtui.document.text import Tone
from coxtui.lessons.attempt import Attempt
from coxtui.lessons.lesson import bundled_lessons, course_files, find_lesson, read_lesson
from coxtui.lessons.question import Kind
from coxtui.model.simulation import Truth
from coxtui.render.blocks import Block
from coxtui.screen.spotlight import Spotlight, pattern
from coxtui.topics.lab.findings import Design
from coxtui.topics.lab.ledger import as_ledger
from coxtui.tui.controller import Controller
from tests.support import learning

# What a learner would press for each of a lesson's tasks.
TASKS = {
    "at-risk": ["n n n n"],
    "survival-curve": ["n n n n"],
    "weights": ["→ " * 10],
    "likelihood": ["→ enter " + "→ " * 6 + "enter"],
    "finding-beta": ["→ " * 10 + "enter"],
    "baseline": ["+ + +"],
    "p-values": ["← " * 4],
    "hazard-ratio": ["+ " * 6],
    "case-mix": ["→ " * 7, "c"],
    "late-assignment": ["c"],
    "proportional-hazards": ["+ " * 16],
    "own-data": ["m enter enter enter enter", "R"],
}


@cache
def lesson_named(name):
    return read_lesson(*find_lesson(name))


async def solve(app, question, tasks):
    """Every known mistake first, then the answer."""
    if question.kind is Kind.TASK:
        await app.press(next(tasks))
    elif question.kind is Kind.CHOICE:
        for number, option in sorted(enumerate(question.options, 1), key=lambda pair: pair[1].right):
            await app.press(str(number))
            app.shows(option.reply.replace("\xa0", " "))
    else:
        for mistake in question.mistakes:
            await app.answer(f"{mistake.value:.4g}")
            app.shows(mistake.reply)
        await app.answer(f"{question.answer:.3g}")


@pytest.mark.parametrize("name", course_files())
async def test_a_lesson_can_be_completed(name, cli):
    lesson, running = learning(name)
    tasks = iter(TASKS.get(name, ()))
    async with running as app:
        for question in lesson.questions:
            if question.kind is not Kind.TELLING:
                await app.press("h")
                app.shows(question.ask.replace("\xa0", " "), question.hint)
                await solve(app, question, tasks)
                app.shows("✓ Right")
            app.shows(question.explain.replace("\xa0", " "))
            await app.press("enter")
        app.shows(f"Done: {lesson.title}")
    assert [entry["name"] for entry in cli("learn", "--list", "--json").json if entry["done"]] == [name]


def page_lines(attempt, size=(80, 24)):
    """What is above the lesson's panel."""
    controller = Controller(attempt.stage)
    controller.attempt = attempt
    drawn = controller.draw(*size)
    while job := controller.jobs.next():
        controller.jobs.run(job)
        drawn = controller.draw(*size)
    texts = Block(drawn.lines).text.splitlines()
    return drawn.lines[: next(y for y, text in enumerate(texts) if y > 1 and re.search(r"·.* \d+ of \d+", text))]


def with_longest_feedback(lesson, index, question):
    replies = [
        f"Hint: {question.hint}",
        *(f"Not quite. {each.reply}" for each in (*question.options, *question.mistakes)),
    ]
    return Attempt(lesson, index, variant=question, feedback=max(replies, key=len))


# If a question's text has the first, its page must have the second.
NAMED = {
    "slider": "●─|●━|━●",
    "[Tt]he curves?": "[┗┓⠀-⣿]",
    "at the upright line": "╂",
    "✗": "✗",
    "(two|both) rows": "(?!)",  # that depends on the terminal's size
    "◆": "◆",
    "[Ee]ach bar": "▆",
}


@pytest.mark.parametrize("name", bundled_lessons())
def test_what_a_question_names_is_on_screen_and_lit_and_what_it_asks_for_is_covered(name):
    lesson = lesson_named(name)
    for index, first in enumerate(lesson.questions):
        variants = [first.another((seed,)) for seed in range(3)] if first.another else []
        for question in (first, *variants):
            attempt = with_longest_feedback(lesson, index, question)
            lines, text = page_lines(attempt), question.ask or question.explain
            page, lit = Block(lines).text, " | ".join(text for line in lines for text, tone in line if tone is Tone.LIT)
            assert question.spotlight.lit or question.kind is Kind.TELLING
            assert [each for each in question.spotlight.lit if not pattern(each).search(lit)] == [], page
            assert [case for case in re.findall(r"\b[PLR]\d+\b", text) if case not in lit] == [], page
            assert [day for day in re.findall(r"\b(?:day|week) \d+\b", text) if day not in page] == [], page
            assert [word for word, sign in NAMED.items() if re.search(word, text) and not re.search(sign, page)] == []
            plain = Block(page_lines(replace(attempt, variant=replace(question, spotlight=Spotlight())))).text
            for phrase in question.spotlight.covered:
                assert pattern(phrase).search(plain) and not pattern(phrase).search(page), (phrase, page)
            assert [phrase for phrase in question.spotlight.hidden if f"{phrase}  ?" not in page] == []


@pytest.mark.parametrize("name", bundled_lessons())
def test_a_large_terminal_lights_and_covers_the_same_phrases(name):
    lesson = lesson_named(name)
    for index, question in enumerate(lesson.questions):
        lines = page_lines(Attempt(lesson, index, variant=question), (140, 45))
        page, lit = Block(lines).text, " | ".join(text for line in lines for text, tone in line if tone is Tone.LIT)
        assert [each for each in question.spotlight.lit if not pattern(each).search(lit)] == [], page
        assert [each for each in question.spotlight.covered if pattern(each).search(page)] == [], page


def test_the_right_option_has_no_favourite_place():
    choices = [each.options for name in course_files() for each in lesson_named(name).questions if each.options]
    places = [[option.right for option in options].index(True) for options in choices]
    assert max(map(places.count, places)) <= 0.55 * len(places)


# Each lesson's new terms.
TAUGHT = {
    "time-zero": ["events?", "time zero"],
    "at-risk": ["at risk", "risk sets?"],
    "censoring": ["censor(ed|ing)"],
    "survival-curve": ["curves?", "Kaplan–Meier", "median"],
    "rate": ["rates?", "hazards?", "hazard ratios?"],
    "weights": ["draws?", "tickets?", "chances?", "weights?"],
    "likelihood": ["likelihood", "peak", "estimates?", "Cox"],
    "finding-beta": ["β", "exp", "logs?", "HR", "model", "fitted|the fit"],
    "baseline": ["baseline", "h₀", "probabilit(y|ies)"],
    "uncertainty": ["Lab", "intervals?", "95%", r"1\.92", "profile", "Wald"],
    "p-values": ["p-value|p [=<]", "tests?", "power", "Schoenfeld"],
    "hazard-ratio": ["horizon", "mean days"],
    "ties": ["tied|ties", "Efron", "Breslow"],
    "continuous": ["covariates?", "terms?", "spline", "band"],
    "several-covariates": ["held fixed", "adjust(ed|ing)?"],
    "case-mix": ["crude", "case mix", "association", "remedy"],
    "groups": ["interaction"],
    "late-assignment": ["copied back", "immortal time", "time-varying", "landmark"],
    "dropout": ["dropout"],
    "proportional-hazards": ["proportional"],
    "competing-events": ["competing", "KM"],
    "calibration": ["concordance", "calibration"],
    "own-data": ["ledger"],
}
NEVER_TAUGHT = [
    "χ²",
    "df",
    "parabola",
    "standard error",
    "strat(a|um)",
    "robust",
    "log-rank",
    "residuals?",
    "Newton",
    "grid",
    "Aalen",
]


def texts(question):
    replies = [each.reply for each in (*question.options, *question.mistakes)]
    return " ".join(
        [question.ask, question.hint, question.explain, *(each.text for each in question.options), *replies]
    )


def used(terms, text):
    return [term for term in terms if re.search(rf"(?<!\w)({term})(?!\w)", text, re.IGNORECASE)]


@pytest.mark.parametrize("name", course_files())
def test_no_term_is_used_or_shown_before_its_lesson(name):
    names, lesson = list(course_files()), lesson_named(name)
    assert names == list(TAUGHT)
    to_come = [term for later in names[names.index(name) + 1 :] for term in TAUGHT[later]] + NEVER_TAUGHT
    written = " ".join(map(texts, lesson.questions))
    shown = " ".join(Block(page_lines(Attempt(lesson, index))).text for index in range(len(lesson.questions)))
    assert used(to_come, f"{lesson.title} {written} {shown}") == []
    assert used(TAUGHT[name], f"{written} {shown}") == TAUGHT[name]


@cache
def one_at_a_time(hr):
    """The Lab's hundred studies, by the ordinary fitter."""
    return [api.fit(as_ledger(Design(Truth(hr), 1, False), index)).estimate(0) for index in range(100)]


def misses(hr):
    return sum(not low < math.log(hr) < high for low, high in (each.interval for each in one_at_a_time(hr)))


def as_far_as_the_fifth():
    distances = [abs(each.beta) for each in one_at_a_time(1.0)]
    return sum(each >= distances[4] for each in distances) / 100


W = math.exp(2)
DROP_AT_2 = -7.257601 - math.log(W / (4 * W + 4) / (3 * W + 4) * W / (3 * W + 2) / (W + 2) * W / (W + 1))

# Numbers worked by hand from the eight cases, or from R's survival; and the start of each right option.
ANSWERS = {
    "time-zero": [5, "It is 5 days after P64", "Whether it came by phone"],
    "at-risk": [7, 5, "It was open"],
    "censoring": ["More than 4 days", 2, "too low"],
    "survival-curve": [7 / 8 * 6 / 7, 7 / 8 * 6 / 7 * 4 / 5, 7],
    "rate": [2 + 5 + 6 + 8, 3 / 21, 3 / (1 + 2 + 3 + 4 + 5), "Cases still open then resolve at 20", 3 / 21 / (2 / 23)],
    "weights": [1 / 7, 2 / (2 + 2 + 1 + 2 + 1), 1 / (1 + 3 + 1)],
    "likelihood": [1 / 56, "It would fall", "No"],
    "finding-beta": [math.exp(2.2), math.log(1 / 56)],
    "baseline": ["stay at", -7.257617],
    "uncertainty": [lambda: misses(2.0), "Narrow, and miss about as often", DROP_AT_2, "Yes"],
    "p-values": [lambda: misses(1.0), as_far_as_the_fifth, "So few", 66 / 0.7],
    "hazard-ratio": ["higher, but", 5.255255 - 4.828962],
    "ties": [41, 42],
    "continuous": [0.7051525**2, "No, so"],
    "several-covariates": [2.1677218 * 0.7051525, "A priority and a standard", "Cases differ"],
    "case-mix": ["raise"],
    "groups": ["No", "No"],
    "late-assignment": ["well below", "the tickets of a case that is not"],
    "dropout": ["falls", "fall to"],
    "proportional-hazards": ["Its rate is higher early", "We cannot say"],
    "competing-events": ["Death rules", "It lets"],
    "calibration": ["stays", 0.746006 - 0.530212],
    "own-data": [31 - 27, "Competing", "Team"],
}


@pytest.mark.parametrize("name", course_files())
def test_the_answers_are_those_worked_independently(name):
    asked = [each for each in lesson_named(name).questions if each.kind in (Kind.NUMBER, Kind.CHOICE)]
    for question, expected in zip(asked, ANSWERS[name], strict=True):
        if question.options:
            assert next(each.text for each in question.options if each.right).startswith(expected)
        else:
            assert question.answer == approx(expected() if callable(expected) else expected, rel=1e-3)
            assert not any(question.is_right(each.value) for each in question.mistakes)
