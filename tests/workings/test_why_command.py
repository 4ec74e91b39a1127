import math

import pytest
from pytest import approx

from coxtui.export import unfolded
from coxtui.topics.figures import FIGURES
from tests.support import DATA, QUEUE_BETA
from tests.workings.test_arithmetic import OPS

HR = math.exp(QUEUE_BETA)
H0 = 1 / (4 * HR + 4) + 1 / (3 * HR + 4) + 1 / (3 * HR + 2)


def nodes(node):
    yield node
    for part in node.get("of", ()):
        yield from nodes(part)


@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("weight", HR),
        ("weight --case P62", 1),
        ("sum --step 3 --beta 1", 3 * math.e + 2),
        ("chance --step 3", HR / (3 * HR + 2)),
        ("chance --step 3 --case P68 --beta 0", 1 / 5),
        ("running --step 2 --beta 0", -math.log(8 * 7)),
        ("slope --beta 0", 3 - (4 / 8 + 3 / 7 + 3 / 5 + 1 / 3 + 1 / 2)),
        ("se", 0.927),
        ("hr", HR),
        ("hr --beta -1", 1 / math.e),
        ("survival --group standard --horizon 7", 3 / 4 * 1 / 2),
        ("survival --group 1 --step 3", 3 / 4 * 2 / 3),
        ("baseline", H0),
        ("probability", 1 - math.exp(-H0 * HR)),
        ("probability --case P62", 1 - math.exp(-H0)),
        ("mean", 2 + 3 * 3 / 4 + 1 / 2),
        ("median", 6.5),
        ("log-rank", 0.3375),
    ],
)
def test_figures_worked_by_hand(arguments, value, cli):
    root = cli("why", "support-queue", *arguments.split(), "--json", "--depth", "all").json
    assert root["value"] == approx(value, rel=1e-3 if arguments in ("se", "log-rank") else 1e-5)
    for node in nodes(root):
        assert "closed" not in node and ("line" in node) == ("column" in node)
        if "op" in node:
            assert OPS[node["op"]](*(part["value"] for part in node["of"])) == approx(node["value"], abs=1e-12)


def test_the_figures_are_those_of_the_other_commands(cli):
    def why(*arguments):
        return cli("why", "veterans", *arguments, "--json").json

    term, curves = cli("fit", "veterans", "--json").json["terms"][0], cli("curves", "veterans", "--json").json
    assert why("se")["value"] == approx(term["se"]) and "inverted matrix" in why("se")["of"][0]["label"]
    assert [end["value"] for end in why("interval")["of"]] == approx(term["intervals"]["wald"]["hr"][::-1])
    assert why("probability")["value"] == approx(curves["groups"][1]["model_probability"])
    assert why("model-mean")["value"] == approx(curves["groups"][1]["model_restricted_mean"])
    betas = "0.01,0.2,0,0,-1,0"
    assert why("likelihood", "--beta", betas)["value"] == approx(
        cli("steps", "veterans", "--beta", betas, "--json").json["log_likelihood"]
    )


@pytest.mark.parametrize("figure", FIGURES)
def test_every_figure_prints_with_its_defaults(figure, cli):
    printed = cli("why", "leukemia", figure)
    assert printed.code == 0 and 4 < len(printed.out.splitlines()) < 100


def test_a_weight_is_printed_term_by_term(cli):
    words = cli("why", "veterans", "weight", "--case", "107").words
    assert (
        "karnofsky −1.307 = −0.0327 × 40" in words and "karnofsky of patient 107 40 line 108, column karnofsky" in words
    )


def test_a_large_working_opens_what_recurs_once_and_a_huge_one_is_refused(cli, monkeypatch):
    monkeypatch.setattr(unfolded, "MOST_IN_FULL", 50)
    root = cli("why", "leukemia", "running", "--step", 17, "--depth", "all", "--json").json
    assert any(node.get("repeated") for node in nodes(root))
    assert len({node["line"] for node in nodes(root) if "line" in node}) == 42
    monkeypatch.setattr(unfolded, "MOST_PARTS", 100)
    assert "smaller --depth" in cli("why", "leukemia", "likelihood", "--depth", "all").refusal


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["support-queue", "risk"], "the figures are weight, sum"),
        (["support-queue", "chance", "--step", "3", "--case", "P61"], "not in the risk set of day 5"),
        (["support-queue", "sum", "--step", "9"], "steps are 1 to 5"),
        (["support-queue", "mean", "--group", "gold"], "its groups are 0, 1"),
        (["support-queue", "sum", "--depth", "deep"], "neither a whole number nor all"),
        (["bladder", "probability"], "probabilities are not given"),
        (["bladder", "profile"], "Use the fit's robust ones"),
        ([DATA / "separation.csv", "hr"], "--beta"),
    ],
)
def test_refusals(arguments, message, cli):
    assert message in cli("why", *arguments).refusal
