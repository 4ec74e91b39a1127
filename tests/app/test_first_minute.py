"""What a newcomer is told, and can look up."""

import re

import pytest

from coxtui import api
from coxtui.files.bundled import bundled_ledgers
from coxtui.screen.frame import frame
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.glossary.lookup import explained, words_in
from coxtui.topics.glossary.words import WORDS
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from tests.support import DATA, opened, page_words, pressed, write


def text_of(state, size=(80, 24)):
    return "\n".join("".join(text for text, _ in line) for line in frame(state, *size).lines).replace("\xa0", " ")


@pytest.mark.parametrize(
    ("ledger", "keys", "asked"),
    [
        ("support-queue", "", "Do priority cases resolve at a higher rate than standard ones?"),
        ("veterans", "", "Do patients with higher karnofsky die at a higher rate?"),
        ("veterans", "x x", "large against adeno: which has the higher death rate?"),
        (DATA / "worked-ties.csv", "", "Do cases with x = 1 have the event at a higher rate?"),
    ],
)
async def test_the_question(ledger, keys, asked):
    async with opened(ledger) as app:
        await app.press(keys)
        app.shows(asked)


@pytest.mark.parametrize("size", [(60, 18), (80, 24), (140, 45)])
@pytest.mark.parametrize("name", bundled_ledgers())
def test_the_opening_frame_fits_names_the_ideas_and_offers_the_course(name, size):
    state = open_bundled(name)
    text = " ".join(text_of(state, size).split())
    assert not frame(state, *size).hidden
    assert all(words in text for words in ("Risk set", "censored", "hazard ratio", "L for a course", "q quit", "?"))
    if size != (60, 18):
        assert not re.search(r"likelihood|Efron|exp\b|grid|profile", text.replace("explains", ""))


async def test_the_introduction_does_not_come_back():
    async with opened() as app:
        app.shows("1 ━ priority 0 ━ standard", "time: day")
        await app.press("n p")
        app.shows(
            "1.000 / 8.000 = 0.125", "−7.427", "Censoring: outcome unknown", "Hazard ratio: one rate over another"
        )


def test_a_meaning_uses_only_words_that_come_before_it():
    for index, word in enumerate(WORDS):
        assert [each.name for each in words_in(word.meaning) if WORDS.index(each) > index] == [], word.name


@pytest.mark.parametrize("ledger", [*bundled_ledgers(), DATA / "separation.csv"])
def test_examples_have_the_ledgers_own_numbers(ledger):
    state = open_state(api.load(ledger))
    examples = [explained(state, word).example for word in WORDS]
    assert sum(map(bool, examples)) > 12 and not re.search(r"\bnan\b|ticket", " ".join(examples))


async def test_a_word_is_looked_up_where_it_appears():
    async with opened() as app:
        await app.click("hazard ratio", 8)
        app.shows("One hazard divided by another", "1.70× the resolution rate", "It rests on", "Time zero")
        assert "The log of the hazard ratio" not in app.words()
        await app.press("escape 3 /")
        app.shows("Words on this screen")
        await app.press("escape ?")
        app.shows("More about this page", "makes no step")


def test_the_header_takes_two_lines_and_general_cautions_wait_behind_a_key():
    for page in PAGES:
        text = text_of(
            pressed(
                show_page(open_bundled("veterans"), page),
                "b" if page != "ledger" and PAGES[page].page.on_ledger else "",
            )
        )
        assert ("An association is not an effect" in text) == (page == "report")
        assert "q quit" in text.splitlines()[-1]
        assert "x: karnofsky" not in "".join(text.splitlines()[:3])


def test_parts_of_a_day_are_given_in_hours_and_minutes():
    rows = "".join(f"2026-01-05 09:00,2026-01-05 {9 + n // 2:02}:{1 + n * 7 % 50:02},{n % 2}\n" for n in range(9))
    ledger = "opened,closed,x\n" + rows
    assert "just before 1 min" in page_words(ledger, "step")
    for page in (name for name, entry in PAGES.items() if entry.page.on_ledger):
        assert not re.search(r"(day|days) 0\.\d|0\.0\d{5}", page_words(ledger, page)), page
    assert "hour 0 0.5 1" in page_words(ledger, "curves")
    assert "day 0.5" in page_words(write("days,event,x\n0.5,1,0\n1.25,1,1\n2,1,0\n"), "step")


@pytest.mark.parametrize(
    ("ledger", "line"),
    [
        ("queue-crossing", "! The ratio changes over time"),
        ("support-queue", "· No clear change over time (p = 0.87)"),
        ("queue-severity", "! HR 0.52 alone, and 1.65 adjusted: it reverses"),
        ("veterans", "i HR 0.967 alone, and 0.968 adjusted"),
        ("support-queue", "! Without P68, HR 1.70 becomes 0.71"),
        ("leukemia", "i Without patient"),
        ("heart-waiting", "i HR 1.14 if it switches on in time; 0.27 if copied back"),
        ("queue-march", "75% predicted, and 53% observed"),
        ("support-queue", "– Needs a second covariate"),
    ],
)
def test_the_list_of_checks(ledger, line):
    assert line in page_words(ledger, "checks")


async def test_a_check_that_does_not_apply_is_a_line_and_not_a_page():
    async with opened() as app:
        await app.press("5 tab tab tab")
        app.shows("[Stability]")
        await app.press("tab tab enter")
        app.shows("[Proportional]")
        await app.press("shift+tab down")
        app.shows("named with --assigned", "Press Enter to open heart-waiting")
        await app.press("enter")
        app.shows("HR 0.27", "HR 1.14", "This is the example heart-waiting")
        await app.press("backspace")
        app.shows("Back in support-queue", "Needs a second covariate")
