"""An export that gives a closed date only to the cases that were solved."""

from pytest import approx

from tests.support import write

ROWS = [(f"2025-01-{3 + n:02}", ("Solved", "Solved", "Cancelled", "Open")[n % 4], n % 3 % 2) for n in range(20)]
FLAGS = [
    "--event",
    "status",
    "--event-value",
    "Solved",
    "--competing",
    "Cancelled",
    "-x",
    "x",
    "--opened",
    "opened",
    "--closed",
    "closed",
]


def export(dated, name):
    lines = (f"2025-01-01,{day if status in dated else ''},{day},{status},{x}\n" for day, status, x in ROWS)
    return write("opened,closed,updated,status,x\n" + "".join(lines), name)


def test_they_are_not_dropped_and_another_column_can_date_them(cli):
    raw, clean = export(["Solved"], "raw.csv"), export(["Solved", "Cancelled"], "clean.csv")
    refusal = cli("curves", raw, *FLAGS, "--as-of", "2025-02-01", "--drop-incomplete").refusal
    assert "5 of the 5 competing endings" in refusal and "--last-seen" in refusal
    found, expected = (cli("curves", path, *FLAGS, "--last-seen", "updated", "--json") for path in (raw, clean))
    assert "5 competing endings are dated by column updated" in found.err
    assert [each["probability"] for each in found.json["groups"]] == approx(
        [each["probability"] for each in expected.json["groups"]]
    )


def test_the_report_names_the_event_in_its_own_words(cli):
    words = cli("report", export(["Solved"], "raw.csv"), *FLAGS, "--last-seen", "updated").words
    assert "resolve at a higher rate" in words and "Resolution here means that status is “Solved”." in words
