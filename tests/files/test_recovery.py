import dataclasses

from coxtui import api
from coxtui.files import edits, recovery


def test_edits_that_were_kept_with_more_about_the_files_style_still_open(monkeypatch):
    ledger = api.load("support-queue")
    edited = edits.flip_event(ledger, 0)
    with monkeypatch.context() as patch:
        style = dataclasses.asdict(edited.table.style) | {"plain": False}
        patch.setattr(
            recovery, "asdict", lambda each: style if each is edited.table.style else dataclasses.asdict(each)
        )
        recovery.keep(edited, recovery.new_path(ledger.origin))
    restored = recovery.kept_for(ledger.origin).restored(ledger)
    assert restored.cohort.risk.event.sum() == edited.cohort.risk.event.sum() != ledger.cohort.risk.event.sum()
