"""The form that sets a ledger up."""

import shlex
from datetime import date
from pathlib import Path

from pytest import approx

from coxtui import api
from coxtui.screen.portable import command_line
from tests.app.test_opening import browse_to
from tests.files.test_forms import SHEET, workbook
from tests.support import DATA, QUEUE, QUEUE_BETA, beta_of, opened, write

ROWS = [line.split(",") for line in QUEUE.splitlines()[1:]]
UNCLEAR = "ref,age[/d],state,lane,agent\n" + "".join(
    f"{i},{t},{['waiting', 'done'][int(e)]},{x},a\n" for i, t, e, x in ROWS
)


async def answer_in_turn(app, *choices):
    """The cursor is on the line that is wanted next, so Enter opens its question."""
    for choice in choices:
        await app.press("enter")
        await app.pick(choice)


async def test_it_leads_from_fault_to_fault_then_counts_and_remembers():
    write(UNCLEAR)
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("not yet known which column is the time", "P61 2 done 1")
        await answer_in_turn(app, "age[/d]", "state")
        app.shows("Which value of state means that the event happened?")
        await answer_in_turn(app, "done", "lane")
        app.shows("When was lane known?")
        await app.pick("At time zero")
        app.shows("8 cases · 5 events · 3 censored · 0 rows dropped")
        await app.pick("remember")
        app.shows("remembered in cases.toml")
        app.shows("unused: ref, agent")
        await app.press("b")
        app.shows("β 0.53, the best")
    assert beta_of("cases.csv") == approx([QUEUE_BETA], abs=1e-6)


STATUSES = ["solved", "closed", "open", "spam", "merged"]
TICKETS = "id,day,status,x\n" + "".join(f"T{n},{n},{STATUSES[n % 5]},{n % 2}\n" for n in range(1, 21))


async def tick(app, *texts):
    options = app.app.screen.query_one("OptionList")
    for text in texts:
        options.highlighted = next(n for n, option in enumerate(options.options) if text in str(option.prompt))
        await app.press("space")


async def test_several_event_and_competing_values_are_ticked_in_one_visit():
    write(TICKETS)
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.press("enter")
        await tick(app, "solved", "open", "closed", "open")
        app.shows("[x] solved 4 rows", "[x] closed", "[ ] open", "Space tick")
        await app.press("enter")
        app.shows("8 events · 12 censored", "Event values closed, solved", "→ Competing")
        await app.press("enter")
        await tick(app, "spam")
        await app.click("Yes: merged")
        app.shows("can never become closed or solved", "[x] Yes: spam", "[x] Yes: merged", "[ ] Yes: open")
        await app.press("enter")
        app.shows("8 events · 8 competing · 4 censored")
        await app.pick("remember")
    settings = api.load("cases.csv").settings
    assert (settings.event_value, settings.competing) == (("closed", "solved"), ("merged", "spam"))


async def test_ticks_start_from_the_answers_so_far_and_can_be_taken_off():
    async with opened(write(TICKETS), event_value=["SOLVED", "closed"], competing="spam") as app:
        await app.press("m")
        await app.pick("Event values")
        app.shows("[x] solved", "[x] closed", "[ ] spam")
        await app.press("enter")
        app.shows("8 events · 4 competing")
        await app.pick("Competing")
        await tick(app, "merged")
        await app.press("escape")
        app.shows("8 events · 4 competing")
        await app.press("enter space enter")
        app.shows("8 events · 12 censored", "Competing none")
        await app.pick("Event values")
        await tick(app, "solved", "closed")
        await app.pick("merged")
        app.shows("4 events · 16 censored", "Event values merged")


async def test_accepting_the_ticks_drops_a_stored_value_that_no_row_has():
    write(TICKETS)
    write('[model]\nevent = "status"\nevent_value = ["solved", "fixed"]\ncompeting = ["spam"]\n', "cases.toml")
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("fixed", "→ Event values")
        await app.press("enter enter")
        app.shows("4 events · 4 competing")


async def test_a_covariate_is_added_in_five_keys_and_nothing_else_is_asked():
    async with opened("queue-severity", covariates="priority") as app:
        await app.press("m enter enter enter enter")
        app.shows("New model (priority, severe)")


async def test_giving_up_on_a_question_returns_to_the_form_and_on_the_form_changes_nothing():
    async with opened("queue-severity") as app:
        await app.press("m enter")
        await app.pick("Remove severe")
        await app.pick("Strata")
        await app.press("escape")
        app.shows("Set up queue-severity", "Covariates priority ")
        await app.press("escape")
        app.shows("x: priority, severe")


async def test_ambiguous_dates_are_asked_about():
    write("opened,closed,x\n01/02/2026,03/02/2026,1\n02/02/2026,,0\n")
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await answer_in_turn(app, "Day first")
        await app.press("enter")
        await app.answer("2026-02-10")
        await app.pick("Go on")
        app.shows("2 still open just before day 2")


async def test_a_log_is_cut_to_one_row_for_each_case():
    write((DATA / "saved" / "audit-log.csv").read_text())
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await answer_in_turn(app, "x  ")
        await app.pick("At time zero")
        app.shows("54 rows seem to be only 36 cases")
        await answer_in_turn(app, "number")
        await app.pick("Rows per id")
        await app.pick("last row")
        app.shows("36 cases · 23 events · 13 censored · 18 rows dropped")


async def test_conditions_and_markers_change_the_counts():
    async with opened(write(QUEUE + "P69,3,1,-99\n")) as app:
        await app.press("m")
        await app.pick("Missing markers")
        await app.answer("-99")
        app.shows('"-99" is a missing value')
        await app.press("enter")
        app.shows("8 cases · 5 events · 3 censored · 1 row dropped")
        await app.pick("Keep rows")
        await app.answer("day>2")
        app.shows("7 cases · 4 events · 3 censored · 2 rows dropped")


async def test_words_and_the_order_of_levels_are_given_and_remembered():
    text = "day,event,size\n" + "".join(f"{n},1,{'SML'[n % 3]}\n" for n in range(1, 13))
    async with opened(write(text)) as app:
        await app.press("m")
        for choice in ("Level order", "size", "S ", "M ", "Words", "One case is"):
            await app.pick(choice)
        await app.answer("order")
        app.shows("12 orders ·")
        await app.pick("remember")
    again = api.load("cases.csv")
    assert (again.term_names, again.words.cases) == (["size=M", "size=L"], "orders")


async def test_a_cleared_role_stays_cleared_in_the_command_for_the_view(cli):
    write('[model]\nassigned = "escalated"\ncovariates = ["vip"]\n', "cases.toml")
    path = write("id,day,event,escalated,vip\nA,1,1,,1\nB,2,1,1,0\nC,3,1,,1\nD,4,0,2,0\n")
    async with opened(path) as app:
        await app.press("m")
        for choice in ("Switches on at", "None", "Go on"):
            await app.pick(choice)
        words = shlex.split(command_line(app.app.state))
    assert [term["name"] for term in cli("fit", *words[1:], "--json").json["terms"]] == ["vip"]


async def test_a_sheet_is_chosen_from_a_list():
    workbook(SHEET[:5], SHEET)
    async with opened() as app:
        await browse_to(app, "cases.xlsx")
        await app.pick("Month 2")
        app.shows("event 1 of 5")


async def test_another_encoding_reads_the_file_again():
    async with opened(write(QUEUE.replace("P61", "Genève").encode("cp1252")), encoding="cp1251") as app:
        await app.press("m")
        await app.pick("Encoding")
        await app.answer("cp1252")
        await app.pick("Go on")
        app.shows("Genève")
        assert not app.app.state.unsaved


async def test_it_fits_a_wide_export():
    write("\n".join(",".join(f"{word} number {n} of many" for n in range(25)) for word in ["column", *"abcdefgh"]))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows("not yet known which column is the time", "column number 0", "Esc cancel")
    assert [path.name for path in Path().iterdir()] == ["cases.csv"]


async def test_the_event_picker_starts_on_a_likely_column_and_shows_different_values():
    write("member,weeks,gone\n" + "".join(f"M{n},{n},{'yes' if n < 6 else 'no'}\n" for n in range(1, 9)))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.press("enter")
        app.shows("gone yes, no", "member M1, M2, M3, M4…")
        await app.press("enter")
        app.shows("Event column gone")


async def test_a_picker_starts_on_the_column_that_the_fault_names():
    rows = (f"2025-01-01,2025-01-{n + 2:02},{n % 2},{n % 3},{STATUSES[n % 5]}\n" for n in range(20))
    write("opened,closed,vip,priority,status\n" + "".join(rows))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.press("enter enter")
        app.shows("Event column status")


SUBSCRIPTIONS = "ref,plan,seats,began,renews,stopped\n" + "".join(
    f"s{n},{'AB'[n % 2]},{n},2020-01-{n:02},2020-06-{n:02},{f'2020-03-{n:02}' if n % 3 else ''}\n" for n in range(1, 13)
)


async def test_with_dates_and_no_time_enter_alone_finds_the_two_columns():
    write(SUBSCRIPTIONS)
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.press("enter enter enter enter")
        app.shows("Opened began", "Closed stopped")
        await answer_in_turn(app, "plan")
        await app.pick("At time zero")
        await app.pick("List the faults")
        app.shows("settle it under “As of” or “Last seen” in the form")
        assert "--" not in app.words()
        await app.press("Esc enter")
        await app.answer("Today")
        app.shows(f"As of {date.today()}", "8 events · 4 censored ·")
        await app.pick("As of")
        await app.answer("2020-03-09")
        app.shows("6 events · 6 censored", "include 2 that closed after the As of date")


DATED = "opened,closed,x\n" + "".join(f"2026-01-0{n},2026-02-0{9 - n},{n % 2}\n" for n in range(1, 8))


async def test_a_file_that_is_corrected_elsewhere_is_read_again_with_the_answers_kept():
    write(DATED.replace("2026-02-05", "TBC"))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows('"TBC" is not a date', "→ Missing markers")
        await app.pick("Ties")
        await app.pick("Breslow")
        write(DATED)
        await app.pick("Read the file again")
        app.shows("7 cases · 7 events")
        await app.pick("Go on")
        assert app.app.controller.state.ledger.settings.ties == "breslow"


async def test_answers_that_are_not_remembered_are_printed_on_leaving():
    write(DATED)
    async with opened("cases.csv") as app:
        for ending, printed in (("Go on", True), ("remember", False)):
            await app.press("m")
            await app.pick("Ties")
            await app.pick("Breslow")
            await app.pick(ending)
            assert ("coxtui cases.csv" in app.app.farewell and "--ties breslow" in app.app.farewell) == printed


async def test_one_impossible_date_does_not_hide_the_dates_and_q_leaves_the_form():
    write(DATED.replace("opened,closed", "von,bis").replace("2026-01-02", "2026-02-31"))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.press("enter enter")
        app.shows("Opened von")
        await app.press("q")
        app.shows("Risk set")


async def test_the_cursor_starts_on_a_column_worth_comparing_by():
    rows = (f"E{n},2026-01-{n:02},{n},{n % 3 > 0},{'ab'[n % 2]},{n % 5}\n" for n in range(1, 21))
    write("staff,born,time,event,team,floor\n" + "".join(rows))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        await app.pick("Covariates")
        await app.press("enter")
        app.shows("When was team known?")


async def test_a_mistyped_date_leads_to_reading_the_file_again():
    rows = [f"2026-01-{n:02},2026-02-{30 - n:02},{n % 2}\n" for n in range(1, 21)]
    write("opened,closed,x\n" + "".join(rows))
    async with opened() as app:
        await browse_to(app, "cases.csv")
        app.shows('"2026-02-29" is not a date.', "Once you have corrected and saved it")


async def test_after_a_save_the_command_for_the_unedited_file_is_not_printed():
    write("time,event,x\n1,1,0\n2,1,1\n3,1,0\n4,0,1\n")
    async with opened("cases.csv") as app:
        await app.press("m")
        await app.pick("Go on")
        assert "coxtui cases.csv" in app.app.farewell
        await app.press("6 f")
        app.shows("Flipped line 2")
        await app.press("w enter y")
        app.shows("Saved")
        assert app.app.farewell == ""
