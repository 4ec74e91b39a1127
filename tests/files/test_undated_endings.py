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


def test_an_undated_event_is_not_sent_to_last_seen(cli):
    events = cli("fit", export(["Cancelled"], "raw.csv"), *FLAGS, "--as-of", "2025-02-01").refusal
    assert "--closed COL" in events and "--last-seen" not in events
    competing = cli("fit", export(["Solved"], "raw.csv"), *FLAGS, "--as-of", "2025-02-01").refusal
    assert "--last-seen COL" in competing and "--closed" not in competing


def test_an_undated_event_that_is_dropped_is_counted_as_an_event(cli):
    path = export(["Solved", "Cancelled"], "raw.csv")
    with open(path, "a") as file:  # noqa: PTH123
        file.write("2025-01-01,,2025-01-05,Solved,1\n")
    assert "1 event and 0 censored" in cli("fit", path, *FLAGS, "--as-of", "2025-02-01", "--drop-incomplete").err


def test_competing_endings_that_stay_do_not_stand_in_for_the_censored(cli):
    def fit(extra):
        lines = (f"{n + 1},{status},{'' if status == 'Open' else x}\n" for n, (_, status, x) in enumerate(ROWS))
        return cli("fit", write("day,status,x\n" + "".join(lines) + extra), *FLAGS[:8], "--drop-incomplete")

    refusal = fit("").refusal
    assert "column x" in refusal and "every censored case (5)" in refusal
    assert "0 events and 5 censored" in fit("9,Open,1\n").err


def test_a_status_that_is_dropped_whole_is_named(cli):
    def notes(extra):
        lines = (f"{n + 1},{status},{'' if status == 'Open' else x}\n" for n, (_, status, x) in enumerate(ROWS))
        path = write("day,status,x\n" + "".join(lines) + extra)
        return cli("fit", path, *FLAGS[:4], "--time", "day", "-x", "x", "--drop-incomplete").err

    assert 'every row whose status is "Open" was dropped' in notes("")
    assert "every row" not in notes("9,Open,1\n")
