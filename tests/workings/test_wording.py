"""What a working writes, where the obvious thing to write is false."""

import pytest

from coxtui import api
from coxtui.model.refusal import Refusal
from coxtui.session import moves
from coxtui.session.opening import open_bundled, open_state
from coxtui.topics.figures import FIGURES, Asked
from coxtui.topics.pages import PAGES
from tests.claims.ledgers import lines
from tests.support import DATA, write

ALIKE_AT_THE_END = lines("time,event,x", "1,1,.3 2,1,.1 3,0,.9 4,1,.2 5,1,.7 6,1,.7 6,1,.7 8,1,.7")


def figure(name, state, group=0):
    return FIGURES[name].make(Asked(state, group, state.time))


def within(working):
    yield working
    for part in working.parts():
        yield from within(part)


@pytest.mark.parametrize("beta", [0.0, 0.3, 0.7, -1.1])
@pytest.mark.parametrize("name", ["likelihood", "slope", "se", "log-rank"])
def test_what_cancels_is_0(name, beta):
    state = moves.set_beta(open_state(api.load(write(ALIKE_AT_THE_END))), beta)
    assert [each.label for each in within(figure(name, state)) if 0 < abs(each.value) < 1e-12] == []


def test_what_is_only_small_is_kept():
    state = moves.set_beta(open_state(api.load(write(lines("time,event,x", "1,1,1 2,1,0")))), 20.0)
    assert figure("likelihood", state).shown == "−2.06e−9"
    assert figure("gap", state).shown == "2.06e−9"


def test_a_median_is_refused_for_the_true_reason():
    with pytest.raises(Refusal, match=r"Medians are not given: .* few at risk"):
        figure("median", open_state(api.load(DATA / "late-zero.csv")), group=1)
    with pytest.raises(Refusal, match="reaches half"):
        figure("median", open_bundled("mgus"))


@pytest.mark.parametrize(("covariate", "name"), [("test_drug", "hazard ratio"), ("test_drug*age", "exp(β)")])
def test_a_refit_is_a_hazard_ratio_only_if_the_column_has_one(covariate, name):
    state = open_state(api.load("veterans", covariates=[covariate]))
    assert PAGES["mistakes"].page.figures["drop"](state).label == f"{name}, dropped"


@pytest.mark.parametrize(("covariates", "is_a_ratio"), [(["age", "sex"], True), (["age*sex"], False)])
def test_an_interval_is_of_hazard_ratios_only_where_the_column_has_one(covariates, is_a_ratio):
    interval = figure("interval", open_state(api.load("lung", covariates=covariates)))
    assert [("hazard ratio" in each.meaning) for each in (interval, *interval.parts())] == [is_a_ratio] * 3
