"""What is taken from a short name, and what is said of a flag's value that cannot be used."""

import shlex

import pytest

from coxtui import api
from tests.support import write

ROWS = [(n + 1, ("yes", "yes", "no")[n % 3], "ab"[n % 2], "abc"[n // 2 % 3]) for n in range(18)]


def ledger_with(header, plus=""):
    lines = (f"{day}{plus * (day % 4 == 0)},{ended},{team},{lane}\n" for day, ended, team, lane in ROWS)
    return write(f"{header}\n{''.join(lines)}")


def test_a_plain_name_is_the_event_only_where_nothing_else_can_be(cli):
    assert api.load(ledger_with("weeks,quit,team,lane"), covariates="team").settings.event == "quit"
    assert api.load(ledger_with("weeks,died,team,quit"), covariates="team").settings.event == "died"
    assert api.load(ledger_with("weeks,quit,team,lane", "+"), covariates="team").settings.event is None
    refusal = cli("fit", ledger_with("weeks,left,team,lane"), "-x", "team").refusal
    assert "not yet known which column says whether the event happened" in refusal


def test_a_level_names_the_one_term_that_has_it(cli):
    check = ("check", ledger_with("day,event,team,lane"), "-x", "team*lane", "--term")
    assert cli(*check, "C", "--json").json["term"] == "lane=c"
    assert "could be team=b or lane=b" in cli(*check, "b").refusal
    assert "there is no term 'a'" in cli(*check, "a").refusal


@pytest.mark.parametrize("length", ["8h", "2 days", "1h 30m", "1:30"])
def test_a_landmark_with_a_unit_is_told_what_it_takes(cli, length):
    assert "in the ledger's own unit" in cli("fit", "heart-waiting", "--landmark", length).refusal


def test_an_empty_cell_cannot_be_kept_but_a_stored_list_can_be_cleared(cli):
    fit = ("fit", ledger_with("day,event,team,lane"), "-x", "team", "--not-missing", "")
    assert "write a word like none" in cli(*fit).refusal
    assert "write a word like none" in cli(*fit, "--not-missing", "NA").refusal
    write('[model]\nnot_missing = ["NA"]\n', "cases.toml")
    assert cli(*fit, "--json").json["roles"]["not_missing"] == []


@pytest.mark.parametrize("name", ["Invoice No", "$ Invoice No", 'Invoice "main" No'])
def test_a_column_in_advice_can_be_pasted_into_a_shell(cli, name):
    rows = [f"T{row},{row + 1},1,{row % 2}" for row in (*range(12), 3)]
    header = '"' + name.replace('"', '""') + '",time,event,x'
    advice = cli("fit", write("\n".join([header, *rows])), "-x", "x").refusal
    assert shlex.split(advice.split("with --id ")[1].split("--per-case")[0])[0] == name
