"""Every working is recomputed from its parts, down to the cells of the file."""

import csv
import io
import math
import random
from contextlib import suppress
from functools import reduce

import numpy as np
import pytest
from pytest import approx

from coxtui import api
from coxtui.model.refusal import Refusal
from coxtui.session import moves
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.figures import FIGURES, Asked
from coxtui.topics.navigation import show_page
from coxtui.topics.pages import PAGES
from tests.support import DATA, write

OPS = {
    "add": lambda *values: math.fsum(values),
    "subtract": lambda first, second: first - second,
    "multiply": lambda *values: reduce(lambda first, second: first * second, values),
    "divide": lambda first, second: first / second,
    "exp": math.exp,
    "log": math.log,
    "sqrt": math.sqrt,
}


class Checker:
    """It opens every part, or with `most`, that many of each."""

    def __init__(self, path, most=None):
        self.lines = list(csv.DictReader(io.StringIO(path.read_text())))
        self.most, self.chance = most, random.Random(0)
        self.seen, self.cells, self.count = set(), set(), 0

    def check(self, working, path=()):
        path = (*path, working.label)
        self.count += 1
        if working.op is None:
            assert not working.parts()
            if working.cell and working.cell.row is not None:
                self._check_cell(working, path)
            return
        if working.recurs and (working.label, working.value) in self.seen:
            return
        self.seen.add((working.label, working.value))
        parts = working.parts()
        values = [part.value for part in parts]
        assert 0 < len(parts) <= 100, path
        scale = max(map(abs, values)) if working.op in ("add", "subtract") else 0
        assert OPS[working.op](*values) == approx(working.value, rel=1e-7, abs=1e-9 * scale + 1e-12), path
        for part in parts if self.most is None else self.chance.sample(parts, min(len(parts), self.most)):
            self.check(part, path)

    def _check_cell(self, working, path):
        cell = working.cell
        text = self.lines[cell.line - 2][cell.column]
        assert cell.text == text, path
        self.cells.add((cell.line, cell.column))
        if working.label.startswith("is "):
            assert working.value == working.label.endswith(f" {text}?"), path
        elif not working.label.endswith("?"):
            assert working.value == float(text), path


def generated(seed):
    """Ties, strata, entry, text, clusters, competing endings and repeated events, each by the toss of a coin."""
    chance = random.Random(seed)
    tied, late, repeats = chance.random() < 0.7, chance.random() < 0.4, chance.random() < 0.15
    rows = ["id,entry,time,event,x,z,level,site,team"]
    for case in range(chance.choice([9, 16, 27])):
        time = chance.randint(2, 7) if tied else round(chance.uniform(2, 9), 3)
        rest = (
            f"{chance.randint(0, 1)},{chance.gauss(50, 9):.1f},{chance.choice('abc')},{chance.choice('NS')},T{case % 5}"
        )
        entry = chance.choice([0, 0, 0, 1, time - 1])
        rows.append(f"C{case},{entry},{time},{chance.choice('1110' if repeats else '11120')},{rest}")
        if repeats and case % 2:
            rows.append(f"C{case},{time},{time + chance.randint(1, 3)},{chance.choice('10')},{rest}")
    text = "\n".join(rows) + "\n"
    path = write(text)
    settings = {
        "time": "time",
        "event": "event",
        "event_value": "1",
        "competing": chance.choice(["2", ""]) if any(row.split(",")[3] == "2" for row in rows) else "",
        "entry": "entry" if late or repeats else "",
        "covariates": chance.choice([["x"], ["x"], ["z"], ["level"], ["x", "z"], ["z", "level", "x"]]),
        "strata": chance.choice(["", "", "site"]),
        "cluster": chance.choice(["", "", "", "team"]),
        "ties": chance.choice(["efron", "efron", "breslow"]),
    }
    state = open_state(api.load(path, **settings))
    state = moves.choose_term(state, chance.randrange(state.analysis.cohort.terms))
    state = moves.go_to_event(state, chance.randint(0, state.last_position))
    if chance.random() < 0.5:
        state = moves.move_beta(state, chance.randint(-120, 120))
    if chance.random() < 0.5:
        state = moves.select_case(state, chance.randrange(state.analysis.cohort.cases.count))
    return path, state


def all_workings(state):
    for name, entry in PAGES.items():
        for make in entry.page.figures.values():
            with suppress(Refusal):
                yield make(show_page(state, name))
    for figure in FIGURES.values():
        with suppress(Refusal):
            yield figure.make(Asked(show_page(state, "horizon"), len(state.groups) - 1, state.time))


@pytest.mark.parametrize("seed", range(40))
def test_every_working_of_a_generated_ledger(seed):
    path, state = generated(seed)
    checker = Checker(path, most=None if len(state.ledger.table) < 16 else 3)
    for working in all_workings(state):
        checker.check(working)
        working.light(np.zeros(len(state.ledger.table), dtype=bool))
    assert checker.count > 300 and checker.cells


@pytest.mark.parametrize("name", ["veterans", "heart-waiting", "bladder", "mgus", "queue-march"])
def test_the_workings_of_real_ledgers(name):
    state = moves.go_to_event(open_bundled(name), 20)
    checker = Checker(state.ledger.origin.path, most=2)
    for working in all_workings(state):
        checker.check(working)
    assert checker.cells


def test_weights_too_large_for_a_float_are_brought_into_range():
    path = DATA / "large-offset.csv"
    state = open_state(api.load(path)).at_fit()
    for name in ("chance", "running", "slope", "se", "probability"):
        Checker(path).check(FIGURES[name].make(Asked(state, 0, state.time)))
    assert "e" in FIGURES["weight"].make(Asked(state, 0, state.time)).shown


def test_a_sum_reaches_the_cells_of_its_risk_set_and_lights_their_rows():
    state = moves.go_to_event(open_bundled("support-queue"), 2)
    working = FIGURES["sum"].make(Asked(state, 0, 0))
    checker, used = Checker(state.ledger.origin.path), np.zeros(8, dtype=bool)
    checker.check(working)
    working.light(used)
    assert checker.cells == {(line, "priority") for line in (5, 6, 7, 8, 9)}
    assert used.tolist() == [False] * 3 + [True] * 5
