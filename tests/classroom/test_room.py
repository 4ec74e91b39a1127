"""The class without a network: what is shared, who gets a seat, and how answers are judged."""

import re
import socket

import pytest
from pytest import approx

from coxtui import api
from coxtui.classroom import roster as roster_module
from coxtui.classroom.admission import Code
from coxtui.classroom.messages import Place, Report
from coxtui.classroom.polls import PeakPoll, QuestionPoll
from coxtui.classroom.room import Room
from coxtui.classroom.roster import Roster, Standing
from coxtui.classroom.server import listening
from coxtui.classroom.sharing import Shared, unpacked
from coxtui.files.bundled import FOLDER, bundled_ledgers
from coxtui.files.faults import LedgerError
from coxtui.lessons.lesson import find_lesson, read_lesson
from coxtui.model.refusal import Refusal
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.navigation import show_page
from tests.support import QUEUE, pressed, write

TEAMS = "secret,time,event,x,team\n" + "".join(f"hush,{n + 1},1,{n % 3 % 2},{'ab'[n % 2]}side\n" for n in range(12))


@pytest.mark.parametrize("name", bundled_ledgers())
def test_learners_get_the_same_model_and_no_unused_column(name):
    ledger = api.load(FOLDER / f"{name}.csv")
    copy = unpacked(Shared(ledger).packed)
    assert api.fit(copy).beta == approx(api.fit(ledger).beta)
    assert (copy.words, copy.unused) == (ledger.words, [])


def test_rows_that_are_left_out_stay_private_and_the_view_still_points_at_the_same_cell():
    ledger = api.load(write("# hush\n" + TEAMS), covariates=["x"], where=["team=bside"])
    shared = Shared(ledger)
    assert not re.search(b"hush|secret|aside|bside", shared.packed)
    copy = unpacked(shared.packed)
    assert api.fit(copy).beta == approx(api.fit(ledger).beta)
    view = shared.view(pressed(show_page(open_state(ledger), "ledger"), "↓ ↓ ↓ → → →"))
    assert (copy.row_id(view.row), copy.table.names[view.own[0].column]) == ("4", "x")


def test_a_file_opened_later_and_groups_by_an_unused_column_are_not_shown_until_shared():
    room, private = Room(open_bundled("leukemia")), open_state(api.load(write(TEAMS), covariates=["x"]))
    first = room.scene.ledger
    assert room.show(private, None) == "this much of cases is not shared" and room.scene.ledger == first
    room.allow(private)
    assert room.show(private, None) == "" and room.scene.ledger != first
    assert "not shared" in room.show(show_page(private, "groups"), None) and room.scene.view.page == "step"
    assert "not shared" in room.show(open_state(api.load("cases.csv", covariates=["x", "team"])), None)
    assert room.show(pressed(private, "↓ f"), None) == ""


def test_other_rows_are_not_shown_until_shared():
    room = Room(open_state(api.load(write(TEAMS), covariates=["x"], where=["team=bside"])))
    assert "not shared" in room.show(open_state(api.load("cases.csv", covariates=["x"])), None)


def test_a_ledger_that_is_too_large_is_refused(cli, monkeypatch):
    monkeypatch.setattr("coxtui.classroom.sharing.MOST_ROWS", 7)
    assert "a class can share up to 7 rows" in cli("class", write(QUEUE)).refusal


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(LedgerError, match="already in use"):
        listening("127.0.0.1", taken.getsockname()[1])


def test_the_code_is_random_and_may_be_typed_without_dashes(monkeypatch):
    monkeypatch.delenv("COXTUI_CLASS_CODE", raising=False)
    code = Code()
    assert re.fullmatch(r"(\d{3}-){4}\d{3}", code.text) and code.text != Code().text
    assert code.accepts(code.text.replace("-", "")) and not code.accepts(code.text[:-1]) and not code.accepts("é")


def test_only_its_key_gets_a_seat_back():
    roster = Roster()
    ada = roster.admit("Ada")[0]
    ada.take(Report(Place(False, lesson="rate", question=2), {"ties": object()}))
    namesake = roster.admit("ada")[0]
    assert (namesake.name, namesake.report.records, namesake.report.place.lesson) == ("ada (2)", {}, "rate")
    assert roster.admit("ada (2)")[0] is not namesake
    roster.is_open = False
    assert roster.admit(ada.login)[0] is ada
    assert roster.has_wrong_key(f"bo+{ada.key}") and not roster.has_wrong_key("c++")
    with pytest.raises(Refusal, match="no more learners"):
        roster.admit("ada")


def test_a_name_is_text_and_the_class_has_a_size(monkeypatch):
    roster = Roster()
    seat = roster.admit("\x1b[2J" + "x" * 500)[0]
    assert seat.name.startswith("␛[2J") and len(seat.name) == 24
    assert roster.admit(seat.login)[0] is seat
    seat.line = object()
    monkeypatch.setattr(roster_module, "MOST_CONNECTED", 1)
    with pytest.raises(Refusal, match="full"):
        roster.admit("bo")


def test_a_learner_is_stuck_after_misses_or_minutes_at_a_question():
    seat = Roster().admit("ada")[0]
    seat.line, at_question = object(), Report(Place(False, lesson="rate"), is_answering=True, misses=1)
    seat.take(at_question)
    assert seat.standing is Standing.IN_A_LESSON
    seat.take(at_question._replace(misses=2))
    assert seat.standing is Standing.STUCK
    seat.take(at_question)
    seat.at_question_since -= 200
    assert seat.standing is Standing.STUCK


def test_answers_are_counted_once_each_with_mistakes_named_and_none_after_the_reveal():
    poll = QuestionPoll(0, read_lesson(*find_lesson("weights")).questions[2])
    for seat, text in enumerate(["1/4", "25%", "0.2", "3", "1/"]):
        poll.take(seat, text)
    poll.take(1, "0.4")
    assert poll.remark(4) == "'' is not a number." and "ignored" not in poll.remark(2)
    poll.is_revealed = True
    poll.take(3, "0.25")
    assert poll.bars == (
        ("0.25", 1, True),
        ("0.4: divided by cases, not tickets", 1, False),
        ("0.2: ignored the tickets", 1, False),
        ("3", 1, False),
    )


@pytest.mark.parametrize(
    ("beta", "label"),
    [(1.6, "near the peak"), (1.0, "too low"), (2.0, "too high"), (4.8, "took exp(β)"), (-1, "the wrong side")],
)
def test_each_verdict_on_a_guess_at_the_peak(beta, label):
    assert PeakPoll(0, open_bundled("leukemia")).judged(str(beta)).label.startswith(label)
