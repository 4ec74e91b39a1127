"""Files as people save them give the clean file's result, or a message that names the cause."""

import datetime as dt
import re

import openpyxl
import pytest
from pytest import approx

from coxtui import api
from tests.support import QUEUE, QUEUE_BETA, beta_of, write

HEADER, *LINES = QUEUE.splitlines()
CELLS = [line.split(",") for line in LINES]


def rebuilt(header, form):
    return "\n".join([header, *(form(number, *cells) for number, cells in enumerate(CELLS, 1))])


FORMS = {
    "tabs": QUEUE.replace(",", "\t"),
    "bars": QUEUE.replace(",", "|"),
    "decimal commas": rebuilt(HEADER.replace(",", ";"), lambda _, i, t, e, x: f"{i};{t},5;{e};{x}"),
    "european thousands": rebuilt(HEADER.replace(",", ";"), lambda _, i, t, e, x: f"{i};{t}.000,25;{e};{x}"),
    "quoted thousands": rebuilt(HEADER, lambda _, i, t, e, x: f'{i},"{t},000.5",{e},{x}'),
    "bom": QUEUE.encode("utf-8-sig"),
    "utf-16": QUEUE.replace(",", "\t").encode("utf-16"),
    "utf-16 without a bom": QUEUE.encode("utf-16-le"),
    "windows line ends": QUEUE.replace("\n", "\r\n"),
    "old mac line ends": QUEUE.replace("\n", "\r"),
    "padding": QUEUE.replace(",", " , "),
    "padding around quotes": rebuilt(HEADER, lambda _, i, t, e, x: f' "{i}" , "{t}" ,{e},{x}'),
    "empty rows": QUEUE.replace("P63", "\n  \n,,,\nP63") + ",,,\n\n",
    "empty last column": QUEUE.replace("\n", ",\n"),
    "title": "Support queue, January\n\n" + QUEUE,
    "padded title and details": "Report,,,\nExported,2026-01-31,,\n" + QUEUE,
    "excel's separator line": "sep=;\n" + QUEUE.replace(",", ";"),
    "code fence": f"```csv\n{QUEUE}```\n",
    "header in words": QUEUE.replace(HEADER, "Case ID,DAY,Resolved ,Priority"),
    "write.csv": rebuilt('"","case_id","day","resolved","priority"', lambda n, i, t, e, x: f'"{n}","{i}",{t},{e},{x}'),
    "write.table": rebuilt('"case_id" "day" "resolved" "priority"', lambda n, i, t, e, x: f'"{n}" "{i}" {t} {e} {x}'),
    "pandas": rebuilt(",id,time,event,x", lambda n, i, t, e, x: f"{n - 1},{i},{t}.0,{e == '1'},{x}.0"),
    "yes and no": rebuilt(HEADER, lambda n, i, t, e, x: f"{i},{t},{['No', 'yes'][int(e)].center(n)},{x}"),
    "levels in mixed case": rebuilt(
        HEADER, lambda n, i, t, e, x: f"{i},{t},{e},{'URGENT ' if n == 1 else ['normal', 'urgent'][int(x)]}"
    ),
    "notes over several lines": rebuilt(HEADER + ",note", lambda _, *cells: ",".join(cells) + ',"a, ""b""\nc"'),
    "last cells left off": QUEUE.replace(HEADER, HEADER + ",note"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_clean_result(form):
    assert beta_of(write(FORMS[form])) == approx([QUEUE_BETA], abs=1e-6)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_accents_survive(encoding):
    assert api.load(write(QUEUE.replace("P68", "Zoë €").encode(encoding))).row_id(7) == "Zoë €"


def test_standard_input(cli):
    assert cli("fit", "-", "--json", stdin=QUEUE.encode()).json["terms"][0]["beta"] == approx(QUEUE_BETA, abs=1e-6)


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets, 1):
        sheet = book.create_sheet(f"Month {number}")
        for row in rows:
            sheet.append(row)
    book.save("cases.xlsx")
    return "cases.xlsx"


SHEET = [["Report"], [], HEADER.split(","), *([i, int(t), e == "1", int(x)] for i, t, e, x in CELLS)]


def test_workbooks(cli):
    assert beta_of(workbook(SHEET, [])) == approx([QUEUE_BETA], abs=1e-6)
    assert "--sheet" in cli("fit", workbook(SHEET[:5], SHEET)).refusal
    assert beta_of("cases.xlsx", sheet="month 2") == approx([QUEUE_BETA], abs=1e-6)
    assert "line 12, column day" in cli("fit", workbook([*SHEET, ["P69", -1, True, 0]])).refusal
    assert "cannot be read" in cli("fit", write(b"PK\x03\x04 and no more")).refusal


AS_OF = dt.datetime(2026, 3, 20)


def dated(show):
    """The support queue as dates: each open case was opened its time before the export."""
    rows = [["ticket", "Created at", "Closed at", "priority"]]
    for name, days, resolved, priority in CELLS:
        end = AS_OF - dt.timedelta(days=4 * int(resolved))
        rows.append([name, show(end - dt.timedelta(days=int(days))), show(end) if resolved == "1" else "", priority])
    return rows


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y %I:%M %p",
        "%d.%m.%Y %H:%M",
        "%b %d, %Y",
        "%d/%b/%y %I:%M %p",
        "%Y-%m-%dT%H:%M:%SZ",
        "%Y-%m-%d %H:%M:%S +0100",
        "%Y%m%d",
    ],
)
def test_dates_give_days(form):
    path = write("\n".join(";".join(row) for row in dated(lambda day: day.strftime(form))))
    ledger = api.load(path, as_of="2026-03-20")
    assert ledger.cohort.risk.time.tolist() == [2, 3, 4, 5, 6, 7, 8, 9]
    assert api.fit(ledger).beta[0] == approx(QUEUE_BETA, abs=1e-6)


def test_dates_in_a_workbook():
    assert beta_of(workbook(dated(lambda day: day)), as_of="2026-03-20") == approx([QUEUE_BETA], abs=1e-6)


def test_offsets_and_cases_closed_after_the_export():
    path = write(
        "opened,closed,x\n2026-03-28T12:00+01:00,2026-03-29T12:00+02:00,1\n2026-03-28T00:00Z,2026-04-09T00:00Z,0\n"
    )
    ledger = api.load(path, as_of="2026-04-01T00:00Z")
    assert ledger.cohort.risk.time.tolist() == [23 / 24, 4]
    assert ledger.cohort.risk.event.tolist() == [True, False]
    assert "closed after --as-of" in ledger.notes[0]


@pytest.mark.parametrize(
    ("text", "message", "settings", "times"),
    [
        ("opened,closed,x\n03/04/2026,05/04/2026,1", "line 2.*03/04/2026.*--dates dmy", {"dates": "dmy"}, [2]),
        ("opened,closed,x\n03/04/2026,05/04/2026,1", "--dates mdy", {"dates": "mdy"}, [61]),
        ('time,event,x\n"1,234",1,0', "line 2.*1,234.*--decimal", {"decimal": "point"}, [1234]),
        ("time\tevent\tx\n1,234\t1\t0", "--decimal comma", {"decimal": "comma"}, [1.234]),
        ("time;event;x\n1.234;1;0", "--decimal", {"decimal": "comma"}, [1234]),
        ("opened,closed,x\n2026-01-01,2026-01-03,1\n2026-01-02,,0", "line 3.*--as-of", {"as_of": "2026-01-09"}, [2, 7]),
        ("time,status,x\n1,2,0\n2,1,1", "--event-value", {"event_value": 2}, [1, 2]),
        ("time,event,a,b\n1,1,0,5", "-x COL", {"covariates": "b"}, [1]),
        ("day,weeks,event,x\n7,1,1,0", "--time COL", {"time": "weeks", "covariates": "x"}, [1]),
    ],
)
def test_what_is_ambiguous_names_the_flag_that_settles_it(text, message, settings, times):
    with pytest.raises(api.LedgerError, match=message):
        api.load(write(text))
    assert api.load("cases.csv", **settings).cohort.risk.time.tolist() == times


def test_flags_beat_the_toml_file_which_beats_usual_names():
    path = write("time,wait,event,priority,age\n1,5,1,0,30\n2,4,1,1,40\n")
    assert (api.load(path).settings.time, api.load(path).unused) == ("time", ["wait", "age"])
    write('[model]\ntime = "wait"\ncovariates = ["age"]\n[words]\ncase = "order"', "cases.toml")
    assert (api.load(path).settings.time, api.load(path).words.cases) == ("wait", "orders")
    assert api.load(path, covariates="PRIORITY").term_names == ["priority"]


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("title = ", "not valid TOML"),
        ("[model]\ntiem = 'x'", "'tiem'"),
        ("horizon = 'soon'", "horizon"),
        ("format = 3", "newer"),
    ],
)
def test_a_faulty_toml_file_is_named(toml, message, cli):
    write(toml, "cases.toml")
    assert re.search(f"cases.toml: .*{message}", cli("fit", write(QUEUE)).refusal)


def test_a_file_wins_over_a_bundled_name():
    write(QUEUE, "leukemia")
    assert api.load("leukemia").cohort.size == 8


def test_an_empty_event_cell_can_mean_censored():
    path = write(rebuilt(HEADER, lambda _, i, t, e, x: f"{i},{t},{'Done' * int(e)},{x}"))
    assert beta_of(path, event_value="done", empty_censored=True) == approx([QUEUE_BETA], abs=1e-6)


def test_the_year_can_come_before_a_named_month():
    assert api.load(write("opened,closed,x\n26-Mar-01,26-Mar-05,1"), dates="ymd").cohort.risk.time.tolist() == [4]


def test_a_missing_column_points_to_the_toml_file_that_names_it(cli):
    write('[model]\ntime = "days"', "cases.toml")
    assert re.search(r'"days" is not a column.*\n.*cases.toml', cli("fit", write(QUEUE)).refusal)
