"""An unused column that holds how closed cases ended, under a name that does not say so."""

import pytest

from coxtui import api
from tests.support import write

FLAGS = ["-x", "x", "--as-of", "2026-03-31"]


def export(of_closed, of_open):
    rows = [f"2026-01-{n:02},2026-02-{29 - n:02},{n % 2},{of_closed[n % len(of_closed)]}" for n in range(1, 25)]
    rows += [f"2026-01-{n:02},,{n % 2},{of_open[n % len(of_open)]}" for n in range(1, 13)]
    return write("opened,closed,x,Etappe\n" + "\n".join(rows))


@pytest.mark.parametrize("of_open", [["Offen"], ["Gespräch", "Wartet"]])
def test_it_stops_the_reading_until_it_is_used_or_overruled(cli, of_open):
    path = export(["Zusage", "Absage"], of_open)
    assert 'column Etappe: it holds "Absage", "Zusage" for cases with a closed date' in cli("fit", path, *FLAGS).refusal
    assert cli("fit", path, *FLAGS, "--event", "", "--json").json["events"] == 24
    assert cli("fit", path, *FLAGS, "--event", "Etappe", "--event-value", "Zusage", "--json").json["events"] == 12


@pytest.mark.parametrize(
    ("of_closed", "of_open"),
    [
        (["Price", "Moved"], [""]),
        (["Price", "Moved"], ["N/A"]),
        (["North", "South"], ["South", "North"]),
        (["North", "South", "East"], ["South", "West"]),
        (["Done"], ["Open", "Held"]),
        (["4", "5"], ["0"]),
    ],
)
def test_other_columns_do_not(cli, of_closed, of_open):
    assert cli("fit", export(of_closed, of_open), *FLAGS, "--json").json["events"] == 24


def test_a_ledger_whose_dates_are_stored_opens_as_it_did():
    path = export(["Zusage", "Absage"], ["Offen"])
    model = 'opened = "opened"\nclosed = "closed"\ncovariates = ["x"]\nas_of = "2026-03-31"'
    write(f"format = 2\n[model]\n{model}\n", "cases.toml")
    assert len(api.load(path).cohort.risk.event_rows) == 24
